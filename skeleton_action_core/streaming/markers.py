"""A result as RViz markers: a stick figure and a caption for each person."""

from math import hypot
from typing import Any

from ..messages.types import header, stamp
from ..messages.writer import MessageWriter
from ..model.spec import IDLE, UNKNOWN
from .results import Result

TYPE = "visualization_msgs/msg/MarkerArray"
LINE_LIST, TEXT, DELETE_ALL = 5, 9, 3
ACTIVE, QUIET = (0.2, 0.9, 0.3, 1.0), (0.7, 0.7, 0.7, 1.0)
ZERO = (0.0, 0.0, 0.0)


def _blank(frame_id: str, *sizes: tuple[int, int]) -> dict[str, Any]:
    """`sizes` are each person's number of line ends, and bytes of caption."""
    items: list[dict[str, Any]] = [{"header": header(0, frame_id), "action": DELETE_ALL}]
    for number, (ends, letters) in enumerate(sizes):
        common = {"header": header(0, frame_id), "id": number, "pose": ((), (0, 0, 0, 1)), "lifetime": (1, 0)}
        items.append({**common, "ns": "skeletons", "type": LINE_LIST, "points": [()] * ends})
        items.append({**common, "ns": "labels", "type": TEXT, "text": " " * letters})
    return {"markers": items}


_WRITER = MessageWriter(TYPE, _blank)


def encode_markers(result: Result, bones: list[tuple[int, int, float]]) -> bytes:
    """Pixels are drawn a centimetre each."""
    up, frame_id = (result.frame.up, result.frame.frame_id) if result.frame else ((0, 0, 1), "")
    places, scales, colours, captions = [*ZERO], [*ZERO], [0.0] * 4, [b""]  # of the marker that deletes the old ones
    sizes, points = [], []
    for person in result.people:
        body, flat = person.body, len(person.body.low) == 2
        zoom, depth = (0.01, [0.0]) if flat else (1.0, [])
        metre = body.metre * zoom
        pairs = [(body.points[a], body.points[b]) for a, b, _ in bones]
        ends = [end + depth for a, b in pairs if a and b for end in (a, b)]
        points += [zoom * value for end in ends for value in end]
        above = [zoom * value + 1.1 * metre * axis / hypot(*up) for value, axis in zip(body.centre, up)]
        places += (*ZERO, *above, *depth)
        scales += (0.03 * metre, 0, 0, 0, 0, 0.15 * metre)
        colours += 2 * (QUIET if person.label in (UNKNOWN, IDLE) else ACTIVE)
        captions += (b"", f"{person.id}: {person.label} {person.confidence:.2f}".encode(errors="replace"))
        sizes.append((len(ends), len(captions[-1])))
    fields = {
        "markers.header.stamp": stamp(result.moment.stamp_ns),
        "markers.pose.position": places,
        "markers.scale": scales,
        "markers.color": colours,
        "markers.points": points,
        "markers.text": captions,
    }
    return _WRITER.write((frame_id or "camera", *sizes), fields)
