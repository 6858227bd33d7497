"""What every back end does."""

from typing import Protocol

import numpy as np


class Backend(Protocol):
    name: str

    def run(self, joints: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """float32 joints (batch, bodies, steps, joints, 2 or 3) and weights -> new logits (batch, labels)."""
