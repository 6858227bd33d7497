"""One person in one frame, with the joints that cannot be true taken out.

This runs for every person in every frame. On a dozen joints, plain Python is faster than numpy.
"""

from math import dist

import numpy as np
from msgspec import Struct

from ..skeleton.anatomy import HEIGHT_M
from ..skeleton.axes import Axes, Vector
from ..skeleton.frame import Frame, Points, usable_points
from ..skeleton.mapping import Bone, JointMap

STRAY_STRETCH = 2.3  # a joint has strayed if each of its bones is this many times too long


class Body(Struct, frozen=True):
    id: str  # the tracker's
    index: int  # among the frame's people
    points: Points  # the used joints, in the tracker's axes
    row: list[float]  # the same with y up, flat: coordinates, score and 1 for each joint, or zeros
    seen: int  # how many joints
    metre: float  # in the tracker's unit, if this is a typical adult
    low: Vector  # corners of the box around it, in the tracker's axes
    high: Vector
    up: Vector  # a unit vector in the tracker's axes
    mapping: JointMap

    @property
    def centre(self) -> list[float]:
        return [(low + high) / 2 for low, high in zip(self.low, self.high)]

    def distance_m(self, other: "Body") -> float:
        """How far the typical joint is from the same joint of the other body."""
        gaps = sorted([dist(a, b) for a, b in zip(self.points, other.points) if a and b])
        gap = gaps[len(gaps) // 2] if gaps else dist(self.low, other.low)
        return gap / max(self.metre, other.metre)

    def chains(self, chains: list[list[int]]) -> list[list[list[float]]]:
        """The points of each of the mapping's chains of joints that is seen whole."""
        found = []
        for chain in chains:
            points = [self.points[joint] for joint in chain]
            if all(points):
                found.append(points)
        return found  # type: ignore[return-value]

    def span(self, pairs: list[list[int]]) -> list[float] | None:
        """The vector to the first joint from the second, of the first pair that is seen."""
        for first, second in pairs:
            end = self.points[first]
            start = self.points[second]
            if end and start:
                return [a - b for a, b in zip(end, start)]
        return None


def read_bodies(frame: Frame, mapping: JointMap, axes: Axes) -> list[Body]:
    """The people who have at least two usable joints. `axes` take the tracker's to y up."""
    everyone = frame.points.take(mapping.used, 1).tolist()
    all_scores = [None] * len(everyone)
    if frame.scores is not None:
        all_scores = np.minimum(frame.scores.take(mapping.used, 1), 1).tolist()
    sure = [1.0] * len(mapping.used)
    make_row = _flat_row if len(axes) == 2 else _solid_row

    bodies = []
    for index, (person, raw, scores) in enumerate(zip(frame.ids, everyone, all_scores)):
        points = usable_points(raw, scores)
        metre = _measure_and_drop_strays(points, mapping.bones)
        visible = [point for point in points if point]
        coordinates = list(zip(*visible))
        low = tuple(map(min, coordinates))
        high = tuple(map(max, coordinates))
        if low == high:
            continue
        metre = metre or dist(low, high) / HEIGHT_M
        row = make_row(points, scores or sure, axes)
        seen = len(visible)
        bodies.append(
            Body(str(person), index, points, row, seen, metre, low, high, axes[1], mapping)
        )
    return bodies


def _measure_and_drop_strays(points: Points, bones: list[Bone]) -> float:
    """The length of a metre, by the median bone that is seen; 0 without any."""
    stretches = []
    for upper, lower, length_m in bones:
        start = points[upper]
        end = points[lower]
        if start and end and start != end:
            stretches.append((dist(start, end) / length_m, upper, lower))
    if not stretches:
        return 0.0
    stretches.sort()
    metre = stretches[len(stretches) // 2][0]
    limit = STRAY_STRETCH * metre
    if stretches[-1][0] > limit:
        _drop_strays(points, stretches, limit)
    return metre


def _drop_strays(points: Points, stretches: list[tuple[float, int, int]], limit: float) -> None:
    """An error of depth throws a joint far off.

    In a picture the other bones may just be foreshortened, so only a joint outside it is doubted.
    """
    held = {joint for stretch, *ends in stretches if stretch <= limit for joint in ends}
    pulled = {joint for stretch, *ends in stretches if stretch > limit for joint in ends}
    strays = [points[joint] for joint in pulled - held]
    for joint, point in enumerate(points):
        if point and point in strays and (len(point) == 3 or min(point) < 0):
            points[joint] = None


def _flat_row(points: Points, scores: list[float], axes: Axes) -> list[float]:
    (right_x, right_y), (up_x, up_y) = axes
    row: list[float] = []
    for point, score in zip(points, scores):
        if point:
            x, y = point
            row += (right_x * x + right_y * y, up_x * x + up_y * y, score, 1.0)
        else:
            row += (0.0, 0.0, 0.0, 0.0)
    return row


def _solid_row(points: Points, scores: list[float], axes: Axes) -> list[float]:
    (side_x, side_y, side_z), (up_x, up_y, up_z), (deep_x, deep_y, deep_z) = axes
    row: list[float] = []
    for point, score in zip(points, scores):
        if point:
            x, y, z = point
            side = side_x * x + side_y * y + side_z * z
            height = up_x * x + up_y * y + up_z * z
            depth = deep_x * x + deep_y * y + deep_z * z
            row += (side, height, depth, score, 1.0)
        else:
            row += (0.0, 0.0, 0.0, 0.0, 0.0)
    return row
