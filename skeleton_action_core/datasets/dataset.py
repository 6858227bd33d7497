"""Labelled recordings: either trimmed clips, or streams with segments."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TypeVar

from ..errors import InputError
from ..labels import IGNORE, Segment
from ..sources.recording import Recording

ALL = "all"


@dataclass(frozen=True)
class Example:
    recording: Recording
    label: str = ""  # a clip's
    segments: tuple[Segment, ...] = ()  # a stream's
    subject: str = ""
    tested_in: tuple[str, ...] = ()  # the protocols that test on it; the others train on it

    @property
    def labels(self) -> list[str]:
        return [self.label] if self.label else [segment.label for segment in self.segments]


Labelled = TypeVar("Labelled", Example, Segment)


@dataclass(frozen=True)
class Dataset:
    name: str
    examples: tuple[Example, ...]
    protocols: tuple[str, ...] = ()  # the first is the default
    mirrored: bool = False
    up_known: bool = True  # and not just assumed

    def __post_init__(self) -> None:
        if not self.examples:
            raise InputError(f"{self.name}: no recordings were found")

    @property
    def is_clips(self) -> bool:
        return bool(self.examples[0].label)

    def dimensions(self) -> int:
        """2 or 3, by the first person; 3 if there is none."""
        for example in self.examples:
            with suppress(InputError):  # which is raised again when that recording is used
                dimensions = example.recording.dimensions(default=0)
                if dimensions:
                    return dimensions
        return 3

    def renamed(self, names: Mapping[str, str]) -> "Dataset":
        """With labels replaced, whatever their letter case.

        Clips that become `ignore` are left out.
        """
        known = {old.casefold(): new for old, new in names.items()}

        def rename(item: Labelled) -> Labelled:
            return replace(item, label=known.get(item.label.casefold(), item.label))

        examples = [
            replace(rename(example), segments=tuple(map(rename, example.segments)))
            for example in self.examples
        ]
        return replace(
            self, examples=tuple(example for example in examples if example.label != IGNORE)
        )

    def part(self, test: bool, protocol: str = "") -> "Dataset":
        """One side of a standard split.

        A user's own data, and the protocol `all`, give everything.
        """
        if protocol == ALL or not (protocol or self.protocols):
            return self
        protocol = protocol or self.protocols[0]
        if protocol not in self.protocols:
            raise InputError(
                f"{self.name} has no protocol '{protocol}'; it has:"
                f" {', '.join((*self.protocols, ALL))}"
            )
        examples = tuple(
            example for example in self.examples if (protocol in example.tested_in) == test
        )
        return replace(
            self,
            name=f"{self.name} ({protocol}, {'test' if test else 'training'} part)",
            examples=examples,
        )
