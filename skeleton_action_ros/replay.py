"""The `replay` executable: publishes any recording as a tracker would."""

import time
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import click
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from skeleton_action_core.cli.options import input_options
from skeleton_action_core.sources.demo_scene import DEMO
from skeleton_action_core.sources.files.opening import open_recording
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.sources.publishing import FakeCloud, FakeKinect, FakeTracker, FakeYolo
from skeleton_action_core.sources.recording import Recording
from skeleton_action_core.streaming.naming import with_ids

from .runtime import Process, ros_process
from .transport import message_class, resolve_topic

PAUSE_S = 1.5  # between passes: long enough for every action to end


def _play(
    process: Process, recording: Recording, tracker: FakeTracker, publisher: Any, speed: float, start_ns: int
) -> int:
    """Stamps keep the recording's own pace at any speed. Returns the last."""
    began, stamp_ns, skew_ns = 0.0, start_ns, None
    for frame in with_ids(recording.frames()):
        if skew_ns is None and frame.stamp_ns is not None:
            skew_ns = frame.stamp_ns - frame.arrival_ns
        stamp_ns = start_ns + (frame.arrival_ns if frame.stamp_ns is None else frame.stamp_ns - (skew_ns or 0))
        data = tracker.encode(frame, max(1, stamp_ns))
        began = began or time.monotonic()  # not before the first frame is ready, or the next ones would come in a burst
        while not process.stopping and (wait := began + frame.arrival_ns / 1e9 / speed - time.monotonic()) > 0:
            time.sleep(min(wait, 0.2))
        if process.stopping:
            break
        publisher.publish(data)
    return stamp_ns


@click.command(help="Publishes RECORDING, or else the synthetic demo scene: 3D as an Azure Kinect, 2D as yolo_ros.")
@click.argument("path", metavar="[RECORDING]", required=False, type=click.Path(path_type=Path))
@click.option("--to", "topic", default="", help="The topic to publish on. Default: that tracker's own.")
@click.option("--speed", default=1.0, type=click.FloatRange(0, min_open=True))
@click.option("--loop", is_flag=True)
@click.option("--wait/--no-wait", default=True, help="Start when somebody subscribes.")
@input_options(InputOptions)
def replay(path: Path | None, topic: str, speed: float, loop: bool, wait: bool, settings: InputOptions) -> None:
    with ros_process() as process:
        recording, node = open_recording(path, settings) if path else DEMO, Node("replay")
        flat = recording.dimensions() == 2
        tracker = ((FakeYolo if find_spec("yolo_msgs") else FakeCloud) if flat else FakeKinect)(settings.mirrored)
        topic = resolve_topic(node, topic or tracker.topic.lstrip("/"))
        publisher = node.create_publisher(message_class(tracker.typename), topic, 100)
        node.get_logger().info(f"{recording.kind} -> {topic} ({tracker.typename}, layout {tracker.layout})")
        if wait and process.spin(node, publisher.get_subscription_count, 0.02):
            time.sleep(0.4)  # the subscriber learns of the match a moment later
        stamp_ns = _play(process, recording, tracker, publisher, speed, time.time_ns())
        while loop and not process.stopping:
            time.sleep(PAUSE_S / speed)
            stamp_ns = _play(process, recording, tracker, publisher, speed, stamp_ns + round(PAUSE_S * 1e9))
        time.sleep(0.2)


def main() -> None:
    replay(remove_ros_args()[1:])


if __name__ == "__main__":
    main()
