"""One self-contained HTML page about an evaluation."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from math import inf
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..labels import IDLE, Segment
from ..model.folder import Model
from ..streaming.actions import Action
from ..tracking.tracks import Tracks
from .clips import ClipScore
from .mistakes import Mistake, find_mistakes
from .playback import PAGE, Lanes, Plain, bones_of, plain_frame
from .streams import StreamScore
from .summary import Figures, event_figures, pooled

THRESHOLDS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)
AROUND_S = 1.2  # poses are kept for this long before and after a mistake,
LONGEST_S = 8.0  # and for no more than this much of it
FRAME_STEP_S = 0.06


def render_report(
    name: str, model: Model, scores: Sequence[Any], figures: Figures, mirrored: bool
) -> str:
    streams = [score for score in scores if isinstance(score, StreamScore)]
    recordings: list[Plain] = []
    mistakes = []
    for score in scores:
        own = [replace(m, end=min(m.end, m.start + LONGEST_S)) for m in find_mistakes(score)]
        if own or streams:
            mistakes += [asdict(mistake) | {"recording": len(recordings)} for mistake in own]
            recordings.append(_recording(score, own, model, mirrored))
    trade_off = {}
    for threshold in streams[0].other_thresholds if streams else ():
        matches = pooled([score.other_thresholds[threshold] for score in streams])
        trade_off[threshold] = event_figures(matches, figures["minutes"])
    said = {label for row in figures["confusion"].values() for label in row}

    environment = Environment(
        loader=FileSystemLoader(PAGE), autoescape=True, undefined=StrictUndefined
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment.get_template("report.html").render(
        name=name,
        model=model,
        figures=figures,
        columns=[*figures["confusion"], *sorted(said - figures["confusion"].keys())],
        trade_off=list(trade_off.items()),
        report={"recordings": recordings, "mistakes": mistakes},
        inline=lambda file: (PAGE / file).read_text(encoding="utf-8"),
    )


def _recording(
    score: ClipScore | StreamScore, mistakes: list[Mistake], model: Model, mirrored: bool
) -> Plain:
    spec = model.spec
    tracks = Tracks(spec.layout, spec.dimensions, 0.0, mirrored, spec.levels_camera)
    stretches = _stretches(mistakes)
    ahead = list(stretches)
    lanes = Lanes()
    metre = 0.0
    time = 0.0
    kept_s = -inf
    for frame in score.example.recording.frames():
        update = tracks.update(frame)
        time = max(time, frame.arrival_ns / 1e9)
        lanes.note(time, (track.name for track in update.present))
        while ahead and time > ahead[0]["end"]:
            ahead.pop(0)
        people = [(track.name, track.body) for track in (*update.present, *update.missed)]
        if ahead and time >= ahead[0]["start"] and time - kept_s >= FRAME_STEP_S:
            metre = metre or max((body.metre for _, body in people), default=0.0)
            ahead[0]["frames"].append(plain_frame(time, people, metre or 1.0))
            kept_s = time

    bars = _bars(score, time)
    everybody = (
        [{"person": "", "start": 0, "end": time}] if any(not bar["person"] for bar in bars) else []
    )
    path = score.example.recording.path
    return {
        "name": "/".join(path.parts[-2:]),
        "duration": max(time, 0.1),
        "bones": bones_of(tracks.mapping),
        "lanes": everybody + lanes.plain(),
        "bars": bars,
        "stretches": stretches,
    }


def _stretches(mistakes: list[Mistake]) -> list[Plain]:
    """The times for which poses are kept, joined where they touch."""
    stretches: list[Plain] = []
    for mistake in mistakes:
        start = mistake.start - AROUND_S
        end = mistake.end + AROUND_S
        if stretches and start <= stretches[-1]["end"]:
            stretches[-1]["end"] = max(end, stretches[-1]["end"])
        else:
            stretches.append({"start": start, "end": end, "frames": []})
    return stretches


def _bars(score: ClipScore | StreamScore, duration_s: float) -> list[Plain]:
    """The truth in each lane's upper row, and what was reported in its lower one."""

    def bar(item: Segment | Action, row: int, wrong: bool) -> Plain:
        span = {"start": round(item.start, 2), "end": round(item.end, 2)}
        return span | {"label": item.label, "person": item.person, "row": row, "wrong": wrong}

    if isinstance(score, ClipScore):
        labels = score.example.label, score.label
        return [
            bar(Segment(0, duration_s, label), row, row == 1) for row, label in enumerate(labels)
        ]
    wrong = {*score.matches.misses, *score.matches.false_alarms}
    truth = [bar(s, 0, s in wrong) for s in score.truth.segments if s.label != IDLE]
    return truth + [bar(action, 1, action in wrong) for action in score.actions]
