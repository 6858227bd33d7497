"""A node in a process of its own, and a client that sends it Kinect messages. All on loopback."""

import os
import signal
import struct
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor

from skeleton_action_core.outputs.replay import FakeKinect
from skeleton_action_core.outputs.topics import ACTION, TYPES
from skeleton_action_ros.definitions import message_class
from skeleton_action_ros.loopback import private_network

from .common import ROOT, KinectScene

NODE = ["-m", "skeleton_action_ros.recognizer"]


class Rig:
    def __init__(self, context: Any, command: Sequence[str], name: str) -> None:
        self.node = rclpy.create_node("client", namespace=name, context=context)
        self._executor = SingleThreadedExecutor(context=context)
        self._executor.add_node(self.node)
        self.answers = 0
        self.answered_at = 0.0
        self.stamp_ns = 10**9
        self.caught_up = False
        self.publisher = self.advertise()
        self.node.create_subscription(
            message_class(TYPES[ACTION]), ACTION, self._answered, 1000, raw=True
        )
        self.began = time.perf_counter()
        arguments = [
            "--ros-args",
            "-r",
            f"__ns:=/{name}",
            "-p",
            "input_topic:=bodies",
            "--log-level",
            "error",
        ]
        self.process = subprocess.Popen([sys.executable, *command, *arguments], cwd=ROOT)

    def advertise(self) -> Any:
        return self.node.create_publisher(message_class(FakeKinect.typename), "bodies", 200)

    def _answered(self, data: bytes) -> None:
        seconds, nanoseconds = struct.unpack_from("<iI", data, 4)
        self.caught_up = seconds * 10**9 + nanoseconds == self.stamp_ns
        self.answers = self.answers + 1
        self.answered_at = time.perf_counter()

    def wait(self, done: Callable[[], object], seconds: float) -> bool:
        deadline = time.perf_counter() + seconds
        while not done() and (left := deadline - time.perf_counter()) > 0:
            self._executor.spin_once(left)
        return bool(done())

    def send(self, scene: KinectScene, index: int, first_id: int = 0) -> float:
        """Returns when it was published."""
        self.stamp_ns = self.stamp_ns + scene.period_ns
        self.caught_up = False
        data = scene.message(index, self.stamp_ns, first_id)
        sent_at = time.perf_counter()
        self.publisher.publish(data)
        return sent_at

    def round_trip(self, scene: KinectScene, index: int, patience_s: float = 5.0) -> float | None:
        before = self.answers
        sent_at = self.send(scene, index)
        return (
            self.answered_at - sent_at
            if self.wait(lambda: self.answers > before, patience_s)
            else None
        )

    def connect(self, scene: KinectScene) -> None:
        if not any(self.round_trip(scene, 0, 0.05) for _ in range(2000)):
            raise TimeoutError("the node never answered")

    def usage(self) -> tuple[float, float]:
        """The node's CPU seconds, and its resident megabytes."""
        fields = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK"), int(
            fields[21]
        ) * os.sysconf("SC_PAGE_SIZE") / 1e6

    def stop(self) -> int:
        self.process.send_signal(signal.SIGINT)
        try:
            return self.process.wait(20)
        finally:
            self.process.kill()


@contextmanager
def rig(command: Sequence[str] = NODE, name: str = "ours") -> Iterator[Rig]:
    os.environ.update(private_network())
    context = rclpy.Context()
    context.init()
    running = Rig(context, command, f"{name}_{os.getpid()}")
    try:
        yield running
    finally:
        running.stop()
        running.node.destroy_node()
        context.shutdown()
