"""A model's sample of other movement, as embeddings. `teach` learns from it what not to report."""

from dataclasses import dataclass

import numpy as np

from .folder import BANK, Model

LEVELS = 255


@dataclass(frozen=True)
class Bank:
    embeddings: np.ndarray  # (windows, length), never negative
    labels: np.ndarray  # (windows,): the place of what each shows among the model's labels

    @classmethod
    def of(cls, model: Model, file: str = BANK) -> "Bank":
        levels, step, labels = model.arrays(file, "levels", "step", "labels")
        return cls(levels * step, labels.astype(int))

    def arrays(self) -> dict[str, np.ndarray]:
        """A byte a number is exact enough, and keeps the model small."""
        step = (self.embeddings.max(axis=0) / LEVELS + 1e-9).astype(np.float32)
        levels = np.round(self.embeddings / step).astype(np.uint8)
        return {"levels": levels, "step": step, "labels": self.labels.astype(np.int16)}
