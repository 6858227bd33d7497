"""A user's own data: recordings with labels beside them, or one sub-folder of clips per label."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ..errors import InputError
from ..labels import IGNORE, label_name
from ..sources.files.bag import Bag
from ..sources.files.opening import (
    LABELS_SUFFIX,
    SUBJECTS,
    entries,
    is_bag,
    is_recording,
    open_recording,
    recordings_in,
)
from ..sources.options import InputOptions
from .dataset import Dataset, Example
from .label_files import labels_path, read_labels
from .subjects import read_subjects, subject_of


def own_dataset(
    paths: Sequence[Path],
    options: InputOptions,
    labels_topic: str = "",
    errors: list[InputError] | None = None,
) -> Dataset:
    """With a list for `errors`, a recording that cannot be opened is left out and noted there."""
    finder = _Finder(options, labels_topic, errors)
    found = [example for path in paths for example in finder.examples(path)]
    examples = {example.recording.path.resolve(): example for example in found}  # each once
    if len({bool(example.label) for example in found}) > 1:
        raise InputError(
            "the inputs mix folders of clips with labelled recordings; give one kind at a time"
        )
    if errors and not examples:
        raise errors[0]
    return Dataset(
        ", ".join(path.resolve().name for path in paths),
        tuple(examples.values()),
        mirrored=options.mirrored,
        up_known=bool(options.up),
    )


class _Finder:
    def __init__(
        self, options: InputOptions, labels_topic: str, errors: list[InputError] | None
    ) -> None:
        self._options = options
        self._labels_topic = labels_topic
        self._errors = errors

    def examples(self, path: Path) -> list[Example]:
        if not path.is_dir() or is_recording(path):
            return _with_subjects(self._opened([path]), path.parent, whole_folder=False)
        if self._holds_streams(path):
            recordings = recordings_in(path)
            _check_all_used(path, recordings)
            return _with_subjects(self._opened(recordings), path, whole_folder=True)
        examples = []
        for folder in entries(path):
            if folder.is_dir() and folder.name.lower() != IGNORE:
                examples += self._opened(_clips(folder), label_name(folder.name.strip(), folder))
        return _with_subjects(examples, path, whole_folder=True)

    def _holds_streams(self, folder: Path) -> bool:
        inside = entries(folder)
        if self._labels_topic or _label_files(folder):
            return True
        if any(entry.is_file() and is_recording(entry) for entry in inside):
            return True
        return all((entry / "metadata.yaml").exists() for entry in inside)

    def _opened(self, paths: list[Path], label: str = "") -> list[Example]:
        examples = []
        for path in paths:
            try:
                examples.append(self._example(path, label))
            except InputError as error:
                if self._errors is None:
                    raise
                self._errors.append(error)
        return examples

    def _example(self, path: Path, label: str) -> Example:
        recording = open_recording(path, self._options)
        if label:
            return Example(recording, label)
        if self._labels_topic and is_bag(path):
            return Example(recording, segments=Bag(path).segments(self._labels_topic))
        labels = labels_path(recording.path)
        if not labels.is_file():
            other_way = ", or name a topic with --labels-topic" if is_bag(path) else ""
            raise InputError(
                f"{path} has no labels: make them with `skeleton-action label`, "
                f"or write {labels} with the columns start,end,label{other_way}"
            )
        return Example(recording, segments=read_labels(labels))


def _clips(folder: Path) -> list[Path]:
    clips = recordings_in(folder)
    if not clips:
        raise InputError(
            f"{folder} holds no clips of '{folder.name}'; "
            "for a public data set's own files, add --dataset"
        )
    return clips


def _label_files(folder: Path) -> list[Path]:
    paths = folder.rglob(f"*{LABELS_SUFFIX}")
    return [p for p in paths if not any(part[0] in ".~" for part in p.relative_to(folder).parts)]


def _check_all_used(folder: Path, recordings: list[Path]) -> None:
    used = set(map(labels_path, recordings))
    for path in _label_files(folder):
        if path not in used:
            raise InputError(f"{path} has no recording beside it")


def _with_subjects(examples: list[Example], folder: Path, whole_folder: bool) -> list[Example]:
    if not (folder / SUBJECTS).is_file():
        return examples
    subjects = read_subjects(folder / SUBJECTS)
    result = []
    for example in examples:
        path = example.recording.path.relative_to(folder)
        subject = subject_of(path, subjects)
        if whole_folder and not subject:
            raise InputError(
                f"{folder / SUBJECTS} does not list {path}; "
                "add it, so that nobody is on both sides of a split"
            )
        result.append(replace(example, subject=subject))
    return result
