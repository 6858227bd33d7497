"""The script that `record` takes a person through, and the labels that come of it."""

import logging
import random
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..model.spec import IDLE, IGNORE
from ..skeleton.activity import active_span, departure
from ..skeleton.frame import Frame
from ..skeleton.resampling import unpack
from ..sources.datasets.folder import add_subject
from ..sources.files.labels import labels_path, write_labels
from ..sources.files.skeleton_csv import read_csv, write_csv
from ..sources.options import InputOptions
from ..sources.recording import Segment
from .performances import Performance, performances

MIN_MOVEMENT_M = 0.1

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prompt:
    text: str
    seconds: float
    label: str = IDLE


def script(actions: Sequence[str], seconds: float, rest_s: float, seed: int) -> list[Prompt]:
    """One round: each action once, in a new order, and some time spent on none of them."""
    prompts = [Prompt("Stand or sit still", rest_s)]
    for action in random.Random(seed).sample(list(actions), len(actions)):
        prompts += [
            Prompt(f"Get ready to: {action}", rest_s / 2),
            Prompt(f"NOW: {action}", seconds, action),
            Prompt("Relax", rest_s / 2),
        ]
    return [*prompts, Prompt("Move about, fidget, do anything but the actions", 2 * rest_s)]


def label_round(frames: Sequence[Frame], prompts: Iterable[Prompt], rest_s: float) -> list[Segment]:
    """People start late and finish early, so each label is trimmed to the movement of whoever moved most."""
    first = next(frame for frame in frames if frame.ids)
    people = performances(frames, first.layout, first.dimensions)
    segments, start = [], 0.0
    for prompt in prompts:
        if prompt.label != IDLE:
            segments.append(_trimmed(people, prompt.label, start, start + prompt.seconds + rest_s / 2))
        start += prompt.seconds
    return segments


def _trimmed(people: list[Performance], label: str, start: float, end: float) -> Segment:
    best, most = Segment(start, end, IGNORE), MIN_MOVEMENT_M
    for person in people:
        inside = (person.arrivals >= start) & (person.arrivals < end)
        if inside.sum() < 4:
            continue
        points, weights = unpack(person.rows[inside])
        poses, times = np.where(weights[..., None] > 0, points / person.metre, np.nan), person.arrivals[inside]
        if (moved := float(departure(poses, 0).max())) > most:
            first, last = active_span(poses, 0.3, 0.25)
            last = min(max(last, first + 2), len(times) - 1)
            best, most = Segment(times[min(first, last - 1)], times[last], label, person.person), moved
    if best.label == IGNORE:
        log.warning("nobody was seen to move for '%s', so it will not be trained on", label)
    return best


class RoundStore:
    """A folder of rounds, ready for `train`. Nothing in it is overwritten."""

    def __init__(self, folder: Path, subject: str, mirrored: bool) -> None:
        if not re.fullmatch(r"\w[\w.-]*", subject):
            raise InputError(f"the subject '{subject}' goes into file names, so use letters, digits, - and _")
        folder.mkdir(parents=True, exist_ok=True)
        self._folder, self._subject, self._mirrored = folder, subject, mirrored

    def save(self, frames: list[Frame], prompts: list[Prompt], rest_s: float) -> Path:
        if not any(frame.ids for frame in frames):
            raise InputError("nobody was seen during that round; the earlier ones are saved")
        paths = (self._folder / f"{self._subject}-{number:03d}.csv" for number in count(1))
        path = next(path for path in paths if not path.exists() and not labels_path(path).exists())
        write_csv(path, frames, self._mirrored)
        # From the file, so that people without ids get the names that they will get in training.
        saved = list(read_csv(path, InputOptions()))
        end = saved[-1].arrival_ns / 1e9
        segments = [replace(s, end=min(s.end, end)) for s in label_round(saved, prompts, rest_s) if s.start < end]
        write_labels(labels_path(path), segments)
        add_subject(self._folder, path.name, self._subject)
        return path
