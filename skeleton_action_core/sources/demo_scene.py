"""The demo: synthetic people, animated from a few key poses. No model is trained on them."""

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..skeleton import anatomy
from ..skeleton.frame import Frame
from ..skeleton.geometry import turns
from ..skeleton.layout import Layout
from .framing import array_frames
from .recording import Recording

RATE = 30
SECONDS = 15.5
FLOOR_Y = -0.9
JITTER_M = 0.003
SMOOTHING_LAGS_S = (-0.05, 0, 0.05)

# Degrees. A limb swings forwards from hanging down, and then out to the side. `stoop` leans the
# trunk forwards, and `topple` tips the whole body over sideways.
Pose = dict[str, tuple[float, ...]]
STAND: Pose = {
    "stoop": (0,),
    "topple": (0,),
    "arm": (0, 7),
    "forearm": (10, 4),
    "thigh": (0, 3),
    "shin": (0, 2),
}
SIT: Pose = {"stoop": (4,), "arm": (12, 8), "forearm": (68, 0), "thigh": (86, 8), "shin": (-4, 3)}
CROUCH: Pose = {
    "stoop": (36,),
    "arm": (8, 10),
    "forearm": (35, 4),
    "thigh": (52, 6),
    "shin": (-18, 3),
}
STOOP: Pose = {
    "stoop": (82,),
    "arm": (10, 3),
    "forearm": (14, 0),
    "thigh": (28, 5),
    "shin": (-8, 3),
}
HAND_IN: Pose = {"right_arm": (35, 70), "right_forearm": (165, -18)}
HAND_OUT: Pose = {"right_arm": (35, 74), "right_forearm": (165, 42)}
PALMS_APART: Pose = {"arm": (24, 10), "forearm": (104, 2)}
PALMS_TOGETHER: Pose = {"arm": (28, 6), "forearm": (104, -42)}
HAND_UP: Pose = {"right_arm": (158, 16), "right_forearm": (174, 5)}
POINTING: Pose = {"left_arm": (58, 42), "left_forearm": (62, 42)}
STUMBLE: Pose = {
    "topple": (22,),
    "stoop": (15,),
    "arm": (20, 35),
    "thigh": (22, 3),
    "shin": (-15, 2),
}
FALLEN: Pose = {
    "topple": (86,),
    "stoop": (18,),
    "arm": (55, 5),
    "forearm": (95, 0),
    "thigh": (35, 2),
}


class Key(NamedTuple):
    seconds: float  # taken to reach the pose
    pose: Pose


class Stop(NamedTuple):
    time: float
    x: float
    z: float


class Role(NamedTuple):
    keys: list[Key]
    path: list[Stop]


def _keys(*steps: tuple[float, Pose]) -> list[Key]:
    return [Key(*step) for step in steps]


def _stride(front: str, back: str) -> list[Key]:
    lifted: Pose = {f"{front}_thigh": (18, 1), f"{front}_shin": (-40, 1)}
    apart: Pose = {
        f"{front}_thigh": (25, 1),
        f"{front}_shin": (17, 1),
        f"{front}_arm": (-16, 6),
        f"{front}_forearm": (-4, 3),
        f"{back}_thigh": (-14, 1),
        f"{back}_shin": (-32, 1),
        f"{back}_arm": (14, 6),
        f"{back}_forearm": (32, 3),
    }
    return _keys((0.27, lifted), (0.27, apart))


GREETER = Role(
    _keys((1.5, STAND), (0.6, HAND_IN))
    + 4 * _keys((0.3, HAND_OUT), (0.3, HAND_IN))
    + _keys((0.6, STAND), (1.5, STAND), (0.5, PALMS_APART))
    + 6 * _keys((0.2, PALMS_TOGETHER), (0.22, PALMS_APART))
    + _keys((0.5, STAND), (1.5, STAND), (1.0, STOOP), (0.4, STOOP), (1.0, STAND), (1.5, STAND)),
    [Stop(0, -0.8, 3.0)],
)
VISITOR = Role(
    _keys((0.8, STAND))
    + 3 * (_stride("left", "right") + _stride("right", "left"))
    + _keys((0.3, STAND), (1.6, STAND), (0.7, CROUCH), (0.7, SIT), (3.5, SIT))
    + _keys((0.6, CROUCH), (0.7, STAND), (3.0, STAND)),
    [Stop(0.9, 0.9, 6.2), Stop(4.2, 0.9, 3.0)],
)
CALLER = Role(
    _keys((1.5, STAND), (0.7, HAND_UP), (2.3, HAND_UP), (0.7, STAND), (1.3, STAND))
    + _keys((0.6, POINTING), (2.2, POINTING), (0.6, STAND), (1.2, STAND))
    + _keys((0.4, STUMBLE), (0.45, FALLEN), (3.5, FALLEN)),
    [Stop(0, -2.4, 4.0)],
)
ROLES = (GREETER, VISITOR, CALLER)
# Each limb's name in a pose, the joints at its ends, and its length.
LIMBS = [
    ("arm", "shoulder", "elbow", anatomy.UPPER_ARM_M),
    ("forearm", "elbow", "wrist", anatomy.FOREARM_M),
    ("thigh", "hip", "knee", anatomy.THIGH_M),
    ("shin", "knee", "ankle", anatomy.SHIN_M),
]


def _angles(keys: list[Key], times: np.ndarray, part: str) -> np.ndarray:
    """(1 or 2, frames) radians of a part such as `left_arm`, slightly smoothed."""
    both_sides = part.rpartition("_")[2]
    degrees = [key.pose.get(part, key.pose.get(both_sides, STAND[both_sides])) for key in keys]
    reached = np.cumsum([key.seconds for key in keys])
    lagged = np.add.outer(SMOOTHING_LAGS_S, times)
    return np.array([np.interp(lagged, reached, angle).mean(0) for angle in np.radians(degrees).T])


def animate(keys: list[Key], times: np.ndarray) -> dict[str, np.ndarray]:
    """Joints (frames, 3) of somebody who faces -z, with their feet at the origin."""
    (stoop,) = _angles(keys, times, "stoop")
    spine = np.stack([np.zeros_like(stoop), np.cos(stoop), -np.sin(stoop)], 1)
    joints = {"head": (anatomy.TRUNK_M + anatomy.NECK_M) * spine}
    for side, outwards in (("left", -1), ("right", 1)):
        across = np.array([outwards / 2, 0, 0])
        joints[f"{side}_shoulder"] = anatomy.TRUNK_M * spine + anatomy.SHOULDER_WIDTH_M * across
        joints[f"{side}_hip"] = np.zeros_like(spine) + anatomy.HIP_WIDTH_M * across
        for part, upper, lower, length in LIMBS:
            swing, out = _angles(keys, times, f"{side}_{part}")
            down = np.cos(out) * np.cos(swing)
            forwards = np.cos(out) * np.sin(swing)
            direction = np.stack([outwards * np.sin(out), -down, -forwards], 1)
            joints[f"{side}_{lower}"] = joints[f"{side}_{upper}"] + length * direction
    feet = (joints["left_ankle"] + joints["right_ankle"]) / 2
    feet[:, 1] = np.minimum(joints["left_ankle"][:, 1], joints["right_ankle"][:, 1])
    (topple,) = _angles(keys, times, "topple")
    tipped = turns(topple, 0, 1)
    return {name: np.einsum("tij,tj->ti", tipped, points - feet) for name, points in joints.items()}


def demo_frames(roles: tuple[Role, ...] = ROLES, seconds: float = SECONDS) -> Iterator[Frame]:
    times = np.arange(0, seconds, 1 / RATE)
    rng = np.random.default_rng(0)
    people = []
    for role in roles:
        joints = animate(role.keys, times)
        when, x, z = np.transpose(role.path)
        place = [np.interp(times, when, x), np.full(len(times), FLOOR_Y), np.interp(times, when, z)]
        points = np.stack(list(joints.values()), 1) + np.stack(place, 1)[:, None]
        people.append(points + rng.normal(0, JITTER_M, points.shape))
    return array_frames(times, np.stack(people, 1), Layout.from_names(list(joints)))


DEMO = Recording(Path("synthetic-demo"), "synthetic scene", demo_frames)
