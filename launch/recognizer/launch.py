"""Starts the recogniser. An argument that is given overrides the parameter file."""

from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch.substitutions import LaunchConfiguration
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription

PACKAGE = "skeleton_action_ros"
TEXTS = ("input_topic", "tracker", "model", "backend", "layout", "up", "up_frame", "image_size")
VALUES = {
    "threshold": float,
    "dimensions": int,
    "mirrored": bool,
    "autostart": bool,
    "use_sim_time": bool,
}


def start(context: LaunchContext) -> list[Node]:
    given = context.launch_configurations
    kinds = dict.fromkeys(TEXTS, str) | VALUES
    overrides = {
        name: ParameterValue(LaunchConfiguration(name), value_type=kind)
        for name, kind in kinds.items()
        if given[name]
    }
    if not Path(given["params_file"]).is_file():
        raise FileNotFoundError(f"params_file {given['params_file']} does not exist")
    parameters = [given["params_file"], *([overrides] if overrides else [])]
    return [
        Node(
            package=PACKAGE,
            executable="recognizer",
            namespace=given["namespace"] or None,
            parameters=parameters,
            output="screen",
        )
    ]


def generate_launch_description() -> LaunchDescription:
    defaults = Path(get_package_share_directory(PACKAGE)) / "config/recognizer.yaml"
    arguments = [
        DeclareLaunchArgument(
            name, default_value="", description="Overrides the parameter of this name"
        )
        for name in (*TEXTS, *VALUES)
    ]
    return LaunchDescription(
        [
            DeclareLaunchArgument(
                "params_file", default_value=str(defaults), description="The node's parameters"
            ),
            DeclareLaunchArgument(
                "namespace", default_value="", description="Of the node and its topics"
            ),
            *arguments,
            OpaqueFunction(function=start),
        ]
    )
