"""What every back end does."""

from typing import Literal, Protocol

import numpy as np

BackendName = Literal["auto", "onnxruntime", "tensorrt", "torch"]


class Backend(Protocol):
    name: str

    def run(self, joints: np.ndarray, weights: np.ndarray) -> np.ndarray:
        """A new array with a row for each window, in which the model's outputs stand side by side.

        `joints` is float32 (batch, bodies, steps, joints, 2 or 3), and `weights` lacks the last
        axis.
        """
