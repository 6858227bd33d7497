"""Keeps a demo's, a test's or a benchmark's ROS traffic on this machine, and apart from any
robot's.
"""

import os


def private_network() -> dict[str, str]:
    """Environment variables.

    The domain follows from the first process's id, and its children keep it.
    """
    domain = os.environ.get("SKELETON_ACTION_DOMAIN_ID", str(20 + os.getpid() % 80))
    variables = dict.fromkeys(["ROS_DOMAIN_ID", "SKELETON_ACTION_DOMAIN_ID"], domain)
    variables |= {"ROS_STATIC_PEERS": "", "ROS_DISCOVERY_SERVER": ""}
    if os.environ.get("ROS_DISTRO") == "humble":
        return variables | {"ROS_LOCALHOST_ONLY": "1"}
    return variables | {"ROS_AUTOMATIC_DISCOVERY_RANGE": "LOCALHOST"}
