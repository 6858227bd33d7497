"""`teach`."""

from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from ..model.folder import load_model, shipped_name
from ..settings import AUTO
from ..sources.options import InputOptions
from ..storage import refuse_existing
from ..training.teaching import workflow
from .options import PATH, data_options, input_options, load_data


@click.command(help="Adds DATA's actions to a model in seconds, and keeps all that it knows.")
@click.argument("data_paths", metavar="DATA...", nargs=-1, required=True, type=PATH)
@click.option("--out", required=True, type=PATH, help="The new model's folder.")
@click.option("--from", "start", default=AUTO, help="Default: the shipped model that suits DATA.")
@data_options
@input_options(InputOptions)
def teach(
    data_paths: tuple[Path, ...], out: Path, start: str, settings: InputOptions, **data: Any
) -> None:
    refuse_existing(out)
    base = None if start == AUTO else load_model(start)
    if base and base.spec.dimensions == 2:
        settings = replace(settings, prefer_2d=True)
    dataset = load_data(data_paths, settings, False, **data)
    base = base or load_model(shipped_name(dataset.dimensions()))
    taught = workflow.teach(dataset, out, base)
    new = taught.model.spec.labels[len(base.spec.labels) :]
    added = f", and {', '.join(new)}" if new else ""
    click.echo(
        f"Saved {out}, which knows the {len(base.spec.labels)} labels of {base.name}{added}."
    )
    for verdict in taught.verdicts:
        click.echo(verdict)
