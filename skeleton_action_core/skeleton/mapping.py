"""Finds a model's joints among a tracker's, by name."""

import numpy as np

from ..errors import InputError
from .anatomy import BONES_M, DERIVED, is_leg, opposite
from .layout import Layout


def sources_of(joint: str, available: tuple[str, ...]) -> list[str] | None:
    """The available joints whose mean stands for `joint`; None if it cannot be had."""
    groups = [[joint], *DERIVED.get(joint, [])]
    return next((group for group in groups if all(name in available for name in group)), None)


class JointMap:
    """Which of a tracker's joints are used, and how they combine into the model's.

    Every index but those in `used` counts within the used joints.
    """

    def __init__(self, source: Layout, target: Layout, mirrored: bool = False) -> None:
        available = tuple(map(opposite, source.joints)) if mirrored else source.joints
        groups = {joint: sources_of(joint, available) for joint in target.joints}
        if lacking := [joint for joint, group in groups.items() if group is None]:
            raise InputError(
                f"the model needs the joints {', '.join(lacking)}, but the input has only {', '.join(available)}; "
                "check the layout, or train a model on these joints"
            )
        names = list(dict.fromkeys(name for group in groups.values() for name in group or ()))
        self.mirrored = mirrored
        self.used = np.array([available.index(name) for name in names])
        self.matrix = np.array(
            [[1 / len(group) if group and name in group else 0 for name in names] for group in groups.values()], "f4"
        )
        place = {name: index for index, name in enumerate(names)}
        self.bones = [(place[a], place[b], length) for a, b, length in BONES_M if a in place and b in place]
        self.legs = [place[name] for name in names if is_leg(name)]
        self.across = _pairs(place, ("left_shoulder", "right_shoulder"), ("left_hip", "right_hip"))
        self.trunk = _pairs(place, ("left_shoulder", "left_hip"), ("right_shoulder", "right_hip"))

    def apply(self, rows: np.ndarray) -> np.ndarray:
        """(..., used joints, channels) rows of a history as (..., model's joints, channels)."""
        return self.matrix @ rows


def _pairs(place: dict[str, int], *pairs: tuple[str, str]) -> list[tuple[int, int]]:
    return [(place[a], place[b]) for a, b in pairs if a in place and b in place]
