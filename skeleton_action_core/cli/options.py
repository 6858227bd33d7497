"""Command-line options that follow from the settings, and those that several commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..datasets.catalogue import READERS, public_dataset
from ..datasets.dataset import Dataset
from ..datasets.folder import own_dataset
from ..errors import InputError
from ..labels import IGNORE, label_name
from ..settings import Setting, describe
from ..sources.files.opening import is_recording, recordings_in
from ..sources.options import InputOptions
from ..storage import checked

Command = Callable[..., Any]
PATH = click.Path(path_type=Path, readable=False)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def input_options(kind: type[InputOptions]) -> Callable[[Command], Command]:
    """One option for each of `kind`'s settings. The command gets them together, as `settings`."""
    declared = describe(kind)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**values: Any) -> Any:
            given = {setting.name: values.pop(setting.name) for setting in declared}
            try:
                settings = checked(given, kind, "options")
                settings.check()
            except InputError as error:
                raise Mistake(str(error)) from error
            return command(settings=settings, **values)

        result: Command = with_settings
        for setting in reversed(declared):
            result = _option(setting)(result)
        return result

    return decorate


def _option(setting: Setting) -> Callable[[Command], Command]:
    name = "topic" if setting.name == "input_topic" else setting.name.replace("_", "-")
    form: dict[str, Any] = {"default": setting.default, "is_flag": setting.default is False}
    if setting.choices:
        form = {
            "type": click.Choice(list(map(str, setting.choices))),
            "default": str(setting.default),
        }
    return click.option(f"--{name}", setting.name, help=f"{setting.description}.", **form)


def recording_paths(inputs: Sequence[str]) -> list[str]:
    """Each input as it was typed, or the recordings in it if it is a folder of them."""
    names = []
    for name in inputs:
        path = Path(name)
        inside = recordings_in(path) if path.is_dir() and not is_recording(path) else []
        names += list(map(str, inside)) or [name]
    return names


class Mistake(click.ClickException):
    exit_code = 2


def data_options(command: Command) -> Command:
    for option in (
        click.option(
            "--map",
            "renames",
            multiple=True,
            metavar="OLD=NEW",
            help=f"Rename a label; NEW may be {IGNORE}.",
        ),
        click.option(
            "--labels-topic",
            default="",
            help="A std_msgs/String topic in the bags that holds the labels.",
        ),
        click.option(
            "--protocol",
            default="",
            help="The public set's split, such as fold2 or cross-view; or all.",
        ),
        click.option(
            "--dataset",
            type=click.Choice(list(READERS)),
            help="Read a public data set's own files.",
        ),
    ):
        command = option(command)
    return command


def load_data(
    paths: Sequence[Path],
    settings: InputOptions,
    test: bool,
    dataset: str | None,
    protocol: str,
    labels_topic: str,
    renames: Sequence[str],
    errors: list[InputError] | None = None,
) -> Dataset:
    if dataset and len(paths) > 1:
        raise InputError("--dataset takes one folder")
    pairs = [pair.rpartition("=") for pair in renames]
    if not all(old for old, _, _ in pairs):
        raise InputError("--map takes OLD=NEW, such as --map carry=walk")
    data = (
        public_dataset(dataset, paths[0])
        if dataset
        else own_dataset(paths, settings, labels_topic, errors)
    )
    new_names = {old.strip(): label_name(new.strip(), "--map") for old, _, new in pairs}
    return data.part(test, protocol).renamed(new_names)
