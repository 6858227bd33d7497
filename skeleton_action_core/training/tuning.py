"""Calibrates confidences, and chooses the threshold and smoothing, on recordings that the network has not seen."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import structs
from scipy.special import log_softmax

from ..backends.torch_runtime import TorchBackend
from ..evaluation.clips import ClipScore, score_clip
from ..evaluation.matching import Truth
from ..evaluation.streams import score_stream
from ..evaluation.summary import event_figures, pooled
from ..model.folder import Model
from ..model.spec import IGNORE, DecisionSettings, ModelSpec
from ..networks.network import ActionNetwork
from ..sources.datasets.dataset import Example
from ..sources.recording import Segment
from ..streaming.actions import actions_in
from ..streaming.recognizer import Decider, Logits, Recognizer
from ..streaming.results import Observation

CHOICES = {
    "threshold": (0.5, 0.6, 0.7, 0.8, 0.85, 0.9),
    "smoothing_s": (0.04, 0.08, 0.12, 0.16, 0.25),
    "release": (0.3, 0.6),
    "linger_s": (0.1, 0.25, 0.5),
}
TEMPERATURES = np.geomspace(0.75, 3, 21)  # few held-out mistakes must not make a model sure of everything
FIRST_SMOOTHING_S = {1.5: 0.04, 3.0: 0.25}  # by the window's length: longer actions can be waited for longer
F1_SPREAD = 0.5  # over the root of the number of actions, about F1's standard error
DELAY_COST = 0.1  # of F1, a second
MAX_CLIPS = 40  # that are streamed; they only set the threshold, which few are enough for

Scored = list[tuple[Observation, Logits]]


class HeldOut:
    """The networks' outputs on held-out examples, stored so that settings can be tried on them."""

    def __init__(
        self, spec: ModelSpec, mirrored: bool = False, choices: Mapping[str, Sequence[float]] = CHOICES
    ) -> None:
        self._choices = choices
        self._spec, self._mirrored = spec, mirrored
        self._clips: list[ClipScore] = []
        self._streams: list[tuple[Example, Scored]] = []

    def add(self, network: ActionNetwork, examples: Sequence[Example]) -> None:
        backend = TorchBackend(network)
        if self._spec.whole_clips:
            self._clips += [score_clip(example, self._spec, backend, self._mirrored) for example in examples]
            examples = examples[:: 1 + len(examples) // MAX_CLIPS]
        for example in examples:
            recognizer = Recognizer(Model("", Path(), self._spec), backend, self._mirrored)
            scored = [
                (structs.replace(seen, frame=None), logits)
                for seen, logits in recognizer.scored(example.recording.frames())
            ]
            if example.label:
                example = replace(example, segments=(Segment(0, scored[-1][0].moment.arrival_ns / 1e9, example.label),))
            self._streams.append((example, scored))
        network.cpu()

    def tune(self) -> DecisionSettings:
        """One setting at a time. A change must win by more than chance would, as few people are held out."""
        smoothing_s = float(np.interp(self._spec.window_s, list(FIRST_SMOOTHING_S), list(FIRST_SMOOTHING_S.values())))
        usual = structs.asdict(self._spec.decision) | {"smoothing_s": smoothing_s}
        nearest = {name: min(values, key=lambda v: abs(v - usual[name])) for name, values in self._choices.items()}
        best = structs.replace(self._spec.decision, **nearest, temperature=self._temperature())
        merit, segments = self._merit(best)
        for name in (*self._choices, "threshold"):
            trials = [
                structs.replace(best, **{name: value}) for value in self._choices[name] if value != getattr(best, name)
            ]
            trial_merit, trial = max(((self._merit(trial)[0], trial) for trial in trials), key=lambda pair: pair[0])
            if trial_merit > merit + F1_SPREAD / max(1, segments) ** 0.5:
                merit, best = trial_merit, trial
        return best

    def scores(self, settings: DecisionSettings) -> list[Any]:
        spec = structs.replace(self._spec, decision=settings)
        return self._clips or [score_stream(example, scored, spec) for example, scored in self._streams]

    def _temperature(self) -> float:
        rows, targets = (
            [np.log(clip.probabilities + 1e-12) for clip in self._clips],
            [clip.example.label for clip in self._clips],
        )
        for example, scored in () if self._clips else self._streams:
            truth = Truth(example.segments)
            for observation, logits in scored[::3]:
                for sighting, row in zip(observation.sightings, logits):
                    label = truth.label(sighting.person, observation.moment.arrival_ns / 1e9)
                    if label != IGNORE and not sighting.doubt:
                        rows.append(np.array(row))
                        targets.append(label)
        if not rows:
            return 1.0
        picks = np.arange(len(rows)), [self._spec.labels.index(label) for label in targets]
        return round(float(max(TEMPERATURES, key=lambda t: log_softmax(np.array(rows) / t, 1)[picks].mean())), 2)

    def _merit(self, settings: DecisionSettings) -> tuple[float, int]:
        parts = []
        for example, scored in self._streams:
            decider = Decider(self._spec, settings)
            actions = actions_in(decider.decide(*item) for item in scored)
            if example.label:  # a clip's label is for everyone in it, so one person's actions stand for all
                actions = [action for action in actions if action.person == actions[0].person]
            parts.append(Truth(example.segments).match(actions))
        figures = event_figures(pooled(parts), 0)
        return figures["event_f1"] - DELAY_COST * (figures["median_delay_s"] or 0), figures["segments"]
