"""Bodies and rays as ROS poses: a position, then a quaternion as x, y, z and w."""

from math import atan2, cos, sin

from ..skeleton.axes import ORIGIN, Vector
from ..tracking import directions
from ..tracking.body import Body
from ..tracking.directions import Ray, cross, normalised

Pose = tuple[float, ...]

UNTURNED = (0.0, 0.0, 0.0, 1.0)
NO_POSE: Pose = (*ORIGIN, *UNTURNED)


def body_pose(body: Body) -> Pose:
    """At the pelvis, with x the way that the person faces and z up. A 2D body has none."""
    if len(body.low) == 2:
        return NO_POSE
    facing = directions.facing(body)
    return (*directions.pelvis(body), *(_turn(facing, body.up) if facing else UNTURNED))


def ray_pose(ray: Ray, up: Vector) -> Pose:
    """At the wrist, with x along the ray. In 2D both lie in the picture."""
    if len(ray.origin) == 2:
        half_angle = atan2(ray.direction[1], ray.direction[0]) / 2
        return (*ray.origin, 0.0, 0.0, 0.0, sin(half_angle), cos(half_angle))
    left = cross(up, ray.direction)
    if not any(left):  # straight up or down, so any side will do
        left = cross((up[1], up[2], -up[0]), ray.direction)
    return (*ray.origin, *_turn(ray.direction, cross(ray.direction, normalised(left))))


def _turn(x: Vector, z: Vector) -> Vector:
    """The quaternion that takes the x and z axes to these two perpendicular unit vectors."""
    y = cross(z, x)
    # Each row is the quaternion times one of its own parts. The largest is the most exact.
    rows = (
        (1 + x[0] - y[1] - z[2], x[1] + y[0], x[2] + z[0], y[2] - z[1]),
        (x[1] + y[0], 1 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]),
        (x[2] + z[0], y[2] + z[1], 1 - x[0] - y[1] + z[2], x[1] - y[0]),
        (y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + x[0] + y[1] + z[2]),
    )
    diagonal = [rows[0][0], rows[1][1], rows[2][2], rows[3][3]]
    return normalised(rows[diagonal.index(max(diagonal))])
