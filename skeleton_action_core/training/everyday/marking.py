"""Finds postures and actions in clean 3D movement by geometry, for a figure of typical size."""

from collections.abc import Collection

import numpy as np
from scipy.ndimage import maximum_filter1d, minimum_filter1d
from scipy.signal import find_peaks

from ...labels import CROUCHING, IDLE, LYING, POINT, RAISE_HAND, SITTING, STANDING
from ...skeleton.geometry import unit
from .figure import (
    ANKLES,
    CHEST,
    HEAD,
    KNEES,
    LEVEL,
    PELVIS,
    RATE,
    SHOULDERS,
    WRISTS,
    frames_in,
    length,
    smoothed,
)
from .motion import ANY_POSTURE, Motion, postures

# Heights of the pelvis above the lower foot. A standing figure's is 0.83 m.
STANDING_ABOVE_M = 0.7
LOW_BELOW_M = 0.58
LYING_BELOW_M = 0.28
FEET_UNDER_HIPS_M = 0.2  # of somebody who crouches
KNEELING_M = 0.1  # the height of a knee
# Degrees from upright, of the trunk.
LYING_LEAN = 65
BEND_LEAN = 55
SLIGHT_LEAN = 32
# Metres a second, of the pelvis.
MOVING = 0.25
WALKING = (0.5, 1.8)
BRISK = 1.6
RUNNING = 2.0
AIRBORNE_M = 0.08  # both feet are this far above where they stand
KICK_HEIGHT_M = 0.35
KICK_REACH_M = 0.72
PUNCH_REACH_M = 0.44
PUNCH_M = 0.15  # how far the fist goes out and back
COCKED_M = 0.35  # how far out from its shoulder a hand is before a throw
THROWING = 3.2  # metres a second, of the hand
STILL_HAND_M = 0.14  # how far a held hand may wander within `HELD_S`
HELD_S = 0.4
RAISED_M = 0.1  # above the shoulder
OFF_THE_HEAD_M = 0.22
STRAIGHT_ARM_M = 0.48
POINTING_DROP_M = 0.35  # an arm that hangs lower points at nothing
CHANGE_S = 3.0  # the longest that sitting down, lying down or standing up takes
SHOWN_S = 0.7  # how long a brief action must be named


def lean_degrees(points: np.ndarray) -> np.ndarray:
    trunk = unit(points[:, CHEST] - points[:, PELVIS])
    return np.degrees(np.arccos(trunk[:, 1].clip(-1, 1)))


def within_last(seconds: float, flags: np.ndarray) -> np.ndarray:
    """For each frame, whether a flag was set then or shortly before."""
    size = frames_in(seconds) | 1
    return maximum_filter1d(flags, size, axis=0, origin=size // 2, mode="nearest")


def throughout_last(seconds: float, flags: np.ndarray) -> np.ndarray:
    return ~within_last(seconds, ~flags)


def spans(flags: np.ndarray) -> list[list[int]]:
    """The first frame of each run of set flags, and the one after its last."""
    edges = np.flatnonzero(np.diff(flags, prepend=False, append=False))
    return edges.reshape(-1, 2).tolist()


def find_postures(points: np.ndarray, has_seat: bool) -> np.ndarray:
    """A skeleton does not show a chair, so `has_seat` tells sitting from half a squat."""
    floor = points[:, ANKLES + KNEES, 1].min(axis=1)
    hip_height = points[:, PELVIS, 1] - floor
    feet = points[:, ANKLES].mean(axis=1)
    over_feet = length((points[:, PELVIS] - feet) * LEVEL) < FEET_UNDER_HIPS_M
    kneeling = points[:, KNEES, 1].min(axis=1) - floor < KNEELING_M
    squatting = over_feet | (kneeling & (hip_height > LYING_BELOW_M))
    lean = lean_degrees(points)
    low = hip_height < LOW_BELOW_M
    lowest = hip_height < LYING_BELOW_M
    seat = SITTING if has_seat else CROUCHING
    rules = [
        (lowest & (lean > LYING_LEAN) & ~over_feet, postures(LYING)),
        (lowest & (lean > BEND_LEAN) & ~over_feet, postures(LYING, SITTING)),
        (low & has_seat, postures(SITTING)),
        (low & squatting, postures(CROUCHING)),
        (low, postures(SITTING, CROUCHING)),
        (hip_height < STANDING_ABOVE_M, postures(STANDING, seat)),
        (hip_height >= STANDING_ABOVE_M, postures(STANDING)),
    ]
    return np.select([flags for flags, _ in rules], [answer for _, answer in rules], ANY_POSTURE)


def allow_held_arms(motion: Motion) -> None:
    """Unless another action is required, an arm that is held up or out may be named."""
    points = motion.points
    arms = points[:, WRISTS] - points[:, SHOULDERS]
    size = frames_in(HELD_S) | 1
    highest = maximum_filter1d(arms, size, axis=0, origin=size // 2)
    lowest = minimum_filter1d(arms, size, axis=0, origin=size // 2)
    held = length(highest - lowest) < STILL_HAND_M
    held &= (motion.postures != postures(LYING))[:, None]
    off_the_head = length(points[:, WRISTS] - points[:, [HEAD]]) > OFF_THE_HEAD_M
    raised = held & off_the_head & (arms[..., 1] > RAISED_M)
    out = (length(arms) > STRAIGHT_ARM_M) & (arms[..., 1] > -POINTING_DROP_M)
    free = motion.may_be(IDLE, "walk")
    motion.allow(free & raised.any(axis=1), RAISE_HAND)
    motion.allow(free & (held & out).any(axis=1) & ~out.all(axis=1), POINT)


def mark_body_actions(motion: Motion, expected: Collection[str]) -> None:
    """An action that is `expected` of the recording is required where it shows; others may be."""
    _mark_gait(motion, expected)
    _mark_bends(motion, "bend" in expected)
    _mark_jumps(motion, "jump" in expected)
    _mark_kicks(motion, "kick" in expected)
    if "punch" in expected:
        _mark_punches(motion)
    if "throw" in expected:
        _mark_throws(motion)
    mark_changes_of_posture(motion)


def _mark_gait(motion: Motion, expected: Collection[str]) -> None:
    path = smoothed(motion.points[:, PELVIS] * LEVEL, 0.15)
    speed = length(np.gradient(path, axis=0)) * RATE
    motion.allow(within_last(0.5, throughout_last(0.5, speed > MOVING)), "walk")
    motion.allow(within_last(0.5, speed > BRISK), "run")
    paces = {"walk": (speed > WALKING[0]) & (speed < WALKING[1]), "run": speed > RUNNING}
    upright = motion.postures & postures(STANDING) > 0
    for label, flags in paces.items():
        if label in expected:
            for first, last in spans(throughout_last(1.0, flags & upright)):
                motion.require(label, first, last)


def _mark_bends(motion: Motion, expected: bool) -> None:
    lean = lean_degrees(motion.points)
    on_feet = motion.postures & postures(STANDING, CROUCHING) > 0
    crouching = motion.postures == postures(CROUCHING)
    stooping = on_feet & ((lean > SLIGHT_LEAN) | crouching)
    was_upright = within_last(CHANGE_S, ~stooping)
    motion.allow(stooping & (was_upright | (lean > BEND_LEAN)), "bend")
    if expected:
        for first, last in spans(on_feet & was_upright & (lean > BEND_LEAN)):
            motion.require("bend", first + frames_in(0.3), last + frames_in(0.1), late_s=0.1)


def _mark_jumps(motion: Motion, expected: bool) -> None:
    feet = motion.points[:, ANKLES, 1].min(axis=1)
    hips = motion.points[:, PELVIS, 1]
    peaks, _ = find_peaks(hips, prominence=2 * AIRBORNE_M, wlen=frames_in(1.5))
    for peak in peaks[feet[peaks] > np.percentile(feet, 20) + AIRBORNE_M]:
        before_and_after = slice(max(0, peak - frames_in(0.1)), peak + frames_in(SHOWN_S))
        motion.allow(before_and_after, "jump")
        if expected:
            motion.require("jump", peak + frames_in(0.1), peak + frames_in(SHOWN_S))


def _mark_kicks(motion: Motion, expected: bool) -> None:
    if not expected:
        return
    legs = motion.points[:, ANKLES] - motion.points[:, [PELVIS]]
    lift = np.abs(legs[:, 0, 1] - legs[:, 1, 1])
    motion.allow(within_last(0.4, lift > KICK_HEIGHT_M / 2), "kick")
    peaks, _ = find_peaks(lift, height=KICK_HEIGHT_M, distance=frames_in(0.7))
    for peak in peaks[length(legs[peaks]).min(axis=1) > KICK_REACH_M]:
        motion.require("kick", peak, peak + frames_in(0.45), late_s=0.15)


def _mark_punches(motion: Motion) -> None:
    arms = motion.points[:, WRISTS] - motion.points[:, SHOULDERS]
    for arm in arms.swapaxes(0, 1):
        reach = length(arm * LEVEL)
        peaks, _ = find_peaks(reach, PUNCH_REACH_M, prominence=PUNCH_M, wlen=frames_in(0.7))
        for peak in peaks:
            motion.require("punch", peak, peak + frames_in(0.45))


def _mark_throws(motion: Motion) -> None:
    """A hand that was up beside its shoulder goes forwards fast."""
    arms = motion.points[:, WRISTS] - motion.points[:, SHOULDERS]
    for arm in arms.swapaxes(0, 1):
        cocked = (arm[:, 1] > 0) & (length(arm * LEVEL) < COCKED_M)
        speed = length(np.gradient(arm, axis=0)) * RATE
        peaks, _ = find_peaks(speed * within_last(0.3, cocked), THROWING, distance=frames_in(1.5))
        for peak in peaks:
            motion.require("throw", peak + frames_in(0.1), peak + frames_in(0.55))


def mark_changes_of_posture(motion: Motion) -> None:
    standing = motion.postures == postures(STANDING)
    sitting = motion.postures == postures(SITTING)
    lying = motion.postures == postures(LYING)
    down = throughout_last(0.3, sitting | lying)
    not_lying = motion.postures & postures(LYING) == 0
    changes = [
        ("sit_down", standing, sitting),
        ("stand_up", down, standing),
        ("lie_down", not_lying, lying),
    ]
    for label, before, after in changes:
        came_from = within_last(CHANGE_S, before)
        for first, last in spans(after):
            if first and came_from[first] and last - first > frames_in(0.3):
                # Going down could still end otherwise, so it is named later than going up.
                start = first + (0 if label == "stand_up" else frames_in(0.4))
                end = min(last, start + frames_in(SHOWN_S))
                motion.require(label, start, end, early_s=0.3, late_s=0.6)
