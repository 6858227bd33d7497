"""Where in a loosely cut clip its action is.

Poses are (frames, joints, 2 or 3) in metres, with NaN for missing joints.
"""

import numpy as np

REST_S = 0.25
BEGINS = 0.25  # a movement has begun at this share of the furthest that it gets from rest
LEAST_MOVEMENT_M = 0.1


def departure(poses: np.ndarray, rest: np.ndarray) -> np.ndarray:
    """For each pose: how far its two most displaced joints are from the pose `rest`."""
    distances = np.nan_to_num(np.linalg.norm(poses - rest, axis=2))
    return np.sort(distances)[:, -2:].mean(1)


def active_span(poses: np.ndarray, rise: float, fall: float) -> tuple[int, int]:
    """The first and last frame of the action.

    It begins at the share `rise` of the furthest that it gets from the first pose, and ends at the
    share `fall` of the furthest from the final one.
    """
    from_first = departure(poses, poses[0])
    from_last = departure(poses, poses[-1])
    start = np.flatnonzero(from_first >= rise * from_first.max())[0]
    end = np.flatnonzero(from_last >= fall * from_last.max())[-1]
    return int(start), int(end)


def movement_span(poses: np.ndarray, times: np.ndarray) -> tuple[int, int]:
    """As `active_span`, but the whole clip if it has no rest: it is all one held pose, say."""
    first, last = active_span(poses, BEGINS, BEGINS)
    hardly_moves = departure(poses, poses[0]).max() < 2 * LEAST_MOVEMENT_M
    if hardly_moves or times[last] - times[first] < REST_S:
        return 0, len(poses) - 1
    if times[first] - times[0] < REST_S / 2:
        first = 0
    if times[-1] - times[last] < REST_S / 2:
        last = len(poses) - 1
    return first, last
