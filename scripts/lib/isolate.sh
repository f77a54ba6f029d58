# shellcheck shell=bash
# Keeps the DDS and Gazebo traffic of the demo and the tests on this machine.

# Replaces this shell with COMMAND..., which can reach no robot and no other ROS graph.
exec_isolated() {
  unset ROS_STATIC_PEERS ROS_DISCOVERY_SERVER ROS_SUPER_CLIENT ROS2_EASY_MODE CYCLONEDDS_URI \
    FASTRTPS_DEFAULT_PROFILES_FILE FASTDDS_DEFAULT_PROFILES_FILE FASTDDS_ENVIRONMENT_FILE GZ_RELAY \
    NDDS_DISCOVERY_PEERS
  # Another middleware, such as Zenoh, may ignore the variables below.
  [[ ${RMW_IMPLEMENTATION:-} == rmw_cyclonedds_cpp ]] || export RMW_IMPLEMENTATION=rmw_fastrtps_cpp
  # Each worker of the tests adds its number to this. Domains above 101 use ephemeral ports.
  export ROS_DOMAIN_ID=$((RANDOM % 70 + 20)) ROS_AUTOMATIC_DISCOVERY_RANGE=LOCALHOST
  [[ $ROS_DISTRO != humble ]] || export ROS_LOCALHOST_ONLY=1
  export GZ_IP=127.0.0.1 GZ_PARTITION=womper_$$

  # A window may need the network to reach its display.
  [[ -z ${keep_network:-} ]] || exec "$@"

  # Where the system allows it, also a network with only loopback. Fast DDS talks through shared
  # memory too, so that is made private as well.
  local unshare=(unshare --net --mount)
  local prepare='ip link set lo up && mount -t tmpfs shm /dev/shm'
  ((EUID == 0)) || unshare+=(--map-root-user)
  if "${unshare[@]}" sh -c "$prepare" 2>/dev/null; then
    export WOMPER_PRIVATE_NETWORK=1
    exec "${unshare[@]}" sh -c "$prepare"' && exec "$@"' sh "$@"
  fi
  exec "$@"
}
