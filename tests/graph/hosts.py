"""Machines for a test: network namespaces of its own."""

import os
import re
import subprocess

import pytest

needs_a_private_network = pytest.mark.skipif(
    not os.environ.get("WOMPER_PRIVATE_NETWORK"),
    reason="this system does not let the tests make network namespaces",
)
# Discovery by multicast, as between real machines, and no shared memory to go round the network.
OVER_UDP = ["env", "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET", "ROS_LOCALHOST_ONLY=0"]
OVER_UDP += ["FASTDDS_BUILTIN_TRANSPORTS=UDPv4"]

# A terminal in which ROS's own setup script has been sourced, and nothing else is set.
DEFAULT_SETTINGS = ["env", "-u", "ROS_LOCALHOST_ONLY", "ROS_AUTOMATIC_DISCOVERY_RANGE=SUBNET"]


class Host:
    """A network namespace, which lasts as long as the process that holds it."""

    def __init__(self, graph):
        holder = graph.run("unshare", "--net", "sh", "-c", "echo up; exec sleep infinity")
        holder.wait_for_output("up")
        self.pid = holder.popen.pid
        self.enter = ["nsenter", f"--net=/proc/{self.pid}/ns/net"]
        self.shell("ip link set lo up")

    def shell(self, script):
        return subprocess.check_output([*self.enter, "sh", "-ec", script], text=True)

    def lose(self, percent):
        """From now on drops this share of the packets that come from other hosts."""
        chance = f"numgen random mod 100 < {percent}" if percent < 100 else ""
        self.shell(f"""
            nft 'add table inet faults'
            nft 'add chain inet faults input {{ type filter hook input priority 0; }}'
            nft 'flush chain inet faults input; add rule inet faults input iif lan {chance} \
                counter drop'""")

    def packets_lost(self):
        return int(re.search(r"packets (\d+)", self.shell("nft list ruleset"))[1])


def make_lan(graph, count):
    """Hosts on a bridge of their own, with no way out."""
    switch = Host(graph)
    switch.shell("ip link add switch type bridge mcast_snooping 0; ip link set switch up")
    hosts = [Host(graph) for _ in range(count)]
    for number, host in enumerate(hosts, 1):
        switch.shell(f"""
            ip link add port{number} type veth peer name lan netns {host.pid}
            ip link set port{number} master switch up""")
        host.shell(f"""
            ip address add 192.0.2.{number}/24 dev lan
            ip link set lan up
            ip route add 224.0.0.0/4 dev lan""")
    return hosts
