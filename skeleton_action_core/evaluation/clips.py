"""Top-1 on whole clips."""

from dataclasses import dataclass

import numpy as np

from ..backends.base import Backend
from ..model.spec import IDLE, UNKNOWN, ModelSpec
from ..skeleton.resampling import resample, unpack, window_offsets
from ..sources.datasets.dataset import Example
from ..streaming.performances import Performance, actors, performances
from ..streaming.posture import upright_share

BATCH = 32


@dataclass(frozen=True)
class ClipScore:
    example: Example
    probabilities: np.ndarray
    label: str
    confidence: float
    upright: bool  # for some of the time


def score_clip(
    example: Example, spec: ModelSpec, backend: Backend, mirrored: bool = False, seen: float = 1.0
) -> ClipScore:
    """A clip with nobody in it is `unknown`."""
    people = actors(performances(example.recording.frames(), spec.layout, spec.dimensions, mirrored))
    probabilities = clip_scores(people, spec, backend, seen)
    label = spec.labels[probabilities.argmax()] if people else UNKNOWN
    upright = any(upright_share(person.rows, spec.layout) > 0.2 for person in people)
    return ClipScore(example, probabilities, label, float(probabilities.max()), upright or not people)


def clip_scores(people: list[Performance], spec: ModelSpec, backend: Backend, seen: float = 1.0) -> np.ndarray:
    """Each label's probability for a clip, as a mean over its actors. `seen` is the share of it that is shown."""
    total = np.zeros(len(spec.labels))
    for person in people:
        windows = resample(person.times, person.beside(people, spec.network.bodies), _views(person, spec, seen))
        windows = np.ascontiguousarray(windows.swapaxes(1, 2))
        logits = np.concatenate([backend.run(*unpack(windows[i : i + BATCH])) for i in range(0, len(windows), BATCH)])
        if spec.generated_idle:
            logits[:, spec.labels.index(IDLE)] = -np.inf
        odds = np.exp((logits - logits.max(1, keepdims=True)) / spec.decision.temperature)
        total += _pool(odds / odds.sum(1, keepdims=True), spec)
    return total / max(len(people), 1)


def _views(person: Performance, spec: ModelSpec, seen: float) -> np.ndarray:
    """(views, steps) times: the whole clip as one window if the model learnt so, and sliding windows if it is long."""
    first = person.times[0]
    last = first + (person.times[-1] - first) * seen
    whole = np.linspace(first, last, spec.network.steps)[None]
    if spec.whole_clips and last - first < 2 * spec.window_s:
        return whole
    ends = np.arange(last, first + 0.2, -spec.window_s / (2 if spec.whole_clips else 16))
    sliding = np.append(ends[1:], last)[:, None] + window_offsets(spec.window_s, spec.network.steps)
    return np.concatenate([whole, sliding[sliding[:, 0] >= first]]) if spec.whole_clips else sliding


def _pool(probabilities: np.ndarray, spec: ModelSpec) -> np.ndarray:
    """To a model of streams, most of a loosely trimmed clip is idle. The clip is idle only if all of it is."""
    pooled = probabilities.mean(0)
    if not spec.whole_clips:
        idle = spec.labels.index(IDLE)
        pooled[idle] = 0
        pooled *= (1 - probabilities[:, idle].min()) / max(pooled.sum(), 1e-9)
        pooled[idle] = probabilities[:, idle].min()
    return pooled
