"""One self-contained HTML page about an evaluation."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..model.folder import Model
from ..model.spec import IDLE, IGNORE
from ..skeleton.frame import Frame
from ..skeleton.resampling import resample, unpack
from ..sources.datasets.dataset import Example
from ..streaming.performances import performances
from .clips import ClipScore
from .streams import StreamScore
from .summary import Figures, event_figures, pooled

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
MISTAKES, POSES, TIMELINES = 8, 6, 200


@dataclass(frozen=True)
class Mistake:
    example: Example
    text: str
    severity: float
    person: str = ""
    start: float = 0.0
    end: float = np.inf


def render_report(name: str, model: Model, scores: Sequence[Any], figures: Figures, mirrored: bool) -> str:
    streams = [score for score in scores if isinstance(score, StreamScore)]
    mistakes = sorted(
        (mistake for score in scores for mistake in _mistakes(score)), key=lambda mistake: -mistake.severity
    )[:MISTAKES]
    actions = [label for label in model.spec.labels if label != IDLE]
    colours = {
        label: f"hsl({index * 137.5 % 360:.0f} 60% {(42, 58)[index % 2]}%)" for index, label in enumerate(actions)
    }
    said = {label for row in figures["confusion"].values() for label in row}
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=StrictUndefined
    )
    return environment.get_template("report.html").render(
        name=name,
        model=model,
        figures=figures,
        colours=colours | {IGNORE: "#ccc"},
        columns=[*figures["confusion"], *sorted(said - figures["confusion"].keys())],
        timelines=[(score, _lanes(score), score.matches.false_alarms) for score in streams[:TIMELINES]],
        trade_off=[
            (
                threshold,
                event_figures(pooled([score.other_thresholds[threshold] for score in streams]), figures["minutes"]),
            )
            for threshold in (streams[0].other_thresholds if streams else ())
        ],
        mistakes=[
            (mistake, _stick_figures(frames, mistake.person, model, mirrored))
            for mistake, frames in zip(mistakes, _frames_of(mistakes))
        ],
    )


def _lanes(score: StreamScore) -> list[tuple[str, list[Any], list[Any]]]:
    """A person, their segments and their actions."""
    segments = [segment for segment in score.truth.segments if segment.label != IDLE]
    if not any(segment.person for segment in segments):
        return [("", segments, score.actions)]
    people = sorted(({segment.person for segment in segments} | {action.person for action in score.actions}) - {""})
    return [
        (p, [s for s in segments if s.person in ("", p)], [a for a in score.actions if a.person == p]) for p in people
    ]


def _mistakes(score: ClipScore | StreamScore) -> list[Mistake]:
    """The surer a wrong answer, and the longer a missed action, the worse."""
    example = score.example
    if isinstance(score, ClipScore):
        text = f"{example.label} was taken for {score.label} ({score.confidence:.2f})"
        return [Mistake(example, text, score.confidence)] * (score.label != example.label)
    return [
        Mistake(
            example,
            f"{a.label} ({a.confidence:.2f}) at {a.reported:.1f} s, during {score.truth.label(a.person, a.reported)}",
            a.confidence,
            a.person,
            a.start - 0.5,
            a.end,
        )
        for a in score.matches.false_alarms
    ] + [
        Mistake(
            example,
            f"{s.label} was missed at {s.start:.1f} s",
            0.9 + 0.03 * min(3, s.end - s.start),
            s.person,
            s.start,
            s.end,
        )
        for s in score.matches.misses
    ]


def _frames_of(mistakes: list[Mistake]) -> list[list[Frame]]:
    """Each recording is read once."""
    found: list[list[Frame]] = [[] for _ in mistakes]
    for recording in dict.fromkeys(mistake.example.recording for mistake in mistakes):
        wanted = [pair for pair in zip(mistakes, found) if pair[0].example.recording == recording]
        for frame in recording.frames():
            for mistake, frames in wanted:
                if mistake.start <= frame.arrival_ns / 1e9 <= mistake.end:
                    frames.append(frame)
    return found


def _stick_figures(
    frames: list[Frame], name: str, model: Model, mirrored: bool
) -> list[tuple[float, list[list[float]]]]:
    """A few moments: the time, and each bone as x1, y1, x2, y2 in metres, y down."""
    layout = model.spec.layout
    people = performances(frames, layout, model.spec.dimensions, mirrored)
    if not people:
        return []
    person = max(people, key=lambda person: (person.person == name, len(person.times)))
    times = np.linspace(person.arrivals[0], person.arrivals[-1], POSES)
    points, weights = unpack(resample(person.arrivals, person.rows, times))
    level = points[weights > 0][:, 1].mean()
    figures = []
    for time, pose, seen in zip(times, points, weights > 0):
        flat = (pose[:, :2] - [pose[seen, 0].mean() if seen.any() else 0, level]) * [1, -1] / person.metre
        figures.append(
            (time, [np.round([*flat[a], *flat[b]], 3).tolist() for a, b in layout.edges if seen[a] and seen[b]])
        )
    return figures
