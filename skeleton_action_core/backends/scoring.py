"""From windows to logits, and from logits to probabilities, with whatever `teach` has added."""

from math import exp, inf

import numpy as np

from ..errors import ModelError
from ..labels import IDLE
from ..model.folder import TAUGHT, Model
from ..model.spec import ModelSpec
from ..skeleton.resampling import unpack
from .base import Backend

# One window's logits: the network's labels, then its postures, then any taught labels.
Logits = list[float]


class WindowScorer:
    """Keeps no state, so windows of any people and times can go through as one batch."""

    def __init__(self, model: Model, backend: Backend) -> None:
        spec = model.spec
        self._backend = backend
        self._logits = spec.outputs["logits"] + len(spec.postures)
        self._taught: list[np.ndarray] = []
        if spec.taught:
            self._taught = model.arrays(TAUGHT, "weights", "biases")
            shapes = [(spec.embedding, len(spec.taught)), (len(spec.taught),)]
            if [array.shape for array in self._taught] != shapes:
                raise ModelError(f"{model.folder / TAUGHT} does not fit its model.yaml")

    def __call__(self, windows: np.ndarray) -> list[Logits]:
        """`windows` are rows (batch, bodies, steps, joints, channels): see `resampling`."""
        outputs = self._backend.run(*unpack(windows))
        logits = outputs[:, : self._logits]
        if self._taught:
            weights, biases = self._taught
            logits = np.concatenate([logits, outputs[:, self._logits :] @ weights + biases], 1)
        return logits.tolist()


def softmax(logits: list[float], temperature: float = 1.0) -> list[float]:
    """Empty if the logits are not finite."""
    top = max(logits)
    odds = [exp((logit - top) / temperature) for logit in logits]
    total = sum(odds)
    return [value / total for value in odds] if total < inf else []


class Readout:
    """Takes a model's logits apart."""

    def __init__(self, spec: ModelSpec) -> None:
        self._actions = spec.outputs["logits"]
        self._postures = slice(self._actions, self._actions + len(spec.postures))
        self._added = spec.added_labels
        self._taught = [spec.labels.index(label) for label in spec.taught]
        yielding = {IDLE, *spec.yielding} - set(spec.decision.overriding)
        own = spec.labels[: self._actions]
        self._yielding = [index for index, label in enumerate(own) if label in yielding]

    def actions(self, logits: Logits, temperature: float) -> list[float]:
        """Each label's probability; empty if the network has failed."""
        known = softmax(logits[: self._actions], temperature)
        if not self._taught or not known:
            return known
        known += [0.0] * self._added
        untaught, *taught = softmax([0.0, *logits[self._postures.stop :]])
        # Taught labels only share out what the network leaves to idle, and to their look-alikes.
        free = sum(known[index] for index in self._yielding)
        for index in self._yielding:
            known[index] *= untaught
        for index, probability in zip(self._taught, taught):
            known[index] += free * probability
        return known

    def postures(self, logits: Logits) -> list[float]:
        """Empty for a model that has none."""
        own = logits[self._postures]
        return softmax(own) if own else []
