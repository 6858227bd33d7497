"""Poses and lanes as the plain values that the player and the timeline in `page/` take."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..skeleton.mapping import JointMap
from ..tracking.body import Body

PAGE = Path(__file__).parent / "page"
CENTIMETRES = 100

Plain = dict[str, Any]


def bones_of(mapping: JointMap) -> list[tuple[int, int]]:
    """Without those to the ears, which only clutter a figure."""
    bones = [bone for bone in mapping.bones if not mapping.names[bone.lower].endswith("_ear")]
    return [(bone.upper, bone.lower) for bone in bones] + [(a, b) for a, b in mapping.hips]


def plain_frame(time: float, people: Iterable[tuple[str, Body]], metre: float) -> Plain:
    """`people` are names and bodies, and `metre` is the recording's usual one."""
    scale = CENTIMETRES / metre
    figures = []
    for name, body in people:
        dimensions = len(body.low)
        starts = range(0, len(body.row), dimensions + 2)
        points = [
            [round(scale * value) for value in body.row[start : start + dimensions]]
            if seen
            else None
            for start, seen in zip(starts, body.points)
        ]
        figures.append({"name": name, "points": points})
    return {"time": round(time, 3), "people": figures}


class Lanes:
    """From when to when each person is there."""

    def __init__(self) -> None:
        self._spans: dict[str, Plain] = {}

    def note(self, time: float, people: Iterable[str]) -> None:
        for person in people:
            span = self._spans.get(person)
            if span is None:
                self._spans[person] = {"person": person, "start": time, "end": time}
            elif time > span["end"]:
                span["end"] = time

    def plain(self) -> list[Plain]:
        return [dict(span) for span in list(self._spans.values())]
