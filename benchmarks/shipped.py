"""The shipped models, untouched, on sensors and people that they have never seen."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import click
import numpy as np

from skeleton_action_core.evaluation.calibration import Calibration
from skeleton_action_core.evaluation.running import Scorer, evaluate
from skeleton_action_core.evaluation.summary import summarise
from skeleton_action_core.model.folder import load_model
from skeleton_action_core.skeleton.frame import Z_UP, Frame
from skeleton_action_core.skeleton.layout import load_layout
from skeleton_action_core.sources.datasets.dataset import Dataset, Example
from skeleton_action_core.sources.datasets.folder import own_dataset
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.sources.recording import Recording
from skeleton_action_core.streaming.actions import Action, actions_in
from skeleton_action_core.streaming.recognizer import Recognizer

from .common import DATA, ROOT, dataset, publish, table

UTKINECT = {"carry": "walk", "pick_up": "bend", "push": "ignore", "pull": "ignore"}
UTD = {
    "wave": "wave",
    "clap": "clap",
    "throw": "throw",
    "boxing": "punch",
    "stand_to_sit": "sit_down",
    "sit_to_stand": "stand_up",
}
CARDS = ROOT / "docs/models.md"


def from_a_driving_zed(recording: Recording) -> Iterator[Frame]:
    """Simulated: BODY_38 with a face but no head, from a robot that drives at up to 0.9 m/s and turns at 0.4 rad/s."""
    zed = load_layout("zed_38")
    for frame in recording.frames():
        time, joints = frame.arrival_ns / 1e9, dict(zip(frame.layout.joints, frame.points[0][:, [2, 0, 1]]))
        left = joints["left_shoulder"] - joints["right_shoulder"]
        left /= np.linalg.norm(left)
        ahead, head = np.cross(left, [0, 0, 1]), joints.pop("head")
        joints |= {
            "nose": head + 0.1 * ahead - [0, 0, 0.03],
            "left_ear": head + 0.07 * left,
            "right_ear": head - 0.07 * left,
        }
        points = np.array([joints.get(name, np.full(3, np.nan)) for name in zed.joints])
        yaw, place = (
            0.6 * np.sin(0.7 * time),
            [1.2 * np.sin(0.6 * time) - 1.5, np.sin(0.45 * time), 0.005 * np.sin(15 * time)],
        )
        turn = np.array([[np.cos(yaw), -np.sin(yaw), 0], [np.sin(yaw), np.cos(yaw), 0], [0, 0, 1]])
        yield replace(frame, points=((points - place) @ turn)[None], layout=zed, up=Z_UP)


def streamed(model: str, examples: list[Example]) -> list[tuple[Example, list[Action], float]]:
    """Each clip's actions, and its length in minutes."""
    first, runs = Recognizer(model), []
    for example in examples:
        results = list(Recognizer(first.model, first.backend).run(example.recording.frames()))
        runs.append((example, actions_in(results), results[-1].moment.arrival_ns / 60e9))
    return runs


def longest_is_right(runs: list[tuple[Example, list[Action], float]]) -> tuple[str, str, list[list[str]]]:
    """The share, the calibration error, and a row a class."""
    longest = [
        (example.label, max(actions, key=lambda a: a.end - a.start, default=None)) for example, actions, _ in runs
    ]
    said = [(true, action.label if action else "nothing") for true, action in longest]
    rows = []
    for label in sorted(dict(said)):
        counts = Counter(answer for true, answer in said if true == label)
        wrong = ", ".join(f"{answer} {count}" for answer, count in counts.most_common() if answer != label)
        rows.append([label, f"{counts[label]} of {counts.total()}", wrong])
    error = Calibration((action.confidence, action.label == true) for true, action in longest if action).error
    return f"{100 * np.mean([true == answer for true, answer in said]):.1f} %", f"{error:.2f}", rows


def three_d(model: str, test: bool, write: bool) -> None:
    scorer, streams = Scorer(load_model(model)), dataset("utkinect").part(test).renamed(UTKINECT)
    moved = [
        replace(e, recording=replace(e.recording, frames=partial(from_a_driving_zed, e.recording)))
        for e in streams.examples
    ]
    still, driving = (summarise(evaluate(data, scorer)) for data in (streams, Dataset("driving", tuple(moved))))
    clips = [replace(e, label=UTD[e.label]) for e in dataset("utd-mhad").part(test).examples if e.label in UTD]
    share, error, classes = longest_is_right(streamed(model, clips))
    rows = [
        [
            name,
            f"event F1 {figures['event_f1']:.3f}; {figures['false_alarms_per_minute']:.1f} false alarms a minute; "
            f"median delay {figures['median_delay_s']:.2f} s",
            f"{figures['calibration_error']:.2f} (frames: {figures['frame_calibration_error']:.2f})",
        ]
        for name, figures in (("UTKinect", still), ("UTKinect, from a simulated driving ZED", driving))
    ]
    rows.append(["UTD-MHAD, six classes", f"the longest event is right in {share}", error])
    per_class = [
        [label, figures["segments"], f"{figures['event_recall'] or 0:.2f}", figures["false_alarms"]]
        for label, figures in still["per_class"].items()
    ]
    tables = [
        table(["Test", "Result", "Calibration error"], rows),
        table(["UTKinect class", "Segments", "Recall", "False alarms"], per_class),
        table(["UTD-MHAD class", "Right", "Otherwise"], classes),
    ]
    publish("everyday-3d", "\n\n".join(tables), write, CARDS)


def two_d(model: str, test: bool, write: bool) -> None:
    examples = own_dataset([DATA / "video-2d"], InputOptions()).examples
    runs = streamed(model, [example for example in examples if (int(example.recording.path.stem) % 2 == 0) == test])
    share, error, classes = longest_is_right([run for run in runs if run[0].label in ("clap", "walk")])
    quiet = [run for run in runs if run[0].label in ("standing", "sitting")]
    alarms, minutes = (
        Counter(action.label for _, actions, _ in quiet for action in actions),
        sum(run[2] for run in quiet),
    )
    kinds = ", ".join(f"{label} {count}" for label, count in alarms.most_common()) or "none"
    rows = [
        ["Video of clapping and walking", f"the longest event is right in {share}", error],
        [
            "Video of standing and sitting",
            f"{alarms.total() / minutes:.2f} false alarms a minute ({minutes:.1f} minutes: {kinds})",
            "",
        ],
    ]
    tables = table(["Test", "Result", "Calibration error"], rows), table(["Class", "Right", "Otherwise"], classes)
    publish("everyday-2d", "\n\n".join(tables), write, CARDS)


@click.command(help=__doc__)
@click.option("--model", "models", multiple=True, default=["everyday-3d", "everyday-2d"])
@click.option("--develop", is_flag=True, help="Use the odd subjects and clips, which are for making choices.")
@click.option("--write", is_flag=True, help="Update docs/models.md.")
def main(models: tuple[str, ...], develop: bool, write: bool) -> None:
    for model in models:
        (three_d if load_model(model).spec.dimensions == 3 else two_d)(model, not develop, write)


if __name__ == "__main__":
    main()
