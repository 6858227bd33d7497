"""A recording's mistakes as a person would count them: a late report is one, not two."""

from dataclasses import dataclass

from ..labels import Segment
from ..streaming.actions import Action
from .clips import ClipScore
from .streams import StreamScore

NEAR_S = 2.0  # a report that is further from a missed action is not of that action


@dataclass(frozen=True)
class Mistake:
    text: str
    labels: tuple[str, ...]  # that it concerns
    person: str
    start: float
    end: float


def find_mistakes(score: ClipScore | StreamScore) -> list[Mistake]:
    """In order of time."""
    if isinstance(score, ClipScore):
        true = score.example.label
        text = f"{true} was taken for {score.label} ({score.confidence:.2f})"
        return [] if score.label == true else [Mistake(text, (true, score.label), "", 0, 1e9)]

    misses = list(score.matches.misses)
    alarms = list(score.matches.false_alarms)
    mistakes = []
    for belongs, describe in ((_is_mistimed, _mistimed), (_is_mislabelled, _mislabelled)):
        for action in list(alarms):
            own = [segment for segment in misses if segment.person in ("", action.person)]
            segment = next((segment for segment in own if belongs(action, segment)), None)
            if segment:
                alarms.remove(action)
                misses.remove(segment)
                labels = tuple(dict.fromkeys([segment.label, action.label]))
                span = min(segment.start, action.start), max(segment.end, action.reported)
                mistakes.append(Mistake(describe(action, segment), labels, action.person, *span))
    for action in alarms:
        true = score.truth.label(action.person, action.reported)
        what = "a second time" if true == action.label else f"during {true}"
        text = f"{action.label} ({action.confidence:.2f}) at {_clock(action.reported)}, {what}"
        mistakes.append(Mistake(text, (action.label,), action.person, action.start, action.end))
    for segment in misses:
        text = f"{segment.label} was missed at {_clock(segment.start)}"
        mistakes.append(Mistake(text, (segment.label,), segment.person, segment.start, segment.end))
    return sorted(mistakes, key=lambda mistake: mistake.start)


def _is_mistimed(action: Action, segment: Segment) -> bool:
    near = segment.start - NEAR_S <= action.reported <= segment.end + NEAR_S
    overlaps = action.start < segment.end and segment.start < action.end
    return action.label == segment.label and (near or overlaps)


def _mistimed(action: Action, segment: Segment) -> str:
    early_s = segment.start - action.reported
    late_s = action.reported - segment.end
    when = f"{early_s:.1f} s early" if early_s > 0 else f"late, {late_s:.1f} s after it ended"
    return f"{segment.label} at {_clock(segment.start)} was reported {when}"


def _is_mislabelled(action: Action, segment: Segment) -> bool:
    return segment.start <= action.reported <= segment.end


def _mislabelled(action: Action, segment: Segment) -> str:
    taken_for = f"{action.label} ({action.confidence:.2f})"
    return f"{segment.label} at {_clock(segment.start)} was taken for {taken_for}"


def _clock(seconds: float) -> str:
    minutes, rest = divmod(round(seconds, 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"
