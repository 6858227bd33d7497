"""Writes a recording in another form, with labels that still fit it."""

from dataclasses import replace
from itertools import chain
from pathlib import Path

from ..errors import InputError
from ..outputs.bag_writer import FILE_PLUGINS, bag_writer
from ..outputs.csv_writer import write_csv
from ..outputs.replay import FakeKinect, FakeTracker, FakeYolo
from ..sources.files.opening import open_recording
from ..sources.options import InputOptions
from ..sources.recording import Recording
from ..storage import atomic_output, refuse_existing
from ..tracking.naming import with_ids
from .label_files import labels_path, labels_text, read_labels

FILE_EPOCH_NS = 1_000_000_000  # a stamp of zero would mean that there is none


def convert_recording(source: Path, out: Path, options: InputOptions) -> None:
    if out.suffix.lower() not in ("", ".csv", *FILE_PLUGINS):
        raise InputError(f"{out} must end in .csv, .mcap or .db3, or have no suffix")
    refuse_existing(out)
    recording = open_recording(source, options)
    renumbered: dict[str, int] = {}
    with atomic_output(out) as draft:
        with recording.blamed():
            if out.suffix.lower() == ".csv":
                write_csv(draft, recording.frames(), options.mirrored)
            else:
                renumbered = _write_bag(draft, recording, options.mirrored)
        labels = _labels_for(recording.path, renumbered)
        _refuse_other_labels(recording.path, out, labels)
    if labels is not None and not labels_path(out).exists():
        with atomic_output(labels_path(out)) as draft:
            draft.write_bytes(labels)


def _labels_for(source: Path, renumbered: dict[str, int]) -> bytes | None:
    path = labels_path(source)
    if not path.exists():
        return None
    segments = read_labels(path) if renumbered else ()
    if not any(segment.person in renumbered for segment in segments):
        return path.read_bytes()
    renamed = [replace(s, person=str(renumbered.get(s.person, s.person))) for s in segments]
    return labels_text(renamed).encode()


def _refuse_other_labels(source: Path, out: Path, labels: bytes | None) -> None:
    """Labels that lie at the output would be taken for the new recording's."""
    path = labels_path(out)
    if path.exists() and path.read_bytes() != labels:
        shared = path.resolve() == labels_path(source).resolve()
        reason = "the people get other ids" if shared else "they are not this recording's"
        raise InputError(
            f"the labels in {path} would not fit {out}, as {reason}; choose another name"
        )


def _write_bag(out: Path, recording: Recording, mirrored: bool) -> dict[str, int]:
    """3D as an Azure Kinect's messages and 2D as yolo_ros's. Returns the ids that have changed."""
    flat = recording.dimensions() == 2
    tracker: FakeTracker = FakeYolo(mirrored) if flat else FakeKinect(mirrored)
    frames = recording.frames() if flat else with_ids(recording.frames())
    start_ns = recording.start_ns or FILE_EPOCH_NS
    first = next(frames, None)
    if first is None:
        raise InputError("it has no frames")
    with bag_writer(out) as write:
        if first.arrival_ns:  # labels count from a bag's first message
            write(
                tracker.topic, tracker.typename, start_ns, tracker.encode(first.emptied(), start_ns)
            )
        for frame in chain([first], frames):
            time_ns = start_ns + frame.arrival_ns
            stamp_ns = frame.stamp_ns if recording.start_ns and frame.stamp_ns else time_ns
            write(tracker.topic, tracker.typename, time_ns, tracker.encode(frame, stamp_ns))
    return tracker.renumbered
