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
    _form: tuple[object, np.dtype] = (None, np.dtype([]))

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        cloud = self._cloud(message)
        names, joints = cloud.dtype.names or (), len(self.layout.joints)
        points = np.empty((len(cloud), 3 if "z" in names else 2))
        for column, axis in zip(points.T, "xyz"):
            column[:] = cloud[axis]
        numbers = cloud["id"][::joints].tolist() if "id" in names else [-1] * (len(cloud) // joints)
        ids = [str(int(number)) if 0 <= number < np.inf else "" for number in numbers]
        return self._frame(message, arrival_ns, ids, points, cloud["score"] if "score" in names else None)

    def _cloud(self, message: Message) -> np.ndarray:
        height, width, step, row_step, big = (message.numbers(path).item() for path in self.fields[2:7])
        data = message.blob("data")
        if height == 1 and step:  # create_cloud counts the rows of a (people, joints, fields) array as its width
            width = width if len(data) % step else len(data) // step
        self._people(height * width)
        try:
            dtype = self._dtype(message, step, big)
            return np.ndarray((height, width), dtype, data, strides=(max(row_step, width * step), step)).reshape(-1)
        except (ValueError, TypeError, KeyError, OverflowError) as error:
            raise InputError(f"the cloud on {self.topic} does not match its own fields and size: {error}") from error

    def _dtype(self, message: Message, step: int, big: int) -> np.dtype:
        names = message.texts("fields.name")
        form = (
            step,
            big,
            names,
            message.numbers("fields.offset").tolist(),
            message.numbers("fields.datatype").tolist(),
        )
        if form != self._form[0]:
            if not {"x", "y"} <= set(names):
                raise InputError(f"the cloud on {self.topic} needs the fields x and y; it has {', '.join(names[:20])}")
            formats = ["<>"[bool(big)] + FIELD_TYPES[number] for number in form[4]]
            self._form = form, np.dtype({"names": names, "formats": formats, "offsets": form[3], "itemsize": step})
        return self._form[1]
