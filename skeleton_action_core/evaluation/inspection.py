"""What a recording holds, and what looks wrong with it."""

from collections import Counter
from typing import Any

from ..errors import InputError
from ..skeleton.frame import Frame
from ..skeleton.layout import load_layout
from ..skeleton.mapping import JointMap
from ..sources.recording import Recording
from ..tracking.tracks import Tracks

MAX_IDS = 20


class Inspection:
    def __init__(self, recording: Recording) -> None:
        self._kind = recording.kind
        self._frames = 0
        self._bodies = 0
        self._most_at_once = 0
        self._has_ids = False
        self._end_s = 0.0
        self._metres = 0.0
        self._people = Counter[str]()
        self._missing = Counter[str]()
        self._first: Frame | None = None
        self._tracks: Tracks | None = None
        for frame in recording.frames():
            self._count(frame)

    def facts(self) -> dict[str, Any]:
        rate = (self._frames - 1) / self._end_s if self._end_s else 0.0
        facts: dict[str, Any] = {
            "kind": self._kind,
            "seconds": round(self._end_s, 2),
            "frames": self._frames,
            "rate_hz": round(rate, 1),
        }
        if not self._first or not self._bodies:
            return facts | {"people": 0, "problems": ["nobody is seen"]}
        missing = self._missing.most_common()
        return facts | {
            "dimensions": self._first.dimensions,
            "joints": list(self._first.layout.joints),
            "units_a_metre": float(f"{self._metres / self._bodies:.2g}"),
            "people": len(self._people),
            "most_at_once": self._most_at_once,
            "ids": [person for person, _ in self._people.most_common(MAX_IDS)],
            "ids_from": "the tracker" if self._has_ids else "position",
            "missing_joints": {joint: round(count / self._bodies, 3) for joint, count in missing},
            "problems": self._problems(self._first),
        }

    def _count(self, frame: Frame) -> None:
        self._frames += 1
        self._end_s = max(self._end_s, frame.arrival_ns / 1e9)
        if frame.ids and not self._tracks:
            self._first = frame
            solid = frame.dimensions == 3
            self._tracks = Tracks(
                frame.layout, frame.dimensions, 0.0, levels_camera=solid, expects_upright=True
            )
        present = self._tracks.update(frame).present if self._tracks else []
        self._most_at_once = max(self._most_at_once, len(present))
        for track in present:
            body = track.body
            self._people[track.name] += 1
            self._bodies += 1
            self._has_ids |= bool(body.id)
            self._metres += body.metre
            joints = zip(body.mapping.names, body.points)
            self._missing.update(joint for joint, point in joints if not point)

    def _problems(self, first: Frame) -> list[str]:
        assert self._tracks
        problems = [problem.text for problem in self._tracks.problems()]
        rare = [joint for joint, count in self._missing.items() if count > self._bodies / 2]
        if rare:
            problems.append(f"mostly missing: {', '.join(rare)}")
        try:
            JointMap(first.layout, load_layout("body"))
        except InputError as error:
            problems.append(f"the shipped models cannot be used: {error}")
        return problems
