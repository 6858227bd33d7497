"""Top-1 on whole clips.

This is not what the node does: a clip gets one label, from scores that are averaged over all of it,
with no threshold and no events. It is the protocol of the public sets.
"""

from dataclasses import dataclass

import numpy as np

from ..backends.base import Backend
from ..backends.scoring import Readout, WindowScorer
from ..datasets.dataset import Example
from ..labels import IDLE, UNKNOWN
from ..model.folder import Model
from ..model.spec import LONG_CLIP_WINDOWS, ModelSpec
from ..skeleton.resampling import resample
from ..tracking.performances import Performance, actors, performances
from ..tracking.upright import upright_share

BATCH = 32
SOMETIMES_UPRIGHT = 0.2
FIRST_WINDOW_S = 0.2  # no window ends sooner after a clip's start


@dataclass(frozen=True)
class ClipScore:
    example: Example
    probabilities: np.ndarray
    label: str
    confidence: float
    upright: bool  # for some of the time


def people_in(clip: Example, spec: ModelSpec, mirrored: bool = False) -> list[Performance]:
    frames = clip.recording.frames()
    return actors(performances(frames, spec.layout, spec.dimensions, mirrored, spec.levels_camera))


class ClipScorer:
    def __init__(self, model: Model, backend: Backend, mirrored: bool = False) -> None:
        self._spec = model.spec
        self._mirrored = mirrored
        self._scorer = WindowScorer(model, backend)
        self._readout = Readout(model.spec)
        self._idle = model.spec.labels.index(IDLE)

    def __call__(self, example: Example, seen: float = 1.0) -> ClipScore:
        """`seen` is the share of the clip that is shown. A clip with nobody in it is `unknown`."""
        return self.score(example, people_in(example, self._spec, self._mirrored), seen)

    def score(self, example: Example, people: list[Performance], seen: float = 1.0) -> ClipScore:
        """For a clip whose `people` have been found already."""
        spec = self._spec
        if not people:
            return ClipScore(example, np.zeros(len(spec.labels)), UNKNOWN, 0.0, upright=True)
        probabilities = np.mean([self._of(person, people, seen) for person in people], axis=0)
        label = spec.labels[probabilities.argmax()]
        shares = [upright_share(person.rows, spec.layout) for person in people]
        upright = max(shares) > SOMETIMES_UPRIGHT
        return ClipScore(example, probabilities, label, float(probabilities.max()), upright)

    def _of(self, person: Performance, people: list[Performance], seen: float) -> np.ndarray:
        spec = self._spec
        rows = person.beside(people, spec.network.bodies)
        windows = resample(person.times, rows, self._views(person, seen)).swapaxes(1, 2)
        probabilities = []
        for first in range(0, len(windows), BATCH):
            for logits in self._scorer(np.ascontiguousarray(windows[first : first + BATCH])):
                if spec.generated_idle:
                    logits[self._idle] = -np.inf
                found = self._readout.actions(logits, spec.decision.temperature)
                probabilities.append(found or [0.0] * len(spec.labels))
        return self._pool(np.array(probabilities))

    def _views(self, person: Performance, seen: float) -> np.ndarray:
        """(views, steps) times: the clip as one window if the model learnt so, and sliding ones."""
        spec = self._spec
        first = person.times[0]
        last = first + (person.times[-1] - first) * seen
        whole = np.linspace(first, last, spec.network.steps)[None]
        if spec.whole_clips and last - first < LONG_CLIP_WINDOWS * spec.window_s:
            return whole
        stride_s = spec.window_s / (2 if spec.whole_clips else 16)
        ends = np.arange(last, first + FIRST_WINDOW_S, -stride_s)
        sliding = np.append(ends[1:], last)[:, None] + spec.window_offsets
        if spec.whole_clips:
            return np.concatenate([whole, sliding[sliding[:, 0] >= first]])
        return sliding

    def _pool(self, probabilities: np.ndarray) -> np.ndarray:
        """Most of a loosely cut clip is idle, so the clip is idle only if all of it is."""
        pooled = probabilities.mean(0)
        if not self._spec.whole_clips:
            idle = probabilities[:, self._idle].min()
            pooled[self._idle] = 0
            pooled *= (1 - idle) / max(pooled.sum(), 1e-9)
            pooled[self._idle] = idle
        return pooled
