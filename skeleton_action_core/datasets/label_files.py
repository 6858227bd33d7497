"""The labels file beside a recording: `start,end,label` and perhaps `person`."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from ..errors import InputError
from ..labels import Segment, label_name
from ..skeleton.frame import person_id
from ..sources.files.opening import LABELS_SUFFIX, recording_name
from ..sources.files.table import Table, to_cell
from ..storage import atomic_output

COLUMNS = ("start", "end", "label", "person")
TOUCHING_S = 1e-6


def labels_path(recording: Path) -> Path:
    path = recording if recording.name not in ("", "..") else recording.resolve()
    return path.with_name(recording_name(path) + LABELS_SUFFIX)


def read_labels(path: Path) -> tuple[Segment, ...]:
    table = Table(path, lambda names: set(COLUMNS[:3]) <= set(names), "start, end and label")
    segments = []
    for record in table.records():
        start = table.seconds(record["start"], "start")
        end = table.seconds(record["end"], "end")
        label = label_name(record["label"], table.place)
        person = person_id(record.get("person", ""))
        notes = tuple((name, text) for name, text in record.items() if name not in COLUMNS)
        segments.append(Segment(start, end, label, person, table.place, notes))
    segments.sort(key=lambda segment: segment.start)
    check_times(segments)
    return tuple(segments)


def check_times(segments: list[Segment]) -> None:
    """They must be in order."""
    running: list[Segment] = []
    for segment in segments:
        if not 0 <= segment.start < segment.end:
            raise InputError(
                f"{segment.origin}: it runs from {segment.start:g} to {segment.end:g} s; "
                "it must start at 0 or later, and end after that"
            )
        running = [other for other in running if other.end > segment.start + TOUCHING_S]
        for other in running:
            if other.person == segment.person or not (other.person and segment.person):
                raise InputError(
                    f"{segment.origin}: {segment.label} overlaps {other.label} ({other.origin})"
                )
        running.append(segment)


def labels_text(segments: Iterable[Segment]) -> str:
    """Columns of the user's own are kept."""
    segments = list(segments)
    others = list(dict.fromkeys(name for segment in segments for name, _ in segment.notes))
    text = io.StringIO()
    rows = csv.writer(text)
    rows.writerow([*COLUMNS, *map(to_cell, others)])
    for segment in segments:
        notes = dict(segment.notes)
        words = [segment.label, segment.person, *(notes.get(name, "") for name in others)]
        rows.writerow([_time_text(segment.start), _time_text(segment.end), *map(to_cell, words)])
    return text.getvalue()


def _time_text(seconds: float) -> str:
    """To the millisecond, or to the microsecond if it has one."""
    return f"{seconds:.6f}".removesuffix("000")


def write_labels(path: Path, segments: Iterable[Segment], overwrite: bool = False) -> None:
    with atomic_output(path, overwrite) as draft:
        draft.write_bytes(labels_text(segments).encode())
