"""Subscriptions and publishers that follow what the core asks for, and the graph."""

import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from rclpy.duration import Duration
from rclpy.exceptions import InvalidTopicNameException
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from rclpy.validate_topic_name import validate_topic_name

from skeleton_action_core.errors import InputError
from skeleton_action_core.live.intake import LiveInput
from skeleton_action_core.outputs import topics
from skeleton_action_core.outputs.topics import Output
from skeleton_action_core.sources.adapters.registry import adapters

from .definitions import message_class

DEPTH = 200
OUTPUT_DEPTH = 100
BODY_KEPT_S = 5.0
SENSOR = QoSProfile(depth=DEPTH, reliability=ReliabilityPolicy.BEST_EFFORT)
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
STATIC_TF = QoSProfile(depth=100, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def resolve_topic(node: Node, name: str) -> str:
    try:
        return name and validate_topic_name(name) and node.resolve_topic_name(name)
    except InvalidTopicNameException as error:
        raise InputError(f"'{name}' is not a valid topic name") from error


class Subscriptions:
    def __init__(self, node: Node, receive: Callable[[str, list[bytes]], None]) -> None:
        self.problem = ""
        self._node = node
        self._receive = receive
        self._wanted: Mapping[str, str] = {}
        self._open: dict[tuple[str, str], Any] = {}
        self._in_step = False
        self._publishers: dict[
            tuple[str, bytes], int
        ] = {}  # the survey in which each was first seen
        self._surveys = 0

    def graph(self, named: str) -> dict[str, str]:
        """The topics that could be input and have a publisher, with that publisher's type.

        A publisher that was killed stays in the graph for a while, so the newest one counts.
        """
        self._surveys += 1
        earlier = self._publishers
        self._publishers = {}
        found = {}
        for topic, types in self._node.get_topic_names_and_types():
            if topic != named and adapters().keys().isdisjoint(types):
                continue
            ranked = []
            for info in self._node.get_publishers_info_by_topic(topic):
                key = topic, bytes(info.endpoint_gid)
                first_seen = self._publishers[key] = earlier.get(key, self._surveys)
                ranked.append((info.topic_type in adapters(), first_seen, info.topic_type))
            if ranked:
                found[topic] = max(ranked)[-1]
        return found

    def follow(self, source: LiveInput | None) -> None:
        wanted = source.topics if source else {}
        self._in_step = bool(source and source.in_step)
        if wanted == self._wanted:
            return
        self._wanted = wanted
        self.problem = ""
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
            except RuntimeError as error:  # the old type's subscription has not gone yet
                self.problem = f"{topic}: {error}"
                self._wanted = {}

    def _take(self, key: tuple[str, str], data: bytes) -> None:
        """Then takes whatever else is waiting, so that the core can tell when it is behind."""
        topic, _ = key
        self._receive(topic, [data])
        subscription = self._open.get(key)
        if not subscription or self._in_step:
            return
        messages: list[bytes] = []
        with subscription.handle:
            while len(messages) < DEPTH:
                taken = subscription.handle.take_message(subscription.msg_type, True)
                if not taken:
                    break
                messages.append(taken[0])
        if messages:
            self._receive(topic, messages)


class Publishers:
    """The node's own topics, and those of single bodies, which come and go."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._own = {
            topic: node.create_publisher(
                message_class(typename), topic, LATCHED if topic in topics.LATCHED else OUTPUT_DEPTH
            )
            for topic, typename in topics.TYPES.items()
        }
        self._of_bodies: dict[str, Any] = {}
        self._last_used: dict[str, float] = {}  # by a body's folder of topics

    def publish(self, output: Output) -> None:
        publisher = self._own.get(output.topic) or self._of_body(output)
        publisher.publish(output.data)

    def listened_to(self) -> list[str]:
        return [topic for topic in topics.ON_DEMAND if self._own[topic].get_subscription_count()]

    def remove_departed(self) -> None:
        too_long_ago = time.monotonic() - BODY_KEPT_S
        self._last_used = {body: at for body, at in self._last_used.items() if at > too_long_ago}
        for topic in list(self._of_bodies):
            if topic.rpartition("/")[0] not in self._last_used:
                self._node.destroy_publisher(self._of_bodies.pop(topic))

    def wait_for_last_messages(self) -> None:
        for topic in (topics.ENDED, topics.ACTION):
            with suppress(NotImplementedError):  # not every middleware can tell
                self._own[topic].wait_for_all_acked(Duration(seconds=0.3))

    def _of_body(self, output: Output) -> Any:
        self._last_used[output.topic.rpartition("/")[0]] = time.monotonic()
        if output.topic not in self._of_bodies:
            self._of_bodies[output.topic] = self._node.create_publisher(
                message_class(output.typename), output.topic, OUTPUT_DEPTH
            )
        return self._of_bodies[output.topic]
