"""Azure Kinect and Orbbec Femto: 32 sphere markers a body, with `id = body * 100 + joint`."""

import math
from functools import cached_property

import numpy as np

from ...errors import InputError
from ...messages.reader import Message, MessageReader
from ...messages.types import typestore
from ...skeleton.frame import Frame
from ...skeleton.layout import load_layout
from .base import Adapter, NotSkeletons

SPHERE = 2
JOINTS = 32
FRAME = "depth_camera_link"
TILT = math.radians(6)  # the depth camera looks down
IDS_A_BODY = 100
MIN_MARKERS = 15  # fewer are no body of any SDK
MARKER = "visualization_msgs/msg/Marker"
SINCE_HUMBLE = ("texture_resource", "texture", "uv_coordinates", "mesh_file")  # fields of a marker
# The ends of the upper arm, forearm, thigh and trunk, on the left and on the right.
LIMBS = np.array([[(5, 6), (6, 7), (18, 19), (5, 18)], [(12, 13), (13, 14), (22, 23), (12, 22)]])


class KinectAdapter(Adapter):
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

    def frames(self, topic: str, data: bytes, arrival_ns: int) -> list[Frame]:
        try:
            message = self.reader.read(data)
        except InputError:
            if self.definitions(self.typename):
                raise
            message = self._old_reader.read(data)
        return [self.frame(message, arrival_ns)]

    @cached_property
    def _old_reader(self) -> MessageReader:
        """For bags from Foxy and Galactic, which hold no definitions."""
        definitions = dict(typestore(self.typename).fielddefs)
        constants, fields = definitions[MARKER]
        definitions[MARKER] = constants, [item for item in fields if item[0] not in SINCE_HUMBLE]
        return MessageReader(self.typename, self.fields, definitions)

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        numbers = message.numbers("markers.id")
        points = message.numbers("markers.pose.position")
        numbering = numbers.tobytes()
        if numbering != self._numbering:
            self._ids = self._bodies(message, numbers, points.reshape(-1, 3))
            self._numbering = numbering
        stamp_ns = None
        if self._ids:
            stamp_ns = message.stamp_ns("markers.header.stamp")
            self._frame_id = message.text("markers.header.frame_id")
        layout = load_layout("azure_kinect")
        return self.make_frame(
            stamp_ns,
            arrival_ns,
            self._ids,
            points.reshape(-1, JOINTS, 3),
            None,
            layout,
            self._frame_id,
        )

    def _bodies(self, message: Message, numbers: np.ndarray, points: np.ndarray) -> tuple[str, ...]:
        if not len(numbers):
            return ()
        bodies, joints = np.divmod(numbers, IDS_A_BODY)
        count = int((bodies == bodies[0]).sum())
        spheres = (message.numbers("markers.type") == SPHERE).all()
        in_order = (joints == np.arange(len(numbers)) % count).all()
        if not spheres or count < MIN_MARKERS or not in_order:
            raise NotSkeletons(f"the markers on {self.topic} are not a Kinect's bodies")
        trusted = (
            self.options.input_topic
            or self._frame_id
            or message.text("markers.header.frame_id").endswith(FRAME)
        )
        if not trusted and (message.text("markers.ns") or not _like_a_body(points[:count])):
            raise NotSkeletons(f"the markers on {self.topic} are not shaped like a body")
        if count != JOINTS or len(numbers) % JOINTS:
            raise InputError(
                f"a Kinect body on {self.topic} has {count} markers, but {JOINTS} are needed;"
                " update its SDK"
            )
        return tuple(map(str, bodies[::JOINTS].tolist()))


def _like_a_body(points: np.ndarray) -> bool:
    """Waypoints are numbered spheres too, but they lie on a floor, or their would-be limbs do not
    match.
    """
    known = points[np.isfinite(points).all(1)]
    if len(known) > 3 and known.any() and not np.ptp(known, axis=0).all():
        return False
    if len(points) != JOINTS:
        return True
    limbs = points[LIMBS[..., 0]] - points[LIMBS[..., 1]]
    left, right = np.linalg.norm(limbs, axis=-1)
    uneven = np.maximum(left, right) > 2 * np.minimum(left, right)
    left_shoulder, right_shoulder = points[LIMBS[:, 0, 0]]
    too_wide = np.linalg.norm(left_shoulder - right_shoulder) > 3 * left[0]
    return uneven.sum() < 2 and not too_wide
