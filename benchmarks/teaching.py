"""`teach`: five random gestures from one person, then streams of strangers."""

import tempfile
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from statistics import mean

import click
import numpy as np

from skeleton_action_core import Frame, Recognizer, load_model
from skeleton_action_core.datasets.dataset import Dataset, Example
from skeleton_action_core.evaluation.matching import Truth
from skeleton_action_core.evaluation.summary import event_figures, pooled
from skeleton_action_core.labels import Segment
from skeleton_action_core.sources.recording import Recording
from skeleton_action_core.streaming.actions import actions_in
from skeleton_action_core.training.teaching.workflow import teach

from .common import publish, table
from .field_data import Clip, clips
from .shipped import KINDER_GATOR, UTD, stream

GESTURES = 5
SETS = {"utd-mhad": 3, "kinder-gator": 3, "uav-gesture": 2}
# The classes that a shipped label covers already.
SHIPPED = (*UTD, *(name for names in KINDER_GATOR.values() for name in names), "walk", "jog")
UAV_PIECE_S = 2.5  # its clips repeat one signal for about 15 s
BETWEEN_S = 1.0
STEP_NS = 33_333_333
QUIET_CLIPS = 40


@dataclass(frozen=True)
class Outcome:
    f1: float
    kept: float
    false_commands: float
    seconds: float


def performances_of(clip: Clip, name: str) -> list[list[Frame]]:
    frames = [frame for frame in clip.frames() if frame.ids]
    if name != "uav-gesture":
        return [frames]
    pieces = np.array([frame.arrival_ns / 1e9 // UAV_PIECE_S for frame in frames])
    return [[frames[i] for i in np.flatnonzero(pieces == n)] for n in np.unique(pieces)[:-1]]


def lessons(everything: list[Clip], name: str, label: str, order: list[str]) -> Iterator[Example]:
    """The first subject's, as far as they go. In Kinder-Gator each person does a gesture once."""
    for subject in order if name == "kinder-gator" else order[:1]:
        for clip in everything:
            if clip.subject == subject and clip.label == label:
                for frames in performances_of(clip, name):
                    yield Example(Recording(Path("no-file"), name, partial(iter, frames)), label)


def joined(parts: list[tuple[str, list[Frame]]], blend: bool) -> tuple[list[Frame], list[Segment]]:
    """One after another: blending from each to the next, or else with nobody there in between."""
    frames: list[Frame] = []
    segments = []
    for label, part in parts:
        start_ns = frames[-1].arrival_ns + round(BETWEEN_S * 1.2e9) if frames else 0
        shift = np.zeros(1)
        if frames and blend:
            last = frames[-1]
            shift = np.nanmean(last.points - part[0].points, axis=1, keepdims=True)
            for time_ns in range(last.arrival_ns + STEP_NS, start_ns - STEP_NS // 2, STEP_NS):
                share = (time_ns - last.arrival_ns) / (start_ns - last.arrival_ns)
                points = last.points + share * (part[0].points + shift - last.points)
                frames.append(replace(last, stamp_ns=time_ns, arrival_ns=time_ns, points=points))
        for frame in part:
            time_ns = start_ns + frame.arrival_ns - part[0].arrival_ns
            points = frame.points + shift
            frames.append(replace(frame, stamp_ns=time_ns, arrival_ns=time_ns, points=points))
        segments.append(Segment(start_ns / 1e9, frames[-1].arrival_ns / 1e9, label))
    return frames, segments


def trial(
    name: str, base: str, examples: int, seed: int, develop: bool, side_effects: bool
) -> Outcome:
    """The teachers are always of the develop half. The strangers are of the half that is scored."""
    rng = np.random.default_rng(seed)
    teachers = clips(name, True)
    repertoires = defaultdict(set)
    for clip in teachers:
        if not clip.label.startswith(SHIPPED):
            repertoires[clip.subject].add(clip.label)
    able = sorted(subject for subject, labels in repertoires.items() if len(labels) >= GESTURES)
    order = rng.permutation(able).tolist()
    labels = rng.choice(sorted(repertoires[order[0]]), GESTURES, replace=False).tolist()
    used = order[: min(examples, len(order) - 2 * develop) if name == "kinder-gator" else 1]
    data = [e for label in labels for e in list(lessons(teachers, name, label, used))[:examples]]

    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        model = teach(Dataset(name, tuple(data)), Path(folder) / "model", load_model(base)).model
        seconds = time.perf_counter() - began
        strangers = [clip for clip in clips(name, develop) if clip.subject not in used]
        matches = []
        for subject in sorted({clip.subject for clip in strangers}):
            own = [clip for clip in strangers if clip.subject == subject and clip.label in labels]
            parts = [(clip.label, part) for clip in own for part in performances_of(clip, name)[:2]]
            frames, segments = joined(
                [parts[i] for i in rng.permutation(len(parts))], SETS[name] == 3
            )
            actions = actions_in(Recognizer(model).run(frames))
            matches.append(Truth(segments).match([a for a in actions if a.label in labels]))
        f1 = event_figures(pooled(matches), 0)["event_f1"]
        if not side_effects:
            return Outcome(f1, 0, 0, seconds)
        taught = str(model.folder)
        return Outcome(
            f1,
            kept(base, taught, name, develop),
            false_commands(taught, labels, name, develop),
            seconds,
        )


def kept(base: str, taught: str, name: str, develop: bool) -> float:
    """Of the clips whose longest event was right before."""
    if SETS[name] == 3:
        known = [
            (clip, UTD[clip.label]) for clip in clips("utd-mhad", develop) if clip.label in UTD
        ]
    else:
        known = [(clip, clip.label) for clip in clips("video-2d", develop)][::2]
    right = [(clip, label) for clip, label in known if stream(base, clip).longest == label]
    return mean(stream.__wrapped__(taught, clip).longest == label for clip, label in right)


def false_commands(taught: str, labels: list[str], name: str, develop: bool) -> float:
    daily = clips("cad-60" if SETS[name] == 3 else "mall", develop)
    daily = [clip for clip in daily if clip.label != "random"]
    daily = daily[:: 1 + len(daily) // QUIET_CLIPS]
    actions = [action for clip in daily for action in stream.__wrapped__(taught, clip).actions]
    return sum(action.label in labels for action in actions) / sum(clip.minutes for clip in daily)


@click.command(help=__doc__)
@click.option("--model-3d", default="everyday-3d")
@click.option("--model-2d", default="everyday-2d")
@click.option("--trials", default=5)
@click.option("--develop", is_flag=True, help="Use the halves that are for making choices.")
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(model_3d: str, model_2d: str, trials: int, develop: bool, write: bool) -> None:
    rows = []
    for name, dimensions in SETS.items():
        base = model_3d if dimensions == 3 else model_2d
        five = [trial(name, base, 5, seed, develop, side_effects=True) for seed in range(trials)]
        one = [trial(name, base, 1, seed, develop, side_effects=False) for seed in range(trials)]
        scores = [outcome.f1 for outcome in five]
        rows.append(
            [
                name,
                f"{mean(scores):.2f} ({min(scores):.2f} to {max(scores):.2f})",
                f"{mean(outcome.f1 for outcome in one):.2f}",
                f"{100 * mean(outcome.kept for outcome in five):.0f} %",
                f"{mean(outcome.false_commands for outcome in five):.2f}",
                f"{mean(outcome.seconds for outcome in five):.1f}",
            ]
        )
    header = ["Gestures from", "Event F1", "From one example", "Shipped actions kept"]
    publish("teaching", table([*header, "False commands a minute", "Seconds"], rows), write)


if __name__ == "__main__":
    main()
