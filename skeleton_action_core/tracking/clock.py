"""Turns the stamps that trackers really send into time that only moves forward."""

from dataclasses import dataclass
from typing import NamedTuple

from ..skeleton.frame import Frame
from .history import MAX_GAP_S

SILENCE_S = 1.8  # without a new frame for this long, nobody is there. Bursts of frames are closer
LATE_NS = 500_000_000  # a stamp that is further back is another camera's, or a bag has looped
MAX_GAP_NS = round((MAX_GAP_S + 0.001) * 1e9)
LEAST_STEP_NS = 1000
MAX_PERIOD_S = 0.25
MAX_CAMERAS = 8


class Moment(NamedTuple):
    time: float  # seconds since the stream began. It never goes back
    stamp_ns: int
    arrival_ns: int

    def after_silence(self, seconds: float) -> "Moment":
        """The stamp hardly moves, so that those of frames that were only held up still follow."""
        stamp_ns = self.stamp_ns + LEAST_STEP_NS
        return Moment(self.time + seconds, stamp_ns, self.arrival_ns + round(seconds * 1e9))


class StampSkew:
    """How far a tracker's stamps are from the times at which its frames arrive."""

    def __init__(self, tolerance_s: float) -> None:
        """The skew is measured at the first stamp, and again once it is off by `tolerance_s`."""
        self._tolerance_ns = tolerance_s * 1e9
        self._skew_ns: int | None = None

    def stamp_ns(self, frame: Frame) -> int:
        """The frame's own, or else the one that it would have had."""
        if frame.stamp_ns is None:
            return frame.arrival_ns + (self._skew_ns or 0)
        skew_ns = frame.stamp_ns - frame.arrival_ns
        if self._skew_ns is None or abs(skew_ns - self._skew_ns) > self._tolerance_ns:
            self._skew_ns = skew_ns
        return frame.stamp_ns

    def even_arrival_ns(self, frame: Frame) -> int:
        """Steps by the stamps, which are even, but stays near the arrival time, as labels do."""
        return self.stamp_ns(frame) - (self._skew_ns or 0)


@dataclass(eq=False, slots=True)
class Timeline:
    """An unbroken run of stamps: one camera's, or one pass of a bag."""

    newest_ns: int
    time: float  # of the newest stamp, as `Moment.time` counts
    advanced_ns: int  # when that stamp arrived
    frozen: bool = False  # the tracker only repeats it


class StreamClock:
    def __init__(self) -> None:
        self.moment = Moment(0.0, 0, 0)  # of the newest frame
        self.timeline: Timeline | None = None  # the same frame's
        self.unstamped = False
        self._timelines: list[Timeline] = []
        self._skew = StampSkew(tolerance_s=0)
        self._period_s = MAX_PERIOD_S

    def read(self, frame: Frame) -> bool:
        """Moves on to the frame. False if it is one more copy from a tracker that has frozen."""
        stamp_ns = self._skew.stamp_ns(frame)
        if frame.stamp_ns is None and frame.ids:
            self.unstamped = True
        if frame.stamp_ns is None and self.timeline and not self.unstamped:
            self._count_empty_frame(frame, stamp_ns)
            return True

        timeline = self.timeline = self._timeline_of(stamp_ns, frame.arrival_ns)
        step_ns = stamp_ns - timeline.newest_ns
        if step_ns > 0:
            self._advance(timeline, step_ns, frame.arrival_ns)
        elif step_ns == 0 and frame.arrival_ns - timeline.advanced_ns > SILENCE_S * 1e9:
            timeline.frozen = True
        if timeline.frozen and step_ns == 0:
            return False
        self.moment = Moment(max(self.moment.time, timeline.time), stamp_ns, frame.arrival_ns)
        return True

    def freeze(self) -> None:
        """The input has ended, so a copy of its last frame is no sign of life."""
        for timeline in self._timelines:
            timeline.frozen = True

    def _count_empty_frame(self, frame: Frame, guessed_ns: int) -> None:
        """A Kinect's empty message has no stamp, and in a burst its arrival says little."""
        earliest_ns = guessed_ns - round(SILENCE_S * 1e9)
        stamp_ns = max(self.moment.stamp_ns + LEAST_STEP_NS, earliest_ns)
        self.moment = Moment(self.moment.time + self._period_s, stamp_ns, frame.arrival_ns)

    def _timeline_of(self, stamp_ns: int, arrival_ns: int) -> Timeline:
        fitting = [
            timeline
            for timeline in self._timelines
            if -LATE_NS <= stamp_ns - timeline.newest_ns <= MAX_GAP_NS
        ]
        if len(fitting) == 1:
            return fitting[0]
        if fitting:
            return min(fitting, key=lambda timeline: abs(stamp_ns - timeline.newest_ns))
        waited_s = max(0, arrival_ns - self.moment.arrival_ns) / 1e9 if self._timelines else 0.0
        now = self.moment.time + waited_s
        running = [timeline for timeline in self._timelines if now - timeline.time <= MAX_GAP_S]
        self._timelines = [*running[1 - MAX_CAMERAS :], Timeline(stamp_ns, now, arrival_ns)]
        return self._timelines[-1]

    def _advance(self, timeline: Timeline, step_ns: int, arrival_ns: int) -> None:
        step_s = step_ns / 1e9
        timeline.newest_ns += step_ns
        timeline.time += step_s
        timeline.advanced_ns = arrival_ns
        timeline.frozen = False
        self._period_s = min(step_s, MAX_PERIOD_S) if step_s > 0.002 else self._period_s
        if len(self._timelines) > 1:
            oldest = timeline.time - MAX_GAP_S
            self._timelines = [other for other in self._timelines if other.time >= oldest]
        timeline.time = max(timeline.time, self.moment.time - LATE_NS / 1e9)
