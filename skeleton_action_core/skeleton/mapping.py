"""Finds a model's joints among a tracker's, by name."""

from typing import NamedTuple

import numpy as np

from ..errors import InputError
from .anatomy import BONES_M, DERIVED, SIDES, is_leg
from .layout import Layout, standard_name


class Bone(NamedTuple):
    upper: int
    lower: int
    length_m: float


def sources_of(joint: str, available: tuple[str, ...]) -> list[str] | None:
    """The available joints whose mean stands for `joint`; None if it cannot be had."""
    for group in ([joint], *DERIVED.get(joint, [])):
        if all(name in available for name in group):
            return group
    return None


def _in_standard_names(layout: Layout) -> Layout:
    """Unless it is wholly so already, which spares most users the loading of every layout."""
    if "left_shoulder" in layout.joints:
        return layout
    names = tuple(map(standard_name, layout.joints))
    return Layout(names, layout.parents) if len(set(names)) == len(names) else layout


class JointMap:
    """Which of a tracker's joints are used, and how they combine into the model's.

    `used` holds places in the tracker's layout. Every other index counts within the used joints.
    """

    def __init__(self, source: Layout, target: Layout, mirrored: bool = False) -> None:
        available = _in_standard_names(source).unmirrored(mirrored).joints
        wanted = _in_standard_names(target).joints
        lacking = [joint for joint in wanted if sources_of(joint, available) is None]
        if "left_shoulder" in available and not any(map(is_leg, available)):
            # A tracker of the upper body alone is as good as one that cannot see the legs.
            lacking = [joint for joint in lacking if not is_leg(joint) and "hip" not in joint]
        if lacking:
            raise InputError(
                f"the model needs the joints {', '.join(lacking)}, but the input has only "
                f"{', '.join(available)}; check the layout, or train a model on these joints"
            )
        groups = [sources_of(joint, available) or [] for joint in wanted]
        self.names = tuple(dict.fromkeys(name for group in groups for name in group))
        self.mirrored = mirrored
        self.used = np.array([available.index(name) for name in self.names])
        self.matrix = np.zeros((len(groups), len(self.names)), np.float32)
        for row, group in zip(self.matrix, groups):
            for name in group:
                row[self.names.index(name)] = 1 / len(group)

        self.bones = [
            Bone(self.names.index(upper), self.names.index(lower), length_m)
            for upper, lower, length_m in BONES_M
            if upper in self.names and lower in self.names
        ]
        self.legs = [index for index, name in enumerate(self.names) if is_leg(name)]
        # Chains of joints, for those sides of the body that have them all.
        self.across = self._found(*([f"left_{j}", f"right_{j}"] for j in ("shoulder", "hip")))
        self.hips = self._found(["left_hip", "right_hip"])
        self.ankles = self._found(["left_ankle", "right_ankle"])
        self.trunk = self._each_side("shoulder", "hip")
        self.arms = self._each_side("shoulder", "elbow", "wrist")
        self.shoulder_to_ankle = self._each_side("shoulder", "hip", "knee", "ankle")
        self.head = [self.names.index(name) for name in sources_of("head", self.names) or []]

    def apply(self, rows: np.ndarray) -> np.ndarray:
        """(..., used joints, channels) rows of a history as (..., model's joints, channels)."""
        return self.matrix @ rows

    def _each_side(self, *joints: str) -> list[list[int]]:
        return self._found(*([f"{side}_{joint}" for joint in joints] for side in SIDES))

    def _found(self, *chains: list[str]) -> list[list[int]]:
        groups = [[sources_of(joint, self.names) for joint in chain] for chain in chains]
        return [
            [self.names.index(group[0]) for group in chain if group]
            for chain in groups
            if all(chain)
        ]
