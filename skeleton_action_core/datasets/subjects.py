"""`subjects.csv`: who is in each recording of a folder."""

import csv
from pathlib import Path

from ..errors import InputError
from ..sources.files.opening import SUBJECTS, entries, is_recording
from ..sources.files.table import Table, to_cell

COLUMNS = ["recording", "subject"]


def _open(path: Path) -> Table:
    return Table(path, lambda names: set(COLUMNS) <= set(names), "recording and subject")


def read_subjects(path: Path) -> dict[str, str]:
    """By recording. Names that differ only in letter case are one person."""
    table = _open(path)
    subjects: dict[str, str] = {}
    spellings: dict[str, str] = {}
    for record in table.records():
        name = record["recording"].replace("\\", "/").removeprefix("./").rstrip("/")
        subject = spellings.setdefault(record["subject"].casefold(), record["subject"])
        if not subject or subjects.setdefault(name, subject) != subject:
            raise InputError(f"{table.place}: {name} needs exactly one subject")
    return subjects


def subject_of(recording: Path, subjects: dict[str, str]) -> str:
    """A recording may be listed with or without its suffix and its folders. Empty if it is not."""
    without_suffix = recording.with_suffix("")
    names = recording.as_posix(), without_suffix.as_posix(), recording.name, recording.stem
    return next((subjects[name] for name in names if name in subjects), "")


def add_subject(folder: Path, recording: str, subject: str) -> None:
    """Adds a row, in the file's own dialect. A new file has each other recording as a subject."""
    path = folder / SUBJECTS
    columns = COLUMNS
    delimiter = ","
    rows = []
    if path.exists():
        table = _open(path)
        columns = table.columns
        delimiter = table.delimiter
    else:
        others = [e.name for e in entries(folder) if is_recording(e) and e.name != recording]
        rows.append(dict(zip(columns, columns)))
        rows += [dict.fromkeys(columns, to_cell(name)) for name in others]
    rows.append({"recording": recording, "subject": subject})
    with path.open("a", encoding="utf-8", newline="") as file:
        if file.tell() and not path.read_bytes().endswith(b"\n"):
            file.write("\r\n")
        csv.DictWriter(file, columns, delimiter=delimiter).writerows(rows)
