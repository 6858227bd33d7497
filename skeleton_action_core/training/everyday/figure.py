"""The geometry of the `body` layout.

Points are (frames, 15, 3) metres at `RATE`, with y up. A figure with a heading of 0 faces +z, and
has its left at +x. Pairs of joints are the left one, then the right.
"""

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ...skeleton.anatomy import bone_length_m, twin_indices
from ...skeleton.geometry import turns, unit
from ...skeleton.layout import load_layout

RATE = 30
BODY = load_layout("body")
TWINS = twin_indices(BODY.joints)
BONES_M = np.array(
    [bone_length_m(joint, parent) if parent else 0.0 for joint, parent in BODY.tree.items()]
)
UP = np.array([0.0, 1.0, 0.0])
LEVEL = np.array([1.0, 0.0, 1.0])  # multiply by this to drop the height
OUTWARDS = np.array([[1.0, 1.0, 1.0], [-1.0, 1.0, 1.0]])  # makes x point away from the body


def _pair(joint: str) -> list[int]:
    return [BODY.joints.index(f"left_{joint}"), BODY.joints.index(f"right_{joint}")]


CHEST = BODY.joints.index("mid_shoulder")
HEAD = BODY.joints.index("head")
PELVIS = BODY.joints.index("mid_hip")
SHOULDERS = _pair("shoulder")
ELBOWS = _pair("elbow")
WRISTS = _pair("wrist")
HIPS = _pair("hip")
KNEES = _pair("knee")
ANKLES = _pair("ankle")


def frames_in(seconds: float) -> int:
    return round(seconds * RATE)


def length(vectors: np.ndarray) -> np.ndarray:
    return np.linalg.norm(vectors, axis=-1)


def ease(share: np.ndarray) -> np.ndarray:
    """From 0 to 1, starting and ending slowly."""
    share = np.clip(share, 0, 1)
    return share * share * (3 - 2 * share)


def smoothed(values: np.ndarray, seconds: float) -> np.ndarray:
    return gaussian_filter1d(values, max(seconds * RATE, 0.1), axis=0, mode="nearest")


def drift(rng: Generator, frames: int, max_hz: float, *shape: int) -> np.ndarray:
    """Smooth noise (frames, *shape) with a spread of about one: the sum of three sines."""
    hertz = rng.uniform(0.1, 1, (3, *shape)) * max_hz
    phase = rng.random((3, *shape))
    cycles = np.multiply.outer(np.arange(frames) / RATE, hertz) + phase
    return 0.8 * np.sin(2 * np.pi * cycles.astype(np.float32)).sum(axis=1)


def jumpy_noise(frames: int, rng: Generator) -> np.ndarray:
    """(frames, 15, 3), with a spread of one. Each joint keeps its error for a few frames."""
    fresh = rng.random((frames, 15)) < rng.uniform(0.08, 0.6)
    since = np.maximum.accumulate(np.arange(frames)[:, None] * fresh)
    return rng.standard_normal((frames, 15, 3))[since, np.arange(15)]


def turned(matrices: np.ndarray, points: np.ndarray) -> np.ndarray:
    """Each frame's points by its own matrix, or all by one."""
    return points @ np.swapaxes(matrices, -1, -2)


def leftwards(points: np.ndarray) -> np.ndarray:
    lefts = points[..., [SHOULDERS[0], HIPS[0]], :]
    rights = points[..., [SHOULDERS[1], HIPS[1]], :]
    return unit((lefts - rights).sum(axis=-2))


def heading(points: np.ndarray) -> np.ndarray:
    left = leftwards(points)
    return np.arctan2(-left[..., 2], left[..., 0])


def yaw(angle: np.ndarray) -> np.ndarray:
    """Matrices that add `angle` to a figure's heading."""
    return turns(angle, 2, 0)


def trunk_axes(points: np.ndarray) -> np.ndarray:
    """(frames, 3, 3), whose rows are the trunk's own left, up and forwards."""
    up = unit(points[:, CHEST] - points[:, PELVIS])
    forwards = unit(np.cross(leftwards(points), up))
    return np.stack([np.cross(up, forwards), up, forwards], axis=1)


def facing_ahead(points: np.ndarray) -> np.ndarray:
    """Starting above the origin, with a heading of 0."""
    centred = points - LEVEL * points[0, PELVIS]
    return turned(yaw(-heading(points[0])), centred)


def with_bones(points: np.ndarray, bones_m: np.ndarray = BONES_M) -> np.ndarray:
    """The same bone directions at other lengths. Some of a real tracker's stretching stays."""
    result = points.copy()
    for joint, parent in BODY.edges:
        bone = points[:, joint] - points[:, parent]
        lengths = length(bone)[:, None] + 1e-6
        stretch = np.sqrt(lengths / np.median(lengths))
        result[:, joint] = result[:, parent] + bone / lengths * bones_m[joint] * stretch
    for middle, pair in ((CHEST, SHOULDERS), (PELVIS, HIPS)):
        result[:, middle] = result[:, pair].mean(axis=1)
    # The lowest joint stays at its height, so that longer legs do not go through the floor.
    sunk = points[..., 1].min(axis=1) - result[..., 1].min(axis=1)
    return result + smoothed(sunk, 0.2)[:, None, None] * UP
