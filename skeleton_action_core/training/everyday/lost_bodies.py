"""How a made-up tracker loses sight of a body: at the picture's edge, or down on the floor.

Points are pixels with y down, or else metres, and NaN where a joint is not seen.
"""

import numpy as np
from numpy.random import Generator

from ...labels import CROUCHING, IDLE, LYING, SITTING, STANDING
from .figure import (
    ANKLES,
    CHEST,
    HIPS,
    KNEES,
    PELVIS,
    WRISTS,
    ease,
    frames_in,
    jumpy_noise,
    length,
)
from .motion import ARM_LABELS, LEG_LABELS, Motion, postures

LOST_EARLY_FRAMES = 8
GARBLED_TRUNKS = 0.3  # the largest error of a garbled pose
FREEZES = 0.4  # the share of garbled tracks that stop moving,
BLACKS_OUT = 0.35  # and that are missing altogether for a while
BLACKOUT_S = (0.2, 0.9)
LEAVING_S = (0.8, 2.0)
SLIDES_OUT = 0.5  # the share of those who leave a picture that go out by its lower edge
SLIDE_TRUNKS = (1.0, 3.0)
EDGE_TRUNKS = (0.3, 1.9)  # how far the picture's lower edge is below the hips
CUT_BY_THE_EDGE = 0.5  # of cropped pictures; in the rest the same joints are always hidden


def lose_the_lying(seen: Motion, rng: Generator) -> None:
    """Trackers are poor at people on the floor: they drop joints, misplace them, or freeze."""
    lying = np.flatnonzero(seen.postures == postures(LYING))
    if not len(lying):
        return
    first = max(0, lying[0] - rng.integers(LOST_EARLY_FRAMES))
    _garble(seen, slice(first, lying[-1] + 1), rng)


def leave_the_picture(seen: Motion, rng: Generator) -> None:
    """The same faults in somebody who is upright, so that they are no sign of a fall."""
    last_moments = slice(-frames_in(rng.uniform(*LEAVING_S)), None)
    if seen.points.shape[2] == 2 and rng.random() < SLIDES_OUT:
        _slide_out(seen.points[last_moments], _trunk(seen), rng)
    _garble(seen, last_moments, rng)
    seen.allow(last_moments, IDLE)


def crop(seen: Motion, rng: Generator) -> None:
    """Cuts off the lower body, as a table or the picture's edge does."""
    points = seen.points
    if points.shape[2] == 2 and rng.random() < CUT_BY_THE_EDGE:
        edge = points[0, PELVIS, 1] + rng.uniform(*EDGE_TRUNKS) * _trunk(seen)
        hidden = points[..., 1] > edge
    else:
        choices = (ANKLES, ANKLES + KNEES, ANKLES + KNEES, ANKLES + KNEES + HIPS)
        hidden = np.zeros(points.shape[:2], bool)
        hidden[:, choices[rng.integers(len(choices))]] = True
    points[hidden] = np.nan

    legless = hidden[:, KNEES].all(axis=1)
    handless = hidden[:, WRISTS].all(axis=1)
    seen.allow(legless & seen.may_be(*LEG_LABELS), IDLE)
    seen.allow(handless & seen.may_be(*ARM_LABELS), IDLE)
    upright = postures(STANDING, SITTING, CROUCHING)
    seen.postures[legless & (seen.postures & upright > 0)] |= upright


def _trunk(seen: Motion) -> float:
    return np.nan_to_num(length(seen.points[:, CHEST] - seen.points[:, PELVIS])).max()


def _slide_out(points: np.ndarray, trunk: float, rng: Generator) -> None:
    """The camera moves on, and the joints that have left the picture pile up along its edge."""
    heights = points[..., 1]
    edge = np.nan_to_num(heights[0]).max()
    heights += ease(np.linspace(0, 1.3, len(points)))[:, None] * rng.uniform(*SLIDE_TRUNKS) * trunk
    beyond = heights > edge
    heights[beyond] = edge if rng.random() < 0.5 else np.nan
    points[np.isnan(heights)] = np.nan


def _garble(seen: Motion, frames: slice, rng: Generator) -> None:
    points = seen.points[frames]
    noise = jumpy_noise(len(points), rng)[..., : points.shape[2]]
    points += rng.uniform(0, GARBLED_TRUNKS) * _trunk(seen) * noise
    hidden = rng.standard_normal(15) + 0.6 * jumpy_noise(len(points), rng)[..., 0]
    points[hidden > rng.uniform(-0.3, 2.0)] = np.nan
    if rng.random() < FREEZES:
        last = min(int(rng.integers(2 * LOST_EARLY_FRAMES)), len(points) - 1)
        points[last:] = points[last]
    elif rng.random() < BLACKS_OUT:
        first = rng.integers(LOST_EARLY_FRAMES)
        points[first : first + frames_in(rng.uniform(*BLACKOUT_S))] = np.nan
