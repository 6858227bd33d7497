"""Synthetic windows on which runtimes are compared and timed."""

import numpy as np

from ..model.spec import ModelSpec


def probe_windows(spec: ModelSpec, batch: int) -> tuple[np.ndarray, np.ndarray]:
    """Random figures that sway, each different, with a few joints missing.

    Always the same for a batch size.
    """
    rng = np.random.default_rng(batch)
    shape, weights_shape = spec.input_shapes(batch)
    still = (*shape[:2], 1, *shape[3:])
    seconds = np.linspace(0, 2, shape[2])[:, None, None]
    joints = (
        2
        + 0.3 * rng.standard_normal(still)
        + 0.05 * np.sin(rng.uniform(0, 6, still) * (seconds + 3))
    )
    return joints.astype(np.float32), (rng.random(weights_shape) > 0.02).astype(np.float32)
