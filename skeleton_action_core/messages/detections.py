"""Writes `vision_msgs/Detection3DArray` directly, as `/action` is sent for every frame."""

from collections.abc import Sequence
from functools import lru_cache
from struct import Struct

from .types import stamp

TYPE = "vision_msgs/msg/Detection3DArray"

Detection = tuple[str, Sequence[tuple[str, float]], Sequence[float], Sequence[float]]  # id, results, box's corners

_COUNT, _STAMP, _SCORE, _BOX = Struct("<I").pack, Struct("<iI").pack, Struct("<d").pack, Struct("<10d").pack
_NO_POSE = Struct("<43d").pack(*[0.0] * 6, 1.0, *[0.0] * 36)


@lru_cache(maxsize=4096)
def _string(text: str) -> bytes:
    """Padded to four bytes, which whatever follows a string here needs too."""
    data = text.encode(errors="replace") + b"\0"
    return _COUNT(len(data)) + data + bytes(-len(data) % 4)


def encode_detections(stamp_ns: int, frame_id: str, detections: Sequence[Detection]) -> bytes:
    header = _STAMP(*stamp(stamp_ns)) + _string(frame_id)
    data = bytearray(b"\0\1\0\0" + header + _COUNT(len(detections)))
    for person, results, low, high in detections:
        data += header + _COUNT(len(results))
        for label, score in results:
            data += _string(label)
            data += bytes((len(data) - 4) % 8) + _SCORE(score) + _NO_POSE
        x0, y0, z0, *_ = (*low, 0.0)
        x1, y1, z1, *_ = (*high, 0.0)
        data += _BOX((x0 + x1) / 2, (y0 + y1) / 2, (z0 + z1) / 2, 0, 0, 0, 1, x1 - x0, y1 - y0, z1 - z0)
        data += _string(person)
    return bytes(data)
