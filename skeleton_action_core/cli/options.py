"""Command-line options that follow from the settings, and those that several commands share."""

from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

from ..errors import InputError
from ..model.spec import IGNORE
from ..sources.datasets.catalogue import READERS, public_dataset
from ..sources.datasets.dataset import Dataset
from ..sources.datasets.folder import own_dataset
from ..sources.files.labels import label_name
from ..sources.options import InputOptions
from ..storage import checked
from ..streaming.settings import describe

Command = Callable[..., Any]
PATH = click.Path(path_type=Path, readable=False)
as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON and nothing else.")


def input_options(kind: type[InputOptions]) -> Callable[[Command], Command]:
    """One option for each of `kind`'s settings. The command gets them together, as `settings`."""
    declared = describe(kind)

    def decorate(command: Command) -> Command:
        @wraps(command)
        def with_settings(**values: Any) -> Any:
            try:
                settings = checked({setting.name: values.pop(setting.name) for setting in declared}, kind, "options")
                settings.check()
            except InputError as error:
                raise Mistake(str(error)) from error
            return command(settings=settings, **values)

        result: Command = with_settings
        for name, default, description, choices in reversed(declared):
            flag = "--topic" if name == "input_topic" else f"--{name.replace('_', '-')}"
            form = (
                {"type": click.Choice(list(map(str, choices))), "default": str(default)}
                if choices
                else {"default": default}
            )
            result = click.option(flag, name, is_flag=default is False, help=f"{description}.", **form)(result)
        return result

    return decorate


class Mistake(click.ClickException):
    exit_code = 2


def data_options(command: Command) -> Command:
    for option in (
        click.option(
            "--map", "renames", multiple=True, metavar="OLD=NEW", help=f"Rename a label; NEW may be {IGNORE}."
        ),
        click.option("--labels-topic", default="", help="A std_msgs/String topic in the bags that holds the labels."),
        click.option("--protocol", default="", help="The public set's split, such as fold2 or cross-view; or all."),
        click.option("--dataset", type=click.Choice(list(READERS)), help="Read a public data set's own files."),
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
) -> Dataset:
    if dataset and len(paths) > 1:
        raise InputError("--dataset takes one folder")
    pairs = [pair.rpartition("=") for pair in renames]
    if not all(old for old, _, _ in pairs):
        raise InputError("--map takes OLD=NEW, such as --map carry=walk")
    data = public_dataset(dataset, paths[0]) if dataset else own_dataset(paths, settings, labels_topic)
    return data.part(test, protocol).renamed({old.strip(): label_name(new.strip(), "--map") for old, _, new in pairs})
