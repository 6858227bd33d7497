"""One person in one frame, with the joints that cannot be true taken out.

This runs for every person in every frame. On a dozen joints, plain Python is faster than numpy.
"""

from math import dist, hypot, inf

import numpy as np
from msgspec import Struct

from .frame import Frame, Vector, upright_axes
from .mapping import JointMap

MIN_SCORE = 0.25
MAX_COORDINATE = 1e8
STRAY_STRETCH = 2.3  # a joint has strayed if each of its bones is this many times too long

Points = list[list[float] | None]


class Body(Struct, frozen=True):
    id: str
    index: int  # among the frame's people
    points: Points  # the used joints, in the tracker's axes
    row: list[float]  # the same with y up, flat: coordinates, score and 1 for each joint, or zeros
    seen: int
    metre: float  # in the tracker's unit, if this is a typical adult
    low: Vector  # corners of the box around it, in the tracker's axes
    high: Vector

    @property
    def centre(self) -> list[float]:
        return [(low + high) / 2 for low, high in zip(self.low, self.high)]

    def distance(self, other: "Body") -> float:
        """How far the typical joint is from its twin, in metres."""
        gaps = sorted([dist(a, b) for a, b in zip(self.points, other.points) if a and b])
        gap = gaps[len(gaps) // 2] if gaps else dist(self.low, other.low)
        return gap / max(self.metre, other.metre)

    def span(self, pairs: list[tuple[int, int]]) -> list[float] | None:
        """The vector between the first pair of joints that is visible, in the tracker's axes."""
        for first, second in pairs:
            if (a := self.points[first]) and (b := self.points[second]):
                return [p - q for p, q in zip(a, b)]
        return None


def read_bodies(frame: Frame, mapping: JointMap) -> list[Body]:
    """The people in a frame who have at least two usable joints."""
    axes = upright_axes(frame.up, frame.dimensions)
    if mapping.mirrored:
        axes = (tuple(-value for value in axes[0]), *axes[1:])
    everyone = frame.points.take(mapping.used, 1).tolist()
    if frame.scores is None:
        all_scores = [[1.0] * len(mapping.used)] * len(everyone)
    else:
        all_scores = np.minimum(frame.scores.take(mapping.used, 1), 1).tolist()
    bodies = []
    for index, (person, raw, scores) in enumerate(zip(frame.ids, everyone, all_scores)):
        points = _usable(raw, scores)
        metre = _measure(points, mapping.bones, drop_strays=len(axes) == 3)
        visible = [point for point in points if point]
        columns = list(zip(*visible))
        low, high = tuple(map(min, columns)), tuple(map(max, columns))
        if low != high:
            metre = metre or dist(low, high) / 1.7
            bodies.append(Body(person, index, points, _row(points, scores, axes), len(visible), metre, low, high))
    return bodies


def _usable(raw: list[list[float]], scores: list[float]) -> Points:
    """Trackers mark a missing joint with NaN, infinity, zeros, a low score or, in pixels, a negative value."""
    floor = 0.0 if len(raw[0]) == 2 else -inf
    return [
        point if score >= MIN_SCORE and 0 < hypot(*point) < MAX_COORDINATE and point[0] >= floor <= point[1] else None
        for point, score in zip(raw, scores)
    ]


def _measure(points: Points, bones: list[tuple[int, int, float]], drop_strays: bool) -> float:
    """The length of a metre by the visible bones; 0 without any. Depth errors throw joints far off: those go."""
    stretches = [(dist(p, q) / length, a, b) for a, b, length in bones if (p := points[a]) and (q := points[b])]
    if not stretches:
        return 0.0
    stretches.sort()
    metre = stretches[len(stretches) // 2][0]
    if drop_strays and stretches[-1][0] > STRAY_STRETCH * metre:
        held = {joint for stretch, *ends in stretches if stretch <= STRAY_STRETCH * metre for joint in ends}
        for joint in {joint for _, *ends in stretches for joint in ends} - held:
            points[joint] = None
    return metre


def _row(points: Points, scores: list[float], axes: tuple[Vector, ...]) -> list[float]:
    row: list[float] = []
    if len(axes) == 2:
        (a, b), (c, d) = axes
        for p, score in zip(points, scores):
            row += (a * p[0] + b * p[1], c * p[0] + d * p[1], score, 1.0) if p else (0.0,) * 4
        return row
    (a, b, c), (d, e, f), (g, h, i) = axes
    for p, score in zip(points, scores):
        if p:
            x, y, z = p
            row += (a * x + b * y + c * z, d * x + e * y + f * z, g * x + h * y + i * z, score, 1.0)
        else:
            row += (0.0,) * 5
    return row
