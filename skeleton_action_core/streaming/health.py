"""What `/diagnostics` says: rate, latency, drops, and why there is no label."""

import logging

from ..errors import UserError
from ..model.spec import UNKNOWN
from .clock import StreamClock
from .posture import WRONG_UP
from .results import Observation, Result

OK, WARN, ERROR = 0, 1, 2
FAULT_SHOWN_S = 3.0

log = logging.getLogger(__name__)


class Health:
    def __init__(self, now: float) -> None:
        self.frames = self.skipped = self.bad = 0
        self.fatal = ""  # why nothing will ever be recognised
        self._fault, self._fault_at = "", -FAULT_SHOWN_S
        self._newest: tuple[Observation, Result] | None = None
        self._period = now, 0  # since when the rate is counted, and the frames by then
        self._busy_s, self._calls = 0.0, 0

    def look(self, observation: Observation | None, result: Result | None = None) -> None:
        self._newest = (observation, result) if observation and result else None

    def timed(self, seconds: float) -> None:
        """From taking a message to having published its results."""
        self._busy_s += seconds
        self._calls += 1

    def fault(self, error: Exception, now: float) -> None:
        if not isinstance(error, UserError) and now - self._fault_at > FAULT_SHOWN_S:
            log.error("a message could not be handled", exc_info=error)
        self.bad += 1
        self._fault, self._fault_at = str(error) or repr(error), now

    def report(
        self, waiting: str, facts: dict[str, str], clock: StreamClock | None, now: float
    ) -> tuple[int, str, dict[str, str]]:
        since, frames = self._period
        values = facts | {
            "rate_hz": f"{(self.frames - frames) / max(now - since, 1e-3):.1f}",
            "latency_ms": f"{1e3 * self._busy_s / max(self._calls, 1):.2f}",
            "people": str(len(self._newest[1].people) if self._newest else 0),
            "frames": str(self.frames),
            "skipped": str(self.skipped),
            "dropped": str(clock.dropped if clock else 0),
            "bad_messages": str(self.bad),
            "time": "arrival" if clock and clock.unstamped else "stamps",
        }
        self._period, self._busy_s, self._calls = (now, self.frames), 0.0, 0
        if self.fatal or now - self._fault_at < FAULT_SHOWN_S:
            return ERROR, self.fatal or self._fault, values
        if clock and clock.stuck and not waiting:
            return ERROR, "the skeletons' stamps do not advance, so their frames are dropped", values
        reason = waiting or self._reason()
        return ERROR if reason == WRONG_UP else WARN if waiting else OK, reason, values

    def _reason(self) -> str:
        if not self._newest or not self._newest[1].people:
            return "nobody is in view"
        observation, result = self._newest
        if any(person.label != UNKNOWN for person in result.people):
            return "recognising"
        return observation.sightings[0].doubt or "no action is convincing"
