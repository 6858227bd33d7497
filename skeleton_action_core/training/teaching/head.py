"""Fits the taught head: a logistic regression on the embedding, with "none of these" at logit 0."""

from dataclasses import dataclass

import numpy as np

NONE = -1
PENALTY = 0.005
SHRINKAGE = 0.5  # of the whitening, towards leaving the embedding as it is
STEPS = 60
LEARNING_RATE = 0.25
MOMENTUM = 0.85


@dataclass(frozen=True)
class Head:
    weights: np.ndarray  # (embedding, labels)
    biases: np.ndarray

    def probabilities(self, embeddings: np.ndarray) -> np.ndarray:
        """(windows, labels). What is left of 1 is none of them."""
        return _probabilities(embeddings @ self.weights + self.biases)


def _probabilities(logits: np.ndarray) -> np.ndarray:
    odds = np.exp(np.minimum(logits, 60))
    return odds / (1 + odds.sum(axis=1, keepdims=True))


class HeadFitter:
    """Holds the embeddings ready, so that several heads can be fitted to parts of them."""

    def __init__(self, embeddings: np.ndarray, general: np.ndarray) -> None:
        """`general` are embeddings of all kinds of movement, whose spread sets the scale."""
        self._mean = general.mean(axis=0)
        variances, directions = np.linalg.eigh(np.cov(general, rowvar=False))
        scales = np.sqrt(variances.clip(min=0) + SHRINKAGE * variances.mean())
        self._whiten = (directions / scales).astype(np.float32)
        whitened = (embeddings - self._mean) @ self._whiten
        self._inputs = np.column_stack([whitened, np.full(len(whitened), 3)]).astype(np.float32)

    def fit(self, targets: np.ndarray, weights: np.ndarray, labels: int) -> Head:
        """`targets` are label numbers or `NONE`. A window with a weight of 0 is left out."""
        wanted = (targets[:, None] == np.arange(labels)).astype(np.float32)
        weights = weights.astype(np.float32)[:, None]
        matrix = np.zeros((self._inputs.shape[1], labels), np.float32)
        matrix[-1] = -1
        velocity = np.zeros_like(matrix)
        squares = np.zeros(labels, np.float32)
        for step in range(STEPS):
            errors = (_probabilities(self._inputs @ matrix) - wanted) * weights
            gradient = (errors.T @ self._inputs).T
            gradient[:-1] += PENALTY * matrix[:-1]
            squares = 0.8 * squares + 0.2 * (gradient**2).sum(axis=0)
            velocity = MOMENTUM * velocity + gradient / np.sqrt(squares + 1e-12)
            matrix -= LEARNING_RATE * (1 - step / STEPS) * velocity
        on_embedding = self._whiten @ matrix[:-1]
        return Head(on_embedding, 3 * matrix[-1] - self._mean @ on_embedding)
