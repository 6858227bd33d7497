"""A made-up tracker: its camera, its idea of where joints are, its frame rate and its faults."""

from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.ndimage import gaussian_filter1d

from ...model.spec import IDLE
from ...skeleton.resampling import resample
from ...sources.recording import Segment
from ..augmentation import turns
from .puppet import (
    ANKLES,
    BASE,
    ELBOWS,
    HEAD,
    HIPS,
    KNEES,
    RATE,
    SHOULDERS,
    TOP,
    WRISTS,
    Piece,
    drift,
    ease,
    turned,
    unit,
)
from .scenes import TWINS, heading

SEEN_BY_LEGS = ("walk", "kick")


def observe(piece: Piece, rng: Generator, dimensions: int) -> tuple[np.ndarray, np.ndarray, list[Segment]]:
    """Times, points (frames, 15, dimensions) with NaN for hidden joints, and the labels that can still be seen."""
    seconds = np.arange(len(piece.points)) / RATE
    points = _film(_place_joints(piece.points, rng), seconds, rng, dimensions)
    if rng.random() < (0.6 if dimensions == 3 else 0.25):
        points = _misjudge(points, piece.points, seconds, rng)
    if rng.random() < 0.35:  # some trackers take everybody to be facing them
        away = np.cos(heading(points)) > 0.2
        points[away] = points[away][:, TWINS]
    points = _blur(_stick(points, rng) if dimensions == 3 else points, seconds, rng)
    segments = piece.segments
    if dimensions == 2:
        points = points[..., :2] / points[..., 2:].clip(0.3, None) * -600 + 3000
    if rng.random() < (0.3 if dimensions == 2 else 0.12) and _crop(points, rng):
        segments = [replace(part, label=IDLE) if part.label in SEEN_BY_LEGS else part for part in segments]
    _lose_joints(points, rng)
    rate = rng.choice([30, 25, 15, 10, 6], p=[0.35, 0.15, 0.35, 0.1, 0.05])
    times = np.cumsum(rng.uniform(0.7, 1.3, int(seconds[-1] * rate * 1.1)) / rate)
    times = np.append(0, times[times < seconds[-1]])
    return (
        times,
        resample(seconds, points.astype(np.float32), times),
        [replace(s, end=min(s.end, times[-1])) for s in segments if s.start < times[-1]],
    )


def _place_joints(points: np.ndarray, rng: Generator) -> np.ndarray:
    """Trackers disagree on hips by a hand's width, and call anything from the nose to the crown the head."""
    points = points.copy()
    up = unit(points[:, TOP] - points[:, BASE])[:, None]
    forwards = unit(np.cross(points[:, SHOULDERS[0]] - points[:, SHOULDERS[1]], up[:, 0]))[:, None]
    for joints, centre, widths, low, high in (
        (HIPS, BASE, (0.65, 1.35), [-0.04, -0.05], [0.14, 0.04]),
        (SHOULDERS, TOP, (0.82, 1.12), [-0.04, -0.03], [0.03, 0.03]),
        ([HEAD], TOP, (0.75, 1.6), [0, -0.03], [0, 0.11]),
    ):
        rise, advance = rng.uniform(low, high)
        offset = (points[:, joints] - points[:, [centre]]) * rng.uniform(*widths)
        points[:, joints] = points[:, [centre]] + offset + rise * up + advance * forwards
    points[:, WRISTS] += (points[:, WRISTS] - points[:, ELBOWS]) * rng.uniform(-0.15, 0.3)
    points[:, ANKLES] += (points[:, ANKLES] - points[:, KNEES]) * rng.uniform(-0.18, 0.12)
    return points


def _film(points: np.ndarray, seconds: np.ndarray, rng: Generator, dimensions: int) -> np.ndarray:
    """In the camera's frame: y up, z away. It follows the person loosely, and may itself drive about."""
    facing = np.pi + (rng.normal(0, 0.5) if rng.random() < 0.65 else rng.uniform(-np.pi, np.pi))
    yaw = facing - np.median(np.unwrap(heading(points))) + 0 * seconds
    path = points[:, BASE] * [1, 0, 1]
    points = points - gaussian_filter1d(path, RATE * rng.uniform(0.3, 2.5), 0, mode="nearest")[:, None] - [0, 1.0, 0]
    shake = np.zeros((len(seconds), 1, 3))
    if rng.random() < 0.3:
        yaw += rng.uniform(0, 0.6) * drift(rng, seconds, 0.15)
        shake += (rng.random() * drift(rng, seconds, 0.2, 3) * [0.6, 0.03, 0.4] + 0.006 * drift(rng, seconds, 3, 3))[
            :, None
        ]
    pitch = rng.normal(0.08, 0.16 if dimensions == 2 else 0.1)
    return turned(turns(np.array(pitch), 2, 1) @ turns(yaw, 2, 0), points) + shake + [0, 0, rng.uniform(2.2, 7)]


def _misjudge(points: np.ndarray, true: np.ndarray, seconds: np.ndarray, rng: Generator) -> np.ndarray:
    """A weak tracker guesses at limbs that the body hides: when it is side-on, when it is low, and now and then."""
    side_on = ease((np.abs(np.sin(heading(points))) - 0.55) / 0.4) * rng.random() ** 0.7
    low = ease((0.85 - true[:, TOP, 1] / 1.35) / 0.3) * rng.random() ** 0.5
    lost = ease(drift(rng, seconds, 0.2) - rng.uniform(0.5, 2)) * rng.random()
    far = (points[:, SHOULDERS, 2] > points[:, SHOULDERS[::-1], 2]) * 0.7 + 0.3  # (frames, 2)
    doubt = np.zeros((len(points), 15))
    doubt[:, SHOULDERS] = doubt[:, HIPS] = 0.2 * (side_on + low + lost)[:, None]
    doubt[:, ELBOWS] = doubt[:, KNEES] = 0.5 * (side_on[:, None] * far + lost[:, None])
    doubt[:, KNEES] += 0.6 * low[:, None]
    doubt[:, WRISTS], doubt[:, ANKLES] = 1.8 * doubt[:, ELBOWS], 1.8 * doubt[:, KNEES]
    guesses = rng.standard_normal((len(points), 15, 3))
    held = np.maximum.accumulate(
        np.arange(len(points))[:, None] * (rng.random((len(points), 5)) < rng.uniform(0.1, 0.5))
    )
    guesses = guesses[held[:, [0, 0, 0, 1, 1, 0, 2, 2, 0, 0, 3, 3, 0, 4, 4]], np.arange(15)]  # each limb jumps as one
    if rng.random() < 0.5:  # it takes the legs to hang straight down, even through the floor
        for joints, length in ((KNEES, 0.42), (ANKLES, 0.8)):
            points[:, joints] += low[:, None, None] * (points[:, HIPS] - [0, length, 0] - points[:, joints])
    if rng.random() < 0.5:  # it takes a stooping trunk to be straighter and shorter, and puts the hips inside it
        under = points[:, [TOP]] - [0, rng.uniform(0.25, 0.45), 0] - points[:, [BASE]]
        points[:, [BASE, *HIPS]] += rng.uniform(0.3, 0.9) * low[:, None, None] * under
        points[:, HEAD] += rng.random() * low[:, None] * (points[:, TOP] + [0, 0.2, 0] - points[:, HEAD])
    if rng.random() < 0.5:  # it takes one leg for the other, or both for one, when they are in line
        mixed = (side_on > 0.3) * ease(drift(rng, seconds, 1.5) * 3 - rng.uniform(0, 3))
        for joints in (KNEES, ANKLES):
            share = mixed[:, None, None] * np.where(rng.random() < 0.5, 1, far < 0.5)[..., None]
            points[:, joints] += share * (points[:, joints[::-1]] - points[:, joints])
    legs = points[:, KNEES + ANKLES] - points[:, [BASE]]  # legs that pass each other seem to swing less
    usual = gaussian_filter1d(legs, 0.4 * RATE, 0, mode="nearest")
    points[:, KNEES + ANKLES] += (rng.uniform(0, 0.8) * side_on * (1 - low))[:, None, None] * (usual - legs)
    for side in (0, 1):  # a hidden arm is put somewhere else, and left there for a while
        astray = ease(4 * (drift(rng, seconds, 0.6) + 2 * (side_on * far[:, side] + lost) - rng.uniform(1.3, 3)))
        shoulder = points[:, SHOULDERS[side]]
        elbow = shoulder + 0.27 * unit(drift(rng, seconds, 0.4, 3) - [0, 1, 0])
        for joint, guess in ((ELBOWS[side], elbow), (WRISTS[side], elbow + 0.25 * unit(drift(rng, seconds, 0.4, 3)))):
            points[:, joint] += (astray * (side_on + lost > 0.15))[:, None] * (guess - points[:, joint])
    for joints, centre in ((SHOULDERS, TOP), (HIPS, BASE)):  # and it underrates how far the body is turned
        points[:, joints, 2] += 0.85 * side_on[:, None] * (points[:, [centre], 2] - points[:, joints, 2])
    huddle = (rng.uniform(0, 0.4) * low)[:, None, None]  # a crouching body is taken for a smaller one
    points += huddle * (points.mean(1, keepdims=True) - points)
    return points + 0.16 * doubt[..., None] * guesses


def _stick(points: np.ndarray, rng: Generator) -> np.ndarray:
    """Hands that are close are hard to tell apart, and a quick limb may be left behind and then catch up."""
    if rng.random() < 0.4:
        wrists = points[:, WRISTS]
        close = ease((rng.uniform(0.2, 0.4) - np.linalg.norm(wrists[:, 0] - wrists[:, 1], axis=1)) / 0.1)
        guess = gaussian_filter1d(wrists - points[:, [TOP]], rng.uniform(1, 4), 0) + points[:, [TOP]]
        guess += rng.uniform(0, 0.06) * gaussian_filter1d(rng.standard_normal(wrists.shape), 1, 0)
        points[:, WRISTS] += close[:, None, None] * (guess - wrists)
    if rng.random() < 0.3:
        frames = np.arange(len(points))
        for limb in (*zip(ELBOWS, WRISTS), *zip(KNEES, ANKLES)):
            fresh = gaussian_filter1d(rng.standard_normal(len(points)), 1.5) < rng.uniform(0.2, 0.8)
            points[:, limb] = (points[:, limb] - points[:, [BASE]])[np.maximum.accumulate(frames * fresh)]
            points[:, limb] += points[:, [BASE]]
    return points


def _blur(points: np.ndarray, seconds: np.ndarray, rng: Generator) -> np.ndarray:
    """Lag, jitter, slow errors, and spells in which one limb is only guessed."""
    points = gaussian_filter1d(points, 0.1 + 1.2 * rng.random() ** 2, 0, mode="nearest")
    shaky = np.ones((15, 1))
    shaky[WRISTS + ELBOWS], shaky[KNEES + ANKLES] = rng.uniform(1, 1.8), rng.uniform(1, 2.5)
    noise = gaussian_filter1d(rng.standard_normal(points.shape), rng.uniform(0.3, 2), 0) * 0.018 * rng.random() ** 3
    points += (noise + 0.012 * rng.random() * drift(rng, seconds, 0.7, 15, 3)) * shaky * [1, 1, rng.uniform(1, 2.5)]
    for _ in range(rng.poisson(seconds[-1] * 0.5 * rng.random() ** 2)):
        side, first = rng.integers(2), rng.integers(len(points))
        limb = [ELBOWS[side], WRISTS[side]] if rng.random() < 0.4 else [KNEES[side], ANKLES[side]]
        spell = slice(first, first + int(rng.exponential(8)) + 1)
        points[spell, limb] += (rng.normal(0, 0.06, 3) + rng.normal(0, 0.025, points[spell, limb].shape)) * [
            [0.6],
            [1.3],
        ]
    return points


def _crop(points: np.ndarray, rng: Generator) -> bool:
    """Cuts off the lower body; returns whether the knees went. A 2D tracker may pile them up at the picture's edge."""
    lost = [ANKLES, ANKLES + KNEES, ANKLES + KNEES + HIPS][rng.choice(3, p=[0.25, 0.5, 0.25])]
    if points.shape[2] == 2 and rng.random() < 0.35:
        trunk = np.median(np.linalg.norm(points[:, TOP] - points[:, BASE], axis=1))
        edge = points[:, [TOP], 1] + trunk * (2.2 - 0.22 * len(lost))
        points[:, lost, 1] = np.minimum(points[:, lost, 1], edge)
        points[:, lost] += (
            trunk * rng.uniform(0, 0.25) * gaussian_filter1d(rng.standard_normal(points[:, lost].shape), 2, 0)
        )
    else:
        points[:, lost] = np.nan
    return len(lost) > len(ANKLES)


def _lose_joints(points: np.ndarray, rng: Generator) -> None:
    for _ in range(rng.poisson(len(points) / RATE * 0.4 * rng.random() ** 3)):
        first = rng.integers(len(points))
        points[first : first + int(rng.exponential(20)), rng.integers(1, 15)] = np.nan
