"""Follows people from frame to frame, and keeps a tracker's glitches out of their histories."""

from itertools import count

from msgspec import Struct

from .. import limits
from ..errors import InputError
from ..skeleton.frame import Frame
from ..skeleton.layout import Layout
from ..skeleton.mapping import JointMap
from .assignment import assign, is_twin
from .body import Body, read_bodies
from .clock import LEAST_STEP_NS, MAX_CAMERAS, MAX_GAP_NS, Moment, StreamClock, Timeline
from .history import History
from .problems import Problem, Tally, find_problems
from .tilt import Tilt
from .track import GLITCH_FRAMES, Track
from .upright import UprightCheck

MISSED_S = 0.35  # somebody who is not detected is still there for this long,
MISSED_FRAMES = 2.5  # or for this many frames if that is longer
NEW_ID_S = 3.0  # a tracker's new id for a body becomes its name once it has lasted this long
MIN_STEP_NS = 1e9 / limits.RATE_HZ
WHOLE_BODY_JOINTS = 5


class Update(Struct, frozen=True):
    """What a frame has changed."""

    moment: Moment
    present: list[Track]
    missed: list[Track]  # not in this frame, but only just
    ended: list[Track]
    dropped: bool = False  # the frame was late or repeated, and nothing in it was used


class Tracks:
    def __init__(
        self,
        layout: Layout,
        dimensions: int,
        keep_s: float,
        mirrored: bool = False,
        levels_camera: bool = False,
        expects_upright: bool = False,
    ) -> None:
        """`layout` and `dimensions` are the model's. Each history goes back `keep_s` seconds."""
        self.clock = StreamClock()
        self.mapping = JointMap(layout, layout)
        self.upright = UprightCheck(expects_upright)
        self.tally = Tally()
        self._layout = layout
        self._dimensions = dimensions
        self._keep_s = keep_s
        self._mirrored = mirrored
        self._levels_camera = levels_camera
        self._source: Layout | None = None
        self._tilts: dict[str, Tilt] = {}  # by the camera's frame
        self._tracks: list[Track] = []
        self._numbers = count()
        self._strangers = count(1)

    @property
    def count(self) -> int:
        return len(self._tracks)

    @property
    def enough_joints(self) -> int:
        """A body with fewer is a fragment."""
        return max(2, min(WHOLE_BODY_JOINTS, len(self.mapping.used) // 2))

    def update(self, frame: Frame) -> Update:
        ended = self._adopt(frame) if frame.ids else []
        if not self.clock.read(frame):
            self.tally.dropped += 1
            ended += self.clear(self.clock.timeline)
            return Update(self.clock.moment, [], [], ended, dropped=True)
        moment = self.clock.moment
        too_long_ago = moment.time - MAX_GAP_NS / 1e9
        ended += self._remove([track for track in self._tracks if track.heard_s < too_long_ago])

        tilt = self._tilt(frame.frame_id)
        bodies = self._bodies(frame, tilt)
        present = self._follow(bodies, frame.frame_id, moment)
        if bodies and not present:
            self.tally.dropped += 1
            return Update(moment, [], [], ended, dropped=True)
        ended += self._name(present)
        if self._levels_camera and not frame.up_is_measured:
            self._level(tilt, frame, bodies, moment.time)
        present = [track for track in present if track.name]
        enough_joints = self.enough_joints
        for track in present:
            track.weigh_up(enough_joints)
        self.upright.look(present)
        self.tally.count(frame, moment, present)
        return Update(moment, present, self._missed(present, moment.time), ended)

    def clear(self, timeline: Timeline | None = None) -> list[Track]:
        """Ends every track, or those of one camera."""
        return self._remove([t for t in self._tracks if timeline in (None, t.timeline)])

    def problems(self) -> list[Problem]:
        return find_problems(self.tally, self.clock, self.upright)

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

    def _tilt(self, frame_id: str) -> Tilt:
        if frame_id not in self._tilts:
            self._tilts = dict(list(self._tilts.items())[-MAX_CAMERAS:])
            self._tilts[frame_id] = Tilt(self._mirrored)
        return self._tilts[frame_id]

    def _bodies(self, frame: Frame, tilt: Tilt) -> list[Body]:
        """Without the fragments that have no id."""
        if not frame.ids:
            return []
        bodies = read_bodies(frame, self.mapping, tilt.axes(frame))
        return [body for body in bodies if body.id or body.seen >= self.enough_joints]

    def _follow(self, bodies: list[Body], frame_id: str, moment: Moment) -> list[Track]:
        """Continues or begins a track for each body, unless its track has been at this time."""
        timeline = self.clock.timeline
        same_camera = [t for t in self._tracks if t.timeline is timeline and t.frame_id == frame_id]
        assigned = assign(bodies, same_camera, moment.stamp_ns)
        present = []
        for body in bodies:
            track = assigned.get(body.index)
            if track is None:
                known = [b for b in bodies if b.index in assigned]
                if not is_twin(body, known):
                    assigned[body.index] = self._begin(body, frame_id, moment)
                    present.append(assigned[body.index])
            elif moment.stamp_ns - track.stamp_ns >= MIN_STEP_NS:
                track.extend(body, moment.stamp_ns, moment.time)
                present.append(track)
            elif track.frames == 1 and 0 < moment.stamp_ns - track.stamp_ns < LEAST_STEP_NS:
                raise InputError(
                    "frames are under a microsecond apart; stamp_ns must be nanoseconds, "
                    "and Frame.from_array takes seconds"
                )
        return present

    def _begin(self, body: Body, frame_id: str, moment: Moment) -> Track:
        assert self.clock.timeline
        history = History(len(self.mapping.used), self._dimensions, self._keep_s)
        history.append(moment.time, body)
        track = Track(
            number=next(self._numbers),
            timeline=self.clock.timeline,
            frame_id=frame_id,
            history=history,
            body=body,
            stamp_ns=moment.stamp_ns,
            time=moment.time,
            born_s=moment.time,
            heard_s=moment.time,
            tracker_id=body.id,
            tracker_id_since_s=moment.time,
            index=body.index,
        )
        self._tracks.append(track)
        return track

    def _name(self, present: list[Track]) -> list[Track]:
        """Names tracks after their tracker's ids where it can. Returns those that this ends."""
        unnamed = [t for t in present if not t.name or t.tracker_id not in ("", t.name)]
        if not unnamed:
            return []
        holders = {track.name: track for track in self._tracks if track.name}
        replaced = []
        for track in unnamed:
            holder = holders.get(track.tracker_id)
            if track.name:
                if not holder and track.time - track.tracker_id_since_s > NEW_ID_S:
                    track.name = track.tracker_id
            elif track.tracker_id and not holder:
                track.name = track.tracker_id
            elif not holder or holder in present or _seen_beside(holder, track):
                track.name = f"p{next(self._strangers)}"
            elif track.frames > GLITCH_FRAMES:  # the id has moved to another body for good
                track.name = holder.name
                replaced.append(holder)
            holders[track.name] = track
            holders.pop("", None)
        return self._remove(replaced)

    def _level(self, tilt: Tilt, frame: Frame, bodies: list[Body], time: float) -> None:
        correction = tilt.learn(frame, bodies, time)
        if correction is not None:
            for track in self._tracks:
                if track.frame_id == frame.frame_id:
                    track.history.turn(correction)

    def _missed(self, present: list[Track], time: float) -> list[Track]:
        if len(present) == len(self._tracks):
            return []
        here = set(present)
        return [
            track
            for track in self._tracks
            if track.name
            and track not in here
            and time - track.heard_s <= max(MISSED_S, MISSED_FRAMES * track.period_s)
        ]

    def _remove(self, tracks: list[Track]) -> list[Track]:
        if tracks:
            self._tracks = [track for track in self._tracks if track not in tracks]
        return tracks


def _seen_beside(holder: Track, track: Track) -> bool:
    """Whether both have been there at once for longer than a glitch lasts."""
    return track.frames > GLITCH_FRAMES and holder.heard_s > track.born_s
