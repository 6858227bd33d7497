"""A synthetic figure, moved by a few curves over time.

Lengths are metres and angles radians. The figure faces +z, with y up and its left at +x. Arrays with an axis of two
hold the left side, then the right, and in them x points outwards, so that one description serves both sides.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from ...sources.recording import Segment
from ..augmentation import turns

RATE = 30
# Places in the `body` layout.
TOP, HEAD, BASE = 0, 1, 8
SHOULDERS, ELBOWS, WRISTS = [2, 5], [3, 6], [4, 7]
HIPS, KNEES, ANKLES = [9, 12], [10, 13], [11, 14]
OUTWARDS = np.array([[1.0, 1, 1], [-1, 1, 1]])
UPPER_ARM, FOREARM, THIGH, SHIN = 0.28, 0.26, 0.43, 0.41


@dataclass(frozen=True)
class Piece:
    """A few seconds of movement, real or synthetic."""

    points: np.ndarray  # (frames, 15, 3) at RATE
    segments: list[Segment]
    ends_seated: bool = False


def unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def turned(matrices: np.ndarray, points: np.ndarray) -> np.ndarray:
    """(frames, joints, 3) points, each frame by its own matrix."""
    return points @ np.swapaxes(matrices, -1, -2)


def ease(share: np.ndarray) -> np.ndarray:
    share = share.clip(0, 1)
    return share * share * (3 - 2 * share)


def drift(rng: np.random.Generator, seconds: np.ndarray, max_hz: float, *shape: int) -> np.ndarray:
    """Smooth noise (frames, *shape) with a spread of about one."""
    hertz, phase = rng.uniform(0.1, 1, (3, *shape)) * max_hz, rng.random((3, *shape))
    return 0.8 * np.sin(2 * np.pi * (np.multiply.outer(seconds, hertz) + phase)).sum(1)


@dataclass
class Puppet:
    """Every curve has the frames as its first axis."""

    seconds: np.ndarray
    seated: bool
    trunk: np.ndarray  # (3): lean forwards, lean sideways, twist
    nod: np.ndarray
    legs: np.ndarray  # (2, 3): thigh forwards, thigh outwards, knee bend
    wrists: np.ndarray  # (2, 3), from the shoulder
    elbows: np.ndarray  # (2, 3): the direction in which each points
    heading: np.ndarray
    speed: np.ndarray
    segments: list[Segment] = field(default_factory=list)

    def swell(self, start: float, rise: float, hold: float, fall: float) -> np.ndarray:
        """0, up to 1, and down again."""
        return ease((self.seconds - start) / rise) * ease((start + rise + hold + fall - self.seconds) / fall)

    def steer(self, curve: np.ndarray, start: float, moves: Sequence[tuple[float, ArrayLike | None]]) -> float:
        """Takes `curve` through (seconds, value) moves, where None is what it was before. Returns when they end."""
        before = curve.copy()
        for seconds, value in moves:
            share = ease((self.seconds - start + 0.1 * seconds) / (1.2 * seconds)).reshape(-1, *(1,) * (curve.ndim - 1))
            curve += share * ((before if value is None else np.asarray(value)) - curve)
            start += seconds
        return start

    def label(self, label: str, start: float, end: float) -> None:
        self.segments.append(Segment(start, end, label))

    def piece(self, seconds: float) -> Piece:
        points = np.zeros((len(self.seconds), 15, 3))
        lean, side, twist = self.trunk.T
        trunk = turns(lean, 1, 2) @ turns(side, 1, 0) @ turns(twist, 2, 0)
        head = np.stack([0 * self.nod, 0.48 + 0.21 * np.cos(self.nod), 0.21 * np.sin(self.nod)], 1)
        points[:, [TOP, *SHOULDERS]] = turned(trunk, np.array([[0, 0.48, 0], [0.175, 0.48, 0], [-0.175, 0.48, 0]]))
        points[:, [HEAD]] = turned(trunk, head[:, None])
        points[:, HIPS] = turned(turns(0.4 * twist, 2, 0), 0.1 * OUTWARDS * [1, 0, 0])
        self._add_arms(points)
        self._add_legs(points)
        points = turned(turns(self.heading, 2, 0), points)
        ahead = np.stack([np.sin(self.heading), 0 * self.heading, np.cos(self.heading)], 1)
        points += np.cumsum(ahead * self.speed[:, None] / RATE, 0)[:, None]
        return Piece(points[: round(seconds * RATE)], self.segments, self.seated)

    def _add_arms(self, points: np.ndarray) -> None:
        """Each wrist goes as near to its aim as the arm allows, with the elbow where that leaves it."""
        aim = unit(self.wrists)
        reach = np.linalg.norm(self.wrists, axis=-1, keepdims=True).clip(0.1, UPPER_ARM + FOREARM - 0.003)
        along = (UPPER_ARM**2 - FOREARM**2 + reach**2) / (2 * reach)
        aside = unit(self.elbows - aim * (self.elbows * aim).sum(-1, keepdims=True))
        points[:, ELBOWS] = points[:, SHOULDERS] + (aim * along + aside * np.sqrt(UPPER_ARM**2 - along**2)) * OUTWARDS
        points[:, WRISTS] = points[:, SHOULDERS] + aim * reach * OUTWARDS

    def _add_legs(self, points: np.ndarray) -> None:
        """Then stands the figure on its lower foot."""
        forwards, outwards, knee = np.moveaxis(self.legs, -1, 0)
        for upper, lower, angle, length in ((HIPS, KNEES, forwards, THIGH), (KNEES, ANKLES, forwards - knee, SHIN)):
            direction = np.stack(
                [np.sin(outwards), -np.cos(outwards) * np.cos(angle), np.cos(outwards) * np.sin(angle)], -1
            )
            points[:, lower] = points[:, upper] + length * direction * OUTWARDS
        ankles = points[:, ANKLES]
        load = np.exp(-8 * (ankles[..., 1:2] - ankles[..., 1:2].min(1, keepdims=True)))
        foothold = (ankles * load).sum(1) / load.sum(1) * (not self.speed.any())
        foothold[:, 1] = ankles[..., 1].min(1)
        points -= foothold[:, None]
