"""A CUDA graph freezes its shapes, so GPU back ends pad each batch to one of a few sizes."""

from collections.abc import Callable

import numpy as np

SIZES = (1, 2, 4, 8, 16, 32)


def padded_size(count: int) -> int:
    return next(size for size in SIZES if size >= count)


def run_in_parts(
    run: Callable[[np.ndarray, np.ndarray], np.ndarray], joints: np.ndarray, weights: np.ndarray
) -> np.ndarray:
    most = SIZES[-1]
    return np.concatenate(
        [run(joints[i : i + most], weights[i : i + most]) for i in range(0, len(joints), most)]
    )
