"""Starts the recogniser. An argument that is given overrides the parameter file.

Launch files that are included side by side share one set of arguments. This one leaves none of its
own behind, and does not take another file's `model`, `tracker`, `threshold` or `namespace`.
"""

import inspect
from pathlib import Path

from ament_index_python.packages import get_package_share_directory
from launch.actions import (
    DeclareLaunchArgument,
    GroupAction,
    IncludeLaunchDescription,
    OpaqueFunction,
)
from launch.substitutions import LaunchConfiguration, TextSubstitution
from launch.utilities import normalize_to_list_of_substitutions, perform_substitutions
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from launch import LaunchContext, LaunchDescription
from skeleton_action_core.settings import AUTOSTART, NODE_SETTINGS, Setting

PACKAGE = "skeleton_action_ros"
PARAMETERS = [*NODE_SETTINGS, AUTOSTART, Setting("use_sim_time", False, "Follow /clock")]
COMMON_NAMES = ("model", "tracker", "threshold", "namespace")  # yolo_ros has all four


def passed_arguments(context: LaunchContext) -> dict[str, bool]:
    """What this file was included with, and whether each is a plain value.

    Launch does not tell a file who included it, but that action is still on the call stack.
    """
    frame = inspect.currentframe()
    while frame and not isinstance(frame.f_locals.get("entity"), IncludeLaunchDescription):
        frame = frame.f_back
    if frame is None:
        return dict.fromkeys(context.launch_configurations, False)
    passed = {}
    for name, value in frame.f_locals["entity"].launch_arguments:
        parts = normalize_to_list_of_substitutions(value)
        plain = not any(isinstance(part, LaunchConfiguration) for part in parts)
        passed[perform_substitutions(context, normalize_to_list_of_substitutions(name))] = plain
    return passed


def start(context: LaunchContext) -> list[Node]:
    given = dict(context.launch_configurations)
    passed = passed_arguments(context)
    for name in COMMON_NAMES:
        if name not in passed:
            given.pop(name, None)
        elif passed[name]:  # a value that was only forwarded is the parent's to keep
            del context.launch_configurations[name]

    default_file = Path(get_package_share_directory(PACKAGE)) / "config/recognizer.yaml"
    params_file = given.get("params_file") or str(default_file)
    if not Path(params_file).is_file():
        raise FileNotFoundError(f"params_file {params_file} does not exist")
    overrides = {
        name: ParameterValue(TextSubstitution(text=given[name]), value_type=type(default))
        for name, default, *_ in PARAMETERS
        if given.get(name)
    }
    node = Node(
        package=PACKAGE,
        executable="recognizer",
        namespace=given.get("namespace") or None,
        parameters=[params_file, overrides] if overrides else [params_file],
        output="screen",
    )
    return [node]


def generate_launch_description() -> LaunchDescription:
    descriptions = {
        "params_file": "The node's parameters. Empty: config/recognizer.yaml",
        "namespace": "Of the node and its topics",
        **{setting.name: setting.description for setting in PARAMETERS},
    }
    # Declared for `--show-args`, in a scope of their own so that the defaults go no further.
    arguments = [
        DeclareLaunchArgument(name, default_value="", description=description)
        for name, description in descriptions.items()
    ]
    return LaunchDescription([GroupAction(arguments), OpaqueFunction(function=start)])
