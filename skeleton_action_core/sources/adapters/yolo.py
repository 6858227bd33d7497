"""yolo_ros: keypoints are numbered from 1, and those with a low score are left out."""

import math
from collections import Counter

import numpy as np

from ...errors import InputError
from ...messages.reader import Message
from ...skeleton.axes import Y_DOWN, Z_UP
from ...skeleton.frame import Frame, check_people
from ...skeleton.layout import load_layout
from .base import HEADER, Adapter, NotSkeletons

LISTS = {2: "detections.keypoints.data", 3: "detections.keypoints3d.data"}
FRAME_3D = "detections.keypoints3d.frame_id"


class YoloAdapter(Adapter):
    types = ("yolo_msgs/msg/DetectionArray", "yolov8_msgs/msg/DetectionArray")
    fields = (
        *HEADER,
        "detections.id",
        FRAME_3D,
        *(path + part for path in LISTS.values() for part in ("", ".id", ".point", ".score")),
    )
    up_3d = Z_UP
    _dimensions = 0  # settled by the first keypoints
    _frame_3d = ""
    _camera: tuple[float, ...] = ()

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        layout = load_layout(self.options.layout or "coco_17")
        dimensions = self._dimensions or self._choose_dimensions(message)
        path = LISTS[dimensions]
        counts = message.counts(path)
        kept = [index for index, count in enumerate(counts) if count]
        check_people(len(kept))
        joints = message.numbers(path + ".id") - 1
        if kept and not 0 <= joints.min() <= joints.max() < len(layout.joints):
            raise InputError(
                f"{self.topic} has keypoint ids outside 1 to {len(layout.joints)}; set `layout` to"
                " its model's"
            )
        people = np.repeat(np.arange(len(kept)), [counts[index] for index in kept])
        points = np.full((len(kept), len(layout.joints), dimensions), np.nan)
        scores = np.zeros(points.shape[:2])
        points[people, joints] = message.numbers(path + ".point").reshape(-1, dimensions)
        scores[people, joints] = message.numbers(path + ".score")
        if dimensions == 3 and kept:
            self._note_frame(message.texts(FRAME_3D)[kept[0]])
            self._mask_without_depth(points)
        ids = message.texts("detections.id")
        frame_id = self._frame_3d or message.text("header.frame_id")
        return self.make_frame(
            message.stamp_ns(),
            arrival_ns,
            [ids[index] for index in kept],
            points,
            scores,
            layout,
            frame_id,
        )

    def _choose_dimensions(self, message: Message) -> int:
        # On the 3D topic a detection names its frame even when depth failed for every joint.
        has_depth = any(message.counts(LISTS[3])) or any(message.texts(FRAME_3D))
        if has_depth or any(message.counts(LISTS[2])):
            wants_2d = self.options.dimensions == 2 or self.options.prefer_2d
            self._dimensions = 3 if has_depth and not wants_2d else 2
        elif message.counts(LISTS[2]):
            raise NotSkeletons(
                f"the detections on {self.topic} have no keypoints; start yolo_ros with a pose"
                " model"
            )
        return self._dimensions or 2

    def _note_frame(self, frame_id: str) -> None:
        """The header still names the camera; the joints are in yolo_ros's target frame."""
        if frame_id != self._frame_3d:
            self._frame_3d = frame_id
            self.make_frame.up_3d = Y_DOWN if "optical" in frame_id else Z_UP

    def _mask_without_depth(self, points: np.ndarray) -> None:
        """A joint with no depth is put where the camera is, so two such joints give that place."""
        for person in points.tolist():
            places = Counter(tuple(point) for point in person if not math.isnan(point[0]))
            for place, joints in places.most_common(1):
                if joints > 1:
                    self._camera = place
        if self._camera:
            points[(points == self._camera).all(axis=2)] = np.nan
