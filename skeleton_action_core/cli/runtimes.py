"""`engine` and `bench`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import click

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..backends.comparison import disagreement, latency_s
from ..backends.trt.engines import TOLERANCE, Engine
from ..errors import BackendError
from ..model.folder import Model, load_model, shipped_name
from ..storage import atomic_output, refuse_existing
from .options import PATH, as_json
from .output import show_facts, show_table

BATCHES = (1, 6, 32)


@click.command(help="Builds a TensorRT engine, checks it on this GPU, and keeps it in the cache.")
@click.argument("model")
@click.option("--precision", type=click.Choice(list(TOLERANCE)), default="fp32", show_default=True)
@click.option("--out", type=PATH, help="Also write the engine to this file.")
def engine(model: str, precision: str, out: Path | None) -> None:
    if out:
        refuse_existing(out)
    built = Engine(load_model(model), precision)
    if built.gpu:
        built.open()
    plan = built.plan()
    record = built.record
    if out:
        with atomic_output(out) as draft:
            draft.write_bytes(plan)
    click.echo(out or built.path)
    if record and record.speed_up:
        choice = "takes it" if record.speed_up > 1 else "stays with ONNX Runtime"
        click.echo(
            f"It agrees with ONNX Runtime, at {record.speed_up:.2f} times its speed, so `auto`"
            f" {choice}.",
            err=True,
        )
    else:
        click.echo(
            "It is built but not checked, as there is no NVIDIA GPU with a driver here.", err=True
        )


@click.command(help="Times each back end that works on this machine, and compares their results.")
@click.argument("name", metavar="[MODEL]", default=shipped_name(3))
@as_json
def bench(name: str, as_json: bool) -> None:
    model = load_model(name)
    reference = open_backend(model, "onnxruntime")
    openers: dict[str, Callable[[], Backend]] = {
        "onnxruntime": lambda: reference,
        "torch": partial(open_backend, model, "torch"),
    }
    openers |= {
        f"tensorrt {precision}": partial(_open_engine, model, precision) for precision in TOLERANCE
    }
    results = {title: _measure(opener, reference, model) for title, opener in openers.items()}
    if as_json:
        show_facts(results, as_json)
        return
    working = {title: row for title, row in results.items() if "unavailable" not in row}
    header = ["back end", *(key.replace("_", " ") for key in results["onnxruntime"])]
    show_table(
        [
            header,
            *(
                [
                    title,
                    *(f"{value:.3g}" if value < 1000 else round(value) for value in row.values()),
                ]
                for title, row in working.items()
            ),
        ]
    )
    for title in sorted(results.keys() - working.keys()):
        click.echo(f"{title}: {results[title]['unavailable']}")


def _open_engine(model: Model, precision: str) -> Backend:
    return Engine(model, precision).open()


def _measure(opener: Callable[[], Backend], reference: Backend, model: Model) -> dict[str, Any]:
    try:
        backend = opener()
        seconds = {batch: latency_s(backend, model.spec, batch) for batch in BATCHES}
        gap = max(disagreement(backend, reference, model.spec, batch) for batch in BATCHES)
    except (BackendError, ImportError) as error:
        return {"unavailable": str(error)}
    throughput = max(batch / time for batch, time in seconds.items())
    return {f"ms_for_{batch}": 1e3 * time for batch, time in seconds.items()} | {
        "windows_a_second": throughput,
        "disagreement": gap,
    }
