"""Simulated falls, as there are no real ones in 3D that the shipped weights may use.

Some are a lying down played fast. In the rest, a rag doll starts from the last two poses of a
motion, and is pushed. Its joints are point masses, moved by Verlet integration and held together by
links of fixed length. Softer links across the knees, hips and elbows stand for muscles: a stiff
doll topples, and a limp one collapses.
"""

from itertools import combinations

import numpy as np
from numpy.random import Generator

from ...labels import FALL, LYING, SITTING
from ...skeleton.geometry import unit
from ...skeleton.resampling import resample
from .figure import (
    ANKLES,
    BODY,
    CHEST,
    ELBOWS,
    HEAD,
    HIPS,
    KNEES,
    LEVEL,
    PELVIS,
    RATE,
    SHOULDERS,
    WRISTS,
    drift,
    ease,
    frames_in,
    length,
    smoothed,
    trunk_axes,
)
from .marking import BEND_LEAN, lean_degrees
from .motion import ANY_POSTURE, Motion, joined, postures

SIMULATED_S = 2.5
LYING_S = 4.0
SUBSTEPS = 3
RELAXATIONS = 3
GRAVITY = (4.5, 9.8)  # people brace themselves, which slows a fall
PUSH_M_S = (0.3, 1.6)
MUSCLE_TONE = (0.0005, 0.2)  # the share of a muscle link's error that is put right each time
FLOOR_GRIP = 0.5
THICKNESS_M = 0.4  # a body is not flat, so each joint comes to rest up to this far off the floor
BED_SHARE = 0.15  # of falls that end with the trunk on a bed
BED_HEIGHT_M = 0.4
MIN_DROP_M = 0.45  # of the shoulders
LANDED_M = 0.12  # above where the shoulders come to rest
STIRRING_M = 0.05
CURLED_M = 0.12
LEAD_IN_S = (0.1, 3.0)
HASTENED_S = (0.45, 0.95)
HASTENED_DROP_M = 0.3
SETTING_OFF_M = 0.05  # the descent begins this far below the shoulders' highest
GATHERING_SPEED = 1.5  # the distance covered grows with this power of the time
# Seconds after landing. Before the first, nobody can know that the person stays down.
ALLOWED_FROM_S = 0.05
REQUIRED_S = (0.25, 1.5)
ALLOWED_UNTIL_S = 3.0

_TRUNK = [CHEST, HEAD, *SHOULDERS, PELVIS, *HIPS]
_LIMBS = [edge for edge in BODY.edges if edge[0] not in _TRUNK]
BONES = [*combinations(_TRUNK, 2), *_LIMBS]
MUSCLES = [
    *zip(HIPS, ANKLES),
    *zip(SHOULDERS, KNEES),
    *zip(SHOULDERS, ANKLES),
    *zip(SHOULDERS, WRISTS),
    tuple(KNEES),
    tuple(ANKLES),
]


def mark_fall(motion: Motion, start: int, landing: int) -> None:
    """Frame `start` is where the descent begins. Works on 2D movement too."""
    first, last = (landing + frames_in(seconds) for seconds in REQUIRED_S)
    early_s = REQUIRED_S[0] - ALLOWED_FROM_S
    motion.require(FALL, first, last, early_s, ALLOWED_UNTIL_S - REQUIRED_S[1])
    motion.postures[start:landing] = ANY_POSTURE
    motion.postures[landing:] = postures(LYING)


def simulate_falls(lead_ins: list[Motion], rng: Generator) -> list[Motion]:
    """Each motion, continued by a fall. Dolls that do not go down are left out."""
    before = np.array([motion.points[-2] for motion in lead_ins])
    now = np.array([motion.points[-1] for motion in lead_ins])
    falls = []
    for lead_in, points in zip(lead_ins, _simulate(before, now, rng)):
        height = points[:, CHEST, 1]
        if height[0] - height[-1] < MIN_DROP_M or lean_degrees(points)[-1] < BEND_LEAN:
            continue
        landing = int(np.argmax(height < height[-1] + LANDED_M))
        fall = Motion.idle(_then_lying(points, landing, rng))
        mark_fall(fall, 0, landing)
        if lean_degrees(points)[landing] < BEND_LEAN:
            fall.postures[landing : landing + frames_in(0.5)] |= postures(SITTING)
        falls.append(joined([lead_in, fall]))
    return falls


def hastened(lying_down: Motion, rng: Generator) -> Motion | None:
    """Somebody's lying down, played so fast that it is a fall. Only the speed tells them apart."""
    lying = np.flatnonzero(lying_down.postures == postures(LYING))
    if not len(lying) or lying[0] == 0:
        return None
    points = lying_down.points
    height = points[: lying[-1] + 1, CHEST, 1]
    landing = int(np.argmax(height < height[lying].min() + LANDED_M))
    top = height[: landing + 1].max()
    if top - height[landing] < HASTENED_DROP_M:
        return None
    start = np.flatnonzero(height[:landing] > top - SETTING_OFF_M)[-1]

    # By the distance covered and not by the time, so that pauses on the way are left out.
    descent = points[start : landing + 1]
    steps_m = length(np.diff(descent, axis=0, prepend=descent[:1])).mean(axis=1)
    covered = np.cumsum(steps_m)
    frames = frames_in(rng.uniform(*HASTENED_S))
    wanted = covered[-1] * np.linspace(0, 1, frames) ** GATHERING_SPEED
    falling = np.concatenate([resample(covered, descent, wanted), points[landing : lying[-1]]])
    fall = Motion.idle(_then_lying(falling[: frames + RATE], frames, rng))
    mark_fall(fall, 0, frames)
    lead_in = lying_down[max(0, start - frames_in(rng.uniform(*LEAD_IN_S))) : start]
    return joined([lead_in, fall])


def _simulate(before: np.ndarray, now: np.ndarray, rng: Generator) -> np.ndarray:
    """(dolls, frames, 15, 3), from (dolls, 15, 3) poses that are a frame apart."""
    dolls = len(now)
    step_s = 1 / RATE / SUBSTEPS
    velocity = (now - before) * RATE + _pushes(now, rng)
    previous = now - velocity * step_s
    gravity = rng.uniform(*GRAVITY, (dolls, 1))
    floor = THICKNESS_M * rng.random((dolls, 1)) * rng.random((dolls, len(BODY.joints)))
    floor[:, _TRUNK + ELBOWS + WRISTS] += BED_HEIGHT_M * (rng.random((dolls, 1)) < BED_SHARE)
    floor = np.minimum(floor, now[..., 1])
    limp, stiff = np.log(MUSCLE_TONE)
    tones = np.exp(rng.uniform(limp, stiff, (dolls, 1)))
    links = [(a, b, 1.0) for a, b in BONES] + [(a, b, tones) for a, b in MUSCLES]
    rests = [length(now[:, a] - now[:, b])[:, None] for a, b, _ in links]

    frames = []
    for step in range(frames_in(SIMULATED_S) * SUBSTEPS):
        velocity = now - previous
        velocity[now[..., 1] <= floor + 1e-3] *= 1 - FLOOR_GRIP * LEVEL
        previous = now
        now = now + velocity
        now[..., 1] -= gravity * step_s**2
        for _ in range(RELAXATIONS):
            for (a, b, stiffness), rest in zip(links, rests):
                link = now[:, a] - now[:, b]
                correction = stiffness * (link - rest * unit(link)) / 2
                now[:, a] -= correction
                now[:, b] += correction
            now[..., 1] = np.maximum(now[..., 1], floor)
        if step % SUBSTEPS == SUBSTEPS - 1:
            frames.append(now)
    return np.stack(frames, axis=1)


def _pushes(poses: np.ndarray, rng: Generator) -> np.ndarray:
    """Velocities: the higher a joint, the more it is pushed. Knees give, and arms are flung out."""
    dolls = len(poses)
    push = unit(rng.normal(size=(dolls, 1, 3)) * LEVEL) * rng.uniform(*PUSH_M_S, (dolls, 1, 1))
    velocity = push * poses[..., 1:2] / poses[:, [CHEST], 1:2]
    velocity[:, KNEES] += rng.random((dolls, 1, 1)) * trunk_axes(poses)[:, [2]]
    velocity[:, WRISTS] += 2 * push + rng.normal(size=(dolls, 2, 3))
    return velocity


def _then_lying(points: np.ndarray, landing: int, rng: Generator) -> np.ndarray:
    """Some people lie still afterwards, and some stir."""
    points = np.pad(smoothed(points, 0.04), [(0, frames_in(LYING_S)), (0, 0), (0, 0)], "edge")
    limbs = ELBOWS + WRISTS + KNEES + ANKLES
    landed = ease((np.arange(len(points)) - landing) / RATE)[:, None, None]
    stirring = STIRRING_M * rng.random() ** 2 * drift(rng, len(points), 0.5, len(limbs), 3)
    curled = CURLED_M * rng.random() * rng.standard_normal((len(limbs), 3))
    points[:, limbs] += landed * (stirring + curled)
    return points
