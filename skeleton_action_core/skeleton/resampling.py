"""Cuts windows by time, for training and for the robot alike.

Poses are stored as rows of (coordinates, score, 1), all zero for a missing joint. Any weighted mean
of such rows, over time or over joints, then ignores the missing ones once `unpack` divides by the
last channel.
"""

from functools import lru_cache

import numpy as np

_ONE = np.float32(1).tobytes()


@lru_cache(maxsize=8)
def _counting(bits: int) -> np.ndarray:
    return np.arange(1 << bits, dtype=np.float64)


def resample(times: np.ndarray, rows: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """(frames, ...) `rows` at the `wanted` times, of any shape.

    The first and last row hold beyond the ends.
    """
    position = np.interp(wanted, times, _counting(len(times).bit_length())[: len(times)])
    before = position.astype(np.intp)
    share = (position - before).astype(np.float32).reshape(wanted.shape + (1,) * (rows.ndim - 1))
    start = rows.take(before, 0)
    result = rows.take(before + 1, 0, mode="clip")
    result -= start
    result *= share
    result += start
    return result


def unpack(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rows as the networks' input: joints (..., 2 or 3) and weights (...), 0 where missing.

    They may be views.
    """
    seen = rows[..., -1:]
    if (
        seen.tobytes() == _ONE * seen.size
    ):  # a fraction of the time of `==` and `all` when caches are cold
        return rows[..., :-2], rows[..., -2]
    # A row that is nearly all missing has lost its precision.
    return rows[..., :-2] / np.maximum(seen, 0.01), rows[..., -2] * (seen[..., 0] > 0.01)
