"""Directions and rotations, for arrays of any shape."""

import numpy as np


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to a length of one along the last axis. Zero stays zero."""
    return vectors / (np.linalg.norm(vectors, axis=-1, keepdims=True) + 1e-9)


def turns(angles: float | np.ndarray, first: int, second: int, dimensions: int = 3) -> np.ndarray:
    """Matrices (..., dimensions, dimensions) that turn the `first` axis towards the `second`."""
    matrices = np.tile(np.eye(dimensions, dtype=np.float32), (*np.shape(angles), 1, 1))
    matrices[..., first, first] = np.cos(angles)
    matrices[..., second, second] = np.cos(angles)
    matrices[..., second, first] = np.sin(angles)
    matrices[..., first, second] = -np.sin(angles)
    return matrices


def rotation_matrix(quaternion: np.ndarray) -> np.ndarray:
    """From x, y, z and w, of any length."""
    x, y, z, w = quaternion / np.linalg.norm(quaternion)
    cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
    return np.eye(3) + 2 * w * cross + 2 * cross @ cross


def turn_onto(start: np.ndarray, end: np.ndarray) -> np.ndarray:
    """The least rotation that takes one unit vector to another that is not its opposite."""
    return rotation_matrix(np.append(np.cross(start, end), 1 + start @ end))
