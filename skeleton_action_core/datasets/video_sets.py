"""Data sets of 2D poses from video: Penn Action, and those in Kinetics-Skeleton's JSON form."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from msgspec import Struct

from ..skeleton.frame import Frame
from ..skeleton.layout import Layout
from ..sources.files.json_text import decoded, json_bytes
from ..sources.files.opening import file_frames
from ..sources.files.pose_json import read_json
from ..sources.framing import array_frames
from ..sources.options import InputOptions
from ..sources.recording import Recording
from .dataset import Dataset, Example

STANDARD = "standard"
PENN_JOINTS = ["head"] + [
    f"{side}_{joint}"
    for joint in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    for side in ("right", "left")
]
KINETICS_MOTION = """
belly dancing, punching bag, capoeira, squat, windsurfing, skipping rope, swimming backstroke,
hammer throw, throwing discus, tobogganing, hopscotch, hitting baseball, roller skating, arm
wrestling, snatch weight lifting, tai chi, riding mechanical bull, salsa dancing, hurling
(sport), lunge, skateboarding, country line dancing, juggling balls, surfing crowd, deadlifting,
clean and jerk, crawling baby, push up, front raises, pull ups
"""


def _penn_frames(layout: Layout, path: Path) -> Iterator[Frame]:
    from scipy.io import loadmat

    clip = loadmat(path)
    points = np.stack([clip["x"], clip["y"]], -1).astype(float)
    # A hidden joint is usually still placed well; the others are parked in the corner.
    scores = np.where(clip["visibility"] > 0, 1.0, 0.5) * (points.max(-1) > 1)
    return array_frames(np.arange(len(points)) / 30, points[:, None], layout, scores[:, None])


def penn_action(folder: Path) -> Dataset:
    from scipy.io import loadmat

    examples = []
    layout = Layout.from_names(PENN_JOINTS)
    for path in sorted(folder.rglob("[0-9]*.mat")):
        clip = loadmat(path, variable_names=["action", "train"])
        label = str(clip["action"][0]).replace("strumming", "strum")
        recording = Recording(path, "public data set", partial(_penn_frames, layout, path))
        examples.append(
            Example(recording, label, tested_in=() if clip["train"].item() == 1 else (STANDARD,))
        )
    return Dataset("penn-action", tuple(examples), (STANDARD,))


class _KineticsEntry(Struct):
    has_skeleton: bool
    label: str | None


def kinetics(folder: Path) -> Dataset:
    """`<part>_label.json` beside a folder `<part>` of clips.

    Parts whose names end in `train` are for training.
    """
    examples = []
    for index in sorted(folder.glob("*_label.json")):
        part = index.name.removesuffix("_label.json")
        tested_in = () if part.endswith("train") else (STANDARD,)
        for name, entry in decoded(json_bytes(index), dict[str, _KineticsEntry], index).items():
            if entry.has_skeleton and entry.label:
                path = folder / part / f"{Path(name).name}.json"
                frames = partial(file_frames, read_json, path, InputOptions(rate=30))
                recording = Recording(path, "public data set", frames)
                examples.append(Example(recording, entry.label, tested_in=tested_in))
    return Dataset("kinetics", tuple(examples), (STANDARD,))


def kinetics_motion(folder: Path) -> Dataset:
    wanted = {"".join(name.split()) for name in KINETICS_MOTION.split(",")}
    whole = kinetics(folder)
    examples = tuple(
        example for example in whole.examples if "".join(example.label.split()) in wanted
    )
    return replace(whole, name="kinetics-motion", examples=examples)
