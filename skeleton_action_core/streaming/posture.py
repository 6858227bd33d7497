"""One person's posture scores over time -> a posture that is steady from frame to frame."""

from ..labels import LYING, POSTURES, UNKNOWN
from .decision import smoothing_share

SMOOTHING_S = 0.3
ENTER = 0.6  # a posture is shown from this confidence,
LEAVE = 0.3  # and until it falls below this one


class PostureDecision:
    def __init__(self) -> None:
        self.posture = UNKNOWN
        self.confidence = 1.0
        self._scores: list[float] = []
        self._time = 0.0

    def update(self, time: float, scores: list[float], legs_seen: bool) -> None:
        """No `scores`: the body cannot be judged, or the model knows no postures."""
        if scores and self._scores:
            share = smoothing_share(time - self._time, SMOOTHING_S)
            scores = [old + share * (new - old) for old, new in zip(self._scores, scores)]
        self._scores = scores
        self._time = time
        top = max(scores, default=0.0)
        best = POSTURES[scores.index(top)] if scores else UNKNOWN
        if not legs_seen and best != LYING:
            self.posture = UNKNOWN
        elif top >= ENTER:
            self.posture = best
        elif self._score_of(self.posture) < LEAVE:
            self.posture = UNKNOWN
        self.confidence = 1 - top if self.posture == UNKNOWN else self._score_of(self.posture)

    def _score_of(self, posture: str) -> float:
        known = self._scores and posture != UNKNOWN
        return self._scores[POSTURES.index(posture)] if known else 0.0
