"""Excuses a label wherever the made-up tracker has erased what shows it.

Otherwise the network would learn a shortcut, such as that any raised hand is a wave. `true` and
`tracked` are (frames, 15, 2 or 3) metres in the camera's frame, in the dimensions that it sees.
"""

import numpy as np
from scipy.ndimage import uniform_filter1d

from ...labels import IDLE, POINT, RAISE_HAND, WAVE
from .figure import SHOULDERS, WRISTS, frames_in, length, smoothed
from .motion import ARM_LABELS, Motion, actions

LOST_HAND_M = 0.13  # an error that hides what a hand does
MIN_ARM_SEEN = 0.6  # of its length, for an arm that points in a picture
RHYTHMIC = ("beckon", "clap", WAVE)
SLOW_S = 0.2  # what is left after smoothing over this long is no part of a rhythm
WATCHED_S = 0.7
FAINTEST_SWING_M = 0.012  # as a root mean square


def excuse_lost_hands(seen: Motion, true: np.ndarray, tracked: np.ndarray) -> None:
    errors = _of_the_higher_arm(length((tracked - true)[:, WRISTS]), true)
    lost = smoothed(np.nan_to_num(errors, nan=3 * LOST_HAND_M), 0.3) > LOST_HAND_M
    seen.allow(lost & seen.may_be(*ARM_LABELS), IDLE)


def excuse_pointing_at_the_camera(seen: Motion, true_3d: np.ndarray) -> None:
    """A picture does not show that."""
    arm = _of_the_higher_arm(_arms(true_3d), true_3d)
    shortened = length(arm[:, :2]) < MIN_ARM_SEEN * length(arm)
    seen.allow(shortened & (seen.actions == actions(POINT)), IDLE)


def excuse_faint_rhythm(seen: Motion, true: np.ndarray, tracked: np.ndarray) -> None:
    """A swing must be large enough, and larger than the tracker's error in following it."""
    swing = _recent_quick_movement(_arms(true))
    error = _recent_quick_movement(np.nan_to_num(_arms(tracked - true)))
    faint = (swing < np.maximum(error, FAINTEST_SWING_M)).all(axis=1)
    seen.allow(faint & seen.may_be(WAVE), RAISE_HAND)
    seen.allow(faint & seen.may_be(*RHYTHMIC), IDLE)


def _arms(points: np.ndarray) -> np.ndarray:
    return points[:, WRISTS] - points[:, SHOULDERS]


def _of_the_higher_arm(pairs: np.ndarray, points: np.ndarray) -> np.ndarray:
    return pairs[np.arange(len(pairs)), _arms(points)[..., 1].argmax(axis=1)]


def _recent_quick_movement(arms: np.ndarray) -> np.ndarray:
    """(frames, 2): each arm's root mean square over the last `WATCHED_S`."""
    squares = length(arms - smoothed(arms, SLOW_S)) ** 2
    size = frames_in(WATCHED_S) | 1
    return np.sqrt(uniform_filter1d(squares, size, axis=0, origin=size // 2).clip(min=0))
