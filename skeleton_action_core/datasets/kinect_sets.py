"""Five small Kinect data sets, from their own files. docs/training.md credits their authors."""

import logging
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import groupby
from pathlib import Path

import numpy as np

from ..labels import IDLE, Segment
from ..skeleton.frame import Frame
from ..skeleton.layout import load_layout
from ..sources.framing import array_frames
from ..sources.recording import Recording
from .dataset import Dataset, Example

log = logging.getLogger(__name__)

KARD = """
horizontal_arm_wave high_arm_wave two_hand_wave catch_cap high_throw draw_x draw_tick toss_paper
forward_kick side_kick take_umbrella bend hand_clap walk phone_call drink sit_down stand_up
"""
UTD_MHAD = """
swipe_left swipe_right wave clap throw arm_cross basketball_shoot draw_x circle_clockwise
circle_counter_clockwise triangle bowling boxing baseball_swing tennis_swing arm_curl
tennis_serve push knock catch pick_up_and_throw jog_in_place walk_in_place sit_to_stand
stand_to_sit lunge squat
"""
PRECOG = """
idle right_punch left_punch right_front_kick left_front_kick right_side_kick left_side_kick
back_fist elbow_strike
"""
UTKINECT = {
    "sitDown": "sit_down",
    "standUp": "stand_up",
    "pickUp": "pick_up",
    "waveHands": "wave",
    "clapHands": "clap",
}
SBU = "approaching departing kicking pushing shaking_hands hugging exchanging punching"
SBU_FOLDS = {
    "fold1": "s01s02 s03s04 s05s02 s06s04",
    "fold2": "s02s03 s02s07 s03s05 s05s03",
    "fold3": "s01s03 s01s07 s07s01 s07s03",
    "fold4": "s02s01 s02s06 s03s02 s03s06",
    "fold5": "s04s02 s04s03 s04s06 s06s02 s06s03",
}
SUBJECTS = "cross-subject"  # odd subjects train, even ones test


def numbers_in(path: Path) -> list[int]:
    return list(map(int, re.findall(r"\d+", path.stem)))


def _example(
    path: Path,
    read: Callable[[Path], Iterator[Frame]],
    subject: int,
    label: str = "",
    segments: tuple[Segment, ...] = (),
) -> Example:
    recording = Recording(path, "public data set", partial(read, path))
    return Example(recording, label, segments, str(subject), () if subject % 2 else (SUBJECTS,))


def _at_rate(points: np.ndarray, layout: str, rate: float) -> Iterator[Frame]:
    return array_frames(np.arange(len(points)) / rate, points, load_layout(layout))


def _kard_frames(path: Path) -> Iterator[Frame]:
    as_openni = [0, 1, 8, 5, 6, 7, 2, 3, 4, 12, 13, 14, 9, 10, 11]
    return _at_rate(
        np.loadtxt(path).reshape(-1, 1, 15, 3)[:, :, as_openni] * [-0.001, 0.001, 0.001],
        "openni",
        30,
    )


def _utd_frames(path: Path) -> Iterator[Frame]:
    from scipy.io import loadmat

    return _at_rate(
        loadmat(path)["d_skel"].transpose(2, 0, 1)[:, None, [3, 2, 1, 0, *range(4, 20)]],
        "kinect_v1",
        30,
    )


def _clips(
    name: str, pattern: str, classes: str, read: Callable[[Path], Iterator[Frame]], folder: Path
) -> Dataset:
    files = [
        (path, numbers_in(path)[0], numbers_in(path)[1]) for path in sorted(folder.rglob(pattern))
    ]
    examples = (
        _example(path, read, subject, classes.split()[action - 1])
        for path, action, subject in files
    )
    return Dataset(name, tuple(examples), (SUBJECTS,))


kard = partial(_clips, "kard", "a*_realworld.txt", KARD, _kard_frames)
utd_mhad = partial(_clips, "utd-mhad", "a*_skeleton.mat", UTD_MHAD, _utd_frames)


def _sbu_frames(path: Path) -> Iterator[Frame]:
    points = np.loadtxt(path, delimiter=",")[:, 1:].reshape(-1, 2, 15, 3)
    return _at_rate(points * [-2.56, -1.92, 1.28] + [1.28, 0.96, 0], "openni", 15)


def sbu(folder: Path) -> Dataset:
    examples = []
    for path in sorted(folder.rglob("skeleton_pos.txt")):
        pair, action = path.parts[-4:-2]
        folds = tuple(fold for fold, pairs in SBU_FOLDS.items() if pair in pairs)
        recording = Recording(path, "public data set", partial(_sbu_frames, path))
        examples.append(
            Example(recording, SBU.split()[int(action) - 1], subject=pair, tested_in=folds)
        )
    return Dataset("sbu", tuple(examples), tuple(SBU_FOLDS))


def _precog_table(path: Path) -> np.ndarray:
    return np.loadtxt(path.read_text().replace(";", " ").splitlines(), skiprows=1)


def _precog_frames(path: Path) -> Iterator[Frame]:
    return _at_rate(_precog_table(path)[:, :60].reshape(-1, 1, 20, 3), "kinect_v1", 30)


def precog(folder: Path) -> Dataset:
    examples = []
    for path in sorted(folder.rglob("Seq*_*.csv")):
        table = _precog_table(path)
        if not table[:, :60].any():
            log.warning("%s is zeros throughout, and is left out", path.name)
            continue
        segments = []
        first = 0
        for number, run in groupby(table[:, 60].astype(int)):
            after = first + len(list(run))
            label = PRECOG.split()[number]
            if label != IDLE:
                segments.append(
                    Segment(first / 30, after / 30, label, origin=f"{path}, line {first + 2}")
                )
            first = after
        examples.append(
            _example(path, _precog_frames, numbers_in(path)[1], segments=tuple(segments))
        )
    return Dataset("precog", tuple(examples), (SUBJECTS,))


def _utkinect_frames(path: Path) -> Iterator[Frame]:
    table = np.loadtxt(path)
    return array_frames(
        table[:, 0] / 60, table[:, 1:].reshape(-1, 1, 20, 3), load_layout("kinect_v1")
    )


def utkinect(folder: Path) -> Dataset:
    examples = []
    for labels in folder.rglob("actionLabel.txt"):
        for name, block in re.findall(r"(s\d+_e\d+)\s+((?:\w+:.*\s*)+)", labels.read_text()):
            path = next(folder.rglob(f"joints_{name}.txt"), folder / f"joints_{name}.txt")
            first = np.loadtxt(path, max_rows=1)[0]
            segments = (
                Segment(
                    (int(start) - first) / 60,
                    (int(end) - first) / 60,
                    UTKINECT.get(label, label),
                    origin=f"{labels}, {name}",
                )
                for label, start, end in re.findall(r"(\w+): *(\d+) +(\d+)", block)
            )
            ordered = tuple(sorted(segments, key=lambda segment: segment.start))
            examples.append(_example(path, _utkinect_frames, numbers_in(path)[0], segments=ordered))
    return Dataset("utkinect", tuple(examples), (SUBJECTS,))
