"""The real recordings on which the shipped models are tested, each set split in two.

Choices are made on the `develop` half. The other half shares no person or scene with it, and is
only scored for the model cards.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from skeleton_action_core import Frame, open_recording
from skeleton_action_core.datasets import indexed
from skeleton_action_core.skeleton.layout import Layout
from skeleton_action_core.sources.framing import array_frames

from .common import DATA, dataset

# The column of a set's index that splits it. Without one, odd and even clips are kept apart.
GROUPS = {
    "kinder-gator": "subject",
    "cad-60": "subject",
    "gmdcsa24": "subject",
    "hdm05": "subject",
    "kth": "subject",
    "uav-gesture": "subject",
}
MALL_DEVELOP = "3_carosello"  # one of its three videos
VIDEO_DEVELOP = 20  # neighbouring clips of video-2d share a scene, so it is cut at this number


@dataclass(frozen=True, eq=False)
class Clip:
    name: str
    label: str
    subject: str
    row: dict[str, str]  # of the set's index
    read: Callable[[], Iterator[Frame]]

    @cache  # noqa: B019
    def frames(self) -> list[Frame]:
        return list(self.read())

    @property
    def minutes(self) -> float:
        return self.frames()[-1].arrival_ns / 60e9


@cache
def clips(name: str, develop: bool) -> list[Clip]:
    if name == "utd-mhad":
        examples = dataset(name).part(test=not develop).examples
        return [
            Clip(e.recording.path.stem, e.label, e.subject, {}, e.recording.frames)
            for e in examples
        ]
    if name == "video-2d":
        return [
            Clip(path.stem, path.parent.name, "", {}, open_recording(path).frames)
            for path in sorted((DATA / name).glob("*/*.csv"))
            if (int(path.stem) <= VIDEO_DEVELOP) == develop
        ]
    rows = indexed.read_index(DATA / name)
    groups = [row[GROUPS.get(name, "clip")] for row in rows]
    developed = set(sorted(set(groups))[::2])
    if name == "mall":
        groups = [row["subject"] for row in rows]
        developed = {MALL_DEVELOP}
    return [_clip(name, row) for row, group in zip(rows, groups) if (group in developed) == develop]


def _clip(name: str, row: dict[str, str]) -> Clip:
    if "id" in row:
        return Clip(
            row["id"], row["description"], row["subject"], row, partial(_capture, name, row)
        )
    recording = open_recording(indexed.clip_path(DATA / name, row))
    return Clip(row["clip"], row["label"], row.get("subject", ""), row, recording.frames)


def _capture(name: str, row: dict[str, str]) -> Iterator[Frame]:
    points = indexed.read_capture(DATA / name, row["id"])
    layout = Layout.from_names(indexed.capture_joints(DATA / name))
    return array_frames(np.arange(len(points)) / indexed.CAPTURE_RATE_HZ, points[:, None], layout)
