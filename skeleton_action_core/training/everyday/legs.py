"""Puts a synthetic movement of the trunk and legs, from `body_moves.yaml`, under an upper body."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.interpolate import PchipInterpolator

from ...skeleton.geometry import turns
from .figure import (
    ANKLES,
    BONES_M,
    CHEST,
    ELBOWS,
    HEAD,
    HIPS,
    KNEES,
    LEVEL,
    OUTWARDS,
    PELVIS,
    RATE,
    SHOULDERS,
    UP,
    WRISTS,
    drift,
    frames_in,
    heading,
    smoothed,
    turned,
    yaw,
)
from .marking import find_postures, mark_body_actions, mark_changes_of_posture
from .motion import Motion
from .tables import BODY_MOVES, BodyKey, BodyMove

UNEVEN_LEGS_DEGREES = 4.0
SWAY_DEGREES = 2.5
SEAT_HEIGHT_M = 0.5
FLAT_LEAN = np.radians(
    -40
)  # arms hang down, until the trunk leans back so far that they rest on it

# A pose is a row of numbers: these three, then thigh, knee and spread for each leg.
LEAN, ROLL, RISE = range(3)
LEGS = slice(3, 9)


class Timeline(NamedTuple):
    times: list[float]
    poses: list[np.ndarray]
    left_at: list[float]  # when each key is left, after its hold
    reached_at: list[float]


def body_move(move: BodyMove, upper_body: np.ndarray, rng: Generator) -> Motion:
    """`upper_body` is of somebody who stands calmly. It is played to and fro as long as needed."""
    passes = int(rng.integers(move.passes[0], move.passes[1] + 1))
    timeline = _timeline(move, passes, rng)
    seconds = np.arange(0, timeline.times[-1], 1 / RATE)
    poses = PchipInterpolator(timeline.times, timeline.poses)(seconds)
    sway = np.radians(SWAY_DEGREES) * rng.random() * drift(rng, len(seconds), 0.4, poses.shape[1])
    sway[:, RISE] = 0
    padding = [(0, max(0, len(seconds) - len(upper_body))), (0, 0), (0, 0)]
    points = _posed(np.pad(upper_body, padding, "reflect")[: len(seconds)], poses + sway)
    motion = Motion.idle(_grounded(points, poses[:, RISE], move.on_bed))
    motion.postures = find_postures(motion.points, move.seat)
    if move.on_bed:
        mark_changes_of_posture(motion)
    else:
        mark_body_actions(motion, expected=())
    if move.label:
        _label(motion, move, timeline, passes)
    return motion


def _timeline(move: BodyMove, passes: int, rng: Generator) -> Timeline:
    first, *middle = (BODY_MOVES.poses[name] for name in move.keys)
    last = middle.pop()
    drawn = [(key, _pose(key, rng), rng.uniform(*key.seconds)) for key in (first, *middle, last)]
    steps = [drawn[0]]
    for number in range(passes):
        swap = move.alternates and number % 2 == 1
        steps += [(key, _swapped(pose) if swap else pose, s) for key, pose, s in drawn[1:-1]]
    steps.append(drawn[-1])

    timeline = Timeline([], [], [], [])
    now = -steps[0][2]
    for key, pose, seconds in steps:
        now += seconds
        hold_s = rng.uniform(*key.hold)
        for time in [now, now + hold_s] if hold_s else [now]:
            timeline.times.append(time)
            timeline.poses.append(pose)
        timeline.reached_at.append(now)
        now += hold_s
        timeline.left_at.append(now)
    return timeline


def _pose(key: BodyKey, rng: Generator) -> np.ndarray:
    leg = [rng.uniform(*key.thigh), rng.uniform(*key.knee), rng.uniform(*key.spread)]
    other = leg + rng.normal(0, UNEVEN_LEGS_DEGREES, 3)
    if key.other_thigh and key.other_knee:
        other[:2] = rng.uniform(*key.other_thigh), rng.uniform(*key.other_knee)
    pose = np.radians([rng.uniform(*key.lean), rng.uniform(*key.roll), 0, *leg, *other])
    pose[RISE] = rng.uniform(*key.rise)
    return pose


def _swapped(pose: np.ndarray) -> np.ndarray:
    result = pose.copy()
    result[LEGS] = np.roll(pose[LEGS], 3)
    return result


def _posed(upper_body: np.ndarray, poses: np.ndarray) -> np.ndarray:
    """With the pelvis at the origin."""
    points = turned(yaw(-heading(upper_body)), upper_body - upper_body[:, [PELVIS]])
    lean = poses[:, LEAN]
    arms = points[:, ELBOWS + WRISTS] - points[:, SHOULDERS * 2]
    trunk = [CHEST, HEAD, *SHOULDERS]
    points[:, trunk] = turned(turns(lean, 1, 2), points[:, trunk])
    arms = turned(turns(np.minimum(lean - FLAT_LEAN, 0) * 1.8, 1, 2), arms)
    points[:, ELBOWS + WRISTS] = points[:, SHOULDERS * 2] + arms

    thigh, knee, spread = np.moveaxis(poses[:, LEGS].reshape(-1, 2, 3), -1, 0)
    for upper, lower, angle in ((HIPS, KNEES, thigh), (KNEES, ANKLES, thigh - knee)):
        aside = spread if lower == KNEES else spread / 3
        parts = [np.sin(aside), -np.cos(aside) * np.cos(angle), np.cos(aside) * np.sin(angle)]
        bone = BONES_M[lower[0]] * np.stack(parts, axis=-1) * OUTWARDS
        points[:, lower] = points[:, upper] + bone
    return turned(turns(poses[:, ROLL], 1, 0), points)


def _grounded(points: np.ndarray, rise: np.ndarray, on_bed: bool) -> np.ndarray:
    """On a seat or a bed the pelvis stays where it is; otherwise the lower foot does."""
    if on_bed:
        return points + SEAT_HEIGHT_M * UP
    ankles = points[:, ANKLES]
    load = np.exp(-10 * ankles[..., 1:2])
    foothold = smoothed((ankles * load).sum(axis=1) / load.sum(axis=1) * LEVEL, 0.12)
    floor = np.delete(points, ELBOWS + WRISTS, axis=1)[..., 1].min(axis=1)
    points = points - (foothold + (floor - rise)[:, None] * UP)[:, None]
    points[..., 1] = points[..., 1].clip(min=0)
    return points


def _label(motion: Motion, move: BodyMove, timeline: Timeline, passes: int) -> None:
    def frame_at(place: float) -> int:
        key = min(int(place), len(timeline.left_at) - 2)
        span = timeline.left_at[key], timeline.reached_at[key + 1]
        return frames_in(float(np.interp(place - key, (0, 1), span)))

    repeated = len(move.keys) - 2
    if move.alternates:  # one long action
        last = frame_at(repeated * passes)
        motion.require(move.label, frame_at(move.shown[0]), last, early_s=0.3, late_s=0.6)
        return
    for number in range(passes):
        first, last = (frame_at(place + number * repeated) for place in move.shown)
        motion.require(move.label, first, last + frames_in(move.after_s), 0.1, 0.12)
