"""`PoseArray` and `PointCloud2`, which any tracker can send. They are only read when their topic is named."""

from functools import cached_property

import numpy as np

from ...errors import InputError
from ...messages.reader import Message
from ...skeleton.frame import Frame, check_people
from ...skeleton.layout import Layout
from .base import HEADER, Adapter

FIELD_TYPES = dict(enumerate(["i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8"], 1))


class _GenericAdapter(Adapter):
    """Whole people one after another, each in the order of the `layout`."""

    discoverable = False
    _flat: bool | None = None

    @cached_property
    def layout(self) -> Layout:
        return self.options.needed_layout(f"{self.topic} does not say which point is which joint")

    def _people(self, count: int) -> int:
        people, rest = divmod(count, len(self.layout.joints))
        if rest:
            raise InputError(
                f"{self.topic} has {count} points, not a multiple of the layout's {len(self.layout.joints)} joints"
            )
        check_people(people)
        return people

    def _frame(
        self, message: Message, arrival_ns: int, ids: list[str], points: np.ndarray, scores: np.ndarray | None
    ) -> Frame:
        """Unless told, takes points whose z is always zero for 2D."""
        if self._flat is None and (known := points[np.isfinite(points).all(1)]).any():
            self._flat = points.shape[1] == 2 or not known[:, 2].any()
        dimensions = 2 if self._flat or self.options.dimensions == 2 else points.shape[1]
        shape = len(ids), len(self.layout.joints)
        points = points[:, :dimensions].reshape(*shape, dimensions)
        scores = None if scores is None else scores.reshape(shape)
        return self.framer(
            message.stamp_ns(), arrival_ns, ids, points, scores, self.layout, message.text("header.frame_id")
        )


class PoseArrayAdapter(_GenericAdapter):
    name = "pose_array"
    types = ("geometry_msgs/msg/PoseArray",)
    fields = (*HEADER, "poses.position")

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        points = message.numbers("poses.position").reshape(-1, 3)
        return self._frame(message, arrival_ns, [""] * self._people(len(points)), points, None)


class PointCloudAdapter(_GenericAdapter):
    """Fields `x`, `y` and, if it has them, `z`, `id` and `score`."""

    name = "point_cloud"
    types = ("sensor_msgs/msg/PointCloud2",)
    fields = (
        *HEADER,
        *("height", "width", "point_step", "row_step", "is_bigendian", "data"),
        *("fields.name", "fields.offset", "fields.datatype"),
    )
    _form = b""
    _shape: tuple[tuple[int, int], tuple[int, int], np.dtype]

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        if (form := message.between("height", "data")) != self._form:
            self._shape, self._form = self._describe(message), form
        shape, strides, dtype = self._shape
        cloud, names = np.ndarray(shape, dtype, message.blob("data"), 0, strides).ravel(), dtype.names or ()
        joints = len(self.layout.joints)
        points = np.array([cloud[axis] for axis in "xyz" if axis in names], float).T
        numbers = cloud["id"][::joints].tolist() if "id" in names else [-1] * (len(cloud) // joints)
        ids = [str(int(number)) if 0 <= number < np.inf else "" for number in numbers]
        return self._frame(message, arrival_ns, ids, points, cloud["score"] if "score" in names else None)

    def _describe(self, message: Message) -> tuple[tuple[int, int], tuple[int, int], np.dtype]:
        """The cloud's shape, strides and point type, once they are known to fit its data."""
        height, width, step, row_step, big = (message.numbers(path).item() for path in self.fields[2:7])
        names, data = message.texts("fields.name"), message.blob("data")
        if not {"x", "y"} <= set(names):
            raise InputError(f"the cloud on {self.topic} needs the fields x and y; it has {', '.join(names[:20])}")
        self._people(height * width)
        try:
            formats = ["<>"[bool(big)] + FIELD_TYPES[number] for number in message.numbers("fields.datatype").tolist()]
            offsets, strides = message.numbers("fields.offset").tolist(), (max(row_step, width * step), step)
            dtype = np.dtype({"names": names, "formats": formats, "offsets": offsets, "itemsize": step})
            if height and width and (height - 1) * strides[0] + width * step > len(data):
                raise ValueError("its data is too short")
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise InputError(f"the cloud on {self.topic} does not match its own fields and size: {error}") from error
        return (height, width), strides, dtype
