"""Where in a loosely cut clip its action is."""

import numpy as np


def departure(poses: np.ndarray, rest: int) -> np.ndarray:
    """For each of (frames, joints, 2 or 3) poses: how far its two most displaced joints are from frame `rest`."""
    return np.sort(np.nan_to_num(np.linalg.norm(poses - poses[rest], axis=2)))[:, -2:].mean(1)


def active_span(poses: np.ndarray, rise: float, fall: float) -> tuple[int, int]:
    """From the frame that has left the first pose by the share `rise` of the furthest, to the last that is the share
    `fall` from the final pose."""
    from_first, from_last = departure(poses, 0), departure(poses, -1)
    start = np.flatnonzero(from_first >= rise * from_first.max())[0]
    return int(start), int(np.flatnonzero(from_last >= fall * from_last.max())[-1])
