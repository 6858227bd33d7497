"""One person's scores over time -> a steady label, and the starts and ends of their actions."""

from math import exp, inf

from msgspec import Struct
from msgspec.structs import replace

from ..model.spec import IDLE, UNKNOWN, DecisionSettings
from .clock import Moment

IDLE_CONFIDENCE = 0.5


class Event(Struct, frozen=True):
    person: str
    label: str
    confidence: float  # when it was reported; once it has ended, its peak
    start: Moment  # when the evidence began
    reported: Moment
    end: Moment | None = None


class Decision:
    """An action starts at the threshold, and lasts until it has been well below it for a while."""

    def __init__(self, person: str, labels: tuple[str, ...]) -> None:
        self.person, self.labels = person, labels
        self.scores = [float(label == IDLE) for label in labels]
        self.label, self.confidence = UNKNOWN, 0.0
        self._event: Event | None = None
        self._index = 0  # of the open event's label
        self._peak = 0.0
        self._supported: Moment | None = None  # the last time that the open event was convincing
        self._idle_s = -inf  # the last time that idle was convincing
        self._leading_since: dict[int, Moment] = {}  # of the labels that lead, before and after smoothing
        self._time: float | None = None

    def update(self, moment: Moment, scores: list[float] | None, settings: DecisionSettings) -> list[Event]:
        """The events that end or start now. `scores` is None when the body cannot be judged."""
        elapsed = 1 / 30 if self._time is None else moment.time - self._time
        self._time = moment.time
        judged = scores is not None
        scores = scores or [0.0] * len(self.labels)
        # A long gap is no more evidence than a short one, so one frame alone never decides.
        elapsed = min(elapsed, max(0.125, settings.smoothing_s))
        share = 1 - exp(-elapsed / settings.smoothing_s) if settings.smoothing_s else 1.0
        self.scores = [old + share * (new - old) for old, new in zip(self.scores, scores)]
        best = self.scores.index(top := max(self.scores))
        leaders = scores.index(max(scores)), best
        self._leading_since = {index: self._leading_since.get(index, moment) for index in leaders}
        convincing = judged and top >= settings.threshold and self.labels[best] != IDLE
        events = self._continue(moment, settings, best if convincing else None) if self._event else []
        if convincing and not self._event:
            events.append(self._start(moment, best))
        if judged and self.labels[best] == IDLE and top >= IDLE_CONFIDENCE:
            self._idle_s = moment.time
        if self._event and self._lapse_s(moment) <= settings.linger_s:
            self.label, self.confidence = self._event.label, self.scores[self._index]
        elif judged and moment.time - self._idle_s <= settings.linger_s:  # so no `unknown` flashes before an action
            self.label, self.confidence = IDLE, self.scores[self.labels.index(IDLE)]
        else:
            self.label, self.confidence = UNKNOWN, 1 - top if judged else 1.0
        return events

    def close(self) -> list[Event]:
        event, self._event = self._event, None
        return [replace(event, confidence=self._peak, end=self._supported)] if event else []

    def _start(self, moment: Moment, index: int) -> Event:
        start = self._leading_since[index]
        if self._supported and self._supported.time > start.time:
            start = self._supported
        self._index, self._peak, self._supported = index, self.scores[index], moment
        self._event = Event(self.person, self.labels[index], self._peak, start, moment)
        return self._event

    def _continue(self, moment: Moment, settings: DecisionSettings, rival: int | None) -> list[Event]:
        if rival not in (None, self._index):
            return self.close()
        if (score := self.scores[self._index]) >= settings.threshold * settings.release:
            self._peak, self._supported = max(self._peak, score), moment
        elif self._lapse_s(moment) > max(settings.linger_s, settings.pause_s.get(self.labels[self._index], 0)):
            return self.close()
        return []

    def _lapse_s(self, moment: Moment) -> float:
        return moment.time - self._supported.time if self._supported else inf
