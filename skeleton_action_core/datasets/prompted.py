"""The script that `record` takes a person through, and the files that come of it."""

import random
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, count
from pathlib import Path

from ..errors import InputError
from ..labels import IDLE
from ..outputs.csv_writer import write_csv
from ..skeleton.frame import Frame
from ..skeleton.layout import Layout, load_layout
from ..skeleton.mapping import JointMap
from ..sources.files.opening import open_recording
from ..tracking.performances import performances
from .attempts import Attempt, Cue, find_attempts
from .label_files import labels_path, write_labels
from .subjects import add_subject


@dataclass(frozen=True)
class Prompt:
    text: str
    seconds: float
    label: str = IDLE


def script(
    actions: Sequence[str], seconds: float, rest_s: float, seed: int, fidget: bool = True
) -> list[Prompt]:
    """One round: each action once, in a new order, and some time spent on none of them."""
    prompts = [Prompt("Stand or sit still", rest_s)]
    for action in random.Random(seed).sample(list(actions), len(actions)):
        prompts.append(Prompt(f"Get ready to: {action}", rest_s / 2))
        prompts.append(Prompt(f"NOW: {action}", seconds, action))
        prompts.append(Prompt("Relax", rest_s / 2))
    if fidget:
        prompts.append(Prompt("Move about, fidget, do anything but the actions", 2 * rest_s))
    return prompts


def label_round(frames: Sequence[Frame], prompts: Sequence[Prompt]) -> list[Attempt]:
    first = next(frame for frame in frames if frame.ids)
    layout = _body_if_possible(first.layout)
    people = performances(frames, layout, first.dimensions)
    if not people:
        raise InputError("nobody was seen whole during that round; the earlier ones are saved")
    starts = list(accumulate((prompt.seconds for prompt in prompts), initial=0.0))
    cues = [
        Cue(prompt.label, *starts[index - 1 : index + 3])
        for index, prompt in enumerate(prompts)
        if prompt.label != IDLE
    ]
    return find_attempts(people, layout, cues) if cues else []


def _body_if_possible(layout: Layout) -> Layout:
    """People are then followed, and so named, as they will be when the recording is learnt from."""
    body = load_layout("body")
    try:
        JointMap(layout, body)
    except InputError:
        return layout
    return body


@dataclass(frozen=True)
class SavedRound:
    path: Path
    doubtful: list[Attempt]  # labelled `ignore`, and worth asking for again


class RoundStore:
    """A folder of rounds, ready for `teach` and `train`. Nothing in it is overwritten."""

    def __init__(self, folder: Path, subject: str, mirrored: bool) -> None:
        if not re.fullmatch(r"\w[\w.-]*", subject):
            raise InputError(
                f"the subject '{subject}' goes into file names, so use letters, digits, - and _"
            )
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._subject = subject
        self._mirrored = mirrored

    def save(self, frames: list[Frame], prompts: list[Prompt]) -> SavedRound:
        if not any(frame.ids for frame in frames):
            raise InputError("nobody was seen during that round; the earlier ones are saved")
        paths = (self._folder / f"{self._subject}-{number:03d}.csv" for number in count(1))
        path = next(path for path in paths if not path.exists() and not labels_path(path).exists())
        write_csv(path, frames, self._mirrored)
        saved = list(open_recording(path).frames())
        end_s = saved[-1].arrival_ns / 1e9
        attempts = label_round(saved, prompts)
        segments = [attempt.segment for attempt in attempts if attempt.segment.start < end_s]
        write_labels(labels_path(path), [replace(s, end=min(s.end, end_s)) for s in segments])
        add_subject(self._folder, path.name, self._subject)
        return SavedRound(path, [attempt for attempt in attempts if attempt.doubt])
