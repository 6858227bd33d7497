"""Whole recordings as the recogniser sees them, person by person, for training and for scoring
clips.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

import numpy as np

from ..skeleton.frame import Frame
from ..skeleton.layout import Layout
from ..skeleton.resampling import resample, unpack
from .track import Track
from .tracks import Tracks, Update

PARTNER_SHARE = 0.25  # of somebody's time, for which a partner must be there
NEARLY_S = 0.5
SAME_SIZE = 0.5  # a track that is smaller than this against a person's is somebody far behind
SECOND_ACTOR = 0.55  # of the first one's prominence


@dataclass(frozen=True)
class Performance:
    """One person's unbroken track."""

    person: str
    times: np.ndarray  # (frames,) seconds, by the stamps
    arrivals: np.ndarray  # (frames,) seconds from the recording's start, as labels count
    rows: np.ndarray  # (frames, the model's joints, channels): see `resampling`
    metre: float = 1.0
    names: frozenset[str] = frozenset()  # all that results have called them, as ids change

    def poses_m(self, root: int | None = None) -> np.ndarray:
        """(frames, joints, 2 or 3) with NaN for missing joints; from the joint `root` if given."""
        points, weights = unpack(self.rows)
        poses = np.where(weights[..., None] > 0, points / self.metre, np.nan)
        return poses if root is None else poses - poses[:, [root]]

    def beside(self, others: Iterable["Performance"], bodies: int) -> np.ndarray:
        """Rows (frames, bodies, joints, channels).

        The second body is the nearest of `others`, if any is there.
        """
        if bodies == 1:
            return self.rows[:, None]
        partner = np.zeros_like(self.rows)
        nearest = math.inf
        for other in others:
            after_start = self.arrivals > other.arrivals[0] - NEARLY_S
            before_end = self.arrivals < other.arrivals[-1] + NEARLY_S
            if other is self or (after_start & before_end).mean() <= PARTNER_SHARE:
                continue
            rows = resample(other.times, other.rows, self.times)
            gap = math.dist(_mean_place(rows), _mean_place(self.rows))
            if gap < nearest:
                partner = rows
                nearest = gap
        return np.stack([self.rows, partner], 1)


def performances(
    frames: Iterable[Frame],
    layout: Layout,
    dimensions: int,
    mirrored: bool = False,
    levels_camera: bool = False,
    watch: Callable[[Update], None] | None = None,
) -> list[Performance]:
    """One for each unbroken track. `watch` is shown what each frame changes."""
    tracks = Tracks(layout, dimensions, math.inf, mirrored, levels_camera)
    times: dict[Track, list[float]] = defaultdict(list)
    arrivals: dict[Track, list[float]] = defaultdict(list)
    names: dict[Track, dict[str, None]] = defaultdict(dict)
    for frame in frames:
        update = tracks.update(frame)
        if watch:
            watch(update)
        for track in update.present:
            names[track][track.name] = None
            times[track].append(track.time)
            arrivals[track].append(update.moment.arrival_ns / 1e9)

    found = []
    for track, called in names.items():
        kept = track.history.times
        delays = np.interp(kept, times[track], np.subtract(arrivals[track], times[track]))
        rows = track.body.mapping.apply(track.history.rows)
        name = next(iter(called))
        metre = track.body.metre
        found.append(Performance(name, kept, kept + delays, rows, metre, frozenset(called)))
    return found


def actors(tracks: list[Performance]) -> list[Performance]:
    """The one or two people whom a trimmed clip is about, joined up across breaks in tracking."""
    people: list[list[Performance]] = []
    for track in sorted(tracks, key=_prominence, reverse=True):
        free = [parts for parts in people if not any(_overlap(track, part) for part in parts)]
        if not free:
            people.append([track])
        elif track.metre > SAME_SIZE * free[0][0].metre or len(people) == 1:
            max(free, key=lambda parts: parts[0].person == track.person).append(track)
    prominences = [sum(map(_prominence, parts)) for parts in people]
    return [
        _join(parts)
        for parts, prominence in zip(people[:2], prominences)
        if prominence >= SECOND_ACTOR * prominences[0]
    ]


def _prominence(track: Performance) -> float:
    return len(track.times) * track.metre


def _mean_place(rows: np.ndarray) -> np.ndarray:
    return unpack(rows.sum((0, 1)))[0]


def _overlap(first: Performance, second: Performance) -> bool:
    return bool(first.times[0] <= second.times[-1] and second.times[0] <= first.times[-1])


def _join(parts: list[Performance]) -> Performance:
    ordered = sorted(parts, key=lambda part: part.times[0])
    return replace(
        parts[0],
        times=np.concatenate([part.times for part in ordered]),
        arrivals=np.concatenate([part.arrivals for part in ordered]),
        rows=np.concatenate([part.rows for part in ordered]),
    )
