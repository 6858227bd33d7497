"""What is wrong with a stream of frames. The node, `recognize` and `inspect` all show this list."""

from dataclasses import dataclass
from enum import IntEnum

from ..skeleton.frame import Frame
from .clock import Moment, StreamClock
from .history import MAX_GAP_S
from .track import Track
from .upright import UprightCheck

MIN_RATE_HZ = 4.5
ENOUGH_STEPS = 4
MOSTLY = 0.8
FEW_DROPS = 0.1  # of the frames
# A body's size against a typical adult's. Beyond these, a ROS message is not in metres.
PLAUSIBLE_SIZE = (0.02, 20.0)


class Severity(IntEnum):
    """The values are those of a ROS diagnostic."""

    NOTE = 0
    WARNING = 1
    ERROR = 2  # nothing can be recognised


@dataclass(frozen=True)
class Problem:
    kind: str  # the same for as long as it lasts, whatever its numbers
    severity: Severity
    text: str


@dataclass
class Tally:
    """Counts over a stretch of the stream."""

    frames: int = 0  # that were used, and had people
    dropped: int = 0
    steps: int = 0  # from one frame of a person to their next
    step_seconds: float = 0.0
    gaps: int = 0  # that no track survives
    phantoms: int = 0
    wrong_unit: int = 0
    size: float = 1.0  # of the last body in a wrong unit
    _last_time: float | None = None

    def count(self, frame: Frame, moment: Moment, present: list[Track]) -> None:
        if self._last_time is not None and moment.time - self._last_time > MAX_GAP_S - 0.01:
            self.gaps += 1
        self._last_time = moment.time
        if not present:
            return
        self.frames += 1
        track = present[0]
        if track.period_s:
            self.steps += 1
            self.step_seconds += track.period_s
        self.phantoms += track.is_phantom
        metre = track.body.metre
        in_ros_metres = frame.frame_id and frame.dimensions == 3
        if in_ros_metres and not PLAUSIBLE_SIZE[0] < metre < PLAUSIBLE_SIZE[1]:
            self.wrong_unit += 1
            self.size = metre


def wrong_up(axis: str = "") -> str:
    advice = f"set `up` (--up) to {axis or 'the axis that points up'}"
    return f"nobody has been upright; if they are standing or sitting, {advice}"


def find_problems(tally: Tally, clock: StreamClock, upright: UprightCheck) -> list[Problem]:
    """The worst come first."""
    problems = [*_of_time(tally, clock), *_of_bodies(tally, upright)]
    return sorted(problems, key=lambda problem: -problem.severity)


def _of_time(tally: Tally, clock: StreamClock) -> list[Problem]:
    problems = []
    if tally.dropped > 10 * tally.frames + 10:
        text = "nearly every frame repeats an earlier time; times must be seconds, and must advance"
        problems.append(Problem("stuck", Severity.ERROR, text))
    elif tally.dropped:
        many = tally.dropped > FEW_DROPS * tally.frames
        text = f"{tally.dropped} frames are late or repeated, and are dropped"
        problems.append(Problem("dropped", Severity.WARNING if many else Severity.NOTE, text))
    if tally.gaps > MOSTLY * tally.frames + ENOUGH_STEPS:
        text = (
            "frames are a second or more apart; times must be seconds, not frames or milliseconds"
        )
        problems.append(Problem("apart", Severity.ERROR, text))
    elif tally.steps >= ENOUGH_STEPS and tally.steps < MIN_RATE_HZ * tally.step_seconds:
        rate = tally.steps / tally.step_seconds
        text = f"{rate:.1f} frames a second is slow, so quick actions will be missed; 5 are needed"
        problems.append(Problem("slow", Severity.WARNING, text))
    elif tally.gaps:
        text = f"{tally.gaps} gaps between frames are over {MAX_GAP_S:g} s, and end any action"
        problems.append(Problem("gaps", Severity.NOTE, text))
    if clock.unstamped:
        text = "the skeletons have no time stamps, so their arrival time is used"
        problems.append(Problem("unstamped", Severity.NOTE, text))
    return problems


def _of_bodies(tally: Tally, upright: UprightCheck) -> list[Problem]:
    problems = []
    if upright.walks_lying:
        text = f"people walk about lying down; set `up` (--up) to {upright.likely_up}"
        problems.append(Problem("wrong up", Severity.ERROR, text))
    elif not upright.passed:
        problems.append(Problem("lying", Severity.NOTE, wrong_up(upright.likely_up)))
    if tally.wrong_unit > MOSTLY * tally.frames:
        amount = tally.size if tally.size > 1 else 1 / tally.size
        way = "large" if tally.size > 1 else "small"
        text = (
            f"bodies are about {float(f'{amount:.1g}'):,.0f} times too {way} for metres; actions "
            "are still recognised, but places are wrong: check the tracker's unit of depth"
        )
        problems.append(Problem("unit", Severity.WARNING, text))
    if tally.phantoms > MOSTLY * tally.frames:
        text = "a skeleton is too small to be a person, so no action is reported for it"
        problems.append(Problem("phantom", Severity.NOTE, text))
    return problems
