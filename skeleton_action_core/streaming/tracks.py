"""Follows people from frame to frame, by id or by position, and keeps tracker glitches out of their histories."""

from dataclasses import dataclass
from itertools import count
from math import hypot
from operator import mul

from ..errors import InputError
from ..skeleton.body import Body, read_bodies
from ..skeleton.frame import Frame
from ..skeleton.history import MAX_GAP_S, History
from ..skeleton.layout import Layout
from ..skeleton.mapping import JointMap
from .clock import Moment, StreamClock

STEP_M, SPEED_M_S = 0.4, 6.0  # a body that moves further than STEP_M + SPEED_M_S * seconds is another body
FOLLOW_M = 1.5
TWIN_M = 0.05  # closer than this, two bodies without ids are one, detected twice
GLITCH_FRAMES = 2


@dataclass(eq=False, slots=True)
class Track:
    """One unbroken sighting of a person."""

    person: str
    has_id: bool
    history: History
    body: Body  # the newest that was believed
    born_s: float
    seen_s: float
    index: int  # among the people of the last frame that had them
    doubted: int = 0


class Tracks:
    def __init__(self, layout: Layout, dimensions: int, keep_s: float, mirrored: bool = False) -> None:
        self.clock = StreamClock()
        self.mapping = JointMap(layout, layout)
        self._layout, self._dimensions, self._keep_s, self._mirrored = layout, dimensions, keep_s, mirrored
        self._source: Layout | None = None
        self._tracks: dict[str, Track] = {}
        self._numbers = count(1)

    @property
    def count(self) -> int:
        return len(self._tracks)

    @property
    def enough_joints(self) -> int:
        """A body with fewer is a fragment."""
        return max(2, min(5, len(self.mapping.used) // 2))

    def update(self, frame: Frame) -> tuple[Moment, list[Track], list[Track]] | None:
        """When the frame is, who is in it, and whose track has ended. None for a frame that is dropped."""
        ended = self._adopt(frame) if frame.ids else []
        passes = self.clock.passes
        if (moment := self.clock.read(frame)) is None:
            return (Moment(0.0, frame.stamp_ns or 0, frame.arrival_ns), [], ended) if ended else None
        if self.clock.passes != passes:
            ended += self.clear()
        time = moment.time
        for person in [person for person, track in self._tracks.items() if time - track.seen_s > MAX_GAP_S + 1e-3]:
            ended.append(self._tracks.pop(person))
        present = []
        for person, body in self._identify(read_bodies(frame, self.mapping) if frame.ids else [], time).items():
            track = self._tracks.get(person)
            if track and not self._extend(track, body, time):
                ended.append(track)
                track = None
            present.append(track or self._begin(person, body, time))
        return moment, present, ended

    def clear(self) -> list[Track]:
        ended, self._tracks = list(self._tracks.values()), {}
        return ended

    def _adopt(self, frame: Frame) -> list[Track]:
        """Takes on the frame's layout. A change of layout ends every track."""
        if frame.dimensions != self._dimensions:
            raise InputError(
                f"the input is {frame.dimensions}D, but the model needs {self._dimensions}D; "
                f"use a {frame.dimensions}D model, such as everyday-{frame.dimensions}d"
            )
        if frame.layout is self._source or frame.layout == self._source:
            return []
        self.mapping = JointMap(frame.layout, self._layout, self._mirrored)
        self._source = frame.layout
        return self.clear()

    def _identify(self, bodies: list[Body], time: float) -> dict[str, Body]:
        people = {body.id: body for body in bodies if body.id}
        if len(people) == len(bodies):
            return people
        ids = [body.id for body in bodies]
        people = {person: body for person, body in people.items() if ids.count(person) == 1}
        strangers: list[Body] = []
        for body in bodies:
            whole = body.id not in people and body.seen >= self.enough_joints
            if whole and all(body.distance(other) > TWIN_M for other in strangers):
                strangers.append(body)
        return people | self._follow(strangers, time)

    def _follow(self, bodies: list[Body], time: float) -> dict[str, Body]:
        """Gives bodies without ids to the nearest tracks, nearest pair first."""
        tracks = [track for track in self._tracks.values() if not track.has_id]
        pairs = sorted(
            (gap, index, track.person)
            for index, body in enumerate(bodies)
            for track in tracks
            if (gap := body.distance(track.body)) < min(FOLLOW_M, _reach(time - track.seen_s))
        )
        free, people = dict(enumerate(bodies)), {}
        for _, index, person in pairs:
            if index in free and person not in people:
                people[person] = free.pop(index)
        return people | {f"p{next(self._numbers)}": body for body in free.values()}

    def _begin(self, person: str, body: Body, time: float) -> Track:
        history = History(len(self.mapping.used), self._dimensions, self._keep_s)
        history.append(time, body)
        track = self._tracks[person] = Track(person, person == body.id, history, body, time, time, body.index)
        return track

    def _extend(self, track: Track, body: Body, time: float) -> bool:
        """Adds the body, unless it looks like a glitch. False once the id is on another body for good."""
        jumped = body.distance(track.body) > _reach(time - track.seen_s)
        track.seen_s, track.index = time, body.index
        if track.doubted < GLITCH_FRAMES and (jumped or self._sides_swapped(track.body, body)):
            track.doubted += 1
            return True
        if not jumped:
            track.body, track.doubted = body, 0
            track.history.append(time, body)
        return not jumped

    def _sides_swapped(self, before: Body, after: Body) -> bool:
        old, new = before.span(self.mapping.across), after.span(self.mapping.across)
        if not (old and new) or (agreement := sum(map(mul, old, new))) >= 0:
            return False
        widths = hypot(*old), hypot(*new)
        return min(widths) > 0.15 * after.metre and agreement < -0.5 * widths[0] * widths[1]


def _reach(seconds: float) -> float:
    return STEP_M + SPEED_M_S * seconds
