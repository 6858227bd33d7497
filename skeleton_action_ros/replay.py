"""The `replay` executable: publishes any recording as a tracker would."""

import math
import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from skeleton_action_core.cli.options import input_options
from skeleton_action_core.outputs.replay import FakeCloud, FakeKinect, FakeTracker, FakeYolo
from skeleton_action_core.sources.demo_scene import DEMO
from skeleton_action_core.sources.files.opening import open_recording
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.sources.recording import Recording
from skeleton_action_core.tracking.clock import SILENCE_S, StampSkew
from skeleton_action_core.tracking.naming import with_ids

from .definitions import message_class
from .runtime import Process, ros_process
from .transport import resolve_topic

PAUSE_S = SILENCE_S + 0.3  # between passes: long enough for every action to end


def _play(
    process: Process,
    recording: Recording,
    tracker: FakeTracker,
    publisher: Any,
    speed: float,
    start_ns: int,
) -> int:
    """Stamps keep the recording's own pace at any speed. Returns the last."""
    skew = StampSkew(tolerance_s=math.inf)
    began = 0.0
    stamp_ns = start_ns
    for frame in with_ids(recording.frames()):
        stamp_ns = start_ns + skew.even_arrival_ns(frame)
        data = tracker.encode(frame, max(1, stamp_ns))
        # Not before the first frame is ready, or the next ones would come in a burst.
        began = began or time.monotonic()
        due = began + frame.arrival_ns / 1e9 / speed
        while not process.stopping and time.monotonic() < due:
            time.sleep(min(max(0, due - time.monotonic()), 0.2))
        if process.stopping:
            break
        publisher.publish(data)
    return stamp_ns


@click.command(
    help=(
        "Publishes RECORDING, or else the synthetic demo scene: 3D as an Azure Kinect, 2D as"
        " yolo_ros."
    )
)
@click.argument("path", metavar="[RECORDING]", required=False, type=click.Path(path_type=Path))
@click.option(
    "--to", "topic", default="", help="The topic to publish on. Default: that tracker's own."
)
@click.option("--speed", default=1.0, type=click.FloatRange(0, min_open=True))
@click.option("--loop", is_flag=True)
@click.option("--wait/--no-wait", default=True, help="Start when somebody subscribes.")
@input_options(InputOptions)
def replay(
    path: Path | None, topic: str, speed: float, loop: bool, wait: bool, settings: InputOptions
) -> None:
    with ros_process() as process:
        recording = open_recording(path, settings) if path else DEMO
        node = Node("replay")
        flat_tracker = FakeYolo if find_spec("yolo_msgs") else FakeCloud
        tracker = (flat_tracker if recording.dimensions() == 2 else FakeKinect)(settings.mirrored)
        topic = resolve_topic(node, topic or tracker.topic.lstrip("/"))
        publisher = node.create_publisher(message_class(tracker.typename), topic, 100)
        node.get_logger().info(
            f"{recording.kind} -> {topic} ({tracker.typename}, layout {tracker.layout})"
        )
        if wait and process.spin(node, publisher.get_subscription_count, 0.02):
            time.sleep(0.4)  # the subscriber learns of the match a moment later
        stamp_ns = _play(process, recording, tracker, publisher, speed, time.time_ns())
        while loop and not process.stopping:
            time.sleep(PAUSE_S / speed)
            stamp_ns = _play(
                process, recording, tracker, publisher, speed, stamp_ns + round(PAUSE_S * 1e9)
            )
        time.sleep(0.2)


def main() -> None:
    replay(remove_ros_args()[1:])


if __name__ == "__main__":
    main()
