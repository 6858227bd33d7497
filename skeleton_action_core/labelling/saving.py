"""Applies the page's changes to a labels file, so that nothing that is in it can be lost."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from msgspec import Meta, Struct

from ..datasets.label_files import check_times, labels_text, read_labels
from ..errors import InputError
from ..labels import Segment, label_name
from ..storage import atomic_output

MAX_TEXT = 100
Time = Annotated[float, Meta(ge=0, le=1e9)]


class SentSegment(Struct, frozen=True):
    start: Time
    end: Time
    label: str
    person: str = ""
    notes: tuple[tuple[str, str], ...] = ()


class Change(Struct, frozen=True):
    remove: list[SentSegment]
    add: list[SentSegment]


def stored_labels(path: Path) -> tuple[Segment, ...]:
    return read_labels(path) if path.exists() else ()


def apply_change(path: Path, change: Change, check_new: Callable[[list[Segment]], None]) -> None:
    """To the file as it is now, whoever else has written to it.

    It is replaced whole, or not at all.
    """
    with _locked(path.parent) as folder:
        stored = stored_labels(path)
        present = set(map(_identity, stored))
        removed = set(map(_identity, change.remove))
        added = list(map(_checked, change.add))
        if set(map(_identity, added)) <= present and not removed & present:
            return  # it was saved, and only the answer got lost
        if not removed <= present:
            raise InputError("that label has been changed elsewhere, perhaps in another tab")
        segments = [segment for segment in stored if _identity(segment) not in removed] + added
        segments.sort(key=lambda segment: segment.start)
        check_times([replace(s, origin=f"at {s.start:.1f} s") for s in segments])
        check_new(added)
        with atomic_output(path.resolve(), overwrite=True) as draft, draft.open("wb") as file:
            file.write(labels_text(segments).encode())
            file.flush()
            os.fsync(file.fileno())
            read_labels(draft)  # as `evaluate` will
        os.fsync(folder)


def _identity(segment: Segment | SentSegment) -> tuple[float, float, str, str]:
    return round(segment.start, 6), round(segment.end, 6), segment.label, segment.person


def _checked(sent: SentSegment) -> Segment:
    origin = f"at {sent.start:.1f} s"
    for text in (sent.label, sent.person):
        if len(text) > MAX_TEXT or not text.isprintable():
            raise InputError(f"{origin}: a name must be one line of up to {MAX_TEXT} characters")
    label = label_name(sent.label.strip(), origin)
    return Segment(round(sent.start, 6), round(sent.end, 6), label, sent.person, origin, sent.notes)


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """Against other threads and other servers. Yields the folder's descriptor."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)
