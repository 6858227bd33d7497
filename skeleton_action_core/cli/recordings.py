"""`inspect` and `convert`."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import click
import msgspec

from ..datasets.conversion import convert_recording
from ..datasets.label_files import labels_path, read_labels
from ..evaluation.inspection import Inspection
from ..model.folder import ONNX, SHIPPED, SPEC, load_model
from ..sources.files.bag import Bag
from ..sources.files.opening import is_bag, open_recording
from ..sources.options import InputOptions
from .options import PATH, as_json, input_options
from .output import show_facts


@click.command(help="Says what a recording or a model holds, and what looks wrong with it.")
@click.argument("path", type=PATH)
@as_json
@input_options(InputOptions)
def inspect(path: Path, as_json: bool, settings: InputOptions) -> None:
    if any((folder / file).exists() for folder in (path, SHIPPED / path) for file in (SPEC, ONNX)):
        show_facts(_model_facts(str(path)), as_json)
        return
    facts: dict[str, Any] = {"topics": Bag(path).types} if path.exists() and is_bag(path) else {}
    try:
        with _warnings() as warnings:
            recording = open_recording(path, settings)
            with recording.blamed():
                facts |= Inspection(recording).facts()
        facts["problems"] += [text.removeprefix(f"{path}: ") for text in warnings]
        if labels_path(path).exists():
            facts["labels"] = sorted({segment.label for segment in read_labels(labels_path(path))})
    finally:  # a bag's topics help most when none of them could be used
        if facts:
            show_facts(facts, as_json)


@contextmanager
def _warnings() -> Iterator[list[str]]:
    """Collects what the readers warn of."""
    texts: list[str] = []

    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            texts.append(record.getMessage())

    collector = Collector(logging.WARNING)
    log = logging.getLogger("skeleton_action_core")
    log.addHandler(collector)
    try:
        yield texts
    finally:
        log.removeHandler(collector)


def _model_facts(name: str) -> dict[str, Any]:
    model = load_model(name)
    facts = msgspec.to_builtins(model.spec)
    training = facts.pop("training")
    for hidden in ("trained_on", "sha256"):
        del facts[hidden]
    facts["joints"] = list(model.spec.joints)
    facts |= {key: value for key, value in training.items() if key != "config"}
    return facts | {"bytes": sum(len(model.read(file)) for file in model.spec.sha256)}


@click.command(help="Writes any recording as OUT.csv, OUT.mcap, OUT.db3, or a bag's folder OUT.")
@click.argument("source", metavar="INPUT", type=PATH)
@click.argument("out", type=PATH)
@input_options(InputOptions)
def convert(source: Path, out: Path, settings: InputOptions) -> None:
    convert_recording(source, out, settings)
