"""`PoseArray` and `PointCloud2`, which any tracker can send.

They are only read when their topic is named.
"""

from functools import cached_property

import numpy as np

from ...errors import InputError
from ...messages.reader import Message
from ...skeleton.axes import axis_name, parse_up
from ...skeleton.frame import Frame, check_people
from ...skeleton.layout import Layout
from .base import HEADER, Adapter

LEVEL_FRAMES = ("base_link", "base_footprint", "odom", "map")
TRUNK = ("left_shoulder", "right_shoulder", "left_hip", "right_hip")
FIELD_TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8"], 1))


class _GenericAdapter(Adapter):
    """Whole people one after another, each in the order of the `layout`."""

    discoverable = False
    _flat: bool | None = None
    _up_chosen = False

    @cached_property
    def layout(self) -> Layout:
        return self.options.needed_layout(f"{self.topic} does not say which point is which joint")

    def _people(self, count: int) -> int:
        people, rest = divmod(count, len(self.layout.joints))
        if rest:
            raise InputError(
                f"{self.topic} has {count} points, not a multiple of the layout's"
                f" {len(self.layout.joints)} joints"
            )
        check_people(people)
        return people

    def _frame(
        self,
        message: Message,
        arrival_ns: int,
        ids: list[str],
        points: np.ndarray,
        scores: np.ndarray | None,
    ) -> Frame:
        """Unless told, takes points whose z is always zero for 2D."""
        if self._flat is None:
            known = points[np.isfinite(points).all(1)]
            if known.any():
                self._flat = points.shape[1] == 2 or not known[:, 2].any()
        dimensions = 2 if self._flat or self.options.dimensions == 2 else points.shape[1]
        shape = len(ids), len(self.layout.joints)
        points = points[:, :dimensions].reshape(*shape, dimensions)
        scores = None if scores is None else scores.reshape(shape)
        frame_id = message.text("header.frame_id")
        if dimensions == 3 and not self._up_chosen:
            self._choose_up(points, frame_id)
        return self.make_frame(
            message.stamp_ns(), arrival_ns, ids, points, scores, self.layout, frame_id
        )

    def _choose_up(self, points: np.ndarray, frame_id: str) -> None:
        """By the frame's name where REP 103 or 105 fixes its axes, and else by the first trunk."""
        named = [self.layout.joints.index(name) for name in TRUNK if name in self.layout.joints]
        if len(named) < len(TRUNK):
            return
        shoulders, hips = points[:, named].reshape(-1, 2, 2, 3).sum(axis=2).swapaxes(0, 1)
        trunks = [trunk for trunk in shoulders - hips if np.isfinite(trunk).all() and trunk.any()]
        if not trunks:
            return
        axis = axis_name(np.sum(trunks, axis=0))
        if frame_id.rpartition("/")[2] in LEVEL_FRAMES:
            axis = "z"
        elif "optical" in frame_id and axis != "y":
            axis = "-y"
        self.make_frame.up_3d = parse_up(axis if axis in ("y", "-y") else "z")
        self._up_chosen = True


class PoseArrayAdapter(_GenericAdapter):
    types = ("geometry_msgs/msg/PoseArray",)
    fields = (*HEADER, "poses.position")

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        points = message.numbers("poses.position").reshape(-1, 3)
        return self._frame(message, arrival_ns, [""] * self._people(len(points)), points, None)


class PointCloudAdapter(_GenericAdapter):
    """Fields `x`, `y` and, if it has them, `z`, `id` and `score`."""

    types = ("sensor_msgs/msg/PointCloud2",)
    fields = (
        *HEADER,
        *("height", "width", "point_step", "row_step", "is_bigendian", "data"),
        *("fields.name", "fields.offset", "fields.datatype"),
    )
    _form = b""
    _shape: tuple[tuple[int, int], tuple[int, int], np.dtype]

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        form = message.between("height", "data")
        if form != self._form:
            self._shape = self._describe(message)
            self._form = form
        shape, strides, dtype = self._shape
        cloud = np.ndarray(shape, dtype, message.blob("data"), 0, strides).ravel()
        names = dtype.names or ()
        joints = len(self.layout.joints)
        points = np.array([cloud[axis] for axis in "xyz" if axis in names], float).T
        numbers = cloud["id"][::joints].tolist() if "id" in names else [-1] * (len(cloud) // joints)
        ids = [str(int(number)) if 0 <= number < np.inf else "" for number in numbers]
        return self._frame(
            message, arrival_ns, ids, points, cloud["score"] if "score" in names else None
        )

    def _describe(self, message: Message) -> tuple[tuple[int, int], tuple[int, int], np.dtype]:
        """The cloud's shape, strides and point type, once they are known to fit its data."""
        height, width, step, row_step, big = (
            message.numbers(path).item() for path in self.fields[2:7]
        )
        names = message.texts("fields.name")
        data = message.blob("data")
        if not {"x", "y"} <= set(names):
            raise InputError(
                f"the cloud on {self.topic} needs the fields x and y; it has"
                f" {', '.join(names[:20])}"
            )
        self._people(height * width)
        try:
            formats = [
                "<>"[bool(big)] + FIELD_TYPES[number]
                for number in message.numbers("fields.datatype").tolist()
            ]
            offsets = message.numbers("fields.offset").tolist()
            strides = (max(row_step, width * step), step)
            dtype = np.dtype(
                {"names": names, "formats": formats, "offsets": offsets, "itemsize": step}
            )
            if height and width and (height - 1) * strides[0] + width * step > len(data):
                raise ValueError("its data is too short")
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise InputError(
                f"the cloud on {self.topic} does not match its own fields and size: {error}"
            ) from error
        return (height, width), strides, dtype
