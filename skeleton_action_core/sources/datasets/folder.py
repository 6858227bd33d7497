"""A user's own data: recordings with labels beside them, or one sub-folder of clips per label."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ...errors import InputError
from ...model.spec import IGNORE
from ..files.bag import Bag
from ..files.labels import SUFFIX, label_name, labels_path, read_labels
from ..files.opening import is_bag, is_recording, open_recording
from ..files.table import Table, to_cell
from ..options import InputOptions
from .dataset import Dataset, Example

SUBJECTS = "subjects.csv"


def own_dataset(paths: Sequence[Path], options: InputOptions, labels_topic: str = "") -> Dataset:
    examples = [example for path in paths for example in _examples(path, options, labels_topic)]
    if len({bool(example.label) for example in examples}) > 1:
        raise InputError("the inputs mix folders of clips with labelled recordings; give one kind at a time")
    return Dataset(
        ", ".join(path.resolve().name for path in paths),
        tuple(examples),
        mirrored=options.mirrored,
        up_known=bool(options.up),
    )


def _examples(path: Path, options: InputOptions, labels_topic: str) -> list[Example]:
    if not path.is_dir() or is_recording(path):
        return _with_subjects([_stream(path, options, labels_topic)], path.parent, whole_folder=False)
    entries = _entries(path)
    labelled = labels_topic or any(entry.name.lower().endswith(SUFFIX) for entry in path.iterdir())
    if (
        labelled
        or any(entry.is_file() and is_recording(entry) for entry in entries)
        or all(map(_has_metadata, entries))
    ):
        examples = [_stream(entry, options, labels_topic) for entry in entries if is_recording(entry)]
        _check_all_used(path, examples)
    else:
        examples = [
            Example(open_recording(clip, options), label_name(folder.name.strip(), folder))
            for folder in entries
            if folder.is_dir() and folder.name.lower() != IGNORE
            for clip in _clips(folder)
        ]
    return _with_subjects(examples, path, whole_folder=True)


def _has_metadata(path: Path) -> bool:
    return (path / "metadata.yaml").exists()


def _entries(folder: Path) -> list[Path]:
    """Without labels, and without what operating systems and spreadsheets leave behind."""
    return [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", "~$", "__MACOSX"))
        and not path.name.lower().endswith(SUFFIX)
        and path.name.lower() != SUBJECTS
    ]


def _clips(folder: Path) -> list[Path]:
    if not (clips := [path for path in _entries(folder) if is_recording(path)]):
        raise InputError(
            f"{folder} holds no clips of '{folder.name}'; for a public data set's own files, add --dataset"
        )
    return clips


def _check_all_used(folder: Path, examples: list[Example]) -> None:
    used = {labels_path(example.recording.path) for example in examples}
    for path in folder.glob(f"[!.]*{SUFFIX}"):
        if path not in used:
            raise InputError(f"{path} has no recording beside it")


def _stream(path: Path, options: InputOptions, labels_topic: str) -> Example:
    recording = open_recording(path, options)
    if labels_topic and is_bag(path):
        return Example(recording, segments=Bag(path).segments(labels_topic))
    if not (labels := labels_path(recording.path)).is_file():
        other_way = ", or name a topic with --labels-topic" if is_bag(path) else ""
        raise InputError(f"{path} has no labels: write {labels} with the columns start,end,label{other_way}")
    return Example(recording, segments=read_labels(labels))


def _with_subjects(examples: list[Example], folder: Path, whole_folder: bool) -> list[Example]:
    """A recording may be named with or without its suffix and its label's folder."""
    if not (folder / SUBJECTS).is_file():
        return examples
    subjects = _read_subjects(folder / SUBJECTS)
    result = []
    for example in examples:
        path = example.recording.path.relative_to(folder)
        names = [
            name
            for name in (path.as_posix(), path.with_suffix("").as_posix(), path.name, path.stem)
            if name in subjects
        ]
        if whole_folder and not names:
            raise InputError(
                f"{folder / SUBJECTS} does not list {path}; add it, so that nobody is on both sides of a split"
            )
        result.append(replace(example, subject=subjects[names[0]] if names else ""))
    return result


def _read_subjects(path: Path) -> dict[str, str]:
    table = Table(path, lambda names: {"recording", "subject"} <= set(names), "recording and subject")
    subjects: dict[str, str] = {}
    for record in table.records():
        name = record["recording"].replace("\\", "/").removeprefix("./").rstrip("/")
        if not record["subject"] or subjects.setdefault(name, record["subject"]) != record["subject"]:
            raise InputError(f"{table.place}: {name} needs exactly one subject")
    return subjects


def add_subject(folder: Path, recording: str, subject: str) -> None:
    """Adds a row, in the file's own dialect. A new file lists the folder's other recordings as a subject each."""
    path, columns, delimiter = folder / SUBJECTS, ["recording", "subject"], ","
    rows = [{"recording": recording, "subject": subject}]
    if path.exists():
        table = Table(path, lambda names: set(columns) <= set(names), "recording and subject")
        columns, delimiter = table.columns, table.delimiter
    else:
        others = [entry.name for entry in _entries(folder) if is_recording(entry) and entry.name != recording]
        rows = [
            dict(zip(columns, columns)),
            *({"recording": to_cell(name), "subject": to_cell(name)} for name in others),
            *rows,
        ]
    with path.open("a", encoding="utf-8", newline="") as file:
        if file.tell() and not path.read_bytes().endswith(b"\n"):
            file.write("\r\n")
        csv.DictWriter(file, columns, delimiter=delimiter).writerows(rows)
