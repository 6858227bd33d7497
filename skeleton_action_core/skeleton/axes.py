"""Which way is up in a tracker's axes, and how large its picture is."""

import math
import re
from functools import lru_cache

import numpy as np

from ..errors import InputError

Vector = tuple[float, ...]
Axes = tuple[Vector, ...]  # the rows of a matrix

Y_UP: Vector = (0.0, 1.0, 0.0)
Y_DOWN: Vector = (0.0, -1.0, 0.0)
Z_UP: Vector = (0.0, 0.0, 1.0)
ORIGIN: Vector = (0.0, 0.0, 0.0)

# Coordinates that are shares of the picture. Guessed joints leave 0 to 1, but not by much.
NORMALISED_MEDIAN = 1.5
NORMALISED_MAX = 6.0


@lru_cache(maxsize=16)
def parse_up(text: str) -> Vector:
    """`z`, `-y`, or three numbers such as `0,-0.97,-0.24`."""
    axis = text.strip().lower()
    if re.fullmatch(r"[+-]?[xyz]", axis):
        sign = -1.0 if axis[0] == "-" else 1.0
        return tuple(sign if name == axis[-1] else 0.0 for name in "xyz")
    try:
        up = tuple(map(float, axis.strip("[]()").replace(",", " ").split()))
    except ValueError:
        up = ()
    if len(up) != 3 or not 0 < math.hypot(*up) < math.inf:
        raise InputError(
            f"up is '{text}'; give x, y, z, -x, -y, -z, or three numbers such as 0,-0.97,-0.24"
        )
    return up


def axis_name(direction: np.ndarray) -> str:
    """The nearest axis, as `parse_up` reads it."""
    axis = int(np.abs(direction).argmax())
    return ("-" if direction[axis] < 0 else "") + "xyz"[axis]


@lru_cache(maxsize=16)
def upright_axes(up: Vector, dimensions: int, mirrored: bool = False) -> Axes:
    """The matrix that takes the tracker's axes to y up. It undoes a mirror by flipping x."""
    length = math.hypot(*up[:dimensions])
    if not length:
        raise InputError("2D input has no z axis; set up to -y for an upright picture")
    y = np.array(up[:dimensions]) / length
    if dimensions == 2:
        rows = np.array([[-y[1], y[0]], y])
    else:
        across = [1.0, 0.0, 0.0] if abs(y[0]) < 0.9 else [0.0, 0.0, 1.0]
        z = np.cross(across, y)
        z /= np.linalg.norm(z)
        rows = np.array([np.cross(y, z), y, z])
    if mirrored:
        rows[0] *= -1
    return tuple(map(tuple, rows.tolist()))


def is_normalised(points: np.ndarray) -> bool | None:
    """Whether 2D points are shares of the picture, not pixels. None if too few are known."""
    sizes = np.abs(points[np.isfinite(points) & (points != 0) & (points != -1)])
    if sizes.size <= 4:
        return None
    return bool(np.median(sizes) < NORMALISED_MEDIAN and sizes.max() < NORMALISED_MAX)


def parse_image_size(text: str) -> tuple[int, int]:
    """The picture's width and height, for coordinates that need them."""
    if not text:
        raise InputError(
            "the 2D coordinates run from 0 to 1; set `image_size` (--image-size), such as 640x480"
        )
    match = re.fullmatch(r"\D*([1-9]\d{0,4})(?:\.0*)?[^\d.]+([1-9]\d{0,4})(?:\.0*)?\D*", text)
    if not match:
        raise InputError(f"image_size is '{text}'; give a width and a height, such as 640x480")
    return int(match[1]), int(match[2])
