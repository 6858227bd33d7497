"""One moment of a tracker's output."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .. import limits
from ..errors import InputError
from .axes import (
    ORIGIN,
    Y_DOWN,
    Y_UP,
    Vector,
    is_normalised,
    parse_image_size,
    parse_up,
    upright_axes,
)
from .layout import Layout, load_layout

MIN_SCORE = 0.25
MAX_COORDINATE = 1e8
NO_ID = frozenset(["-1", "nan", "na", "n/a", "#n/a", "null", "none", "-"])

Points = list[list[float] | None]  # None is a missing joint


@dataclass(frozen=True, slots=True)
class Frame:
    """`Frame.from_array` is the easy way to make one."""

    stamp_ns: int | None  # the tracker's time, where it gave one
    arrival_ns: int  # when the node, or the recorder, received it
    ids: tuple[str, ...]  # one a person; empty text where the tracker has none
    points: np.ndarray  # (people, joints, 2 or 3) in the tracker's axes and unit; NaN is missing
    scores: np.ndarray | None  # (people, joints), 0 to 1
    layout: Layout
    up: Vector  # three numbers, also for 2D
    frame_id: str = ""
    viewpoint: Vector = ORIGIN  # where the sensor is
    up_is_measured: bool = False  # by TF, so there is no tilt left to learn

    def __post_init__(self) -> None:
        if not isinstance(self.layout, Layout):
            object.__setattr__(self, "layout", load_layout(self.layout))
        people = len(self.ids)
        check_people(people)
        joints = len(self.layout.joints)
        shape: tuple[int, ...] = getattr(self.points, "shape", ())
        if len(shape) != 3 or shape[0] != people:
            raise InputError(
                f"a frame with {people} ids needs an array of ({people}, joints, 2 or 3) points, "
                f"not {shape or type(self.points).__name__}; Frame.from_array takes other forms"
            )
        if not people:
            return
        if shape[1] != joints:
            raise InputError(f"each person has {shape[1]} joints, but the layout has {joints}")
        if shape[2] not in (2, 3):
            raise InputError(f"each joint has {shape[2]} coordinates, but 2 or 3 are needed")
        if self.scores is not None and self.scores.shape != shape[:2]:
            raise InputError(f"the scores are {self.scores.shape}, but {shape[:2]} are needed")

    @classmethod
    def from_array(
        cls,
        joints: ArrayLike,
        layout: str | Path | Layout,
        time: float,
        scores: ArrayLike | None = None,
        ids: Any = None,
        up: str | Sequence[float] | None = None,
        image_size: str | Sequence[int] | None = None,
    ) -> "Frame":
        """A frame from plain values, which are copied.

        `joints` is (joints, 2 or 3) for one person, (people, joints, 2 or 3), or empty for nobody.
        `time` is seconds on any clock. `scores` has a value from 0 to 1 for each joint, and `ids`
        one for each person; without ids, people are followed by position. `up` is an axis such as
        "z", or three numbers: by default y in 3D, and -y in a picture. `image_size` is the width
        and height, for 2D coordinates that run from 0 to 1.
        """
        if not isinstance(layout, Layout):
            layout = load_layout(layout)
        points = _people_array(joints, len(layout.joints))
        flat = points.shape[2] == 2
        if flat and is_normalised(points):
            points *= parse_image_size(_text(image_size))
        if not flat and len(points) and _third_value_is_a_score(points):
            raise InputError(
                "the joints look like x and y in pixels, then a score or zero; "
                "give joints[..., :2], and any scores as scores="
            )
        weights = None
        if scores is not None and len(points):
            weights = np.atleast_2d(_numbers(scores, "scores"))
        default_up = Y_DOWN if flat else Y_UP
        up_vector = default_up if up is None else parse_up(_text(up))
        time_ns = _nanoseconds(time)
        return cls(time_ns, time_ns, _ids(ids, len(points)), points, weights, layout, up_vector)

    @property
    def dimensions(self) -> int:
        return self.points.shape[2]

    def emptied(self) -> "Frame":
        return replace(self, ids=(), points=self.points[:0], scores=None)

    def masked(self) -> np.ndarray:
        """The points, with NaN for every joint that the tracker marks as missing by its place."""
        missing = [math.nan] * self.dimensions
        people = map(usable_points, self.points.tolist())
        points = [point or missing for person in people for point in person]
        return np.array(points, float).reshape(self.points.shape)

    def upright(self, mirrored: bool = False) -> np.ndarray:
        """The masked points as a CSV recording holds them: y up, or pixels with y down."""
        axes = np.array(upright_axes(self.up, self.dimensions, mirrored))
        if self.dimensions == 2:
            axes[1] *= -1
        return self.masked() @ axes.T


def usable_points(points: list[list[float]], scores: Sequence[float] | None = None) -> Points:
    """Trackers mark a missing joint by NaN, infinity, zeros, a low score, or pixels like -1, -1."""
    usable: Points = [p if 0 < math.hypot(*p) < MAX_COORDINATE else None for p in points]
    if len(points[0]) == 2:
        usable = [None if p and p[0] == p[1] < 0 else p for p in usable]
    if scores is not None:
        usable = [p if score >= MIN_SCORE else None for p, score in zip(usable, scores)]
    return usable


def check_people(count: int) -> None:
    if count > limits.PEOPLE:
        raise InputError(f"a frame holds {count} people; the limit is {limits.PEOPLE}")


def _numbers(values: ArrayLike, name: str) -> np.ndarray:
    try:
        return np.ma.filled(np.asanyarray(values).astype(float), np.nan)
    except (TypeError, ValueError, RuntimeError) as error:
        raise InputError(f"{name} must be numbers in rows of equal length: {error}") from error


def _people_array(joints: ArrayLike, count: int) -> np.ndarray:
    points = _numbers(joints, "joints")
    if not points.size:
        return np.empty((0, count, 2 if points.shape[-1] == 2 else 3))
    if points.ndim not in (2, 3) or points.shape[-1] not in (2, 3):
        raise InputError(
            f"joints has the shape {points.shape}; expected ({count}, 2 or 3) for one person, "
            f"or (people, {count}, 2 or 3)"
        )
    return points.reshape(-1, *points.shape[-2:])


def _third_value_is_a_score(points: np.ndarray) -> bool:
    """No body is tens of units wide and high, but less than one deep."""
    known = points[np.isfinite(points).all(axis=2)]
    if not len(known) or known[:, 2].min() < 0 or known[:, 2].max() > 1:
        return False
    return bool(np.ptp(known[:, :2], axis=0).min() > 10)


def _text(value: str | Iterable[float] | None) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return ",".join(map(str, np.ravel(np.array(value))))


def _nanoseconds(time: float) -> int:
    try:
        seconds = float(time)
    except (TypeError, ValueError):
        seconds = math.nan
    if not abs(seconds) < limits.TIME_S:
        raise InputError(f"time is {time!r}; expected seconds, such as time.monotonic()")
    return round(seconds * 1e9)


def _ids(ids: Any, people: int) -> tuple[str, ...]:
    if ids is None or not people:
        return ("",) * people
    names = tuple(map(person_id, np.ravel(np.asarray(ids, object)).tolist()))
    if len(names) != people:
        raise InputError(f"there are {people} people, but {len(names)} ids; give one for each")
    return names


def person_id(value: object) -> str:
    """Spreadsheets and tensors hold the id 3 as 3.0, and trackers write -1 or nothing for no id."""
    text = re.sub(r"^(-?\d+)[.,]0+$", r"\1", str(value).strip())
    return "" if text.lower() in NO_ID else text
