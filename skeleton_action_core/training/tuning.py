"""Calibrates confidences, and chooses the threshold and smoothing, on held-out recordings."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs

from ..backends.scoring import softmax
from ..backends.torch_runtime import TorchBackend
from ..datasets.dataset import Example
from ..evaluation.clips import ClipScore, ClipScorer
from ..evaluation.matching import Truth
from ..evaluation.streams import score_stream
from ..evaluation.summary import event_figures, pooled
from ..labels import IGNORE, Segment
from ..model.folder import Model
from ..model.spec import DecisionSettings, ModelSpec
from ..networks.network import ActionNetwork
from ..streaming.actions import actions_in
from ..streaming.decider import Decider
from ..streaming.observations import Scored
from ..streaming.recognizer import Recognizer

CHOICES = {
    "threshold": (0.5, 0.6, 0.7, 0.8, 0.85, 0.9),
    "smoothing_s": (0.04, 0.08, 0.12, 0.16, 0.25),
    "release": (0.3, 0.6),
    "linger_s": (0.1, 0.25, 0.5),
}
TEMPERATURES = np.geomspace(0.75, 3, 21)  # few mistakes must not make a model sure of everything
# By the window's length: longer actions can be waited for longer.
FIRST_SMOOTHING_S = {1.5: 0.04, 3.0: 0.25}
F1_SPREAD = 0.5  # over the root of the number of actions, about F1's standard error
DELAY_COST = 0.1  # of F1, a second
MAX_CLIPS = 40  # that are streamed; they only set the threshold, which few are enough for
CALIBRATION_STRIDE = 3  # frames


@dataclass(frozen=True)
class _Stream:
    example: Example
    frames: list[Scored]


class HeldOut:
    """A network's outputs on held-out examples, stored so that settings can be tried on them."""

    def __init__(self, spec: ModelSpec, mirrored: bool = False) -> None:
        self._spec = spec
        self._mirrored = mirrored
        self._clips: list[ClipScore] = []
        self._streams: list[_Stream] = []

    def add(self, network: ActionNetwork, examples: Sequence[Example]) -> None:
        model = Model("", Path(), self._spec)
        backend = TorchBackend(network)
        if self._spec.whole_clips:
            self._clips += map(ClipScorer(model, backend, self._mirrored), examples)
            examples = examples[:: 1 + len(examples) // MAX_CLIPS]
        for example in examples:
            recognizer = Recognizer(model, backend, self._mirrored)
            frames = list(map(_lightened, recognizer.scored(example.recording.frames())))
            if example.label:
                end_s = frames[-1].observation.moment.arrival_ns / 1e9
                example = replace(example, segments=(Segment(0, end_s, example.label),))
            self._streams.append(_Stream(example, frames))
        network.cpu()

    def untuned(self) -> DecisionSettings:
        """Where tuning starts, whatever the held-out examples show."""
        lengths, smoothings = zip(*FIRST_SMOOTHING_S.items())
        usual = structs.asdict(self._spec.decision)
        usual["smoothing_s"] = float(np.interp(self._spec.window_s, lengths, smoothings))
        nearest = {
            name: values[np.abs(np.subtract(values, usual[name])).argmin()]
            for name, values in CHOICES.items()
        }
        return structs.replace(self._spec.decision, **nearest)

    def tune(self) -> DecisionSettings:
        """One setting at a time.

        A change must win by more than chance, as few people are held out.
        """
        best = structs.replace(self.untuned(), temperature=self._temperature())
        best_merit = self._merit(best)
        actions = sum(len(Truth(s.example.segments).match([]).misses) for s in self._streams)
        margin = F1_SPREAD / max(1, actions) ** 0.5
        for name in (*CHOICES, "threshold"):
            others = [value for value in CHOICES[name] if value != getattr(best, name)]
            trials = [structs.replace(best, **{name: value}) for value in others]
            merits = list(map(self._merit, trials))
            if max(merits) > best_merit + margin:
                best_merit = max(merits)
                best = trials[merits.index(best_merit)]
        return best

    def scores(self, settings: DecisionSettings) -> list[Any]:
        spec = structs.replace(self._spec, decision=settings)
        return self._clips or [score_stream(s.example, s.frames, spec) for s in self._streams]

    def _temperature(self) -> float:
        answers = [(np.log(c.probabilities + 1e-12).tolist(), c.example.label) for c in self._clips]
        answers = answers or [answer for s in self._streams for answer in _labelled_logits(s)]
        numbered = [(logits, self._spec.labels.index(label)) for logits, label in answers]

        def likelihood(temperature: float) -> float:
            right = [softmax(logits, temperature)[true] for logits, true in numbered]
            return float(np.log(np.add(right, 1e-300)).sum())

        return round(float(max(TEMPERATURES, key=likelihood)), 2) if numbered else 1.0

    def _merit(self, settings: DecisionSettings) -> float:
        parts = []
        for stream in self._streams:
            actions = actions_in(map(Decider(self._spec, settings).decide, stream.frames))
            if stream.example.label:  # it is everyone's, so one person's actions stand for all
                actions = [action for action in actions if action.person == actions[0].person]
            parts.append(Truth(stream.example.segments).match(actions))
        figures = event_figures(pooled(parts), 0)
        return figures["event_f1"] - DELAY_COST * (figures["median_delay_s"] or 0)


def _lightened(scored: Scored) -> Scored:
    """Without the arrays, which deciding does not need."""
    return Scored(structs.replace(scored.observation, frame=None, windows=None), scored.logits)


def _labelled_logits(stream: _Stream) -> list[tuple[list[float], str]]:
    truth = Truth(stream.example.segments)
    answers = []
    for scored in stream.frames[::CALIBRATION_STRIDE]:
        time = scored.observation.moment.arrival_ns / 1e9
        people = [seen for seen in scored.observation.people if seen.scored]
        for seen, logits in zip(people, scored.logits):
            label = truth.label(seen.name, time)
            if label != IGNORE and not seen.doubt:
                answers.append((logits, label))
    return answers
