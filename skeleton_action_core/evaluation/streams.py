"""Scores one labelled recording, in constant memory."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..model.spec import IGNORE, UNKNOWN, ModelSpec
from ..sources.datasets.dataset import Example
from ..streaming.actions import Action, actions_in
from ..streaming.census import Census
from ..streaming.recognizer import Decider, Logits
from ..streaming.results import Observation, Result
from .calibration import Calibration
from .matching import Matches, Truth


@dataclass
class StreamScore:
    example: Example
    truth: Truth
    actions: list[Action] = field(default_factory=list)
    matches: Matches = field(default_factory=lambda: Matches([], [], []))
    duration_s: float = 0.0
    switches: int = 0
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)  # frames, by true and published label
    calibration: Calibration = field(default_factory=Calibration)
    other_thresholds: dict[float, Matches] = field(default_factory=dict)

    @property
    def minutes(self) -> float:
        """That are scored."""
        ignored = sum(s.end - s.start for s in self.truth.segments if s.label == IGNORE and not s.person)
        return max(0.0, self.duration_s - ignored) / 60


def score_stream(
    example: Example, scored: Iterable[tuple[Observation, Logits]], spec: ModelSpec, thresholds: Sequence[float] = ()
) -> StreamScore:
    """By the model's own settings, and also with each of `thresholds`."""
    score, census = StreamScore(example, Truth(example.segments)), Census()
    decider = Decider(spec, spec.decision)
    others = {threshold: Decider(spec, replace(spec.decision, threshold=threshold)) for threshold in thresholds}
    found: dict[float, list[Action]] = {threshold: [] for threshold in thresholds}
    shown: dict[str, str] = {}
    for observation, logits in scored:
        result = decider.decide(observation, logits)
        census.count(result.moment, [person.id for person in result.people])
        for person in observation.lost:
            shown.pop(person, None)
        _count_frame(score, result, shown)
        for threshold, other in others.items():
            if (trial := other.decide(observation, logits)).events:
                found[threshold] += actions_in([trial])
    census.check(example)
    score.actions.sort(key=lambda action: action.reported)
    score.matches = score.truth.match(score.actions)
    score.duration_s = max(census.end_s, example.recording.duration_s)
    score.other_thresholds = {threshold: score.truth.match(actions) for threshold, actions in found.items()}
    return score


def _count_frame(score: StreamScore, result: Result, shown: dict[str, str]) -> None:
    if result.events:
        score.actions += actions_in([result])
    for person in result.people:
        true = score.truth.label(person.id, result.moment.arrival_ns / 1e9)
        if true != IGNORE:
            score.switches += shown.get(person.id, person.label) != person.label
            score.confusion[true, person.label] += 1
            if person.label != UNKNOWN:
                score.calibration.add(person.confidence, person.label == true)
        shown[person.id] = person.label
