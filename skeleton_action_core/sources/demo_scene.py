"""The demo: two synthetic people, animated from a few key poses. No model is trained on this animation."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ..skeleton.frame import Frame
from ..skeleton.layout import Layout
from .framing import array_frames
from .recording import Recording

RATE = 30

# Degrees. A limb is (swing forwards from hanging down, then out to the side). `stoop` leans the trunk forwards.
Pose = dict[str, tuple[float, ...]]
STAND: Pose = {"stoop": (0,), "arm": (0, 7), "forearm": (10, 4), "thigh": (0, 3), "shin": (0, 2)}
SIT: Pose = {"stoop": (4,), "arm": (12, 8), "forearm": (68, 0), "thigh": (86, 8), "shin": (-4, 3)}
CROUCH: Pose = {"stoop": (36,), "arm": (8, 10), "forearm": (35, 4), "thigh": (52, 6), "shin": (-18, 3)}
STOOP: Pose = {"stoop": (82,), "arm": (10, 3), "forearm": (14, 0), "thigh": (28, 5), "shin": (-8, 3)}
HAND_IN: Pose = {"right_arm": (35, 70), "right_forearm": (165, -18)}
HAND_OUT: Pose = {"right_arm": (35, 74), "right_forearm": (165, 42)}
PALMS_APART: Pose = {"arm": (24, 10), "forearm": (104, 2)}
PALMS_TOGETHER: Pose = {"arm": (28, 6), "forearm": (104, -42)}


def _stride(front: str, back: str) -> list[tuple[float, Pose]]:
    apart: Pose = {
        f"{front}_thigh": (25, 1),
        f"{front}_shin": (17, 1),
        f"{back}_thigh": (-14, 1),
        f"{back}_shin": (-32, 1),
    }
    apart |= {f"{front}_arm": (-16, 6), f"{front}_forearm": (-4, 3), f"{back}_arm": (14, 6), f"{back}_forearm": (32, 3)}
    return [(0.27, {f"{front}_thigh": (18, 1), f"{front}_shin": (-40, 1)}), (0.27, apart)]


# Each person's poses, with the seconds taken to reach each; then their path, as (time, x, z).
GREETER = [
    *[(1.5, STAND), (0.6, HAND_IN), *[(0.3, HAND_OUT), (0.3, HAND_IN)] * 4, (0.6, STAND), (1.5, STAND)],
    *[(0.5, PALMS_APART), *[(0.2, PALMS_TOGETHER), (0.22, PALMS_APART)] * 6, (0.5, STAND), (1.5, STAND)],
    *[(1.0, STOOP), (0.4, STOOP), (1.0, STAND), (1.5, STAND)],
]
VISITOR = [
    *[(0.8, STAND), *(_stride("left", "right") + _stride("right", "left")) * 3, (0.3, STAND), (1.6, STAND)],
    *[(0.7, CROUCH), (0.7, SIT), (3.5, SIT), (0.6, CROUCH), (0.7, STAND), (3.0, STAND)],
]
PATHS: tuple[list[tuple[float, ...]], ...] = ([(0, -0.8, 3.0)], [(0.9, 0.9, 6.2), (4.2, 0.9, 3.0)])
LIMBS = [
    ("arm", "shoulder", "elbow", 0.29),
    ("forearm", "elbow", "wrist", 0.25),
    ("thigh", "hip", "knee", 0.44),
    ("shin", "knee", "ankle", 0.42),
]


def _angles(keys: list[tuple[float, Pose]], times: np.ndarray, part: str) -> np.ndarray:
    """(2, frames) or (1, frames) radians of a part such as `left_arm`, slightly smoothed."""
    both = part.rpartition("_")[2]
    values = np.radians([pose.get(part, pose.get(both, STAND[both])) for _, pose in keys])
    moments = np.cumsum([seconds for seconds, _ in keys])
    return np.array(
        [np.mean([np.interp(times + lag, moments, column) for lag in (-0.05, 0, 0.05)], 0) for column in values.T]
    )


def _animate(keys: list[tuple[float, Pose]], times: np.ndarray) -> dict[str, np.ndarray]:
    """Joints (frames, 3) of somebody who faces -z, with their feet at the origin."""
    (stoop,) = _angles(keys, times, "stoop")
    spine = np.stack([0 * stoop, np.cos(stoop), -np.sin(stoop)], 1)
    joints = {"head": 0.72 * spine}
    for side, outwards in (("left", -1), ("right", 1)):
        joints[f"{side}_shoulder"] = 0.5 * spine + [0.18 * outwards, 0, 0]
        joints[f"{side}_hip"] = 0 * spine + [0.09 * outwards, 0, 0]
        for part, upper, lower, length in LIMBS:
            swing, out = _angles(keys, times, f"{side}_{part}")
            direction = np.stack(
                [outwards * np.sin(out), -np.cos(out) * np.cos(swing), -np.cos(out) * np.sin(swing)], 1
            )
            joints[f"{side}_{lower}"] = joints[f"{side}_{upper}"] + length * direction
    feet = (joints["left_ankle"] + joints["right_ankle"]) / 2
    feet[:, 1] = np.minimum(joints["left_ankle"][:, 1], joints["right_ankle"][:, 1])
    return {name: points - feet for name, points in joints.items()}


def demo_frames() -> Iterator[Frame]:
    times = np.arange(0, 15.5, 1 / RATE)
    people = []
    for keys, path in zip((GREETER, VISITOR), PATHS):
        joints, (when, x, z) = _animate(keys, times), np.transpose(path)
        place = np.stack([np.interp(times, when, x), -0.9 + 0 * times, np.interp(times, when, z)], 1)
        people.append(np.stack([points + place for points in joints.values()], 1))
    points = np.stack(people, 1)
    return array_frames(
        times, points + np.random.default_rng(0).normal(0, 0.003, points.shape), Layout.from_names(list(joints))
    )


DEMO = Recording(Path("synthetic-demo"), "synthetic scene", demo_frames)
