"""What a file holds, before anything has been assumed about it. Every file reader fills one."""

from array import array
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.axes import Y_UP, Vector
from ...skeleton.layout import Layout


@dataclass
class Poses:
    """A row for each person in each frame, in any order. A row of NaN only marks its time."""

    path: Path
    values: np.ndarray  # (rows, joints, 2 or 3)
    ids: Sequence[str]
    scores: np.ndarray | None = None  # (rows, joints)
    times: np.ndarray | None = None  # (rows,)
    seconds_a_unit: float | None = None  # of `times`, if the file says
    frame_numbers: np.ndarray | None = None  # with neither, the rows are in order of time
    layout: Layout | None = None  # if the file names its joints, or its form fixes them
    up: Vector = Y_UP  # of 3D joints
    # What the form assumes unless the options say otherwise.
    rate: float = 0.0
    image_size: str = ""
    notes: list[str] = field(default_factory=list)  # to tell the user once


class PoseRows:
    """Collects people one by one, at four bytes a number."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._numbers = array("f")
        self._shape: tuple[int, ...] | None = None
        self._ids: list[str] = []
        self._moments = array("d")
        self._empty_moments = array("d")
        self._empty_rows = array("q")  # before which row each of those belongs

    def add(self, moment: float, person: str, values: np.ndarray) -> None:
        """`moment` is a time or a frame's number, and `values` are (joints, channels)."""
        self._shape = self._shape or values.shape
        if values.shape != self._shape or values.ndim != 2 or len(values) > limits.JOINTS:
            raise InputError(
                f"{self._path}: a person's joints have the shape {values.shape}; everybody needs "
                f"the same, with at most {limits.JOINTS} joints, and the first has {self._shape}"
            )
        self._numbers.frombytes(values.astype(np.float32).tobytes())
        self._ids.append(person)
        self._moments.append(moment)

    def add_nobody(self, moment: float) -> None:
        """This changes nothing if people are then added for that moment."""
        self._empty_moments.append(moment)
        self._empty_rows.append(len(self._ids))

    def poses(self, scored: bool, seconds_a_unit: float | None = None) -> Poses:
        """With `scored`, the last channel is the score. Without a unit, moments count frames."""
        empty = ~np.isin(self._empty_moments, self._moments)
        gaps = np.array(self._empty_rows)[empty]
        shape = (len(self._ids), *(self._shape or (0, 3)))
        values = np.insert(np.frombuffer(self._numbers, np.float32).reshape(shape), gaps, np.nan, 0)
        ids = np.insert(np.array(self._ids, object), gaps, "")
        poses = Poses(self._path, values, ids.tolist())
        if scored:
            poses.values = values[..., :-1]
            poses.scores = values[..., -1]
        if poses.values.shape[2] not in (2, 3):
            raise InputError(f"{self._path}: a joint has {poses.values.shape[2]} coordinates")
        moments = np.insert(self._moments, gaps, np.array(self._empty_moments)[empty])
        if seconds_a_unit:
            poses.times = moments
            poses.seconds_a_unit = seconds_a_unit
        else:
            poses.frame_numbers = moments
        return poses
