"""A stretch of movement, with the answers that count as right in each of its frames.

The labels are model-labelled: rules set them, from the geometry and from each recording's
description. Where a rule cannot tell, several answers are right. A set of answers is a bit mask.
"""

from dataclasses import dataclass

import numpy as np

from ...labels import FALL, IDLE, POINT, POSTURES, RAISE_HAND, WAVE
from ...skeleton.resampling import resample
from .figure import TWINS, frames_in

LABELS = (
    *(IDLE, "beckon", "bend", "clap", "drink", FALL, "jump", "kick", "lie_down", "phone_call"),
    *(POINT, "punch", RAISE_HAND, "run", "sit_down", "stand_up", "throw", "walk", WAVE),
)
LEG_LABELS = ("jump", "kick", "run", "sit_down", "stand_up", "walk")
ARM_LABELS = ("beckon", "clap", "drink", "phone_call", POINT, "punch", RAISE_HAND, "throw", WAVE)
EARLY_S = 0.15  # an action may be named this long before it must be,
LATE_S = 0.3  # and for this long afterwards


def actions(*labels: str) -> int:
    return sum(1 << LABELS.index(label) for label in set(labels))


def postures(*names: str) -> int:
    return sum(1 << POSTURES.index(name) for name in set(names))


ANY_POSTURE = postures(*POSTURES)


@dataclass
class Motion:
    points: np.ndarray  # (frames, 15, 3): see `figure`
    actions: np.ndarray  # (frames,) bit masks
    postures: np.ndarray

    @classmethod
    def idle(cls, points: np.ndarray) -> "Motion":
        frames = len(points)
        return cls(points, np.full(frames, actions(IDLE)), np.full(frames, ANY_POSTURE))

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, frames: slice | np.ndarray) -> "Motion":
        """A copy of some frames."""
        parts = (self.points, self.actions, self.postures)
        return Motion(*(part[frames].copy() for part in parts))

    def may_be(self, *labels: str) -> np.ndarray:
        """For each frame, whether any of these is a right answer."""
        return self.actions & actions(*labels) > 0

    def allow(self, frames: slice | np.ndarray, *labels: str) -> None:
        self.actions[frames] |= actions(*labels)

    def require(
        self, label: str, first: int, last: int, early_s: float = EARLY_S, late_s: float = LATE_S
    ) -> None:
        """From frame `first` up to `last`, only `label` is right. Around them it is allowed."""
        around = slice(max(0, first - frames_in(early_s)), max(0, last + frames_in(late_s)))
        self.allow(around, label)
        self.actions[max(0, first) : max(0, last)] = actions(label)

    def at_speed(self, speed: float) -> "Motion":
        frames = np.arange(len(self), dtype=float)
        wanted = np.arange(0, frames[-1], speed)
        result = self[wanted.round().astype(int)]
        result.points = resample(frames, self.points, wanted)
        return result

    def mirrored(self) -> "Motion":
        return Motion(self.points[:, TWINS] * [-1, 1, 1], self.actions, self.postures)


def joined(motions: list[Motion]) -> Motion:
    return Motion(
        np.concatenate([motion.points for motion in motions]),
        np.concatenate([motion.actions for motion in motions]),
        np.concatenate([motion.postures for motion in motions]),
    )
