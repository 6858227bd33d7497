"""A result as RViz markers: for each person a stick figure, a caption, and arrows."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..labels import IDLE, UNKNOWN
from ..messages.types import header, stamp
from ..messages.writer import MessageWriter
from ..skeleton.axes import ORIGIN, Vector
from ..streaming.results import Person, Result
from .poses import UNTURNED

TYPE = "visualization_msgs/msg/MarkerArray"
ARROW = 0
LINE_LIST = 5
TEXT = 9
DELETE_ALL = 3
KINDS = {"skeletons": LINE_LIST, "labels": TEXT, "facing": ARROW, "pointing": ARROW}

ACTIVE = (0.2, 0.9, 0.3, 1.0)
QUIET = (0.7, 0.7, 0.7, 1.0)
FACING = (0.3, 0.6, 1.0, 1.0)
POINTING = (1.0, 0.6, 0.1, 1.0)
METRES_A_PIXEL = 0.01
# For a typical adult.
LINE_M = (0.03, 0.0, 0.0)
LETTERS_M = (0.05, 0.0, 0.15)  # RViz takes x for the width of a space, and z for the height
ARROW_M = (0.025, 0.07, 0.1)
CAPTION_ABOVE_M = 1.1
FACING_M = 0.5
POINTING_M = 2.0


class Shape(NamedTuple):
    """What decides the layout of a marker's bytes."""

    namespace: str
    number: int
    points: int
    letters: int


class Marker(NamedTuple):
    namespace: str
    colour: Vector
    scale: Vector
    points: Sequence[Sequence[float]] = ()
    place: Sequence[float] = ORIGIN
    text: bytes = b""


def encode_markers(result: Result) -> bytes:
    shapes = []
    markers = [Marker("", (0.0,) * 4, ORIGIN)]  # the one that deletes the old ones
    for number, person in enumerate(result.people):
        for marker in _markers_of(person):
            shapes.append(Shape(marker.namespace, number, len(marker.points), len(marker.text)))
            markers.append(marker)
    fields = {
        "markers.header.stamp": stamp(result.moment.stamp_ns),
        "markers.pose.position": [value for marker in markers for value in marker.place],
        "markers.scale": [value for marker in markers for value in marker.scale],
        "markers.color": [value for marker in markers for value in marker.colour],
        "markers.points": [value for m in markers for point in m.points for value in point],
        "markers.text": [marker.text for marker in markers],
    }
    return _WRITER.write((result.frame_id or "camera", *shapes), fields)


def _markers_of(person: Person) -> list[Marker]:
    body = person.body
    flat = len(body.low) == 2
    metre = body.metre * METRES_A_PIXEL if flat else body.metre

    def drawn(point: Sequence[float]) -> Sequence[float]:
        return (point[0] * METRES_A_PIXEL, point[1] * METRES_A_PIXEL, 0.0) if flat else point

    def sized(size_m: Vector) -> Vector:
        return (size_m[0] * metre, size_m[1] * metre, size_m[2] * metre)

    def along(start: Sequence[float], direction: Vector, metres: float) -> Sequence[float]:
        return drawn([a + metres * body.metre * b for a, b in zip(start, direction)])

    colour = QUIET if person.label in (UNKNOWN, IDLE) else ACTIVE
    bones = [(body.points[bone.upper], body.points[bone.lower]) for bone in body.mapping.bones]
    ends = [drawn(end) for upper, lower in bones if upper and lower for end in (upper, lower)]
    above = along(body.centre, body.up, CAPTION_ABOVE_M)
    markers = [
        Marker("skeletons", colour, sized(LINE_M), ends),
        Marker("labels", colour, sized(LETTERS_M), place=above, text=_caption(person)),
    ]
    facing = person.facing
    if facing:
        arrow = [person.position, along(person.position, facing, FACING_M)]
        markers.append(Marker("facing", FACING, sized(ARROW_M), arrow))
    ray = person.pointing
    if ray:
        arrow = [drawn(ray.origin), along(ray.origin, ray.direction, POINTING_M)]
        markers.append(Marker("pointing", POINTING, sized(ARROW_M), arrow))
    return markers


def _caption(person: Person) -> bytes:
    posture = "" if person.posture == UNKNOWN else f", {person.posture}"
    return f"{person.id}: {person.label} {person.confidence:.2f}{posture}".encode(errors="replace")


def _blank(frame_id: str, *shapes: Shape) -> dict[str, Any]:
    common = {"header": header(0, frame_id), "pose": (ORIGIN, UNTURNED), "lifetime": (1, 0)}
    markers: list[dict[str, Any]] = [{"header": header(0, frame_id), "action": DELETE_ALL}]
    for shape in shapes:
        identity = {"ns": shape.namespace, "id": shape.number, "type": KINDS[shape.namespace]}
        content = {"points": [ORIGIN] * shape.points, "text": " " * shape.letters}
        markers.append({**common, **identity, **content})
    return {"markers": markers}


_WRITER = MessageWriter(TYPE, _blank)
