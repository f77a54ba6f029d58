<?xml version="1.0" encoding="UTF-8"?>
<!-- The Fast DDS profile of a node with localhost_only. The node also sets
     FASTDDS_BUILTIN_TRANSPORTS to NONE or SHM, and then talks only to this computer.
     ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST alone still answers a computer that names this one as
     a static peer, and finds at most 32 processes. -->
<dds xmlns="http://www.eprosima.com/XMLSchemas/fastRTPS_Profiles">
  <profiles>
    <transport_descriptors>
      <transport_descriptor>
        <transport_id>loopback</transport_id>
        <type>UDPv4</type>
        <maxInitialPeersRange>32</maxInitialPeersRange>
        <interfaceWhiteList><address>127.0.0.1</address></interfaceWhiteList>
      </transport_descriptor>
    </transport_descriptors>
    <participant profile_name="localhost_only" is_default_profile="true">
      <rtps>
        <userTransports><transport_id>loopback</transport_id></userTransports>
        <builtin>
          <!-- Multicast finds nodes with ROS's default range, and unicast those with LOCALHOST. -->
          <initialPeersList>
            <locator><udpv4><address>239.255.0.1</address></udpv4></locator>
            <locator><udpv4><address>127.0.0.1</address></udpv4></locator>
          </initialPeersList>
        </builtin>
      </rtps>
    </participant>
  </profiles>
</dds>
