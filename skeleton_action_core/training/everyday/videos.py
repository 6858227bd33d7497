"""Real 2D poses of falls and of other movement: Ursul's and FallVision's clips."""

from collections.abc import Iterator
from math import inf
from pathlib import Path

import numpy as np

from ...datasets.indexed import clip_path, read_index
from ...labels import CROUCHING, FALL, LYING, SITTING, STANDING
from ...skeleton.geometry import unit
from ...skeleton.resampling import resample, unpack
from ...sources.files.opening import open_recording
from ...tracking.performances import actors, performances
from .falls import mark_fall
from .figure import BODY, CHEST, KNEES, PELVIS, RATE, frames_in, length
from .motion import ANY_POSTURE, Motion, postures

SETS = ("ursul", "fallvision")
DAILY = ("walk", "bend", "sit_down", "stand_up")
# What else than `idle` may be going on in the clips that are not of falls.
POSSIBLE = {
    "adl_W": ("walk",),
    "adl_R": ("walk", "run"),
    "adl_C": DAILY,
    "adl_L": (*DAILY, "lie_down"),
    "nofall_standing": (*DAILY, "lie_down"),
    "nofall_chair": DAILY,
    "nofall_bed": (*DAILY, "lie_down"),
}
ON_A_BED = "nofall_bed"
ON_A_SEAT = ("adl_C", "nofall_chair", ON_A_BED)
FLOP_S = 0.8  # whoever drops on to a bed this fast looks like somebody who falls
STAYS_S = 2.0  # the clips end soon after the descent, so each is continued in its last pose
LAST_POSE_S = 0.2
MIN_DROP_TORSOS = 0.6  # of the shoulders, in a fall that the tracker has followed
UPRIGHT = 0.85  # the cosine of the trunk's angle in the picture
FLAT = 0.4
# How far the knees are below the hips, in lengths of the trunk.
STANDING_KNEES = 0.62
SITTING_KNEES = 0.3


def video_clips(data: Path) -> Iterator[Motion]:
    """Points are pixels, with NaN for the joints that are not seen."""
    for name in SETS:
        for row in read_index(data / name):
            points = _read(clip_path(data / name, row))
            if points is None:
                continue
            motion = Motion.idle(points)
            motion.postures = _postures(points, row["label"] in ON_A_SEAT)
            if row["label"] in POSSIBLE:
                motion.allow(slice(None), *POSSIBLE[row["label"]])
                if row["label"] == ON_A_BED and _descent_s(row) < FLOP_S:
                    motion.allow(slice(frames_in(float(row["descent_end"])), None), FALL)
                yield motion
            elif _descent_s(row) < inf:
                start = frames_in(float(row["descent_start"]))
                motion.allow(slice(start + frames_in(0.2)), "walk")
                mark_fall(motion, start, frames_in(float(row["descent_end"])))
                yield motion


def _descent_s(row: dict[str, str]) -> float:
    """Infinite if the tracker has followed no descent."""
    if not row["descent_end"] or float(row["shoulder_drop_torsos"]) <= MIN_DROP_TORSOS:
        return inf
    return float(row["descent_end"]) - float(row["descent_start"])


def _read(path: Path) -> np.ndarray | None:
    people = actors(performances(open_recording(path).frames(), BODY, 2))
    if not people or len(people[0].times) < frames_in(0.5):
        return None
    person = people[0]
    times = np.arange(0, person.arrivals[-1], 1 / RATE)
    points, weights = unpack(resample(person.arrivals, person.rows, times))
    points = np.where(weights[..., None] > 0, points * [1, -1], np.nan)
    last_pose = points[-frames_in(LAST_POSE_S) :]
    staying = np.pad(last_pose, [(0, frames_in(STAYS_S)), (0, 0), (0, 0)], "reflect")
    return np.abs(np.concatenate([points, staying[len(last_pose) :]]))


def _postures(points: np.ndarray, has_seat: bool) -> np.ndarray:
    """Only the plain cases, as a picture does not show depth."""
    trunk = points[:, PELVIS] - points[:, CHEST]
    uprightness = unit(trunk)[:, 1]
    knees = (points[:, KNEES, 1].mean(axis=1) - points[:, PELVIS, 1]) / (length(trunk) + 1e-6)
    upright = uprightness > UPRIGHT
    low = postures(SITTING) if has_seat else postures(SITTING, CROUCHING)
    rules = [
        (upright & (knees > STANDING_KNEES) & (not has_seat), postures(STANDING)),
        (upright & (knees < SITTING_KNEES), low),
        (upright, postures(STANDING, SITTING, CROUCHING)),
        ((uprightness < FLAT) & (knees < SITTING_KNEES), postures(LYING)),
    ]
    return np.select([flags for flags, _ in rules], [answer for _, answer in rules], ANY_POSTURE)
