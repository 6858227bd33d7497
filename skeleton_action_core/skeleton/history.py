"""One person's recent poses, with short gaps in single joints bridged."""

import numpy as np

from .body import Body
from .resampling import resample

MAX_GAP_S = 1.0  # a joint or a person that returns within this time is joined up
HOLD_S = 0.25  # until it returns, a joint stays where it was for this long, and is masked after that


class History:
    def __init__(self, joints: int, dimensions: int, keep_s: float) -> None:
        self._keep_s = keep_s
        self._times = np.empty(128)
        self._rows = np.empty((128, joints, dimensions + 2), np.float32)
        self._count = 0
        self._missing_since: dict[int, float] = {}  # joint: when it was last seen

    @property
    def times(self) -> np.ndarray:
        return self._times[: self._count]

    @property
    def rows(self) -> np.ndarray:
        return self._rows[: self._count]

    def append(self, time: float, body: Body) -> None:
        if self._count == len(self._times):
            self._make_room(time)
        self._times[self._count] = time
        self._rows[self._count].reshape(-1)[:] = body.row
        self._count += 1
        if self._missing_since or body.seen < len(body.points):
            self._bridge(time, body)

    def at(self, wanted: np.ndarray) -> np.ndarray:
        return resample(self.times, self.rows, wanted)

    def seen_since(self, joints: list[int], time: float) -> bool:
        """Whether any of the joints has been seen after `time`."""
        missing = self._missing_since
        return any(missing.get(joint, np.inf) > time for joint in joints) if missing else bool(joints)

    def _bridge(self, time: float, body: Body) -> None:
        times, rows = self.times, self.rows
        for joint, point in enumerate(body.points):
            if not point:
                if joint not in self._missing_since:
                    self._missing_since[joint] = times.item(-2) if len(times) > 1 else -np.inf
                if time - self._missing_since[joint] <= HOLD_S:
                    rows[-1, joint] = rows[-2, joint]
            elif joint in self._missing_since and time - (since := self._missing_since.pop(joint)) <= MAX_GAP_S:
                gap = rows[times.searchsorted(since) :, joint]
                gap[1:-1] = gap[0] + (gap[-1] - gap[0]) * ((times[1 - len(gap) : -1, None] - since) / (time - since))

    def _make_room(self, time: float) -> None:
        first = max(0, int(self._times.searchsorted(time - self._keep_s - MAX_GAP_S)) - 1)
        self._count -= first
        size = max(128, 2 * self._count)
        self._times = np.resize(self._times[first:], size)
        self._rows = np.resize(self._rows[first:], (size, *self._rows.shape[1:]))
