"""Starting, spinning and stopping a ROS process."""

import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import rclpy
from rclpy.executors import SingleThreadedExecutor
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.logging import get_logger
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

from skeleton_action_core.errors import UserError

try:
    from rclpy.experimental import EventsExecutor as Executor  # several times cheaper a message
except ImportError:  # Humble
    Executor = SingleThreadedExecutor


class _RosLog(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        # rclpy ties a severity to the line that logs, so each needs its own.
        if record.levelno >= logging.WARNING:
            get_logger("skeleton_action").warning(self.format(record))
        else:
            get_logger("skeleton_action").info(self.format(record))


class Process:
    """Ctrl-C only asks it to stop.

    After rclpy's own handler nothing could be published, so no action could end.
    """

    def __init__(self) -> None:
        self.stopping = False
        self._executor = Executor()
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, self._stop)
        if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as it is under nohup
            signal.signal(signal.SIGHUP, self._stop)

    def spin(
        self, node: Node, until: Callable[[], object] = lambda: False, step_s: float = 0.2
    ) -> bool:
        """False if it was asked to stop."""
        if node not in self._executor.get_nodes():
            self._executor.add_node(node)
        while not self.stopping and not until():
            try:
                self._executor.spin_once(step_s)
            except rclpy_implementation.RCLError as error:
                # As when it is asked for a lifecycle transition that does not exist.
                if not rclpy.ok():
                    raise
                node.get_logger().warning(str(error))
        return not self.stopping

    def close(self) -> None:
        nodes = self._executor.get_nodes()
        self._executor.shutdown()
        for node in nodes:
            node.destroy_node()

    def _stop(self, *_: Any) -> None:
        self.stopping = True


@contextmanager
def ros_process() -> Iterator[Process]:
    """A user's mistake within the block gives one message and exit status 2."""
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    core_log = logging.getLogger("skeleton_action_core")
    core_log.addHandler(_RosLog())
    core_log.setLevel(logging.INFO)
    process = Process()
    try:
        yield process
    except (UserError, OSError) as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    finally:
        process.close()
        rclpy.try_shutdown()
