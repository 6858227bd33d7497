from launch.actions import GroupAction, IncludeLaunchDescription
from launch.substitutions import PathJoinSubstitution
from launch_ros.substitutions import FindPackageShare

from launch import LaunchDescription


def include(package: str, file: str, **arguments: str) -> GroupAction:
    """The group keeps one file's arguments from reaching the next."""
    path = PathJoinSubstitution([FindPackageShare(package), "launch", file])
    return GroupAction([IncludeLaunchDescription(path, launch_arguments=arguments.items())])


def generate_launch_description() -> LaunchDescription:
    tracker = include("yolo_bringup", "yolo.launch.py", model="yolo11m-pose.pt")
    actions = include("skeleton_action_ros", "recognizer.launch.py", input_topic="/yolo/tracking")
    return LaunchDescription([tracker, actions])
