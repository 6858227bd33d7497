"""One moment of a tracker's output, and the axes that it comes in."""

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from .. import limits
from ..errors import InputError
from .layout import Layout

Vector = tuple[float, ...]
Y_UP: Vector = (0.0, 1.0, 0.0)
Y_DOWN: Vector = (0.0, -1.0, 0.0)
Z_UP: Vector = (0.0, 0.0, 1.0)


@dataclass(frozen=True, slots=True)
class Frame:
    stamp_ns: int | None  # the tracker's time, where it gave one
    arrival_ns: int  # when the node, or the recorder, received it
    ids: tuple[str, ...]  # one a person; empty text where the tracker has none
    points: np.ndarray  # (people, joints, 2 or 3) in the tracker's axes and unit; NaN is missing
    scores: np.ndarray | None  # (people, joints), 0 to 1
    layout: Layout
    up: Vector  # three numbers, also for 2D
    frame_id: str = ""

    def __post_init__(self) -> None:
        check_people(len(self.ids))

    @property
    def dimensions(self) -> int:
        return self.points.shape[2]

    def emptied(self) -> "Frame":
        return replace(self, ids=(), points=self.points[:0], scores=None)

    def upright(self, mirrored: bool = False) -> np.ndarray:
        """The points as a CSV recording holds them: y up, or pixels with y down. Missing joints are NaN."""
        points = self.points.astype(float)
        missing = ~np.isfinite(points).all(-1) | ~points.any(-1)
        if self.dimensions == 2:
            missing |= (points < 0).any(-1)
        points[missing] = np.nan
        if self.dimensions == 3:
            return points @ np.transpose(upright_axes(self.up, 3)) * [-1 if mirrored else 1, 1, 1]
        if mirrored or self.up != Y_DOWN:  # turned about a point far enough out to keep pixels positive
            axes = np.array(upright_axes(self.up, 2)) * [[-1 if mirrored else 1], [-1]]
            return points @ axes.T + 8192 * (axes < 0).any(1)
        return points


def check_people(count: int) -> None:
    if count > limits.PEOPLE:
        raise InputError(f"a frame holds {count} people; the limit is {limits.PEOPLE}")


@lru_cache(maxsize=16)
def parse_up(text: str) -> Vector:
    """`z`, `-y`, or three numbers such as `0,-0.97,-0.24`."""
    axis = text.strip().lower()
    if axis.lstrip("+-") in ("x", "y", "z"):
        return tuple((-1.0 if axis[0] == "-" else 1.0) if name == axis[-1] else 0.0 for name in "xyz")
    try:
        x, y, z = map(float, axis.strip("[]()").replace(",", " ").split())
    except ValueError:
        x = y = z = 0.0
    if not 0 < math.hypot(x, y, z) < math.inf:
        raise InputError(f"up is '{text}'; give x, y, z, -x, -y, -z, or three numbers such as 0,-0.97,-0.24")
    return x, y, z


@lru_cache(maxsize=16)
def upright_axes(up: Vector, dimensions: int) -> tuple[Vector, ...]:
    """The rows of a matrix that takes the tracker's axes to y up, keeping left and right."""
    length = math.hypot(*up[:dimensions])
    if not length:
        raise InputError("2D input has no z axis; set up to -y for an upright picture")
    y = np.array(up[:dimensions]) / length
    if dimensions == 2:
        return (float(-y[1]), float(y[0])), tuple(y.tolist())
    z = np.cross([1.0, 0.0, 0.0] if abs(y[0]) < 0.9 else [0.0, 0.0, 1.0], y)
    z /= np.linalg.norm(z)
    return tuple(tuple(row.tolist()) for row in (np.cross(y, z), y, z))
