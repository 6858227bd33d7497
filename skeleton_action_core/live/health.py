"""What `/diagnostics` says: rate, latency, drops, and why there is no label."""

import logging
from math import inf
from typing import NamedTuple

from ..errors import UserError
from ..labels import UNKNOWN
from ..streaming.results import Result
from ..tracking.problems import Problem, Severity

FAULT_SHOWN_S = 3.0
COST_SMOOTHING = 0.2

log = logging.getLogger(__name__)


class Status(NamedTuple):
    level: Severity
    message: str
    values: dict[str, str]


class Health:
    """`now` is always seconds on a steady clock."""

    def __init__(self, now: float) -> None:
        self.frames = 0
        self.scored = 0
        self.skipped = 0
        self.dropped = 0
        self.frame_cost_s = 0.0  # the time taken for each frame that was scored, lately
        self.newest: Result | None = None
        self._bad_messages = 0
        self._fault = ""
        self._fault_at = -inf
        self._scored_when_timed = 0
        self._start_period(now)

    def timed(self, seconds: float) -> None:
        """From taking some messages to having published their results."""
        self._busy_s += seconds
        self._calls += 1
        scored = self.scored - self._scored_when_timed
        self._scored_when_timed = self.scored
        if scored:
            self.frame_cost_s += COST_SMOOTHING * (seconds / scored - self.frame_cost_s)

    def fault(self, error: Exception, now: float) -> None:
        if not isinstance(error, UserError) and now - self._fault_at > FAULT_SHOWN_S:
            log.error("a message could not be handled", exc_info=error)
        self._bad_messages += 1
        self._fault = str(error) or repr(error)
        self._fault_at = now

    def report(self, problems: list[Problem], facts: dict[str, str], now: float) -> Status:
        """The message tells of the worst problems. Mere notes stand among the values."""
        if now - self._fault_at < FAULT_SHOWN_S:
            problems = [Problem("fault", Severity.ERROR, self._fault), *problems]
        level = max((problem.severity for problem in problems), default=Severity.NOTE)
        worst = [problem.text for problem in problems if problem.severity == level]
        message = "; ".join(worst) if level else self._activity(problems)
        rate_hz = (self.frames - self._frames_before) / max(now - self._since, 1e-3)
        values = facts | {
            "rate_hz": f"{rate_hz:.1f}",
            "latency_ms": f"{1e3 * self._busy_s / max(self._calls, 1):.2f}",
            "people": str(len(self.newest.people) if self.newest else 0),
            "frames": str(self.frames),
            "skipped": str(self.skipped),
            "dropped": str(self.dropped),
            "bad_messages": str(self._bad_messages),
            "time": "arrival" if any(p.kind == "unstamped" for p in problems) else "stamps",
            "problems": "; ".join(problem.text for problem in problems),
        }
        self._start_period(now)
        return Status(level, message, values)

    def _start_period(self, now: float) -> None:
        self._since = now
        self._frames_before = self.frames
        self._busy_s = 0.0
        self._calls = 0

    def _activity(self, notes: list[Problem]) -> str:
        people = self.newest.people if self.newest else []
        if not people:
            return "nobody is in view"
        if any(person.label != UNKNOWN for person in people):
            return "recognising"
        advice = [note.text for note in notes if note.kind == "lying"]
        return next(iter(advice), people[0].doubt or "no action is convincing")
