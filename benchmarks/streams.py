"""`train` as a user runs it: on two sets of streams, and on UTD-MHAD's clips."""

import subprocess
import tempfile
import time
from pathlib import Path

import click

from skeleton_action_core.evaluation.running import Scorer, evaluate
from skeleton_action_core.evaluation.summary import summarise
from skeleton_action_core.model.folder import load_model

from .common import COMMAND, DATA, dataset, publish, table


def trained(folder: Path, data: Path, *options: str) -> tuple[str, str]:
    """The model, and how long the command took."""
    began = time.perf_counter()
    subprocess.run(
        [*COMMAND, "train", data, "--out", folder / "model", *options], check=True, stdout=2
    )
    return str(folder / "model"), f"{time.perf_counter() - began:.0f}"


def public_set(folder: Path, name: str) -> list[str]:
    model, seconds = trained(folder, DATA / name, "--dataset", name)
    figures = summarise(evaluate(dataset(name).part(test=True), Scorer(load_model(model))).scores)
    if "accuracy" in figures:
        return [name, f"top-1 {100 * figures['accuracy']:.1f} %", seconds]
    alarms = figures["false_alarms_per_minute"]
    delay = figures["median_delay_s"]
    return [
        name,
        (
            f"event F1 {figures['event_f1']:.3f}; median delay {delay:.2f} s; {alarms:.1f} false"
            " alarms a minute"
        ),
        "",
    ]


@click.command(help=__doc__)
@click.argument("names", nargs=-1)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(names: tuple[str, ...], write: bool) -> None:
    rows = []
    for name in names or ("precog", "utkinect", "utd-mhad"):
        with tempfile.TemporaryDirectory() as folder:
            rows.append(public_set(Path(folder), name))
    publish("streams", table(["Data", "On the even subjects", "`train`, seconds"], rows), write)


if __name__ == "__main__":
    main()
