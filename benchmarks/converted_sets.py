"""The converted sets, as clips to train and test on."""

from collections import Counter
from collections.abc import Iterator

from skeleton_action_core import open_recording
from skeleton_action_core.datasets import indexed
from skeleton_action_core.datasets.dataset import Dataset, Example
from skeleton_action_core.datasets.kinect_sets import SUBJECTS

from .common import DATA

RUN_OF_CLIPS = 6  # where a set does not say who is in a clip, so many in a row count as one subject


def by_subject(name: str) -> Dataset:
    """Every second subject, in the order of their names, is for testing."""
    rows = indexed.read_index(DATA / name)
    tested = sorted({row["subject"] for row in rows})[1::2]
    examples = [
        _example(name, row, row["subject"], (SUBJECTS,) if row["subject"] in tested else ())
        for row in rows
    ]
    return Dataset(name, tuple(examples), (SUBJECTS,))


def falls() -> Dataset:
    """Ursul and FallVision as one set, with their ten labels. It has no test part."""
    return Dataset("falls", (*_in_runs("ursul"), *_in_runs("fallvision")))


def _in_runs(name: str) -> Iterator[Example]:
    earlier: Counter[str] = Counter()
    for row in indexed.read_index(DATA / name):
        yield _example(name, row, row["subject"] or f"run {earlier[row['label']] // RUN_OF_CLIPS}")
        earlier[row["label"]] += 1


def _example(
    name: str, row: dict[str, str], subject: str, tested_in: tuple[str, ...] = ()
) -> Example:
    recording = open_recording(indexed.clip_path(DATA / name, row))
    return Example(recording, row["label"], subject=subject, tested_in=tested_in)
