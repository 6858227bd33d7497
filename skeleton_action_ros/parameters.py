"""The core's settings as ROS parameters."""

from collections.abc import Iterable

from msgspec.structs import replace
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.parameter import Parameter

from skeleton_action_core.settings import AUTOSTART, NODE_SETTINGS, RecognizerSettings
from skeleton_action_core.storage import checked

from .transport import resolve_topic

SETTINGS = {setting.name: setting for setting in NODE_SETTINGS}


def declare_settings(node: Node) -> None:
    for setting in SETTINGS.values():
        descriptor = ParameterDescriptor(description=setting.description, dynamic_typing=True)
        node.declare_parameter(setting.name, setting.default, descriptor)
    descriptor = ParameterDescriptor(description=AUTOSTART.description)
    node.declare_parameter(AUTOSTART.name, AUTOSTART.default, descriptor)


def read_settings(node: Node, changes: Iterable[Parameter] = ()) -> RecognizerSettings:
    values = {
        parameter.name: parameter.value
        for parameter in (*node.get_parameters(list(SETTINGS)), *changes)
    }
    values = {
        name: value for name, value in values.items() if name in SETTINGS and value is not None
    }
    if values.get("up") is True:  # ROS reads a bare y as yes
        values["up"] = "y"
    for name, value in values.items():
        if isinstance(SETTINGS[name].default, str) and not isinstance(value, str):
            values[name] = ",".join(map(str, value)) if isinstance(value, Iterable) else str(value)
    settings = checked(values, RecognizerSettings, "parameters")
    return replace(settings, input_topic=resolve_topic(node, settings.input_topic))
