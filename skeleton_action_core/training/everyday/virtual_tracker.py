"""A made-up tracker: its camera, its idea of where joints are, its frame rate and its faults.

Afterwards a label is only required where its evidence can still be seen.
"""

import numpy as np
from numpy.random import Generator

from ...labels import CROUCHING, IDLE, LYING, POINT, RAISE_HAND, SITTING, STANDING, WAVE
from ...skeleton.geometry import turns, unit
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
    frames_in,
    heading,
    length,
    smoothed,
    trunk_axes,
    turned,
    yaw,
)
from .marking import lean_degrees
from .motion import ANY_POSTURE, LEG_LABELS, Motion, actions, postures

# Trackers disagree on where joints are. For each group: its centre, the range of its scale about
# that, and the corners of its shift along the trunk's up and forwards, in metres.
PLACEMENTS = (
    (HIPS, [PELVIS], (0.65, 1.35), ((-0.04, -0.05), (0.14, 0.04))),
    (SHOULDERS, [CHEST], (0.82, 1.12), ((-0.04, -0.03), (0.03, 0.03))),
    ([HEAD], [CHEST], (0.7, 1.5), ((0.0, -0.03), (0.0, 0.12))),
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
GUESS_M = 0.14  # the error of a limb that the tracker can only guess at
# The share of trackers with each fault.
GUESSES = {2: 0.35, 3: 0.5}
SEES_ALL_FROM_THE_FRONT = 0.25
STICKS = 0.25
GUESSES_LEGS = 0.12
DROPS_THE_FAR_ARM = 0.4  # in 2D
CROPS = {2: 0.25, 3: 0.14}
LOSES_THE_LYING = {2: 0.45, 3: 0.3}
PHANTOMS = 0.015
LEAVES = 0.25
LEAVING_S = (0.8, 2.0)
FREEZES = 0.4  # of the tracks that are garbled
LOST_EARLY_FRAMES = 8
LYING_ERROR_TRUNKS = 0.3
RATES_HZ = {30: 0.35, 25: 0.1, 15: 0.27, 10: 0.13, 7: 0.1, 5: 0.05}
LOST_EVIDENCE_M = 0.13  # an error of the wrists that hides what they do
MIN_ARM_SEEN = 0.6  # of its length, for an arm that points in a picture
ARM_LABELS = ("beckon", "clap", "drink", "phone_call", POINT, "punch", RAISE_HAND, "throw", WAVE)
# How uncertain each joint is, against a wrist.
UNCERTAINTY = np.full((15, 1), 0.35)
UNCERTAINTY[ELBOWS + KNEES] = 0.65
UNCERTAINTY[WRISTS + ANKLES] = 1.0


def observe(scene: Motion, rng: Generator, dimensions: int) -> Motion:
    """The scene as pixels or in the camera's frame, with NaN for joints that are not seen."""
    seen = scene[:]
    true = _film(_place_joints(scene.points, rng), rng, dimensions)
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
        points = points[:1] + rng.uniform(0.03, 0.15) * _jumpy_noise(len(points), rng)
        seen.actions[:] = actions(IDLE)
        seen.postures[:] = ANY_POSTURE

    _lose_joints(points, rng, dimensions)
    _excuse_arms(seen, points, true, dimensions)
    if dimensions == 2:
        depth = points[..., 2:].clip(min=0.5)
        points = PICTURE_CENTRE - FOCAL_PIXELS * points[..., :2] / depth
    seen.points = points
    if rng.random() < LOSES_THE_LYING[dimensions]:
        lose_the_lying(seen, rng)
    if rng.random() < LEAVES and not (seen.postures == postures(LYING)).any():
        _leave_the_picture(seen, rng)
    if rng.random() < CROPS[dimensions]:
        _crop(seen, rng)
    return seen


def sent_frames(frames: int, rng: Generator) -> np.ndarray:
    """Which frames the tracker sends: at one of its rates, and unevenly."""
    rate = rng.choice(list(RATES_HZ), p=list(RATES_HZ.values()))
    places = np.cumsum(rng.uniform(0.7, 1.3, frames) * RATE / rate)
    return np.unique(np.append(0, places[places < frames]).astype(int))


def lose_the_lying(seen: Motion, rng: Generator) -> None:
    """Trackers are poor at people on the floor: they drop joints, misplace them, or freeze."""
    lying = np.flatnonzero(seen.postures == postures(LYING))
    if not len(lying):
        return
    first = max(0, lying[0] - rng.integers(LOST_EARLY_FRAMES))
    _garble(seen, slice(first, lying[-1] + 1), rng)


def _leave_the_picture(seen: Motion, rng: Generator) -> None:
    """The same faults in somebody who is upright, so that they are no sign of a fall."""
    last_moments = slice(-frames_in(rng.uniform(*LEAVING_S)), None)
    _garble(seen, last_moments, rng)
    seen.allow(last_moments, IDLE)


def _garble(seen: Motion, frames: slice, rng: Generator) -> None:
    points = seen.points[frames]
    trunks = length(seen.points[:, CHEST] - seen.points[:, PELVIS])
    trunk = np.nan_to_num(trunks).max()
    noise = _jumpy_noise(len(points), rng)
    points += rng.uniform(0, LYING_ERROR_TRUNKS) * trunk * noise[..., : points.shape[2]]
    hidden = rng.standard_normal(15) + 0.6 * _jumpy_noise(len(points), rng)[..., 0]
    points[hidden > rng.uniform(-0.3, 2.0)] = np.nan
    if rng.random() < FREEZES:
        last = min(int(rng.integers(2 * LOST_EARLY_FRAMES)), len(points) - 1)
        points[last:] = points[last]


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


def _jumpy_noise(frames: int, rng: Generator) -> np.ndarray:
    """(frames, 15, 3), with a spread of one. Each joint keeps its error for a few frames."""
    fresh = rng.random((frames, 15)) < rng.uniform(0.08, 0.6)
    since = np.maximum.accumulate(np.arange(frames)[:, None] * fresh)
    return rng.standard_normal((frames, 15, 3))[since, np.arange(15)]


def _guesses(points: np.ndarray, scene: Motion, rng: Generator) -> np.ndarray:
    """The errors of a tracker that is unsure of a body that is side-on or low, and now and then."""
    frames = len(points)
    side_on = ease((np.abs(np.sin(heading(points))) - 0.55) / 0.4) * rng.random()
    low = ease((lean_degrees(scene.points) - 35) / 40) * rng.random()
    spells = ease(drift(rng, frames, 0.3, 15) - rng.uniform(0.7, 2.0)) * rng.random()
    doubt = spells + (0.3 * side_on + low)[:, None]
    behind = points[..., 2] > points[:, TWINS, 2]
    doubt += 0.7 * side_on[:, None] * behind
    return GUESS_M * doubt[..., None] * UNCERTAINTY * _jumpy_noise(frames, rng)


def _guess_legs(points: np.ndarray, seen: Motion, rng: Generator) -> None:
    """Legs behind furniture, which the tracker makes up."""
    legs = KNEES + ANKLES
    frames = len(points)
    errors = 0.7 * drift(rng, frames, 0.5, 4, 3) + 0.5 * _jumpy_noise(frames, rng)[:, legs]
    points[:, legs] += rng.uniform(0.3, 1) * GUESS_M * errors * UNCERTAINTY[legs]
    seen.allow(seen.actions & actions(*LEG_LABELS) > 0, IDLE)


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


def _excuse_arms(seen: Motion, points: np.ndarray, true: np.ndarray, dimensions: int) -> None:
    """Allows `idle` where the higher arm is hidden or misplaced, or points at a 2D camera."""
    arms = true[:, WRISTS] - true[:, SHOULDERS]
    higher = np.arange(len(arms)), arms[..., 1].argmax(axis=1)
    errors = length((points - true)[:, WRISTS, :dimensions][higher])
    lost = smoothed(np.nan_to_num(errors, nan=3 * LOST_EVIDENCE_M), 0.3) > LOST_EVIDENCE_M
    seen.allow(lost & (seen.actions & actions(*ARM_LABELS) > 0), IDLE)
    if dimensions == 2:
        shortened = length(arms[higher][:, :2]) < MIN_ARM_SEEN * length(arms[higher])
        seen.allow(shortened & (seen.actions == actions(POINT)), IDLE)


def _crop(seen: Motion, rng: Generator) -> None:
    """Cuts off the lower body, as a table or the picture's edge does."""
    choices = (ANKLES, ANKLES + KNEES, ANKLES + KNEES, ANKLES + KNEES + HIPS)
    lost = choices[rng.integers(len(choices))]
    seen.points[:, lost] = np.nan
    if KNEES[0] in lost:
        needs_legs = seen.actions & actions(*LEG_LABELS) > 0
        seen.allow(needs_legs, IDLE)
        upright = postures(STANDING, SITTING, CROUCHING)
        seen.postures[seen.postures & upright > 0] |= upright
