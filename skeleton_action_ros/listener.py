"""The `listener` executable: prints each person's label on `/action` whenever it changes."""

from rclpy.node import Node
from vision_msgs.msg import Detection3DArray

from .runtime import ros_process


class Listener(Node):
    def __init__(self) -> None:
        super().__init__("listener")
        self.labels: dict[str, str] = {}
        self.heard = 0
        self._start: float | None = None
        self.create_subscription(Detection3DArray, "action", self._show, 100)

    def _show(self, message: Detection3DArray) -> None:
        self.heard += 1
        time = message.header.stamp.sec + message.header.stamp.nanosec / 1e9
        self._start = self._start or time
        current = {
            detection.id: detection.results[0].hypothesis for detection in message.detections
        }
        for person, best in current.items():
            if self.labels.get(person) != best.class_id:
                print(
                    f"{time - self._start:5.1f} s  person {person}  {best.class_id:<10}"
                    f" {best.score:.2f}",
                    flush=True,
                )
        self.labels = {person: best.class_id for person, best in current.items()}


def main() -> None:
    with ros_process() as process:
        process.spin(Listener())
