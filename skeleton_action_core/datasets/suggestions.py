"""A model's actions as labels that `evaluate` accepts."""

from collections.abc import Iterable

from ..labels import Segment
from ..streaming.actions import Action

SHORTEST_S = 0.1


def as_segments(actions: Iterable[Action]) -> list[Segment]:
    """One person's never overlap."""
    segments = []
    free_from: dict[str, float] = {}
    for action in sorted(actions, key=lambda action: action.start):
        start = round(max(action.start, free_from.get(action.person, 0.0)), 3)
        end = free_from[action.person] = round(max(action.end, start + SHORTEST_S), 3)
        segments.append(Segment(start, end, action.label, action.person))
    return segments
