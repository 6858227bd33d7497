"""Runs a model over a data set: in this process, in several, or on a Dask cluster."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tqdm import tqdm

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..datasets.dataset import Dataset, Example
from ..errors import InputError
from ..labels import IGNORE
from ..model.folder import Model
from ..streaming.actions import report_problems
from ..streaming.observations import Scored
from ..streaming.recognizer import Recognizer
from ..tracking.problems import wrong_up
from .clips import ClipScore, ClipScorer
from .streams import StreamScore, score_stream
from .workers import on_cluster, on_processes

CLIPS_A_TASK = 50
LEAST_UPRIGHT = 0.2  # of the clips

log = logging.getLogger(__name__)

Outcome = ClipScore | StreamScore | InputError


@dataclass
class Scorer:
    """Example in, score out. Each worker gets a copy, and opens the back end for itself."""

    model: Model
    backend_name: str = "auto"
    mirrored: bool = False
    thresholds: Sequence[float] = ()

    @cached_property
    def backend(self) -> Backend:
        return open_backend(self.model, self.backend_name)

    @cached_property
    def _clips(self) -> ClipScorer:
        return ClipScorer(self.model, self.backend, self.mirrored)

    def __call__(self, examples: Sequence[Example]) -> list[Outcome]:
        """A recording that cannot be used gives its error, so that the others are still done."""
        outcomes: list[Outcome] = []
        for example in examples:
            try:
                with example.recording.blamed():
                    outcomes.append(self._score(example))
            except InputError as error:
                outcomes.append(error)
        return outcomes

    def _score(self, example: Example) -> ClipScore | StreamScore:
        if example.label:
            return self._clips(example)
        return score_stream(example, self._scored(example), self.model.spec, self.thresholds)

    def _scored(self, example: Example) -> Iterator[Scored]:
        recognizer = Recognizer(self.model, self.backend, self.mirrored)
        yield from recognizer.scored(example.recording.frames())
        report_problems(recognizer, example.recording.path)


@dataclass(frozen=True)
class Evaluation:
    scores: list[Any]  # `ClipScore`s or `StreamScore`s, in the examples' order
    errors: list[InputError]


def evaluate(dataset: Dataset, scorer: Scorer, jobs: int = 1, cluster: str = "") -> Evaluation:
    examples = _in_model_terms(dataset, scorer.model).examples
    size = CLIPS_A_TASK if dataset.is_clips else 1
    tasks = [examples[first : first + size] for first in range(0, len(examples), size)]
    if cluster:
        results = on_cluster(scorer, tasks, cluster)
    else:
        results = on_processes(scorer, tasks, jobs) if jobs > 1 else map(scorer, tasks)
    progress = tqdm(results, "evaluating", len(tasks), delay=2, leave=False, disable=None)
    outcomes = [outcome for part in progress for outcome in part]
    scores: list[Any] = [outcome for outcome in outcomes if not isinstance(outcome, InputError)]
    if dataset.is_clips and scorer.model.spec.upright:
        upright = sum(score.upright for score in scores)
        if upright < LEAST_UPRIGHT * len(scores):
            raise InputError(f"{dataset.name}: {wrong_up()}")
    return Evaluation(scores, [outcome for outcome in outcomes if isinstance(outcome, InputError)])


def seen_in_training(dataset: Dataset, model: Model) -> list[str]:
    known = set(model.spec.trained_on.split())
    recordings = [example.recording for example in dataset.examples] if known else []
    seen = [str(recording.path) for recording in recordings if recording.fingerprint() in known]
    if seen:
        log.warning(
            "%d of the recordings, such as %s, were in the model's training data: "
            "the figures flatter it",
            len(seen),
            seen[0],
        )
    return seen


def _in_model_terms(dataset: Dataset, model: Model) -> Dataset:
    labels = model.spec.labels
    dataset = dataset.renamed({label: label for label in labels})
    for example in dataset.examples:
        origins = {segment.label: segment.origin for segment in reversed(example.segments)}
        if example.label:
            origins = {example.label: str(example.recording.path)}
        for label, origin in origins.items():
            if label not in (*labels, IGNORE):
                raise InputError(
                    f"{origin}: the model has no label '{label}', only {', '.join(labels)}; "
                    f"rename it with --map {label}=LABEL, "
                    f"or leave it out with --map {label}={IGNORE}"
                )
    return dataset
