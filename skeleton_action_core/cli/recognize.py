"""`recognize` and `demo`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..datasets.label_files import labels_path, write_labels
from ..datasets.suggestions import as_segments
from ..errors import InputError
from ..model.folder import Model
from ..settings import AUTO, RecognizerSettings
from ..sources.demo_scene import DEMO
from ..sources.files.opening import open_recording
from ..sources.recording import Recording
from ..streaming.actions import Action, actions_in, postures_in, report_problems
from ..streaming.recognizer import Recognizer
from ..streaming.results import Result
from .options import PATH, as_json, input_options, recording_paths
from .output import fail_with, show_table

DECIMALS = 4


class _Runner:
    """Opens each model once, however many recordings need it."""

    def __init__(self, settings: RecognizerSettings, out_bag: Path | None = None) -> None:
        self._settings = settings
        self._out_bag = out_bag
        self._opened: dict[int, tuple[Model, Backend]] = {}

    def results(self, recording: Recording) -> Iterable[Result]:
        settings = self._settings
        dimensions = recording.dimensions() if settings.model == AUTO else 3
        if dimensions not in self._opened:
            model = settings.load_model(dimensions)
            self._opened[dimensions] = model, open_backend(model, settings.backend)
        recognizer = Recognizer(*self._opened[dimensions], settings.mirrored)
        results = _checked(recognizer, recording)
        if not self._out_bag:
            return results
        from ..outputs.result_bag import written_to_bag

        return written_to_bag(results, self._out_bag, recognizer.model.spec, recording)


def _checked(recognizer: Recognizer, recording: Recording) -> Iterator[Result]:
    with recording.blamed():
        yield from recognizer.run(recording.frames())
        report_problems(recognizer, recording.path)


def _show(name: str, actions: list[Action], as_json: bool, noun: str = "action") -> None:
    if as_json:
        for action in actions:
            click.echo(json.dumps({"input": name, **_rounded(action)}))
        return
    click.echo(f"{name}: {len(actions) or 'no'} {noun}{'' if len(actions) == 1 else 's'}")
    rows = [
        (f"{a.start:7.2f}", f"{a.end:7.2f}", a.person, a.label, f"{a.confidence:.2f}")
        for a in actions
    ]
    if rows:
        show_table([("  start", "    end", "person", "label", "confidence"), *rows])


def _rounded(action: Action) -> dict[str, Any]:
    values = asdict(action)
    direction = values.pop("direction")
    for key, value in values.items():
        values[key] = round(value, DECIMALS) if isinstance(value, float) else value
    if direction:
        values["direction"] = [round(value, DECIMALS) for value in direction]
    return values


@click.command(help="Lists the actions in recordings, or in folders of them.")
@click.argument("inputs", nargs=-1, required=True)
@click.option("--out-bag", type=PATH, help="Also write the node's topics to this new bag.")
@click.option("--postures", is_flag=True, help="List spans of posture instead of actions.")
@click.option(
    "--write-labels",
    "save_labels",
    is_flag=True,
    help="Save the actions beside each recording as <name>.labels.csv, unless that exists.",
)
@as_json
@input_options(RecognizerSettings)
def recognize(
    inputs: tuple[str, ...],
    out_bag: Path | None,
    postures: bool,
    save_labels: bool,
    as_json: bool,
    settings: RecognizerSettings,
) -> None:
    names = recording_paths(inputs)
    if out_bag and len(names) > 1:
        raise InputError("--out-bag takes one input")
    if postures and save_labels:
        raise InputError("labels are of actions, so --write-labels does not go with --postures")
    settings = settings.for_input()
    runner = _Runner(settings, out_bag)
    errors = []
    for name in names:
        try:
            recording = open_recording(name, settings)
            found = (postures_in if postures else actions_in)(runner.results(recording))
            _show(name, found, as_json, "posture" if postures else "action")
            if save_labels:
                write_labels(labels_path(recording.path), as_segments(found))
        except InputError as error:
            errors.append(error)
    fail_with(errors)


@click.command(help="Recognises the actions of synthetic people, without ROS.")
@as_json
def demo(as_json: bool) -> None:
    _show("a synthetic scene", actions_in(_Runner(RecognizerSettings()).results(DEMO)), as_json)
