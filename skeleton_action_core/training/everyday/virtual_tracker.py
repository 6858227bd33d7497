"""A made-up tracker: its camera, its idea of where joints are, its frame rate and its faults."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from ...labels import IDLE, LYING, STANDING
from ...skeleton.geometry import turns, unit
from ...skeleton.resampling import resample
from .evidence import excuse_faint_rhythm, excuse_lost_hands, excuse_pointing_at_the_camera
from .figure import (
    ANKLES,
    CHEST,
    ELBOWS,
    HEAD,
    HIPS,
    KNEES,
    LEVEL,
    PELVIS,
    RATE,
    SHOULDERS,
    TWINS,
    UP,
    WRISTS,
    drift,
    ease,
    heading,
    jumpy_noise,
    smoothed,
    trunk_axes,
    turned,
    yaw,
)
from .lost_bodies import crop, leave_the_picture, lose_the_lying
from .marking import lean_degrees
from .motion import ANY_POSTURE, LEG_LABELS, Motion, actions, postures

# Trackers disagree on where joints are. For each group: its centre, the range of its scale about
# that, and the corners of its shift along the trunk's up and forwards, in metres.
PLACEMENTS = (
    (HIPS, [PELVIS], (0.55, 1.35), ((-0.04, -0.05), (0.14, 0.04))),
    (SHOULDERS, [CHEST], (0.82, 1.12), ((-0.04, -0.03), (0.03, 0.03))),
    ([HEAD], [CHEST], (0.7, 2.1), ((0.0, -0.08), (0.0, 0.11))),
    (WRISTS, ELBOWS, (0.85, 1.3), ((0.0, 0.0), (0.0, 0.0))),
    (ANKLES, KNEES, (0.82, 1.12), ((0.0, 0.0), (0.0, 0.0))),
)
FACING_THE_CAMERA = 0.55  # the share of scenes; in the others the person faces any way
DISTANCE_M = (2.0, 6.5)
FOCAL_PIXELS = 600
PICTURE_CENTRE = 3000  # far enough out to keep every pixel positive
STEEP_SHARE = 0.25  # of 2D cameras
STEEP_DEGREES = (20, 55)
PITCH_SPREAD_DEGREES = {2: 10, 3: 4}
JITTER_M = 0.02
SLOW_ERROR_M = 0.015
SLUMP = (0.1, 0.55)  # the share of the way from the hips to below the shoulders
GUESS_M = 0.14  # the error of a limb that the tracker can only guess at
# The share of trackers with each fault.
GUESSES = {2: 0.35, 3: 0.5}
SEES_ALL_FROM_THE_FRONT = 0.25
STICKS = 0.25
SLUMPS = 0.35
GUESSES_LEGS = 0.12
DROPS_THE_FAR_ARM = 0.4  # in 2D
CROPS = {2: 0.25, 3: 0.14}
LOSES_THE_LYING = {2: 0.45, 3: 0.3}
PHANTOMS = 0.015
LEAVES = 0.25
LATE_START_PARTS = 6  # up to one such part of a real clip is cut from its start
RATES_HZ = {30: 0.35, 25: 0.1, 15: 0.27, 10: 0.13, 7: 0.1, 5: 0.05}
# How uncertain each joint is, against a wrist.
UNCERTAINTY = np.full((15, 1), 0.35)
UNCERTAINTY[ELBOWS + KNEES] = 0.65
UNCERTAINTY[WRISTS + ANKLES] = 1.0


class Sighting(NamedTuple):
    motion: Motion
    sent: np.ndarray  # the numbers of the frames that the tracker sends


def observe(scene: Motion, rng: Generator, dimensions: int) -> Sighting:
    """The scene as pixels or in the camera's frame, with NaN for joints that are not seen."""
    seen = scene[:]
    true = _film(_place_joints(scene.points, rng), rng, dimensions)
    if dimensions == 3 and rng.random() < SLUMPS:
        _slump(true, scene, rng)
    if rng.random() < SEES_ALL_FROM_THE_FRONT:
        away = (np.cos(heading(true)) > 0.2) & (scene.postures == postures(STANDING))
        true[away] = true[away][:, TWINS]
    points = true.copy()
    if rng.random() < GUESSES[dimensions]:
        points += _guesses(true, scene, rng)
    if rng.random() < GUESSES_LEGS:
        _guess_legs(points, seen, rng)
    if dimensions == 3 and rng.random() < STICKS:
        _stick(points, rng)
    points = _blur(points, rng)
    if rng.random() < PHANTOMS:
        points = points[:1] + rng.uniform(0.03, 0.15) * jumpy_noise(len(points), rng)
        seen.actions[:] = actions(IDLE)
        seen.postures[:] = ANY_POSTURE

    _lose_joints(points, rng, dimensions)
    sent = sent_frames(len(points), rng)
    received = resample(sent, points[sent], np.arange(len(points)))
    excuse_lost_hands(seen, true[..., :dimensions], points[..., :dimensions])
    excuse_faint_rhythm(seen, true[..., :dimensions], received[..., :dimensions])
    if dimensions == 2:
        excuse_pointing_at_the_camera(seen, true)
        depth = points[..., 2:].clip(min=0.5)
        points = PICTURE_CENTRE - FOCAL_PIXELS * points[..., :2] / depth
    seen.points = points
    if rng.random() < LOSES_THE_LYING[dimensions]:
        lose_the_lying(seen, rng)
    if rng.random() < LEAVES and not (seen.postures == postures(LYING)).any():
        leave_the_picture(seen, rng)
    if rng.random() < CROPS[dimensions]:
        crop(seen, rng)
    return Sighting(seen, sent)


def spoil(clip: Motion, rng: Generator) -> Sighting:
    """A real tracker's clip, as a worse one would have given it."""
    seen = clip[rng.integers(max(1, len(clip) // LATE_START_PARTS)) :]
    lose_the_lying(seen, rng)
    if rng.random() < CROPS[2]:
        crop(seen, rng)
    return Sighting(seen, sent_frames(len(seen), rng))


def sent_frames(frames: int, rng: Generator) -> np.ndarray:
    """Which frames the tracker sends: at one of its rates, and unevenly."""
    rate = rng.choice(list(RATES_HZ), p=list(RATES_HZ.values()))
    places = np.cumsum(rng.uniform(0.7, 1.3, frames) * RATE / rate)
    return np.unique(np.append(0, places[places < frames]).astype(int))


def _place_joints(points: np.ndarray, rng: Generator) -> np.ndarray:
    points = points.copy()
    up_and_forwards = trunk_axes(points)[:, 1:]
    for joints, centres, scales, shifts in PLACEMENTS:
        offsets = (points[:, joints] - points[:, centres]) * rng.uniform(*scales)
        shift = rng.uniform(*shifts) @ up_and_forwards
        points[:, joints] = points[:, centres] + offsets + shift[:, None]
    return points


def _film(points: np.ndarray, rng: Generator, dimensions: int) -> np.ndarray:
    """In the camera's frame: y up, z away. The camera follows the person loosely."""
    facing = rng.normal(0, 0.45) if rng.random() < FACING_THE_CAMERA else rng.uniform(-np.pi, np.pi)
    turn = yaw(np.pi + facing - np.median(np.unwrap(heading(points))))
    aim = smoothed(points[:, PELVIS] * LEVEL, rng.uniform(0.4, 2.5)) + UP
    pitch = rng.normal(0, PITCH_SPREAD_DEGREES[dimensions])
    if dimensions == 2 and rng.random() < STEEP_SHARE:
        pitch = rng.uniform(*STEEP_DEGREES)
    view = turns(np.radians(pitch), 2, 1) @ turn
    away = np.array([0, 0, rng.uniform(*DISTANCE_M)])
    return turned(view, points - aim[:, None]) + away


def _guesses(points: np.ndarray, scene: Motion, rng: Generator) -> np.ndarray:
    """The errors of a tracker that is unsure of a body that is side-on or low, and now and then."""
    frames = len(points)
    side_on = ease((np.abs(np.sin(heading(points))) - 0.55) / 0.4) * rng.random()
    low = ease((lean_degrees(scene.points) - 35) / 40) * rng.random()
    spells = ease(drift(rng, frames, 0.3, 15) - rng.uniform(0.7, 2.0)) * rng.random()
    doubt = spells + (0.3 * side_on + low)[:, None]
    behind = points[..., 2] > points[:, TWINS, 2]
    doubt += 0.7 * side_on[:, None] * behind
    return GUESS_M * doubt[..., None] * UNCERTAINTY * jumpy_noise(frames, rng)


def _guess_legs(points: np.ndarray, seen: Motion, rng: Generator) -> None:
    """Legs behind furniture, which the tracker makes up."""
    legs = KNEES + ANKLES
    frames = len(points)
    errors = 0.7 * drift(rng, frames, 0.5, 4, 3) + 0.5 * jumpy_noise(frames, rng)[:, legs]
    points[:, legs] += rng.uniform(0.3, 1) * GUESS_M * errors * UNCERTAINTY[legs]
    seen.allow(seen.may_be(*LEG_LABELS), IDLE)


def _stick(points: np.ndarray, rng: Generator) -> None:
    """A quick limb is left behind, and then catches up."""
    frames = np.arange(len(points))
    for limb in (*zip(ELBOWS, WRISTS), *zip(KNEES, ANKLES)):
        fresh = smoothed(rng.standard_normal(len(points)), 0.05) < rng.uniform(0.3, 0.9)
        from_pelvis = points[:, limb] - points[:, [PELVIS]]
        points[:, limb] = points[:, [PELVIS]] + from_pelvis[np.maximum.accumulate(frames * fresh)]


def _blur(points: np.ndarray, rng: Generator) -> np.ndarray:
    """Lag, jitter and slow errors. Most trackers have little of each."""
    points = smoothed(points, 0.045 * rng.random() ** 2)
    jitter = smoothed(rng.standard_normal(points.shape), rng.uniform(0.01, 0.06))
    errors = 2 * JITTER_M * rng.random() ** 2.5 * jitter
    errors += 2 * SLOW_ERROR_M * rng.random() * drift(rng, len(points), 0.7, 15, 3)
    return points + errors * UNCERTAINTY * [1, 1, rng.uniform(1, 2)]


def _lose_joints(points: np.ndarray, rng: Generator, dimensions: int) -> None:
    frames = len(points)
    if dimensions == 2 and rng.random() < DROPS_THE_FAR_ARM:
        across = unit(points[:, SHOULDERS[0]] - points[:, SHOULDERS[1]])
        for side, sign in enumerate((1, -1)):
            hidden = sign * across[:, 2] + 0.1 * drift(rng, frames, 1.0) > 0.85
            points[hidden, ELBOWS[side]] = points[hidden, WRISTS[side]] = np.nan
    for _ in range(rng.poisson(0.5 * frames / RATE * rng.random() ** 3)):
        first = rng.integers(frames)
        points[first : first + int(rng.exponential(RATE)), rng.integers(1, 15)] = np.nan


def _slump(points: np.ndarray, scene: Motion, rng: Generator) -> None:
    """The hips of somebody who bows are hidden, and are put further forwards than they are."""
    on_feet = smoothed((scene.postures == postures(STANDING)).astype(float), 0.2)
    ahead = (points[:, CHEST] - points[:, PELVIS]) * LEVEL
    shift = (rng.uniform(*SLUMP) * on_feet[:, None] * ahead)[:, None]
    points[:, [PELVIS, *HIPS]] += shift
    points[:, KNEES] += shift / 2
