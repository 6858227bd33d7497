"""Writes `vision_msgs/Detection3DArray` directly, as `/action` is sent for every frame."""

from collections.abc import Sequence
from functools import lru_cache
from struct import Struct
from typing import NamedTuple

from ..messages.types import stamp
from ..tracking.body import Body
from .poses import Pose

TYPE = "vision_msgs/msg/Detection3DArray"

_LITTLE_ENDIAN_CDR = b"\0\1\0\0"
_COUNT = Struct("<I").pack
_STAMP = Struct("<iI").pack
_SCORE = Struct("<d").pack
_POSE = Struct("<7d").pack
_BOX = Struct("<10d").pack
_NO_COVARIANCE = bytes(36 * 8)


class Detection(NamedTuple):
    id: str
    results: Sequence[tuple[str, float]]  # labels and their scores
    pose: Pose  # of each result
    body: Body  # for the box


def encode_detections(stamp_ns: int, frame_id: str, detections: Sequence[Detection]) -> bytes:
    header = _STAMP(*stamp(stamp_ns)) + _string(frame_id)
    data = bytearray(_LITTLE_ENDIAN_CDR + header + _COUNT(len(detections)))
    for detection in detections:
        pose = _POSE(*detection.pose) + _NO_COVARIANCE
        data += header + _COUNT(len(detection.results))
        for label, score in detection.results:
            data += _string(label)
            padding = bytes((len(data) - len(_LITTLE_ENDIAN_CDR)) % 8)
            data += padding + _SCORE(score) + pose
        data += _box(detection.body)
        data += _string(detection.id)
    return bytes(data)


def _box(body: Body) -> bytes:
    """In 2D it has no depth."""
    left, top, near, *_ = (*body.low, 0.0)
    right, bottom, far, *_ = (*body.high, 0.0)
    centre = (left + right) / 2, (top + bottom) / 2, (near + far) / 2
    return _BOX(*centre, 0, 0, 0, 1, right - left, bottom - top, far - near)


@lru_cache(maxsize=4096)
def _string(text: str) -> bytes:
    """Padded to four bytes, which whatever follows a string here needs too."""
    data = text.encode(errors="replace") + b"\0"
    return _COUNT(len(data)) + data + bytes(-len(data) % 4)
