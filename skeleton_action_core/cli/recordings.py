"""`inspect` and `convert`."""

from itertools import chain
from pathlib import Path
from typing import Any

import click
import msgspec

from ..errors import InputError
from ..model.folder import ONNX, SHIPPED, SPEC, WEIGHTS, load_model
from ..sources.files.bag import Bag
from ..sources.files.bag_writer import FILE_PLUGINS, bag_writer
from ..sources.files.labels import labels_path, read_labels
from ..sources.files.opening import is_bag, open_recording
from ..sources.files.skeleton_csv import write_csv
from ..sources.options import InputOptions
from ..sources.publishing import FakeKinect, FakeYolo
from ..sources.recording import Recording
from ..storage import refuse_existing
from ..streaming.inspection import Inspection
from ..streaming.naming import with_ids
from .options import PATH, as_json, input_options
from .output import show_facts

FILE_EPOCH_NS = 1_000_000_000  # a stamp of zero would mean that there is none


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
        recording = open_recording(path, settings)
        with recording.blamed():
            facts |= Inspection(recording).facts()
        if labels_path(path).exists():
            facts["labels"] = sorted({segment.label for segment in read_labels(labels_path(path))})
    finally:  # a bag's topics help most when none of them could be used
        if facts:
            show_facts(facts, as_json)


def _model_facts(name: str) -> dict[str, Any]:
    model = load_model(name)
    facts = msgspec.to_builtins(model.spec)
    training = {key: value for key, value in facts.pop("training").items() if key != "config"}
    size = sum(len(model.read(file)) for file in (ONNX, WEIGHTS))
    return {key: facts[key] for key in facts if key not in ("trained_on", "sha256")} | {
        "joints": list(model.spec.joints),
        **training,
        "bytes": size,
    }


@click.command(help="Writes any recording as OUT.csv, OUT.mcap, OUT.db3 or, without a suffix, a bag's folder.")
@click.argument("source", metavar="INPUT", type=PATH)
@click.argument("out", type=PATH)
@input_options(InputOptions)
def convert(source: Path, out: Path, settings: InputOptions) -> None:
    if out.suffix.lower() not in ("", ".csv", *FILE_PLUGINS):
        raise InputError(f"{out} must end in .csv, .mcap or .db3, or have no suffix")
    refuse_existing(out)
    recording = open_recording(source, settings)
    with recording.blamed():
        if out.suffix.lower() == ".csv":
            write_csv(out, recording.frames(), settings.mirrored)
        else:
            _write_bag(out, recording, settings.mirrored)
    if (labels := labels_path(source)).exists() and not labels_path(out).exists():
        labels_path(out).write_bytes(labels.read_bytes())


def _write_bag(out: Path, recording: Recording, mirrored: bool) -> None:
    """3D as an Azure Kinect's messages and 2D as yolo_ros's, which need no options to be read."""
    flat = recording.dimensions() == 2
    tracker, frames = (
        (FakeYolo(mirrored), recording.frames()) if flat else (FakeKinect(mirrored), with_ids(recording.frames()))
    )
    start_ns = recording.start_ns or FILE_EPOCH_NS
    with bag_writer(out) as write:
        if (first := next(frames, None)) is None:
            raise InputError("it has no frames")
        if first.arrival_ns:  # labels count from a bag's first message
            write(tracker.topic, tracker.typename, start_ns, tracker.encode(first.emptied(), start_ns))
        for frame in chain([first], frames):
            stamp_ns = frame.stamp_ns if recording.start_ns and frame.stamp_ns else start_ns + frame.arrival_ns
            write(tracker.topic, tracker.typename, start_ns + frame.arrival_ns, tracker.encode(frame, stamp_ns))
