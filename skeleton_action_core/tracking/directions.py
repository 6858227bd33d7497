"""Where a body is, which way it faces, and where it points, in the tracker's axes."""

from collections.abc import Sequence
from math import dist, hypot
from operator import mul, sub
from typing import NamedTuple

from ..skeleton.axes import Vector
from .body import Body

# The line across the body is so near to vertical that the person must be lying on their side.
ON_THE_SIDE = 0.5
RAISED_M = 0.1  # above its shoulder


class Ray(NamedTuple):
    origin: Vector  # the wrist
    direction: Vector  # a unit vector


def normalised(vector: Sequence[float]) -> Vector:
    length = hypot(*vector) or 1.0
    return tuple([value / length for value in vector])


def cross(a: Sequence[float], b: Sequence[float]) -> Vector:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def pelvis(body: Body) -> Vector:
    """Between the hips, or the middle of what is seen if they are hidden."""
    for left, right in body.chains(body.mapping.hips):
        return tuple([(a + b) / 2 for a, b in zip(left, right)])
    return tuple(body.centre)


def facing(body: Body) -> Vector | None:
    """A level unit vector out of the chest. None in 2D, or without shoulders and hips."""
    left = body.span(body.mapping.across) if len(body.low) == 3 else None
    if not left:
        return None
    if body.mapping.mirrored:  # the axes are those of the mirror image
        left = [-value for value in left]
    forwards = cross(left, body.up)
    if hypot(*forwards) < ON_THE_SIDE * hypot(*left):
        trunk = body.span(body.mapping.trunk) or body.up
        out_of_chest = cross(left, trunk)
        forwards = cross(cross(body.up, out_of_chest), body.up)
    return normalised(forwards) if any(forwards) else None


def pointing(body: Body) -> Ray | None:
    """Along the arm that reaches furthest out, from its shoulder through its wrist."""
    arms = body.chains(body.mapping.arms)
    if not arms:
        return None
    shoulder, _, wrist = max(arms, key=lambda arm: dist(arm[0], arm[2]) + _height(body, arm))
    return Ray(tuple(wrist), normalised(list(map(sub, wrist, shoulder))))


def raised_sides(body: Body) -> list[bool]:
    """Whether the left hand is raised, and the right. The higher of them always counts."""
    heights = []
    for chain in body.mapping.arms:
        arms = body.chains([chain])
        heights.append(_height(body, arms[0]) / body.metre if arms else -1.0)
    return [height > RAISED_M or height == max(heights) for height in heights]


def _height(body: Body, arm: list[list[float]]) -> float:
    """Of the wrist, above the shoulder."""
    return sum(map(mul, map(sub, arm[2], arm[0]), body.up))
