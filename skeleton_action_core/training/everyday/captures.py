"""The real 3D movement: motion capture, and recordings from depth cameras."""

import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ...datasets.catalogue import public_dataset
from ...datasets.dataset import Example
from ...datasets.indexed import capture_joints, read_capture, read_index
from ...labels import IDLE, LYING, STANDING, WAVE
from ...skeleton.activity import active_span
from ...skeleton.layout import Layout
from ...skeleton.mapping import JointMap
from ...skeleton.resampling import resample, unpack
from ...tracking.performances import actors, performances
from .figure import (
    ANKLES,
    BODY,
    BONES_M,
    CHEST,
    LEVEL,
    PELVIS,
    RATE,
    SHOULDERS,
    UP,
    WRISTS,
    facing_ahead,
    frames_in,
    length,
    with_bones,
)
from .marking import allow_held_arms, find_postures, mark_body_actions, spans, throughout_last
from .motion import LABELS, Motion, actions, postures
from .tables import DESCRIPTIONS

CAPTURES = ("cmu", "rocketbox", "accad", "ui-prmd")
DEPTH_CAMERAS = ("kard", "precog")
GAIT_S = 8.0  # a short walk or run is looped until it is this long
STRIDE_S = (0.55, 1.5)
SEAMLESS_M = 0.04  # the mean distance between two poses that may be joined
LIFTED_HAND_M = -0.2  # from the shoulder, of a hand that waves or claps

# Motions by what they are drawn for: a label, or a kind of movement in `descriptions.yaml`.
Library = dict[str, list[Motion]]


def load_library(data: Path) -> Library:
    library: Library = defaultdict(list)
    found = [item for name in CAPTURES for item in _captures(data / name)]
    found += [item for name in DEPTH_CAMERAS for item in _recordings(data, name)]
    for kind, motion in found:
        allow_held_arms(motion)
        library[kind].append(motion)
        for label in LABELS:
            if label != IDLE and (motion.actions == actions(label)).any():
                library[label].append(motion)
    return dict(library)


def fingerprints(data: Path) -> str:
    """Of the recordings that `evaluate` could be given, so that it can warn of them."""
    sets = (public_dataset(name, data / name) for name in DEPTH_CAMERAS)
    return " ".join(example.recording.fingerprint() for set_ in sets for example in set_.examples)


def _matching(patterns: dict[str, str], description: str) -> list[str]:
    return [name for name, pattern in patterns.items() if re.search(pattern, description)]


def _captures(folder: Path) -> Iterator[tuple[str, Motion]]:
    mapping = JointMap(Layout.from_names(capture_joints(folder)), BODY)
    for row in read_index(folder):
        description = row["description"].lower()
        sound = row.get("quality", "ok") == "ok" and row.get("glitch", "0") == "0"
        if not sound or re.search(DESCRIPTIONS.left_out, description):
            continue
        points = mapping.apply(read_capture(folder, row["id"])[:, mapping.used])
        if len(points) < frames_in(0.7):
            continue
        points = _typical(points)
        expected = _matching(DESCRIPTIONS.expected, description)
        if expected in (["walk"], ["run"]):
            points = _looped(points)
        motion = _marked(points, description, expected)
        _mark_hands(motion, expected)
        kinds = _matching(DESCRIPTIONS.kinds, f"{folder.name} {description}")
        yield kinds[0], motion
        if motion.postures[0] == postures(LYING) and motion.postures[-1] == postures(STANDING):
            yield kinds[0], _marked(points[::-1], description, expected)  # lying down is rare


def _typical(points: np.ndarray) -> np.ndarray:
    """At a typical adult's size, on the floor, starting at the origin."""
    bones = length(points - points[:, list(BODY.parents)])[:, BONES_M > 0]
    points = with_bones(points * BONES_M.sum() / np.median(bones, axis=0).sum())
    floor = np.percentile(points[..., 1].min(axis=1), 10)
    return facing_ahead(points - floor * UP)


def _marked(points: np.ndarray, description: str, expected: list[str]) -> Motion:
    motion = Motion.idle(points)
    motion.postures = find_postures(points, bool(re.search(DESCRIPTIONS.seat, description)))
    for labels in _matching(DESCRIPTIONS.possible, description):
        motion.allow(slice(None), *labels.split())
    mark_body_actions(motion, expected)
    return motion


def _mark_hands(motion: Motion, expected: list[str]) -> None:
    """In an animation of nothing but waving or clapping, that is whenever a hand is up."""
    heights = (motion.points[:, WRISTS] - motion.points[:, SHOULDERS])[..., 1]
    lifted = throughout_last(1.0, heights.max(axis=1) > LIFTED_HAND_M)
    for label in {WAVE, "clap"}.intersection(expected):
        for first, last in spans(lifted):
            motion.require(label, first, last - frames_in(0.4))


def _looped(points: np.ndarray) -> np.ndarray:
    """Repeats one stride, if the trial is short and has one that ends as it began."""
    shortest, longest = map(frames_in, STRIDE_S)
    if not shortest < len(points) < frames_in(GAIT_S / 2):
        return points
    poses = points - points[:, [PELVIS]] * LEVEL
    gaps = length(poses[:, None] - poses).mean(axis=2)
    apart = np.arange(len(points)) - np.arange(len(points))[:, None]
    travel = length(points[:, None, PELVIS] - points[:, PELVIS])
    gaps[(apart < shortest) | (apart > longest) | (travel < 0.5)] = np.inf
    first, last = np.unravel_index(gaps.argmin(), gaps.shape)
    if gaps[first, last] > SEAMLESS_M:
        return points
    step = (points[last, PELVIS] - points[first, PELVIS]) * LEVEL
    strides = range(1 + frames_in(GAIT_S) // (last - first))
    return np.concatenate([points[first:last] + count * step for count in strides])


def _recordings(data: Path, name: str) -> Iterator[tuple[str, Motion]]:
    for example in public_dataset(name, data / name).examples:
        if example.label and example.label not in DESCRIPTIONS.labels:
            continue
        person = actors(performances(example.recording.frames(), BODY, 3))[0]
        times = np.arange(0, person.arrivals[-1], 1 / RATE)
        points, weights = unpack(resample(person.arrivals, person.rows, times))
        if weights.all():
            yield name, _labelled(_typical(points), example)


def _labelled(points: np.ndarray, example: Example) -> Motion:
    label = DESCRIPTIONS.labels.get(example.label, IDLE)
    motion = _marked(points, label, [label])
    if label in DESCRIPTIONS.evident_after_s:
        arms = points - points[:, [CHEST]]
        first, last = active_span(np.delete(arms, ANKLES, axis=1), 0.75, 0.6)
        wait_s = DESCRIPTIONS.evident_after_s[label]
        first += frames_in(wait_s)
        motion.require(label, first, max(last, first + frames_in(0.4)), early_s=wait_s / 2 + 0.1)
    for segment in example.segments:
        first = frames_in(segment.start)
        last = frames_in(segment.end)
        label = DESCRIPTIONS.labels[segment.label]
        motion.require(label, (first + last) // 2, last, early_s=(last - first) / RATE / 4)
    return motion
