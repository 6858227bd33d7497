"""Notices a wrong up axis: nobody is ever upright."""

from math import hypot
from operator import mul

import numpy as np

from ..skeleton.body import Body
from ..skeleton.frame import Vector
from ..skeleton.layout import Layout
from ..skeleton.mapping import JointMap
from ..skeleton.resampling import unpack

WRONG_UP = "nobody has been upright yet; if they are standing or sitting, set `up` (--up) to the axis that points up"
MIN_COSINE = 0.64  # within 50 degrees
ENOUGH = 5


class UprightCheck:
    """Once people have been upright more often than not, for a few frames, it is settled: they may then lie down."""

    def __init__(self, expected: bool) -> None:
        self.settled = not expected
        self._lead = 0

    @property
    def passed(self) -> bool:
        return self.settled or self._lead >= 0

    def look(self, bodies: list[Body], mapping: JointMap, up: Vector) -> None:
        trunks = [trunk for body in bodies if (trunk := body.span(mapping.trunk))]
        if trunks:
            upright = any(sum(map(mul, trunk, up)) > MIN_COSINE * hypot(*trunk) * hypot(*up) for trunk in trunks)
            self._lead = max(-4 * ENOUGH, self._lead + (1 if upright else -1))
            self.settled = self._lead >= ENOUGH


def upright_share(rows: np.ndarray, layout: Layout) -> float:
    """Of (poses, joints, channels) rows, among those whose trunk is seen; 1 if there are none."""
    if not {"mid_shoulder", "mid_hip"} <= set(layout.joints):
        return 1.0
    points, weights = unpack(rows[:, [layout.joints.index("mid_shoulder"), layout.joints.index("mid_hip")]])
    trunks = (points[:, 0] - points[:, 1])[weights.all(1)]
    return float(np.mean(trunks[:, 1] > MIN_COSINE * np.linalg.norm(trunks, axis=1))) if len(trunks) else 1.0
