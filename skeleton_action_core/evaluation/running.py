"""Runs a model over a data set: in this process, in several, or on a Dask cluster."""

import logging
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from multiprocessing import get_context
from typing import Any

from tqdm import tqdm

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..errors import InputError
from ..model.folder import Model
from ..model.spec import IGNORE
from ..sources.datasets.dataset import Dataset, Example
from ..streaming.actions import scored_recording
from ..streaming.posture import WRONG_UP
from ..streaming.recognizer import Recognizer
from .clips import ClipScore, score_clip
from .streams import StreamScore, score_stream

log = logging.getLogger(__name__)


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

    def __call__(self, example: Example) -> ClipScore | StreamScore:
        with example.recording.blamed():
            if example.label:
                return score_clip(example, self.model.spec, self.backend, self.mirrored)
            scored = scored_recording(Recognizer(self.model, self.backend, self.mirrored), example.recording.frames())
            return score_stream(example, scored, self.model.spec, self.thresholds)

    def many(self, examples: Sequence[Example]) -> list[ClipScore | StreamScore]:
        return list(map(self, examples))


def evaluate(dataset: Dataset, scorer: Scorer, jobs: int = 1, cluster: str = "") -> list[Any]:
    """A `ClipScore` or a `StreamScore` for each example, in order."""
    scores = _score_all(_in_model_terms(dataset, scorer.model), scorer, jobs, cluster)
    if dataset.is_clips and scorer.model.spec.upright and sum(score.upright for score in scores) < 0.2 * len(scores):
        raise InputError(f"{dataset.name}: {WRONG_UP}")
    return scores


def _score_all(dataset: Dataset, scorer: Scorer, jobs: int, cluster: str) -> list[Any]:
    examples = dataset.examples
    if not cluster and jobs == 1:
        return [scorer(example) for example in tqdm(examples, "evaluating", delay=2, leave=False, disable=None)]
    size = 50 if dataset.is_clips else 1
    batches = [examples[first : first + size] for first in range(0, len(examples), size)]
    with _cluster(cluster) if cluster else ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        futures = [pool.submit(scorer.many, batch) for batch in batches]
        return [score for future in tqdm(futures, "evaluating", leave=False, disable=None) for score in future.result()]


def seen_in_training(dataset: Dataset, model: Model) -> list[str]:
    known = set(model.spec.trained_on.split())
    recordings = [example.recording for example in dataset.examples] if known else []
    if seen := [str(recording.path) for recording in recordings if recording.fingerprint() in known]:
        log.warning(
            "%d of the recordings, such as %s, were in the model's training data: the figures flatter it",
            len(seen),
            seen[0],
        )
    return seen


def _cluster(address: str) -> Any:
    from distributed import Client

    try:
        return Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from error


def _in_model_terms(dataset: Dataset, model: Model) -> Dataset:
    dataset = dataset.renamed({label: label for label in model.spec.labels})
    for example in dataset.examples:
        named = (
            [(example.label, str(example.recording.path))]
            if example.label
            else [(s.label, s.origin) for s in example.segments]
        )
        for label, origin in named:
            if label not in (*model.spec.labels, IGNORE):
                raise InputError(
                    f"{origin}: the model has no label '{label}', only {', '.join(model.spec.labels)}; "
                    f"rename it with --map {label}=LABEL, or leave it out with --map {label}={IGNORE}"
                )
    return dataset
