"""One person's recent poses, with short gaps in single joints bridged."""

from math import inf

import numpy as np

from ..skeleton.resampling import resample
from .body import Body

MAX_GAP_S = 1.0  # a joint or a person that returns within this time is joined up
HOLD_S = 0.25  # until it returns, a joint stays where it was for this long, and is then masked
FIRST_CAPACITY = 128


class History:
    def __init__(self, joints: int, dimensions: int, keep_s: float) -> None:
        self._keep_s = keep_s
        self._times = np.empty(FIRST_CAPACITY)
        self._rows = np.empty((FIRST_CAPACITY, joints, dimensions + 2), np.float32)
        self._count = 0
        self._last_seen: dict[int, float] = {}  # of the joints that are missing now

    @property
    def times(self) -> np.ndarray:
        return self._times[: self._count]

    @property
    def rows(self) -> np.ndarray:
        """(frames, joints, channels): see `resampling`."""
        return self._rows[: self._count]

    def append(self, time: float, body: Body) -> None:
        if self._count == len(self._times):
            self._make_room(time)
        self._times[self._count] = time
        self._rows[self._count].reshape(-1)[:] = body.row
        self._count += 1
        if not self._last_seen and body.seen == len(body.points):
            return
        for joint, point in enumerate(body.points):
            if not point:
                self._hold(joint, time)
            elif joint in self._last_seen:
                self._fill_gap(joint, time)

    def at(self, wanted: np.ndarray) -> np.ndarray:
        return resample(self.times, self.rows, wanted)

    def turn(self, rotation: np.ndarray) -> None:
        """Takes every 3D pose to new axes."""
        self.rows[..., :3] = self.rows[..., :3] @ rotation.T

    def seen_since(self, joints: list[int], time: float) -> bool:
        """Whether any of the joints has been seen after `time`."""
        if not self._last_seen:
            return bool(joints)
        return any(self._last_seen.get(joint, inf) > time for joint in joints)

    def _hold(self, joint: int, time: float) -> None:
        """Leaves a joint that has just gone missing where it was."""
        newest = self._count - 1
        if joint not in self._last_seen:
            self._last_seen[joint] = self._times.item(newest - 1) if newest else -inf
        if time - self._last_seen[joint] <= HOLD_S:
            self._rows[newest, joint] = self._rows[newest - 1, joint]

    def _fill_gap(self, joint: int, time: float) -> None:
        """Moves a joint that has returned along a straight line from where it was last seen."""
        last_seen = self._last_seen.pop(joint)
        if time - last_seen > MAX_GAP_S:
            return
        first = self.times.searchsorted(last_seen)
        gap = self.rows[first:, joint]
        shares = (self.times[first:, None] - last_seen) / (time - last_seen)
        gap[1:-1] = gap[0] + (gap[-1] - gap[0]) * shares[1:-1]

    def _make_room(self, time: float) -> None:
        """Forgets what no window or gap can need, and grows if that is not enough."""
        oldest_needed = time - self._keep_s - MAX_GAP_S
        first = max(0, int(self._times.searchsorted(oldest_needed)) - 1)
        self._count -= first
        capacity = max(FIRST_CAPACITY, 2 * self._count)
        self._times = np.resize(self._times[first:], capacity)
        self._rows = np.resize(self._rows[first:], (capacity, *self._rows.shape[1:]))
