"""Whether a confidence of 0.8 is right 80 % of the time."""

from collections.abc import Iterable

BINS = 10


class Calibration:
    def __init__(self, outcomes: Iterable[tuple[float, bool]] = ()) -> None:
        self._count = 0
        self._excess = [0.0] * BINS
        for confidence, right in outcomes:
            self.add(confidence, right)

    def add(self, confidence: float, right: bool) -> None:
        self._count += 1
        self._excess[min(BINS - 1, int(confidence * BINS))] += confidence - right

    def __add__(self, other: "Calibration") -> "Calibration":
        total = Calibration()
        total._count = self._count + other._count
        total._excess = [a + b for a, b in zip(self._excess, other._excess)]
        return total

    @property
    def error(self) -> float:
        """The expected calibration error."""
        return sum(map(abs, self._excess)) / max(1, self._count)
