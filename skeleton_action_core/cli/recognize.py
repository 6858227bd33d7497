"""`recognize` and `demo`."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import asdict
from functools import cache
from pathlib import Path

import click

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..errors import InputError
from ..model.folder import Model
from ..sources.demo_scene import DEMO
from ..sources.files.opening import open_recording
from ..sources.recording import Recording
from ..streaming.actions import Action, actions_in, scored_recording
from ..streaming.recognizer import Recognizer
from ..streaming.settings import AUTO, RecognizerSettings
from .options import PATH, as_json, input_options
from .output import show_table


def _actions(
    recordings: Iterable[Recording], settings: RecognizerSettings, out_bag: Path | None = None
) -> Iterator[list[Action]]:
    @cache
    def runtime(dimensions: int) -> tuple[Model, Backend]:
        model = settings.load_model(dimensions)
        return model, open_backend(model, settings.backend)

    for recording in recordings:
        recognizer = Recognizer(*runtime(recording.dimensions() if settings.model == AUTO else 3), settings.mirrored)
        results = (recognizer.decider.decide(*scored) for scored in scored_recording(recognizer, recording.frames()))
        if out_bag:
            from ..streaming.recorded import written_to_bag

            results = written_to_bag(results, out_bag, recognizer, recording.start_ns)
        with recording.blamed():
            yield actions_in(results)


def _show(name: str, actions: list[Action], as_json: bool) -> None:
    if as_json:
        for action in actions:
            values = {
                key: round(value, 4) if isinstance(value, float) else value for key, value in asdict(action).items()
            }
            click.echo(json.dumps({"input": name, **values}))
        return
    click.echo(f"{name}: {len(actions) or 'no'} action{'s' * (len(actions) != 1)}")
    rows = [(f"{a.start:7.2f}", f"{a.end:7.2f}", a.person, a.label, f"{a.confidence:.2f}") for a in actions]
    show_table([("  start", "    end", "person", "label", "confidence"), *rows] if rows else [])


@click.command(help="Lists the actions in recordings, in seconds from each one's start.")
@click.argument("inputs", nargs=-1, required=True)
@click.option("--out-bag", type=PATH, help="Also write the /action topics to this new bag, for Foxglove or RViz.")
@as_json
@input_options(RecognizerSettings)
def recognize(inputs: tuple[str, ...], out_bag: Path | None, as_json: bool, settings: RecognizerSettings) -> None:
    if out_bag and len(inputs) > 1:
        raise InputError("--out-bag takes one input")
    settings = settings.for_input()
    recordings = [open_recording(Path(name), settings) for name in inputs]
    for name, actions in zip(inputs, _actions(recordings, settings, out_bag)):
        _show(name, actions, as_json)


@click.command(help="Recognises the actions of two synthetic people, without ROS.")
@as_json
def demo(as_json: bool) -> None:
    (actions,) = _actions([DEMO], RecognizerSettings())
    _show("a synthetic scene", actions, as_json)
