"""Which reported actions are right."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

from ..labels import IDLE, IGNORE, Segment
from ..streaming.actions import Action

GRACE_S = 0.5


@dataclass(frozen=True)
class Matches:
    hits: list[tuple[Action, Segment]]
    false_alarms: list[Action]
    misses: list[Segment]


class Truth:
    """A recording's labels, for looking up by time."""

    def __init__(self, segments: Sequence[Segment]) -> None:
        self.segments = sorted(segments, key=lambda segment: segment.start)
        self._starts = [segment.start for segment in self.segments]
        self._longest = max((segment.end - segment.start for segment in segments), default=0.0)

    def during(self, person: str, start: float, end: float) -> list[Segment]:
        """That person's segments that touch the span."""
        near = self.segments[
            bisect_right(self._starts, start - self._longest - 1) : bisect_right(
                self._starts, end + 1e-6
            )
        ]
        return [
            segment
            for segment in near
            if segment.end >= start - 1e-6 and segment.person in ("", person)
        ]

    def label(self, person: str, time: float) -> str:
        found = self.during(person, time, time)
        return found[-1].label if found else IDLE

    def match(self, actions: Sequence[Action], min_overlap: float = 0.0) -> Matches:
        """An action is right if it is first reported between the start of an unmatched segment of
        its label and half a second after its end.

        With `min_overlap` it must instead have that intersection over union with it.
        """
        open_segments = {
            segment: None for segment in self.segments if segment.label not in (IDLE, IGNORE)
        }
        hits = []
        false_alarms = []
        for action in actions:
            timely = self.during(action.person, action.reported - GRACE_S, action.reported)
            near = timely
            if min_overlap:
                near = [
                    s
                    for s in self.during(action.person, action.start, action.end)
                    if _overlap(action, s) >= min_overlap
                ]
            segment = next(
                (s for s in near if s.label == action.label and s in open_segments), None
            )
            if segment:
                hits.append((action, segment))
                del open_segments[segment]
            elif self.label(action.person, action.reported) != IGNORE and {
                s.label for s in timely
            } != {IGNORE}:
                false_alarms.append(action)
        return Matches(hits, false_alarms, list(open_segments))


def _overlap(action: Action, segment: Segment) -> float:
    shared = min(action.end, segment.end) - max(action.start, segment.start)
    return shared / max(1e-9, max(action.end, segment.end) - min(action.start, segment.start))


def f1(hits: int, false_alarms: int, misses: int) -> float:
    """1 where there was nothing to find and nothing was reported."""
    return 2 * hits / (2 * hits + false_alarms + misses) if hits + false_alarms + misses else 1.0
