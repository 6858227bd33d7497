"""The recogniser on a replayed scene, on loopback.

Prints what arrives on /action, and ends with the scene.
"""

import os

from launch.actions import (
    DeclareLaunchArgument,
    OpaqueFunction,
    SetEnvironmentVariable,
    Shutdown,
    TimerAction,
)
from launch_ros.actions import Node

from launch import LaunchContext, LaunchDescription
from skeleton_action_ros.loopback import private_network

PACKAGE = "skeleton_action_ros"


def start(context: LaunchContext) -> list[Node]:
    recording = context.launch_configurations["recording"]
    replay = Node(
        package=PACKAGE,
        executable="replay",
        arguments=[recording] * bool(recording),
        output="screen",
        on_exit=Shutdown(),
    )
    return [
        Node(package=PACKAGE, executable="recognizer", output="screen"),
        Node(package=PACKAGE, executable="listener", output="screen"),
        TimerAction(period=3.0, actions=[replay]),  # once the other two have discovered each other
    ]


def generate_launch_description() -> LaunchDescription:
    # In the caller's own domain, so that `ros2 topic echo` and RViz on this machine can watch.
    network = private_network() | {"ROS_DOMAIN_ID": os.environ.get("ROS_DOMAIN_ID", "0")}
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "recording", default_value="", description="Played in place of the synthetic scene"
            ),
            *(SetEnvironmentVariable(name, value) for name, value in network.items()),
            OpaqueFunction(function=start),
        ]
    )
