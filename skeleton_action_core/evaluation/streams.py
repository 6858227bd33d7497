"""Scores one labelled recording, in constant memory."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from ..datasets.dataset import Example
from ..datasets.presence import Presence
from ..labels import IGNORE, UNKNOWN
from ..model.spec import ModelSpec
from ..streaming.actions import Action, actions_in
from ..streaming.decider import Decider
from ..streaming.observations import Scored
from ..streaming.results import Result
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
    # Frames, by their true and their published label.
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)
    calibration: Calibration = field(default_factory=Calibration)
    other_thresholds: dict[float, Matches] = field(default_factory=dict)

    @property
    def minutes(self) -> float:
        """That are scored."""
        ignored = [s for s in self.truth.segments if s.label == IGNORE and not s.person]
        return max(0.0, self.duration_s - sum(s.end - s.start for s in ignored)) / 60


def score_stream(
    example: Example, frames: Iterable[Scored], spec: ModelSpec, thresholds: Sequence[float] = ()
) -> StreamScore:
    """By the model's own settings, and also with each of `thresholds`."""
    score = StreamScore(example, Truth(example.segments))
    presence = Presence(example.recording.duration_s)
    decider = Decider(spec, spec.decision)
    others = {value: Decider(spec, replace(spec.decision, threshold=value)) for value in thresholds}
    found: dict[float, list[Action]] = {threshold: [] for threshold in thresholds}
    shown: dict[str, str] = {}
    for scored in frames:
        result = decider.decide(scored)
        if not result:
            continue
        observation = scored.observation
        if not observation.final:
            presence.count(result.moment, {seen.name: seen.body.id for seen in observation.people})
        _count_frame(score, result, shown)
        shown = {person.id: person.label for person in result.people}
        for threshold, other in others.items():
            found[threshold] += actions_in([other.decide(scored)])

    score.truth = Truth(presence.fitted(example.segments))
    score.actions.sort(key=lambda action: action.reported)
    score.matches = score.truth.match(score.actions)
    score.duration_s = presence.end_s
    score.other_thresholds = {value: score.truth.match(found[value]) for value in thresholds}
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
