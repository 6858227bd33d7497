"""Raw subscriptions that follow what the core asks for, and the graph that it chooses from."""

from collections.abc import Callable, Mapping
from functools import partial
from importlib import import_module
from typing import Any

from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from skeleton_action_core.errors import InputError
from skeleton_action_core.sources.adapters.feed import ADAPTERS
from skeleton_action_core.sources.adapters.intake import Intake

DEPTH = 200
SENSOR = QoSProfile(depth=DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
STATIC_TF = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def message_class(typename: str) -> Any:
    package, _, name = typename.split("/")
    try:
        return getattr(import_module(f"{package}.msg"), name)
    except (ImportError, AttributeError) as error:
        raise InputError(f"{typename} cannot be used until the package {package} is installed and sourced") from error


def resolve_topic(node: Node, name: str) -> str:
    try:
        return name and validate_topic_name(name) and node.resolve_topic_name(name)
    except InvalidTopicNameException as error:
        raise InputError(f"'{name}' is not a valid topic name") from error


class Subscriptions:
    def __init__(self, node: Node, receive: Callable[[str, list[bytes]], None]) -> None:
        self._node, self._receive = node, receive
        self._wanted: Mapping[str, str] = {}
        self._open: dict[tuple[str, str], Any] = {}
        self._in_step = False
        self.problem = ""

    def graph(self, named: str) -> dict[str, str]:
        """The topics that could be input and have a publisher, with that publisher's type."""
        found = {}
        for topic, types in self._node.get_topic_names_and_types():
            if topic == named or not ADAPTERS.keys().isdisjoint(types):
                sent = [info.topic_type for info in self._node.get_publishers_info_by_topic(topic)]
                if sent:
                    found[topic] = max(sent, key=ADAPTERS.__contains__)
        return found

    def follow(self, intake: Intake | None) -> None:
        wanted, self._in_step = (intake.topics, intake.in_step) if intake else ({}, False)
        if wanted == self._wanted:
            return
        self._wanted, self.problem = wanted, ""
        for key in self._open.keys() - wanted.items():
            self._node.destroy_subscription(self._open.pop(key))
        for key in wanted.items() - self._open.keys():
            topic, typename = key
            qos = STATIC_TF if topic == "/tf_static" else SENSOR
            try:
                self._open[key] = self._node.create_subscription(
                    message_class(typename), topic, partial(self._take, key), qos, raw=True
                )
            except InputError as error:
                self.problem = f"{topic}: {error}"

    def _take(self, key: tuple[str, str], data: bytes) -> None:
        """Then takes whatever else is waiting, all at once, so that the core can tell when it is behind."""
        self._receive(key[0], [data])
        messages: list[bytes] = []
        if (subscription := self._open.get(key)) and not self._in_step:
            with subscription.handle:
                while len(messages) < DEPTH and (
                    taken := subscription.handle.take_message(subscription.msg_type, True)
                ):
                    messages.append(taken[0])
        if messages:
            self._receive(key[0], messages)
