"""Makes training windows look as if another person had been seen by another tracker.

Arrays are (batch, bodies, steps, 2 or 3, joints), with y up, and in metres by a rough measure of
each body.
"""

from dataclasses import dataclass

import numpy as np

from ..labels import IDLE
from ..model.spec import ModelSpec
from ..skeleton.anatomy import is_leg, twin_indices
from ..skeleton.geometry import turns
from ..skeleton.resampling import unpack
from .config import Augmentation
from .sampling import Windows

TYPICAL_EDGE_M = 0.27
FIDGET = 0.4  # the share of still windows that get aimless arm movements


@dataclass(frozen=True)
class Batch:
    joints: np.ndarray
    weights: np.ndarray
    targets: np.ndarray
    onsets: np.ndarray
    mirrored: np.ndarray


class Augmenter:
    def __init__(self, spec: ModelSpec, settings: Augmentation) -> None:
        layout = spec.layout
        self._settings = settings
        self._dimensions = spec.dimensions
        # Clip scaling keeps the camera's axes, so it needs a camera that stays where it is.
        self._fixed_camera = spec.network.scaling == "clip"
        self._root = layout.root
        names = layout.joints
        self._parents = np.array(
            [joint if parent < 0 else parent for joint, parent in enumerate(layout.parents)]
        )
        self._to_edges = (np.eye(len(names)) - np.eye(len(names))[:, self._parents]).astype(
            np.float32
        )
        self._below = np.linalg.inv(
            self._to_edges + np.diag(np.arange(len(names)) == layout.root)
        ).astype(np.float32)
        self._twins = twin_indices(names)
        self._legs = np.array(list(map(is_leg, names)))
        self._arms = np.array([name.endswith(("_elbow", "_wrist")) for name in names])
        self._head = np.array([name == "head" for name in names])
        self._needs_legs = np.array([label in spec.leg_labels for label in spec.labels])
        self._idle = spec.labels.index(IDLE)
        self._seconds = spec.window_offsets.astype(np.float32)

    def __call__(
        self, windows: Windows, rng: np.random.Generator, mirrored: np.ndarray | None = None
    ) -> Batch:
        """`mirrored` says which windows to mirror, if that is not to be left to chance."""
        rows = self._lower_rate(np.ascontiguousarray(windows.rows), rng)
        joints, weights = unpack(rows)
        points = self._to_metres(np.ascontiguousarray(joints.swapaxes(3, 4)), weights)
        if mirrored is None:
            mirrored = rng.random(len(points)) < self._settings.mirror
        points[mirrored] = points[mirrored][..., self._twins]
        weights[mirrored] = weights[mirrored][..., self._twins]
        points[mirrored, :, :, 0] *= -1
        points = self._reshape(points, weights, windows.still, rng)
        if not self._fixed_camera:
            self._move_camera(points, windows.targets == self._idle, rng)
        points = self._view(len(points), rng)[:, None, None] @ points
        self._add_noise(points, rng)
        self._hide(weights, windows.targets, rng)
        return Batch(
            points.swapaxes(3, 4),
            weights,
            windows.targets.astype(np.int64),
            windows.onsets,
            mirrored,
        )

    def _lower_rate(self, rows: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """As if only every second or third step had been a frame."""
        chosen = rng.random(len(rows)) < self._settings.low_rate
        steps = rows.shape[2]
        stride = rng.integers(2, 4)
        back = np.arange(steps)[::-1]
        later = back // stride * stride
        share = (back % stride / stride).astype(np.float32)[:, None, None]
        part = rows[chosen, :, ::-1]
        rows[chosen] = (
            part[:, :, later] * (1 - share)
            + part[:, :, np.minimum(later + stride, steps - 1)] * share
        )
        return rows

    def _edges(self, points: np.ndarray, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        whole = ((weights > 0) & (weights[..., self._parents] > 0))[:, :, :, None]
        edges = _mix_joints(points, self._to_edges) * whole
        return edges, np.sqrt(np.einsum("bptdj,bptdj->bptj", edges, edges))[:, :, :, None]

    def _to_metres(self, points: np.ndarray, weights: np.ndarray) -> np.ndarray:
        _, lengths = self._edges(points[:, :1, ::4], weights[:, :1, ::4])
        mean_edge = lengths.sum((1, 2, 3, 4), keepdims=True) / (
            (lengths > 0).sum((1, 2, 3, 4), keepdims=True) + 1e-9
        )
        seen = weights[:, :1, ::4, None]
        centre = (points[:, :1, ::4] * seen).sum((2, 4), keepdims=True) / (
            seen.sum((2, 4), keepdims=True) + 1e-9
        )
        return (points - centre) * (TYPICAL_EDGE_M / np.where(mean_edge > 0, mean_edge, 1)).astype(
            np.float32
        )

    def _reshape(
        self, points: np.ndarray, weights: np.ndarray, still: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Other bone lengths, other ways to hold and to swing the limbs and, for some still people,
        fidgeting.
        """
        edges, lengths = self._edges(points, weights)
        batch, bodies, _, dimensions, joints = points.shape
        strength = rng.uniform(0, 2, (batch, 1, 1, 1, 1)).astype(np.float32)
        bent = edges + lengths * (
            self._settings.posture * strength * _normal(rng, batch, bodies, 1, dimensions, joints)
        )
        bent += (
            (edges - edges[:, :, :1])
            * (self._settings.posture * 1.5 * _normal(rng, batch, bodies, 1, 1, 1))
            * (lengths[:, :, :1] > 0)
        )
        fidgets = still & (rng.random(batch) < FIDGET)
        count = int(fidgets.sum())
        wander = sum(self._waves((count, bodies, dimensions, joints), 0.8, rng) for _ in range(2))
        bent[fidgets] += (
            lengths[fidgets] * self._arms * wander * rng.uniform(0, 0.7, (count, 1, 1, 1, 1))
        )
        stretch = 1 + self._settings.proportions * _normal(rng, batch, bodies, 1, 1, joints)
        stretch = (stretch + stretch[..., self._twins]) / 2
        bent *= (
            lengths
            * stretch
            / (np.sqrt(np.einsum("bptdj,bptdj->bptj", bent, bent))[:, :, :, None] + 1e-9)
        )
        return points + _mix_joints(bent - edges, self._below)

    def _waves(self, shape: tuple[int, ...], max_hz: float, rng: np.random.Generator) -> np.ndarray:
        """Slow sines, with the steps put in as the third axis."""
        hertz, phase = (rng.random(shape, np.float32)[:, :, None] for _ in range(2))
        seconds = self._seconds.reshape(-1, *(1,) * (len(shape) - 2))
        return np.sin(2 * np.pi * (hertz * max_hz * seconds + phase))

    def _move_camera(self, points: np.ndarray, idle: np.ndarray, rng: np.random.Generator) -> None:
        """A robot that drives and turns.

        Idle people are seen from one most often, as that is where it misleads.
        """
        share = self._settings.moving_camera
        chosen = rng.random(len(points)) < np.where(idle, max(share, 0.4), share)
        count = int(chosen.sum())
        speeds = self._waves((count, 1, 3), 0.3, rng) * rng.uniform(
            0, 1.5, (count, 1, 1, 3)
        ).astype(np.float32)
        side, ahead, yaw = np.moveaxis(
            np.cumsum(speeds * np.gradient(self._seconds)[:, None], 2), -1, 0
        )
        moved = points[chosen]
        if self._dimensions == 3:
            moved = turns(0.6 * yaw, 0, 2) @ moved
            moved[:, :, :, 2] += 1.5 * ahead[..., None]
        else:
            moved *= np.exp(0.2 * ahead)[..., None, None]
            moved[:, :, :, 1] += 0.1 * ahead[..., None] * _normal(rng, count, 1, 1, 1)
        moved[:, :, :, 0] += 1.5 * side[..., None]
        points[chosen] = moved

    def _view(self, count: int, rng: np.random.Generator) -> np.ndarray:
        roll, pitch = np.radians(self._settings.tilt_degrees) * rng.uniform(-1, 1, (2, count))
        if self._dimensions == 3:
            tilt = turns(roll, 0, 1) @ turns(pitch, 1, 2)
            if self._fixed_camera:
                return tilt
            return tilt @ turns(rng.uniform(0, 2 * np.pi, count), 0, 2)
        view = turns(roll, 0, 1, 2)
        view[:, :, 0] *= np.exp(1.3 * pitch)[:, None]  # a person who turns gets narrower
        return view

    def _add_noise(self, points: np.ndarray, rng: np.random.Generator) -> None:
        batch, _, steps, dimensions, joints = points.shape
        spread = (2 * self._settings.jitter_m * rng.random((batch, 1, 1, 1, 1)) ** 2).astype(
            np.float32
        )
        points += (rng.random(points.shape, np.float32) - 0.5) * (12**0.5 * spread)
        for index in np.flatnonzero(rng.random(batch) < self._settings.glitches):
            step = rng.integers(steps)
            glitch = points[index, 0, step : step + rng.integers(1, 3)]
            if rng.random() < 0.3:
                glitch[:] = glitch[..., self._twins]
            else:
                glitch += 0.2 * _normal(rng, dimensions, joints) * (rng.random(joints) < 0.2)

    def _hide(self, weights: np.ndarray, targets: np.ndarray, rng: np.random.Generator) -> None:
        batch, _, steps, joints = weights.shape
        for index in np.flatnonzero(rng.random(batch) < self._settings.hidden):
            kind = rng.random()
            if kind < 0.4 and not self._needs_legs[targets[index]]:
                weights[index, ..., self._legs] = 0
            elif kind < 0.55:
                weights[index, ..., self._head] = 0
            else:
                lost = (rng.random(joints) < 0.15) & (np.arange(joints) != self._root)
                start = rng.integers(-steps // 2, steps)
                weights[index, :, max(start, 0) : start + steps // 2 + 1] *= ~lost


def _normal(rng: np.random.Generator, *shape: int) -> np.ndarray:
    return rng.standard_normal(shape, np.float32)


def _mix_joints(points: np.ndarray, matrix: np.ndarray) -> np.ndarray:
    return (points.reshape(-1, len(matrix)) @ matrix).reshape(points.shape)
