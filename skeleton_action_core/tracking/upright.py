"""Tells a wrong up axis, with which people walk about lying down, from somebody who is lying."""

from math import dist, hypot
from operator import mul

import numpy as np

from ..skeleton.axes import axis_name
from ..skeleton.layout import Layout
from ..skeleton.resampling import unpack
from .track import Track

MIN_COSINE = 0.64  # a trunk within 50 degrees of up is upright
ENOUGH_FRAMES = 5
LEAST_LEAD = -4 * ENOUGH_FRAMES
# Walking is told by the feet, as the camera itself may be what travels.
FEET_TOGETHER_M = 0.3
FEET_APART_M = 0.42
WALK_STRIDES = 3
WALK_M = 1.0


class UprightCheck:
    """Once people have been upright for a few frames it is settled, and they may then lie down."""

    def __init__(self, expected: bool) -> None:
        self.settled = not expected
        self.walks_lying = False
        self._lead = 0  # frames with somebody upright, less those without
        self._trunks = np.zeros(3)
        self._watched = -1  # the number of the track whose strides are counted
        self._start: list[float] = []
        self._strides = 0
        self._feet_apart = False

    @property
    def passed(self) -> bool:
        return self.settled or self._lead >= 0

    @property
    def likely_up(self) -> str:
        return axis_name(self._trunks)

    def look(self, tracks: list[Track]) -> None:
        if self.settled:
            return
        upright = None
        for track in tracks:
            trunk = track.body.span(track.body.mapping.trunk)
            if trunk:
                self._trunks[: len(trunk)] += trunk
                rise = sum(map(mul, trunk, track.body.up))
                upright = upright or rise > MIN_COSINE * hypot(*trunk)
        if upright is None:
            return
        self._lead = max(LEAST_LEAD, self._lead + (1 if upright else -1))
        self.settled = self._lead >= ENOUGH_FRAMES
        if self.passed:
            self.walks_lying = False
        else:
            self._count_strides(tracks)

    def _count_strides(self, tracks: list[Track]) -> None:
        """Of the one whose feet were last seen far apart."""
        for track in tracks:
            body = track.body
            gap_m = hypot(*body.span(body.mapping.ankles) or [0]) / body.metre
            if track.number == self._watched:
                self._strides += gap_m > FEET_APART_M and not self._feet_apart
                self._feet_apart = gap_m > (FEET_TOGETHER_M if self._feet_apart else FEET_APART_M)
                travelled = dist(body.centre, self._start) > WALK_M * body.metre
                self.walks_lying |= travelled and self._strides >= WALK_STRIDES
            elif gap_m > FEET_APART_M and not self._feet_apart:
                self._watched = track.number
                self._start = body.centre
                self._strides = 0
        if all(track.number != self._watched for track in tracks):
            self._feet_apart = False


def upright_share(rows: np.ndarray, layout: Layout) -> float:
    """Of (poses, joints, channels) rows, among those whose trunk is seen; 1 if there are none."""
    ends = ("mid_shoulder", "mid_hip")
    if not set(ends) <= set(layout.joints):
        return 1.0
    points, weights = unpack(rows[:, [layout.joints.index(joint) for joint in ends]])
    trunks = (points[:, 0] - points[:, 1])[weights.all(1)]
    if not len(trunks):
        return 1.0
    return float(np.mean(trunks[:, 1] > MIN_COSINE * np.linalg.norm(trunks, axis=1)))
