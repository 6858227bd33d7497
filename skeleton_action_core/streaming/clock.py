"""Turns the stamps that trackers really send into time that only moves forward."""

import logging
from typing import NamedTuple

from .. import limits
from ..skeleton.frame import Frame

LATE_NS = 500_000_000  # a frame further back than this starts a new pass, as when a bag loops

log = logging.getLogger(__name__)


class Moment(NamedTuple):
    time: float  # seconds since the pass began, by the stamps
    stamp_ns: int
    arrival_ns: int

    def later(self, seconds: float) -> "Moment":
        return Moment(self.time + seconds, self.stamp_ns + round(seconds * 1e9), self.arrival_ns + round(seconds * 1e9))


class StreamClock:
    def __init__(self) -> None:
        self.dropped = 0
        self.unstamped = False
        self.passes = 0
        self._dropped_in_a_row = 0
        self._origin_ns = 0
        self._newest_ns: int | None = None  # of the frames with people
        self._skew_ns = 0  # stamp minus arrival

    @property
    def stuck(self) -> bool:
        return self._dropped_in_a_row > 30

    def read(self, frame: Frame) -> Moment | None:
        """None for a frame that is late or repeated."""
        if frame.stamp_ns is None:
            stamp_ns = frame.arrival_ns + self._skew_ns
            if frame.ids and not self.unstamped:
                self.unstamped = True
                log.warning("the skeletons have no time stamps, so their arrival time is used")
        else:
            stamp_ns = frame.stamp_ns
            self._skew_ns = stamp_ns - frame.arrival_ns
        if frame.ids:  # an empty Kinect message has no stamp, and the guess above must not make real frames late
            if self._newest_ns is None or stamp_ns < self._newest_ns - LATE_NS:
                self._origin_ns = stamp_ns
                self.passes += 1
            elif stamp_ns - self._newest_ns < 1e9 / limits.RATE_HZ:
                self.dropped += 1
                self._dropped_in_a_row += 1
                return None
            self._newest_ns, self._dropped_in_a_row = stamp_ns, 0
        return Moment((stamp_ns - self._origin_ns) / 1e9, stamp_ns, frame.arrival_ns)
