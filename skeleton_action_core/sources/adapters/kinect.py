"""Azure Kinect and Orbbec Femto: 32 sphere markers a body, with `id = body * 100 + joint`."""

import math

import numpy as np

from ...errors import InputError
from ...messages.reader import Message
from ...skeleton.frame import Frame
from ...skeleton.layout import load_layout
from .base import Adapter, NotSkeletons

SPHERE = 2
JOINTS = 32
FRAME = "depth_camera_link"
TILT = math.radians(6)  # the depth camera looks down


class KinectAdapter(Adapter):
    name = "azure_kinect"
    types = ("visualization_msgs/msg/MarkerArray", "azure_kinect_ros_msgs/msg/MarkerArrayStamped")
    fields = (
        "markers.header.stamp",
        "markers.header.frame_id",
        "markers.ns",
        "markers.id",
        "markers.type",
        "markers.pose.position",
    )
    up_3d = (0.0, -math.cos(TILT), -math.sin(TILT))
    _numbering = b""
    _ids: tuple[str, ...] = ()
    _frame_id = ""

    @classmethod
    def may_carry_skeletons(cls, topic: str) -> bool:
        return not topic.endswith("action/markers")

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        numbers = message.numbers("markers.id")
        points = message.numbers("markers.pose.position")
        if (numbering := numbers.tobytes()) != self._numbering:
            self._ids = self._bodies(message, numbers, points.reshape(-1, 3))
            self._numbering = numbering
        stamp_ns = None
        if self._ids:
            stamp_ns, self._frame_id = message.stamp_ns("markers.header.stamp"), message.text("markers.header.frame_id")
        layout = load_layout("azure_kinect")
        return self.framer(stamp_ns, arrival_ns, self._ids, points.reshape(-1, JOINTS, 3), None, layout, self._frame_id)

    def _bodies(self, message: Message, numbers: np.ndarray, points: np.ndarray) -> tuple[str, ...]:
        if not len(numbers):
            return ()
        count = int((numbers // 100 == numbers[0] // 100).sum())
        spheres = (message.numbers("markers.type") == SPHERE).all()
        if not spheres or count < 15 or (numbers % 100 != np.arange(len(numbers)) % count).any():
            raise NotSkeletons(f"the markers on {self.topic} are not a Kinect's bodies")
        trusted = self.options.input_topic or self._frame_id or message.text("markers.header.frame_id").endswith(FRAME)
        if not trusted and (message.text("markers.ns") or not _like_a_body(points[:count])):
            raise NotSkeletons(f"the markers on {self.topic} are not shaped like a body")
        if count != JOINTS or len(numbers) % JOINTS:
            raise InputError(
                f"a Kinect body on {self.topic} has {count} markers, but {JOINTS} are needed; update its SDK"
            )
        return tuple(map(str, (numbers[::JOINTS] // 100).tolist()))


def _like_a_body(points: np.ndarray) -> bool:
    """Waypoints are numbered spheres too, but they lie on a floor, or their would-be limbs do not match."""
    known = points[np.isfinite(points).all(1)]
    if len(known) > 3 and known.any() and not np.ptp(known, axis=0).all():
        return False
    if len(points) != JOINTS:
        return True
    limbs = np.array([[(5, 6), (6, 7), (18, 19), (5, 18)], [(12, 13), (13, 14), (22, 23), (12, 22)]])
    left, right = np.linalg.norm(points[limbs[..., 0]] - points[limbs[..., 1]], axis=-1)
    shoulders = np.linalg.norm(points[5] - points[12])
    return (np.maximum(left, right) > 2 * np.minimum(left, right)).sum() < 2 and not shoulders > 3 * left[0]
