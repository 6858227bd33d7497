"""Learns how far a 3D camera looks up or down, from people who stand or walk."""

from collections import deque
from math import cos, dist, inf, radians

import numpy as np

from ..skeleton.axes import Y_UP, Axes, upright_axes
from ..skeleton.frame import Frame
from ..skeleton.geometry import turn_onto, unit
from .body import Body

STRAIGHT = 0.96  # shoulder to ankle, as a share of the way through the hip and the knee
MAX_TILT = cos(radians(55))  # a straight body that is further over is lying
LEAST_CHANGE = cos(radians(7))  # people lean by about this much themselves
SAMPLES = 41
SAMPLE_EVERY_S = 0.1  # until there are `SAMPLES`; after that ten times less often
PEOPLE_A_SAMPLE = 3


class Tilt:
    """Of one camera. It takes the median of the directions in which straight bodies stand."""

    def __init__(self, mirrored: bool) -> None:
        self._mirrored = mirrored
        self._samples: deque[np.ndarray] = deque(maxlen=SAMPLES)  # in the camera's nominal axes
        self._next_s = -inf
        self._correction: np.ndarray | None = None  # from the nominal axes to level ones
        self._nominal: Axes = ()
        self._level: Axes = ()

    def axes(self, frame: Frame) -> Axes:
        """The matrix that takes the frame's axes to y up."""
        nominal = upright_axes(frame.up, frame.dimensions, self._mirrored)
        if self._correction is None or frame.up_is_measured:
            return nominal
        if nominal != self._nominal:
            self._nominal = nominal
            self._level = tuple(map(tuple, (self._correction @ nominal).tolist()))
        return self._level

    def learn(self, frame: Frame, bodies: list[Body], time: float) -> np.ndarray | None:
        """If the tilt changes: the rotation from the old level axes to the new ones."""
        if time < self._next_s:
            return None
        self._next_s = time + SAMPLE_EVERY_S * (1 if len(self._samples) < SAMPLES else 10)
        lines = [line for line in map(_standing_line, bodies) if line][:PEOPLE_A_SAMPLE]
        if not lines:
            return None
        nominal = np.array(upright_axes(frame.up, 3, self._mirrored))
        directions = unit(np.array(lines) @ nominal.T)
        self._samples.extend(directions[directions[:, 1] > MAX_TILT])
        if not self._samples:
            return None
        up = unit(np.sort(np.array(self._samples), axis=0)[len(self._samples) // 2])
        old = np.eye(3) if self._correction is None else self._correction
        if old[1] @ up > LEAST_CHANGE:
            return None
        self._correction = turn_onto(up, np.array(Y_UP))
        self._nominal = ()
        return self._correction @ old.T


def _standing_line(body: Body) -> list[float] | None:
    """From the feet to the shoulders, if both sides of the body are straight."""
    sides = body.chains(body.mapping.shoulder_to_ankle)
    if len(sides) < 2:
        return None
    for shoulder, hip, knee, ankle in sides:
        path = dist(shoulder, hip) + dist(hip, knee) + dist(knee, ankle)
        if dist(shoulder, ankle) < STRAIGHT * path:
            return None
    left, right = sides
    return [a + b - c - d for a, b, c, d in zip(left[0], right[0], left[-1], right[-1])]
