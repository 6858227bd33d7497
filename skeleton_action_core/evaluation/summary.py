"""The figures of an evaluation, as plain values."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from statistics import mean, median
from typing import Any, TypeVar

from ..labels import UNKNOWN
from .calibration import Calibration
from .clips import ClipScore
from .matching import Matches, f1
from .streams import StreamScore

OVERLAPS = (0.1, 0.25, 0.5)

Figures = dict[str, Any]
Score = TypeVar("Score", StreamScore, ClipScore)


def summarise(scores: Sequence[Any]) -> Figures:
    """Of `ClipScore`s or of `StreamScore`s."""
    return _clips(scores) if isinstance(scores[0], ClipScore) else _streams(scores)


def pooled(parts: Sequence[Matches], label: str = "") -> Matches:
    """All together, or only those of one label."""
    return Matches(
        [hit for part in parts for hit in part.hits if label in ("", hit[0].label)],
        [action for part in parts for action in part.false_alarms if label in ("", action.label)],
        [segment for part in parts for segment in part.misses if label in ("", segment.label)],
    )


def event_figures(matches: Matches, minutes: float) -> Figures:
    hits = len(matches.hits)
    false_alarms = len(matches.false_alarms)
    misses = len(matches.misses)
    delays = [action.reported - segment.start for action, segment in matches.hits]
    return {
        "event_f1": f1(hits, false_alarms, misses),
        "event_precision": hits / (hits + false_alarms) if hits + false_alarms else None,
        "event_recall": hits / (hits + misses) if hits + misses else None,
        "false_alarms_per_minute": false_alarms / minutes if minutes else 0.0,
        "median_delay_s": median(delays) if delays else None,
        "segments": hits + misses,
        "false_alarms": false_alarms,
    }


def _events(scores: Sequence[StreamScore], min_overlap: float = 0.0) -> Figures:
    matches = pooled([score.truth.match(score.actions, min_overlap) for score in scores])
    return event_figures(matches, sum(score.minutes for score in scores))


def _streams(scores: Sequence[StreamScore]) -> Figures:
    minutes = sum(score.minutes for score in scores)
    matches = pooled([score.matches for score in scores])
    outcomes = [(a.confidence, True) for a, _ in matches.hits] + [
        (a.confidence, False) for a in matches.false_alarms
    ]
    labels = {segment.label for segment in matches.misses} | {
        action.label for action in matches.false_alarms
    }
    labels |= {action.label for action, _ in matches.hits}
    confusion = sum((score.confusion for score in scores), Counter[tuple[str, str]]())
    return event_figures(matches, minutes) | {
        "recordings": len(scores),
        "minutes": minutes,
        "label_switches_per_minute": (
            sum(score.switches for score in scores) / minutes if minutes else 0.0
        ),
        "frame_macro_f1": _macro_f1(confusion),
        "overlap_f1": {
            f"{overlap:g}": _events(scores, overlap)["event_f1"] for overlap in OVERLAPS
        },
        "calibration_error": Calibration(outcomes).error,
        "frame_calibration_error": (
            sum((score.calibration for score in scores), Calibration()).error
        ),
        "per_class": {
            label: event_figures(pooled([matches], label), minutes) for label in sorted(labels)
        },
        "per_subject": _by(scores, lambda score: score.example.subject, _events),
        "confusion": _nested(confusion),
    }


def _accuracy(scores: Sequence[ClipScore]) -> Figures:
    return {
        "accuracy": mean(float(score.label == score.example.label) for score in scores),
        "clips": len(scores),
    }


def _clips(scores: Sequence[ClipScore]) -> Figures:
    confusion = Counter((score.example.label, score.label) for score in scores)
    return _accuracy(scores) | {
        "macro_f1": _macro_f1(confusion),
        "calibration_error": (
            Calibration((s.confidence, s.label == s.example.label) for s in scores).error
        ),
        "per_class": _by(scores, lambda score: score.example.label, _accuracy),
        "per_subject": _by(scores, lambda score: score.example.subject, _accuracy),
        "confusion": _nested(confusion),
    }


def _by(
    scores: Sequence[Score], key: Callable[[Score], str], figures: Callable[[list[Score]], Figures]
) -> Figures:
    groups = defaultdict(list)
    for score in scores:
        groups[key(score)].append(score)
    return {name: figures(group) for name, group in sorted(groups.items()) if name}


def _macro_f1(confusion: Counter[tuple[str, str]]) -> float:
    true = Counter[str]()
    said = Counter[str]()
    for (actual, published), count in confusion.items():
        true[actual] += count
        said[published] += count
    labels = (true.keys() | said.keys()) - {UNKNOWN}
    return (
        mean(2 * confusion[label, label] / (true[label] + said[label]) for label in labels)
        if labels
        else 0.0
    )


def _nested(confusion: Counter[tuple[str, str]]) -> dict[str, dict[str, int]]:
    table: dict[str, dict[str, int]] = {}
    for (true, said), count in sorted(confusion.items()):
        table.setdefault(true, {})[said] = count
    return table


def commonest_mistakes(scores: Sequence[Any], count: int = 5) -> list[str]:
    """Such as `wave as clap (3)`: wrong clips, or else false alarms by what was really going on,
    and misses.
    """
    mistakes = Counter[str]()
    for score in scores:
        if isinstance(score, ClipScore):
            mistakes[f"{score.example.label} as {score.label}"] += (
                score.label != score.example.label
            )
            continue
        matches = score.matches
        taken = [
            (score.truth.label(action.person, action.reported), action.label)
            for action in matches.false_alarms
        ]
        mistakes.update(
            f"{true} twice" if true == said else f"{true} as {said}" for true, said in taken
        )
        mistakes.update(f"{segment.label} missed" for segment in matches.misses)
    return [f"{text} ({times})" for text, times in mistakes.most_common(count) if times]
