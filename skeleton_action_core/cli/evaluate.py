"""`evaluate` and `picture`."""

import sys
from pathlib import Path
from typing import Any

import click
from msgspec.structs import replace

from ..errors import InputError
from ..evaluation import running
from ..evaluation.summary import summarise
from ..settings import AUTO, RecognizerSettings
from ..sources.files.opening import open_recording
from ..storage import atomic_output, refuse_existing
from .options import PATH, as_json, data_options, input_options, load_data
from .output import fail_with, show_facts, show_table

BREAKDOWNS = ("per_class", "per_subject")


@click.command(help="Scores a model against labelled recordings, or against a folder of clips.")
@click.argument("inputs", nargs=-1, required=True, type=PATH)
@click.option("--report", type=PATH, help="Write an HTML page to this file.")
@click.option("--overwrite", is_flag=True, help="Replace the report if it exists.")
@click.option(
    "--fail-under",
    type=click.FloatRange(0, 1),
    help="Exit with 1 if accuracy or event F1 is below this.",
)
@click.option(
    "--jobs",
    default=1,
    type=click.IntRange(1, 256),
    help="Processes to spread the recordings over.",
)
@click.option(
    "--cluster", default="", help="A Dask scheduler's address. Its workers must see the same files."
)
@as_json
@data_options
@input_options(RecognizerSettings)
def evaluate(
    inputs: tuple[Path, ...],
    report: Path | None,
    overwrite: bool,
    fail_under: float | None,
    jobs: int,
    cluster: str,
    as_json: bool,
    settings: RecognizerSettings,
    **data: Any,
) -> None:
    if report:
        from ..evaluation.report import THRESHOLDS, render_report

        refuse_existing(report, overwrite)
    paths = list(inputs)
    if cluster:  # its workers have working folders of their own
        paths = [path.absolute() for path in inputs]
        settings = _with_absolute_paths(settings)
    errors: list[InputError] = []
    dataset = load_data(paths, settings.for_input(), True, errors=errors, **data)
    model = settings.load_model(dataset.dimensions() if settings.model == AUTO else 3)
    scorer = running.Scorer(
        model, settings.backend, settings.mirrored, THRESHOLDS if report else ()
    )
    evaluation = running.evaluate(dataset, scorer, jobs, cluster)
    errors += evaluation.errors
    scores = evaluation.scores
    if not scores:
        fail_with(errors)
    figures: dict[str, Any] = summarise(scores) | {
        "seen_in_training": running.seen_in_training(dataset, model)
    }
    _show(figures, as_json)
    if report:
        with atomic_output(report, overwrite) as draft:
            draft.write_text(
                render_report(dataset.name, model, scores, figures, settings.mirrored),
                encoding="utf-8",
            )
    fail_with(errors)
    headline = "accuracy" if dataset.is_clips else "event_f1"
    if fail_under is not None and figures[headline] < fail_under:
        click.echo(f"{headline} is {figures[headline]:.3f}, under {fail_under:g}", err=True)
        sys.exit(1)


def _with_absolute_paths(settings: RecognizerSettings) -> RecognizerSettings:
    given = {"model": settings.model, "layout": settings.layout}
    found = {name: Path(value) for name, value in given.items() if value and Path(value).exists()}
    return replace(settings, **{name: str(path.absolute()) for name, path in found.items()})


def _show(figures: dict[str, Any], as_json: bool) -> None:
    if as_json:
        show_facts(figures, as_json)
        return
    show_facts(
        {
            key: value
            for key, value in figures.items()
            if key not in (*BREAKDOWNS, "confusion", "seen_in_training")
        }
    )
    for title in BREAKDOWNS:
        rows = figures[title]
        if rows:
            header = [
                key.removeprefix("event_").replace("_", " ")
                for key in (title, *next(iter(rows.values())))
            ]
            click.echo()
            show_table([header, *((name, *row.values()) for name, row in rows.items())])


@click.command(
    help="Draws a clip's skeleton image, and the attention masks of a network that has them."
)
@click.argument("clip", type=PATH)
@click.argument("out", metavar="OUT.png", type=PATH)
@input_options(RecognizerSettings)
def picture(clip: Path, out: Path, settings: RecognizerSettings) -> None:
    from ..evaluation.picture import draw_picture

    if out.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{out} must end in .png, .svg or .pdf")
    recording = open_recording(clip, settings.for_input())
    with atomic_output(out) as draft:
        draw_picture(
            recording, settings.load_model(recording.dimensions()), draft, settings.mirrored
        )
