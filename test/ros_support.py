"""The installed node in a process of its own, and a real rclpy node as the robot around it."""

import os
import signal
import subprocess
import sys
import time
from collections import defaultdict
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from support import needs

from skeleton_action_core.outputs import topics
from skeleton_action_core.streaming.actions import Action

rclpy = needs("rclpy")

from ament_index_python.packages import get_package_prefix
from rclpy.executors import SingleThreadedExecutor
from rclpy.parameter import Parameter

from skeleton_action_ros.definitions import message_class
from skeleton_action_ros.transport import LATCHED

PACKAGE = "skeleton_action_ros"
_numbers = count()


def stamp_ns(message):
    return message.header.stamp.sec * 10**9 + message.header.stamp.nanosec


def label_of(detection):
    return detection.results[0].hypothesis.class_id


class Robot:
    """Keeps all that the node publishes in `heard`. Each robot has a namespace of its own."""

    def __init__(self, context):
        self.namespace = f"/robot_{os.getpid()}_{next(_numbers)}"
        self.node = rclpy.create_node("robot", namespace=self.namespace, context=context)
        self.executor = SingleThreadedExecutor(context=context)
        self.executor.add_node(self.node)
        self.heard, self.publishers, self.processes = defaultdict(list), {}, []
        for topic in (topics.ACTION, topics.STARTED, topics.ENDED, *topics.LATCHED):
            self.listen(topic)
        self.node.create_subscription(
            message_class("diagnostic_msgs/msg/DiagnosticArray"),
            "/diagnostics",
            self._diagnosed,
            10,
        )

    def listen(self, topic):
        qos = LATCHED if topic in topics.LATCHED else 2000
        self.node.create_subscription(
            message_class(topics.TYPES[topic]),
            topic,
            lambda message: self.heard[topic].append(message),
            qos,
        )

    def _diagnosed(self, message):
        self.heard["status"] += [
            status for status in message.status if status.name.startswith(self.namespace + "/")
        ]

    def start(self, executable, *arguments, ros=(), **options):
        path = Path(get_package_prefix(PACKAGE)) / "lib" / PACKAGE / executable
        command = [
            sys.executable,
            path,
            *map(str, arguments),
            "--ros-args",
            "-r",
            f"__ns:={self.namespace}",
            *map(str, ros),
        ]
        self.processes.append(subprocess.Popen(command, **options))
        return self.processes[-1]

    def start_recognizer(self, *ros, **parameters):
        process = self.start(
            "recognizer",
            ros=[
                *ros,
                *(
                    part
                    for name, value in parameters.items()
                    for part in ("-p", f"{name}:={value}")
                ),
            ],
        )
        self.until(
            lambda: (
                self.heard["status"]
                and all(self.node.count_publishers(f"{self.namespace}/{t}") for t in topics.TYPES)
            )
        )
        return process

    def until(self, done, seconds=30, meanwhile=None):
        deadline = time.monotonic() + seconds
        while not done():
            assert time.monotonic() < deadline, (
                f"timed out; the node says: {self.heard['status'][-1:]}"
            )
            if meanwhile:
                meanwhile()
                self.idle(0.05)
            self.executor.spin_once(0.02)

    def idle(self, seconds):
        stop = time.monotonic() + seconds
        self.until(lambda: time.monotonic() > stop, seconds + 5)

    def says(self, text, meanwhile=None):
        self.heard["status"].clear()
        self.until(
            lambda: any(text in status.message for status in self.heard["status"]),
            meanwhile=meanwhile,
        )

    def values(self):
        self.heard["status"].clear()
        self.until(lambda: self.heard["status"])
        return {item.key: item.value for item in self.heard["status"][-1].values}

    def send(self, messages, qos=1000):
        for topic, kind, data in messages:
            if topic not in self.publishers:
                self.publishers[topic] = self.node.create_publisher(message_class(kind), topic, qos)
            self.publishers[topic].publish(data)

    def play(self, steps):
        """Each of `drivers.sent`'s frames waits for its answer, so that none is skipped however
        busy the machine.
        """
        for index, (stamp, messages) in enumerate(steps):

            def answered(stamp=stamp):
                return any(stamp_ns(message) == stamp for message in self.heard[topics.ACTION][-3:])

            self.send(messages)
            self.until(
                answered, meanwhile=None if index else lambda messages=messages: self.send(messages)
            )

    def events(self, epoch_ns):
        """Once the input has stopped.

        `reported` holds the start, which is what the message carries.
        """
        self.until(
            lambda: (
                not self.heard[topics.ACTION][-1].detections
                and len(self.heard[topics.STARTED]) == len(self.heard[topics.ENDED])
            )
        )
        starts = [
            ((stamp_ns(message) - epoch_ns) / 1e9, message.detections[0])
            for message in self.heard[topics.STARTED]
        ]
        return [
            Action(found.id, label_of(found), found.results[0].hypothesis.score, time, time, time)
            for time, found in starts
        ]

    def call(self, kind, service, request):
        client = self.node.create_client(kind, f"recognizer/{service}")
        assert client.wait_for_service(20)
        self.idle(0.2)
        future = client.call_async(request)
        self.until(future.done)
        self.node.destroy_client(client)
        return future.result()

    def set(self, name, value):
        from rcl_interfaces.srv import SetParameters

        request = SetParameters.Request(
            parameters=[Parameter(name, value=value).to_parameter_msg()]
        )
        return self.call(SetParameters, "set_parameters", request).results[0]

    def ask_for_an_impossible_transition(self):
        """rclpy raises in the node, and sends no answer."""
        from lifecycle_msgs.msg import Transition
        from lifecycle_msgs.srv import ChangeState

        client = self.node.create_client(ChangeState, "recognizer/change_state")
        assert client.wait_for_service(20)
        client.call_async(
            ChangeState.Request(transition=Transition(id=Transition.TRANSITION_DEACTIVATE))
        )
        self.idle(0.5)

    def transition(self, label):
        from lifecycle_msgs.msg import Transition
        from lifecycle_msgs.srv import ChangeState

        return self.call(
            ChangeState, "change_state", ChangeState.Request(transition=Transition(label=label))
        ).success


@contextmanager
def robot_session():
    context = rclpy.Context()
    context.init()
    robot = Robot(context)
    try:
        yield robot
    finally:
        for process in robot.processes:
            process.send_signal(signal.SIGINT)
        for process in robot.processes:
            try:
                process.wait(10)
            finally:
                process.kill()
        robot.executor.shutdown()
        robot.node.destroy_node()
        context.shutdown()
