"""Whole recordings as the recogniser sees them, person by person, for training and for scoring clips."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..skeleton.frame import Frame
from ..skeleton.layout import Layout
from ..skeleton.resampling import resample, unpack
from .census import Census
from .clock import Moment
from .tracks import Track, Tracks


@dataclass(frozen=True)
class Performance:
    person: str
    times: np.ndarray  # (frames,) seconds, by the stamps
    arrivals: np.ndarray  # (frames,) seconds from the recording's start, as labels count
    rows: np.ndarray  # (frames, the model's joints, channels): see `resampling`
    metre: float = 1.0

    def beside(self, others: Iterable["Performance"], bodies: int) -> np.ndarray:
        """Rows (frames, bodies, joints, channels). The second body is the nearest of `others`, if any is there."""
        if bodies == 1:
            return self.rows[:, None]
        partner, nearest = np.zeros_like(self.rows), math.inf
        for other in others:
            shared = (self.arrivals > other.arrivals[0] - 0.5) & (self.arrivals < other.arrivals[-1] + 0.5)
            if other is not self and shared.mean() > 0.25:
                rows = resample(other.times, other.rows, self.times)
                gap = float(np.linalg.norm(unpack(rows.sum((0, 1)))[0] - unpack(self.rows.sum((0, 1)))[0]))
                if gap < nearest:
                    partner, nearest = rows, gap
        return np.stack([self.rows, partner], 1)


def performances(
    frames: Iterable[Frame], layout: Layout, dimensions: int, mirrored: bool = False, census: Census | None = None
) -> list[Performance]:
    """One for each unbroken track."""
    tracks = Tracks(layout, dimensions, math.inf, mirrored)
    moments: dict[Track, list[Moment]] = defaultdict(list)
    mappings = {}
    for frame in frames:
        if update := tracks.update(frame):
            if census:
                census.count(update[0], [track.person for track in update[1]])
            for track in update[1]:
                mappings[track] = tracks.mapping
                if not track.doubted:
                    moments[track].append(update[0])
    return [
        Performance(
            track.person,
            track.history.times,
            np.array([moment.arrival_ns / 1e9 for moment in seen]),
            mappings[track].apply(track.history.rows),
            track.body.metre,
        )
        for track, seen in moments.items()
    ]


def actors(pieces: list[Performance]) -> list[Performance]:
    """The one or two people whom a trimmed clip is about, each joined up across breaks in their track."""
    people: list[list[Performance]] = []
    for piece in sorted(pieces, key=lambda piece: -len(piece.times) * piece.metre):
        free = [parts for parts in people if not any(_overlap(piece, part) for part in parts)]
        if not free:
            people.append([piece])
        elif piece.metre > 0.5 * free[0][0].metre or len(people) == 1:
            max(free, key=lambda parts: parts[0].person == piece.person).append(piece)
    weights = [sum(len(part.times) * part.metre for part in parts) for parts in people]
    return [_join(parts) for parts, weight in zip(people[:2], weights) if weight >= 0.55 * weights[0]]


def _overlap(first: Performance, second: Performance) -> bool:
    return bool(first.times[0] <= second.times[-1] and second.times[0] <= first.times[-1])


def _join(parts: list[Performance]) -> Performance:
    ordered = sorted(parts, key=lambda part: part.times[0])
    times, arrivals, rows = (
        np.concatenate(values) for values in zip(*((p.times, p.arrivals, p.rows) for p in ordered))
    )
    return Performance(parts[0].person, times, arrivals, rows, parts[0].metre)
