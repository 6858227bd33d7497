"""`train`."""

from pathlib import Path
from typing import Any, get_args

import click

from ..errors import InputError
from ..model.folder import Model, load_model, shipped_name
from ..model.spec import NetworkName
from ..settings import AUTO
from ..sources.options import InputOptions
from ..storage import refuse_existing
from ..training.config import make_config
from .options import PATH, data_options, input_options, load_data


@click.command(help="Trains and exports a model. After an interruption, the same command resumes.")
@click.argument("data_path", metavar="DATA", type=PATH)
@click.option("--out", required=True, type=PATH, help="The new model's folder.")
@click.option("--network", type=click.Choice(get_args(NetworkName)), help="Default: semn.")
@click.option("--config", "config_path", type=PATH, help="A YAML file of changes to the recipe.")
@click.option("--epochs", type=click.IntRange(1), help="Default: by the amount of data.")
@click.option("--seed", type=int)
@click.option(
    "--from", "start", help="Fine-tune this model. auto: the shipped one that suits the data."
)
@click.option("--cross-validate", is_flag=True, help="Validate on every fold, not just one.")
@data_options
@input_options(InputOptions)
def train(
    data_path: Path,
    out: Path,
    network: str | None,
    config_path: Path | None,
    epochs: int | None,
    seed: int | None,
    start: str | None,
    cross_validate: bool,
    settings: InputOptions,
    **data: Any,
) -> None:
    refuse_existing(out)
    config = make_config(config_path, network, fine_tuning=bool(start), epochs=epochs, seed=seed)
    dataset = load_data([data_path], settings, False, **data)
    base = (
        load_model(shipped_name(dataset.dimensions()) if start == AUTO else start)
        if start
        else None
    )
    if base and network not in (None, base.spec.network.name):
        raise InputError(
            f"{base.name} is a {base.spec.network.name}, which --from keeps; leave out --network"
        )

    from ..training import workflow

    model = workflow.train(dataset, out, config, base, cross_validate)
    if model:
        click.echo(
            f"Saved {out}, with the labels {', '.join(model.spec.labels)}.\n{_verdict(model)}"
        )


def _verdict(model: Model) -> str:
    notes = model.spec.training
    figures = notes.get("validation")
    if model.spec.generated_idle and len(model.spec.labels) == 2:
        return (
            "It could not be validated, as clips of one action leave nothing to mistake it for, "
            "and it may well report that action for any movement. Add clips of idle, or use teach."
        )
    if not figures:
        return (
            "It could not be validated: that needs every action from at least two subjects or"
            " recordings."
        )
    if "accuracy" in figures:
        quality = f"{figures['accuracy']:.1%} of the clips were right"
    else:
        alarms = figures["false_alarms_per_minute"]
        quality = f"event F1 was {figures['event_f1']:.2f}, with {alarms:.1f} false alarms a minute"
    mistakes = (
        f"Commonest mistakes: {'; '.join(figures['mistakes'])}."
        if figures["mistakes"]
        else "It made no mistake."
    )
    held_out = notes["held_out"]
    everything = notes["recordings"]
    return (
        f"On {held_out} held-out recordings, {quality}. {mistakes}\nIt then learnt from all"
        f" {everything}."
    )
