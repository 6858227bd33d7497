"""`train` as a user runs it: on two sets of streams, on five examples of five new gestures, and on UTD-MHAD."""

import subprocess
import tempfile
import time
from pathlib import Path

import click

from skeleton_action_core.evaluation.running import Scorer, evaluate
from skeleton_action_core.evaluation.summary import summarise
from skeleton_action_core.model.folder import load_model
from skeleton_action_core.sources.datasets.dataset import Dataset
from skeleton_action_core.sources.files.skeleton_csv import write_csv

from .common import COMMAND, DATA, dataset, publish, table
from .shipped import longest_is_right, streamed

GESTURES = ("swipe_left", "arm_cross", "draw_x", "circle_clockwise", "knock")


def trained(folder: Path, data: Path, *options: str) -> tuple[str, str]:
    """The model, and how long the command took."""
    began = time.perf_counter()
    subprocess.run([*COMMAND, "train", data, "--out", folder / "model", *options], check=True, stdout=2)
    return str(folder / "model"), f"{time.perf_counter() - began:.0f}"


def public_set(folder: Path, name: str) -> list[str]:
    model, seconds = trained(folder, DATA / name, "--dataset", name)
    figures = summarise(evaluate(dataset(name).part(test=True), Scorer(load_model(model))))
    if "accuracy" in figures:
        return [name, f"top-1 {100 * figures['accuracy']:.1f} %", seconds]
    alarms, delay = figures["false_alarms_per_minute"], figures["median_delay_s"]
    return [
        name,
        f"event F1 {figures['event_f1']:.3f}; median delay {delay:.2f} s; {alarms:.1f} false alarms a minute",
        "",
    ]


def new_gestures(folder: Path) -> list[str]:
    """Each training subject's first take, and one second take."""
    utd = dataset("utd-mhad")
    for example in utd.part(test=False).examples:
        name = example.recording.path.stem
        if example.label in GESTURES and ("_t1_" in name or "_s1_t2_" in name):
            write_csv(folder / "clips" / example.label / f"{name}.csv", example.recording.frames())
    model, seconds = trained(folder, folder / "clips", "--from", "everyday-3d")
    test = [example for example in utd.part(test=True).examples if example.label in GESTURES]
    accuracy = summarise(evaluate(Dataset("gestures", tuple(test)), Scorer(load_model(model))))["accuracy"]
    share = longest_is_right(streamed(model, test))[0]
    return [
        "five new gestures",
        f"top-1 {100 * accuracy:.1f} %; streamed, the longest event is right in {share}",
        seconds,
    ]


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(names: tuple[str, ...], write: bool) -> None:
    rows = []
    for name in names or ("precog", "utkinect", "gestures", "utd-mhad"):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(new_gestures(Path(folder)) if name == "gestures" else public_set(Path(folder), name))
    publish("streams", table(["Data", "On the even subjects", "`train`, seconds"], rows), write)


if __name__ == "__main__":
    main()
