"""Finds where the performer did a prompted action, or why that cannot be told."""

from dataclasses import dataclass
from math import dist

import numpy as np

from ..labels import IGNORE, Segment
from ..skeleton.activity import BEGINS, LEAST_MOVEMENT_M, departure
from ..skeleton.anatomy import is_leg
from ..skeleton.layout import Layout
from ..tracking.performances import Performance

SEEN_SHARE = 0.85  # of a prompt's time, for which the performer must be tracked
STAYS_SHARE = 0.3  # of the round, for which somebody must be tracked to be the performer
NEAR_M = 1.2  # of where the performer usually is
REST_SHARE = 0.3  # of the time before and after the prompt, from which the poses at rest are taken
SHORTEST_S = 0.25
UNRELAXED = 0.6  # arms that end this far from where they began, against the furthest, stayed up


@dataclass(frozen=True)
class Cue:
    """Times are seconds from the round's start."""

    label: str
    ready: float  # when the performer was told to get ready
    start: float
    end: float
    relaxed: float  # when the time to relax was over


@dataclass(frozen=True)
class Attempt:
    segment: Segment  # `ignore`, if it is doubtful
    label: str
    doubt: str = ""


def find_attempts(people: list[Performance], layout: Layout, cues: list[Cue]) -> list[Attempt]:
    performer = _performer(people, layout, cues)
    attempts = []
    for cue in cues:
        there = [person for person in people if _seen_share(person, cue) >= SEEN_SHARE]
        nearest = min(there, key=lambda person: _gap_m(person, performer, cue), default=None)
        if nearest is None or _gap_m(nearest, performer, cue) > NEAR_M:
            attempts.append(_doubtful(cue, "the tracker lost you"))
        else:
            attempts.append(_attempt(nearest, layout, cue))
    return attempts


def _during(person: Performance, start: float, end: float) -> np.ndarray:
    return (person.arrivals >= start) & (person.arrivals < end)


def _seen_share(person: Performance, cue: Cue) -> float:
    seen_s = min(person.arrivals[-1], cue.relaxed) - max(person.arrivals[0], cue.ready)
    enough_frames = _during(person, cue.start, cue.end).sum() >= 2
    return seen_s / (cue.relaxed - cue.ready) if enough_frames else 0.0


def _usual(poses: np.ndarray) -> np.ndarray:
    return np.ma.filled(np.ma.median(np.ma.masked_invalid(poses), axis=0), np.nan)


def _place(person: Performance, frames: np.ndarray | slice) -> np.ndarray:
    poses = person.poses_m()[frames] * person.metre
    return _usual(poses.reshape(-1, poses.shape[-1]))


def _gap_m(person: Performance, performer: Performance, cue: Cue) -> float:
    if person is performer:
        return 0.0
    here = _place(person, _during(person, cue.ready, cue.relaxed))
    return dist(here, _place(performer, slice(None))) / performer.metre


def _performer(people: list[Performance], layout: Layout, cues: list[Cue]) -> Performance:
    """Of those who stay, the one who moves when prompted and not in between."""

    def obedience(person: Performance) -> float:
        poses = person.poses_m(layout.root)
        away = departure(poses, _usual(poses[: max(2, len(poses) // 10)]))
        prompted = np.any([_during(person, cue.start, cue.end) for cue in cues], axis=0)
        waiting = person.arrivals < cues[0].ready
        travel_m = np.nan_to_num(departure(person.poses_m()[waiting], person.poses_m()[0]))
        return float(away[prompted].sum() / max(prompted.sum(), 1) - travel_m.max(initial=0))

    def stay_s(person: Performance) -> float:
        return float(person.arrivals[-1] - person.arrivals[0])

    longest_s = max(map(stay_s, people))
    staying = [person for person in people if stay_s(person) >= STAYS_SHARE * longest_s]
    from_the_start = [person for person in staying if person.arrivals[0] < cues[0].ready]
    return max(from_the_start or staying, key=obedience)


def _attempt(person: Performance, layout: Layout, cue: Cue) -> Attempt:
    """People start early or late, so the movement is sought in the time around the prompt too."""
    inside = _during(person, cue.ready, cue.relaxed)
    poses = person.poses_m(layout.root)[inside]
    times = person.arrivals[inside]
    before = _usual(poses[times <= times[0] + REST_SHARE * (cue.start - cue.ready)])
    after = _usual(poses[times >= times[-1] - REST_SHARE * (cue.relaxed - cue.end) / 2])
    from_before = departure(poses, before)
    from_after = departure(poses, after)
    furthest = from_before.max()
    if furthest < LEAST_MOVEMENT_M:
        return _doubtful(cue, "no movement was seen")

    legs = np.array(list(map(is_leg, layout.joints)))
    change = np.nan_to_num(np.linalg.norm(after - before, axis=1))
    new_posture = change[legs].max(initial=0) > 2 * LEAST_MOVEMENT_M
    if not new_posture and departure(after[None], before)[0] > UNRELAXED * furthest:
        return _doubtful(cue, "you were not at rest both before and after it")
    start = times[np.flatnonzero(from_before >= BEGINS * furthest)[0]]
    end = times[np.flatnonzero(from_after >= BEGINS * from_after.max())[-1]]
    if end - start < SHORTEST_S or end < cue.start or start > cue.end:
        return _doubtful(cue, "the movement was too short, or came at another time")
    return Attempt(Segment(round(start, 3), round(end, 3), cue.label, person.person), cue.label)


def _doubtful(cue: Cue, reason: str) -> Attempt:
    return Attempt(Segment(cue.ready, cue.relaxed, IGNORE), cue.label, reason)
