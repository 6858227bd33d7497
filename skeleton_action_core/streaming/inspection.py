"""What a recording holds, and what looks wrong with it."""

from collections import Counter
from typing import Any

import numpy as np

from ..errors import InputError
from ..skeleton.frame import Frame
from ..skeleton.history import MAX_GAP_S
from ..skeleton.layout import load_layout
from ..skeleton.mapping import JointMap
from ..sources.recording import Recording
from .posture import UprightCheck
from .tracks import Tracks


class Inspection:
    def __init__(self, recording: Recording) -> None:
        self._kind = recording.kind
        self._frames = self._bodies = self._most = self._gaps = self._with_ids = 0
        self._end_s = 0.0
        self._people, self._missing = Counter[str](), Counter[str]()
        self._trunk, self._metres = np.zeros(3), 0.0
        self._first: Frame | None = None
        self._tracks: Tracks | None = None
        self._upright = UprightCheck(expected=True)
        for frame in recording.frames():
            self._count(frame)

    def _count(self, frame: Frame) -> None:
        self._gaps += frame.arrival_ns / 1e9 - self._end_s > MAX_GAP_S and self._frames > 0
        self._frames, self._end_s = self._frames + 1, max(self._end_s, frame.arrival_ns / 1e9)
        if frame.ids and not self._tracks:
            self._first, self._tracks = frame, Tracks(frame.layout, frame.dimensions, 0.0)
        if not (self._tracks and (update := self._tracks.update(frame))):
            return
        present, mapping = update[1], self._tracks.mapping
        self._people.update(track.person for track in present)
        self._most, self._bodies = max(self._most, len(present)), self._bodies + len(present)
        if not self._upright.settled:
            self._upright.look([track.body for track in present], mapping, frame.up)
        for track in present:
            self._with_ids += track.has_id
            self._metres += track.body.metre
            self._missing.update(
                frame.layout.joints[joint] for joint, point in zip(mapping.used, track.body.points) if not point
            )
            self._trunk[: frame.dimensions] += track.body.span(mapping.trunk) or 0.0

    def facts(self) -> dict[str, Any]:
        rate = (self._frames - 1) / self._end_s if self._end_s else 0.0
        facts: dict[str, Any] = {
            "kind": self._kind,
            "seconds": round(self._end_s, 2),
            "frames": self._frames,
            "rate_hz": round(rate, 1),
        }
        if not (self._first and self._bodies):
            return facts | {"people": 0, "problems": ["nobody is seen"]}
        return facts | {
            "dimensions": self._first.dimensions,
            "joints": list(self._first.layout.joints),
            "units_a_metre": float(f"{self._metres / self._bodies:.2g}"),
            "people": len(self._people),
            "most_at_once": self._most,
            "ids": [person for person, _ in self._people.most_common(20)],
            "ids_from": "the tracker" if self._with_ids else "position",
            "missing_joints": {joint: round(count / self._bodies, 3) for joint, count in self._missing.most_common()},
            "problems": self._problems(rate),
        }

    def _problems(self, rate: float) -> list[str]:
        assert self._first and self._tracks
        clock, axis = self._tracks.clock, int(np.abs(self._trunk).argmax())
        up = f"{'-' * bool(self._trunk[axis] < 0)}{'xyz'[axis]}"
        rare = [joint for joint, count in self._missing.items() if count > self._bodies / 2]
        checks = {
            f"nobody is upright; if they stand or sit, use --up {up}": not self._upright.passed,
            f"{rate:.1f} frames a second is slow, so quick actions will be missed; are the times in seconds?": rate
            < 4.5,
            f"{clock.dropped} frames are late or repeated, and are dropped": clock.dropped,
            f"time jumps back {clock.passes - 1} times": clock.passes > 1,
            f"{self._gaps} gaps are longer than {MAX_GAP_S:g} s, and end any action": self._gaps,
            "there are no time stamps, so arrival times are used": clock.unstamped,
            f"mostly missing: {', '.join(rare)}": rare,
        }
        problems = [text for text, found in checks.items() if found]
        try:
            JointMap(self._first.layout, load_layout("body"))
        except InputError as error:
            problems.append(f"the shipped models cannot be used: {error}")
        return problems
