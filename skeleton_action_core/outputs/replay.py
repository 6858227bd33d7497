"""Frames as a tracker would send them, for `replay` and `convert`."""

import logging
import re
from typing import Any, ClassVar

import numpy as np

from ..errors import InputError
from ..messages.types import header, serialize, stamp
from ..messages.writer import MessageWriter
from ..skeleton.axes import upright_axes
from ..skeleton.frame import MIN_SCORE, Frame
from ..skeleton.layout import Layout, load_layout
from ..skeleton.mapping import sources_of
from ..sources.adapters.generic import PointCloudAdapter
from ..sources.adapters.kinect import FRAME, JOINTS, SPHERE, KinectAdapter
from ..sources.adapters.yolo import YoloAdapter

FIRST_NEW_ID = 1_000_000

log = logging.getLogger(__name__)


class FakeTracker:
    typename: ClassVar[str]
    topic: ClassVar[str]
    layout: ClassVar[str]

    def __init__(self, mirrored: bool = False) -> None:
        self._mirrored = mirrored
        self.renumbered: dict[str, int] = {}  # the ids that this tracker cannot send
        self._kept: set[int] = set()
        self._source: Layout | None = None
        self._slots: list[int] = []

    def encode(self, frame: Frame, stamp_ns: int) -> bytes:
        """The frame's ids must not be empty, unless the tracker can send a person without one."""
        if frame.ids and frame.layout != self._source:
            self._adopt(frame.layout)
        people, _, dimensions = frame.points.shape
        values = np.full(
            (people, len(frame.layout.joints) + 1, dimensions + 1), np.nan
        )  # the last joint is "none"
        values[:, :-1, :-1] = frame.upright(self._mirrored)
        values[:, :-1, -1] = 1.0 if frame.scores is None else frame.scores
        values = values[:, self._slots] if people else values
        return self._message(frame.ids, values[..., :-1], values[..., -1], stamp_ns)

    def _message(
        self, ids: tuple[str, ...], points: np.ndarray, scores: np.ndarray, stamp_ns: int
    ) -> bytes:
        raise NotImplementedError

    def _adopt(self, source: Layout) -> None:
        names = source.unmirrored(self._mirrored).joints
        groups = [sources_of(joint, names) or [] for joint in load_layout(self.layout).joints]
        self._source = source
        self._slots = [
            names.index(group[0]) if len(group) == 1 or "nose" in group else -1 for group in groups
        ]
        left_out = [name for index, name in enumerate(names) if index not in self._slots]
        if left_out:
            log.warning("%s has no place for the joints %s", self.layout, ", ".join(left_out))

    def _number(self, person: str) -> int:
        """Small whole numbers stay.

        Other ids are numbered from 1,000,000, in the order in which they appear.
        """
        if person.isdecimal() and len(person) < 7 and str(int(person)) == person:
            self._kept.add(int(person))
            return int(person)
        stranger = re.fullmatch(r"p([1-9]\d{0,4})", person)  # as people without ids are called
        if stranger and person not in self.renumbered and int(stranger[1]) not in self._kept:
            self.renumbered[person] = int(stranger[1])
        if person not in self.renumbered:
            self.renumbered[person] = FIRST_NEW_ID + len(self.renumbered)
            log.info("person %s becomes %d", person, self.renumbered[person])
        return self.renumbered[person]


def _blank_spheres(*numbers: int) -> dict[str, Any]:
    look = {
        "type": SPHERE,
        "scale": (0.05, 0.05, 0.05),
        "color": (0.2, 0.6, 1.0, 1.0),
        "lifetime": (0, 250_000_000),
    }
    ids = [number * 100 + joint for number in numbers for joint in range(JOINTS)]
    return {
        "markers": [
            {"header": header(0, FRAME), "id": n, "pose": ((), (0, 0, 0, 1)), **look} for n in ids
        ]
    }


class FakeKinect(FakeTracker):
    typename = KinectAdapter.types[0]
    topic = "/body_tracking_data"
    layout = "azure_kinect"
    _writer = MessageWriter(typename, _blank_spheres)

    def _message(
        self, ids: tuple[str, ...], points: np.ndarray, scores: np.ndarray, stamp_ns: int
    ) -> bytes:
        if not ids:
            return self._writer.write((), {})
        if points.shape[2] != 3:
            raise InputError("a Kinect sends 3D joints, but this frame is 2D")
        points = np.where(scores[..., None] >= MIN_SCORE, points, np.nan) @ upright_axes(
            KinectAdapter.up_3d, 3
        )
        fields = {"markers.header.stamp": stamp(stamp_ns), "markers.pose.position": points}
        return self._writer.write(tuple(map(self._number, ids)), fields)


def _blank_detections(*people: tuple[str, int]) -> dict[str, Any]:
    """Each person is an id, and a number of keypoints."""
    detections = [
        {"class_name": "person", "score": 1.0, "id": p, "keypoints": {"data": [()] * n}}
        for p, n in people
    ]
    return {"header": header(0, "camera"), "detections": detections}


class FakeYolo(FakeTracker):
    typename = YoloAdapter.types[0]
    topic = "/yolo/tracking"
    layout = "coco_17"
    _writer = MessageWriter(typename, _blank_detections)

    def _message(
        self, ids: tuple[str, ...], points: np.ndarray, scores: np.ndarray, stamp_ns: int
    ) -> bytes:
        found = np.isfinite(points).all(2)
        fields = {
            "header.stamp": stamp(stamp_ns),
            "detections.keypoints.data.id": found.nonzero()[1] + 1,
            "detections.keypoints.data.point": points[found][:, :2],
            "detections.keypoints.data.score": scores[found],
        }
        return self._writer.write(tuple(zip(ids, found.sum(1).tolist())), fields)


class FakeCloud(FakeTracker):
    """For 2D where yolo_msgs is not installed."""

    typename = PointCloudAdapter.types[0]
    topic = "/skeletons"
    layout = "coco_17"

    def _message(
        self, ids: tuple[str, ...], points: np.ndarray, scores: np.ndarray, stamp_ns: int
    ) -> bytes:
        numbers = np.array([self._number(person) if person else -1 for person in ids])[
            :, None
        ] + np.zeros(scores.shape)
        rows = np.dstack([points, scores, numbers]).astype("<f4").reshape(-1, points.shape[2] + 2)
        fields = [
            (name, 4 * index, 7, 1)
            for index, name in enumerate([*"xyz"[: points.shape[2]], "score", "id"])
        ]
        size = {
            "height": 1,
            "width": len(rows),
            "point_step": 4 * len(fields),
            "row_step": rows.nbytes,
        }
        data = rows.view(np.uint8).ravel()
        return serialize(
            self.typename,
            {"header": header(stamp_ns, "camera"), "fields": fields, "data": data, **size},
        )
