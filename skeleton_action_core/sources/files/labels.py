"""The labels file beside a recording: `start,end,label` and perhaps `person`."""

import csv
from collections.abc import Iterable
from pathlib import Path

from ...errors import InputError
from ...model.spec import IDLE, IGNORE, UNKNOWN
from ..recording import Segment
from .table import Table, person_id, to_cell

SUFFIX = ".labels.csv"
FILE_SUFFIXES = (".csv", ".mcap", ".db3", ".json", ".skeleton")
OVERRUN_S = 0.5


def labels_path(recording: Path) -> Path:
    path = recording if recording.name not in ("", "..") else recording.resolve()
    return path.with_name((path.stem if path.suffix.lower() in FILE_SUFFIXES else path.name) + SUFFIX)


def label_name(text: str, origin: object) -> str:
    if not text or text.lower() == UNKNOWN:
        raise InputError(f"{origin}: the label is '{text}'; name the action, or use '{IDLE}' or '{IGNORE}'")
    return text.lower() if text.lower() in (IDLE, IGNORE) else text


def read_labels(path: Path) -> tuple[Segment, ...]:
    table = Table(path, lambda names: {"start", "end", "label"} <= set(names), "start, end and label")
    segments = []
    for record in table.records():
        start, end = table.seconds(record["start"], "start"), table.seconds(record["end"], "end")
        if not 0 <= start < end:
            raise InputError(
                f"{table.place}: it runs from {start:g} to {end:g} s; it must start at 0 or later, and end after that"
            )
        label = label_name(record["label"], table.place)
        segments.append(Segment(start, end, label, person_id(record.get("person", "")), table.place))
    segments.sort(key=lambda segment: segment.start)
    _check_overlaps(segments)
    return tuple(segments)


def _check_overlaps(segments: list[Segment]) -> None:
    running: list[Segment] = []
    for segment in segments:
        running = [other for other in running if other.end > segment.start + 1e-6]
        for other in running:
            if other.person == segment.person or not (other.person and segment.person):
                raise InputError(f"{segment.origin}: {segment.label} overlaps {other.label} ({other.origin})")
        running.append(segment)


def check_fit(segments: Iterable[Segment], end_s: float, people: set[str], crowded: bool) -> None:
    """Whether labels suit a recording of that length with those people in it."""
    for segment in segments:
        if segment.end > end_s + OVERRUN_S:
            raise InputError(
                f"{segment.origin}: {segment.label} ends at {segment.end:g} s, but the recording at {end_s:.2f} s"
            )
        if segment.person and segment.person not in people:
            found = ", ".join(sorted(people)[:20]) or "nobody"
            raise InputError(f"{segment.origin}: person '{segment.person}' is not in the recording, which has {found}")
        if crowded and not segment.person and segment.label not in (IDLE, IGNORE):
            raise InputError(f"{segment.origin}: the recording has several people at once; add a person column")


def write_labels(path: Path, segments: Iterable[Segment]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["start", "end", "label", "person"])
        rows.writerows([f"{s.start:.3f}", f"{s.end:.3f}", to_cell(s.label), to_cell(s.person)] for s in segments)
