"""One body, followed from frame to frame."""

from dataclasses import dataclass
from math import hypot, inf
from operator import mul

from .body import Body
from .clock import Timeline
from .history import History

GLITCH_FRAMES = 2  # a tracker's slip lasts no longer than this
NARROW_M = 0.15  # shoulders that look narrower are side-on, and may well change places
SWAPPED_COSINE = -0.5
# Against a typical adult: smaller than a toddler, and yet no unit explains it.
PHANTOM_SIZE = (0.15, 0.42)
PHANTOM_PIXELS_A_METRE = 16
SHRUNK_S = 2.0


@dataclass(eq=False, slots=True)
class Track:
    number: int  # never used again
    timeline: Timeline
    frame_id: str
    history: History
    body: Body  # the newest that was believed
    stamp_ns: int  # of the last frame that had it
    time: float  # the same in seconds, counted by its own stamps
    born_s: float
    heard_s: float  # the stream's time when it was last in a frame
    tracker_id: str
    tracker_id_since_s: float
    index: int  # among the people of the last frame that had it
    name: str = ""  # what results call it. Empty while it may be a glitch
    frames: int = 1
    whole_s: float = -inf  # when it last had enough joints to be judged
    full_size_s: float = -inf  # when it was last large enough to be a person
    period_s: float = 0.0
    glitches: int = 0  # frames in a row that were not believed

    @property
    def is_phantom(self) -> bool:
        """A person can look small for a while, as when they lie with their feet to the camera."""
        return self.time - self.full_size_s > SHRUNK_S

    def weigh_up(self, enough_joints: int) -> None:
        body = self.body
        if body.seen >= enough_joints:
            self.whole_s = self.time
        if len(body.low) == 2:
            too_small = body.metre < PHANTOM_PIXELS_A_METRE
        else:
            too_small = PHANTOM_SIZE[0] < body.metre < PHANTOM_SIZE[1]
        if not too_small:
            self.full_size_s = self.time

    def extend(self, body: Body, stamp_ns: int, stream_time: float) -> None:
        """Adds the body to the history, unless its sides have just changed places."""
        self.period_s = (stamp_ns - self.stamp_ns) / 1e9
        self.time += self.period_s
        self.stamp_ns = stamp_ns
        self.heard_s = stream_time
        self.index = body.index
        self.frames += 1
        if body.id != self.tracker_id:
            self.tracker_id = body.id
            self.tracker_id_since_s = self.time
        if self.glitches < GLITCH_FRAMES and _sides_swapped(self.body, body):
            self.glitches += 1
            return
        self.glitches = 0
        self.body = body
        self.history.append(self.time, body)


def _sides_swapped(before: Body, after: Body) -> bool:
    old = before.span(before.mapping.across)
    new = after.span(after.mapping.across)
    if not old or not new:
        return False
    agreement = sum(map(mul, old, new))
    if agreement >= 0:
        return False
    old_width = hypot(*old)
    new_width = hypot(*new)
    wide = min(old_width, new_width) > NARROW_M * after.metre
    return wide and agreement < SWAPPED_COSINE * old_width * new_width
