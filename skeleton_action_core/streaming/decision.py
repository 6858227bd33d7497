"""One person's scores over time -> a steady label, and the starts and ends of their actions."""

from dataclasses import dataclass
from math import exp, inf

from ..labels import IDLE, UNKNOWN
from ..model.spec import DecisionSettings
from ..tracking.clock import Moment

IDLE_CONFIDENCE = 0.5
FIRST_STEP_S = 1 / 30
LONGEST_STEP_S = 0.125  # a longer gap is no more evidence, so that one frame alone seldom decides
# For the labels that are over in a moment.
BRIEF_SMOOTHING_S = 0.06
BRIEF_LINGER_S = 0.06
BRIEF_RELEASE = 0.6


def smoothing_share(elapsed_s: float, smoothing_s: float) -> float:
    """How far a smoothed value moves towards a new one."""
    if not smoothing_s:
        return 1.0
    return 1 - exp(-min(elapsed_s, max(LONGEST_STEP_S, smoothing_s)) / smoothing_s)


@dataclass
class Episode:
    """One occurrence of an action."""

    label: str
    index: int  # of the label
    start: Moment  # when the evidence began
    reported: Moment
    supported: Moment  # the last time that it was convincing
    peak: float


class Decision:
    """An action starts at the threshold, and lasts until it has been well below it for a while."""

    def __init__(self, labels: tuple[str, ...]) -> None:
        self.scores = [float(label == IDLE) for label in labels]
        self.label = UNKNOWN
        self.confidence = 0.0
        self.episode: Episode | None = None  # the one that is open
        self._labels = labels
        self._idle = labels.index(IDLE)
        self._idle_s = -inf  # the last time that idle was convincing
        self._last_end: Moment | None = None
        self._leading_since: dict[int, Moment] = {}  # the best labels, before and after smoothing
        self._time: float | None = None

    def update(
        self, moment: Moment, scores: list[float], settings: DecisionSettings
    ) -> Episode | None:
        """Returns the episode that ends now, if any. No `scores`: the body cannot be judged."""
        judged = bool(scores)
        best = self._smooth(moment, scores or [0.0] * len(self._labels), settings)
        top = self.scores[best]
        convincing = judged and top >= settings.threshold and best != self._idle
        ended = None
        if self.episode and self._is_over(
            self.episode, moment, settings, best if convincing else None
        ):
            ended = self.close()
        if convincing and not self.episode:
            self._start(moment, best)
        if judged and best == self._idle and top >= IDLE_CONFIDENCE:
            self._idle_s = moment.time
        self._show(moment, settings, judged, top)
        return ended

    def start_late(self, index: int, confidence: float, last_seen: Moment, now: Moment) -> Episode:
        """For an action that only shows once its person is gone. No other may be open."""
        self.episode = Episode(self._labels[index], index, last_seen, now, last_seen, confidence)
        return self.episode

    def close(self) -> Episode | None:
        ended = self.episode
        self.episode = None
        if ended:
            self._last_end = ended.supported
        return ended

    def _smooth(self, moment: Moment, scores: list[float], settings: DecisionSettings) -> int:
        """Returns the label that leads afterwards."""
        elapsed_s = FIRST_STEP_S if self._time is None else moment.time - self._time
        self._time = moment.time
        before = self.scores
        share = smoothing_share(elapsed_s, settings.smoothing_s)
        self.scores = [old + share * (new - old) for old, new in zip(before, scores)]
        share = smoothing_share(elapsed_s, min(settings.smoothing_s, BRIEF_SMOOTHING_S))
        for index in map(self._labels.index, settings.brief):
            self.scores[index] = before[index] + share * (scores[index] - before[index])

        best = self.scores.index(max(self.scores))
        leaders = scores.index(max(scores)), best
        self._leading_since = {index: self._leading_since.get(index, moment) for index in leaders}
        return best

    def _start(self, moment: Moment, index: int) -> None:
        start = self._leading_since[index]
        if self._last_end and self._last_end.time > start.time:
            start = self._last_end
        self.episode = Episode(
            self._labels[index], index, start, moment, moment, self.scores[index]
        )

    def _is_over(
        self, episode: Episode, moment: Moment, settings: DecisionSettings, leader: int | None
    ) -> bool:
        """Otherwise it is brought up to date. `leader` is the label that is convincing now."""
        if leader not in (None, episode.index) and episode.label not in settings.overriding:
            return True
        brief = episode.label in settings.brief
        release = BRIEF_RELEASE if brief else settings.release
        score = self.scores[episode.index]
        if score >= settings.threshold * release:
            episode.peak = max(episode.peak, score)
            episode.supported = moment
        linger_s = BRIEF_LINGER_S if brief else settings.linger_s
        patience_s = max(linger_s, settings.pause_s.get(episode.label, 0))
        return moment.time - episode.supported.time > patience_s

    def _show(self, moment: Moment, settings: DecisionSettings, judged: bool, top: float) -> None:
        recently = moment.time - settings.linger_s
        if self.episode and self.episode.supported.time >= recently:
            self.label = self.episode.label
            self.confidence = self.scores[self.episode.index]
        elif judged and max(self._idle_s, self._ended_s()) >= recently:
            # So that no `unknown` flashes up before or after an action.
            self.label = IDLE
            self.confidence = self.scores[self._idle]
        else:
            self.label = UNKNOWN
            self.confidence = max(0.0, 1 - top) if judged else 1.0

    def _ended_s(self) -> float:
        return self._last_end.time if self._last_end else -inf
