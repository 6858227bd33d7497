"""Keeps a demo's, a test's or a benchmark's ROS traffic on this machine, and apart from any robot's."""

import os


def private_network() -> dict[str, str]:
    """Environment variables, with a domain that follows from the process's id."""
    variables = {"ROS_DOMAIN_ID": str(20 + os.getpid() % 80), "ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
    if os.environ.get("ROS_DISTRO") == "humble":
        return variables | {"ROS_LOCALHOST_ONLY": "1"}
    return variables | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
