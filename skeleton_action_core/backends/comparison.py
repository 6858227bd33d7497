"""How fast a back end is, and how well it agrees with another."""

import time
from statistics import median

import numpy as np

from ..model.spec import ModelSpec
from .base import Backend
from .probes import probe_windows


def disagreement(backend: Backend, reference: Backend, spec: ModelSpec, batch: int) -> float:
    """The largest difference of a logit, against the largest logit. NaN if either gives one."""
    windows = probe_windows(spec, batch)
    expected = reference.run(*windows)
    return float(np.abs(backend.run(*windows) - expected).max() / (1 + np.abs(expected).max()))


def latency_s(backend: Backend, spec: ModelSpec, batch: int, seconds: float = 0.3) -> float:
    windows = probe_windows(spec, batch)
    times = list[float]()
    backend.run(*windows)
    stop = time.perf_counter() + seconds
    while time.perf_counter() < stop or len(times) < 3:
        start = time.perf_counter()
        backend.run(*windows)
        times.append(time.perf_counter() - start)
    return median(times)
