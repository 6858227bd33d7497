"""Who is in a recording, and for how long: what its labels are checked against."""

from collections.abc import Collection

from ..sources.datasets.dataset import Example
from ..sources.files.labels import check_fit
from .clock import Moment


class Census:
    def __init__(self) -> None:
        self.people: set[str] = set()
        self.end_s = 0.0
        self._occupied = self._crowded = 0

    def count(self, moment: Moment, people: Collection[str]) -> None:
        self.people.update(people)
        self.end_s = max(self.end_s, moment.arrival_ns / 1e9)
        self._occupied += len(people) > 0
        self._crowded += len(people) > 1

    def check(self, example: Example) -> None:
        """A phantom body for a moment does not make a crowd."""
        end_s = max(self.end_s, example.recording.duration_s)
        check_fit(example.segments, end_s, self.people, crowded=self._crowded > 0.1 * self._occupied)
