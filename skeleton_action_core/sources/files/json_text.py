"""JSON as typed values, one piece at a time, so that a large file never becomes Python objects."""

import codecs
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

from ... import limits
from ...errors import InputError

T = TypeVar("T")
Numbers = list[float | None]  # null is a missing value


def json_bytes(path: Path) -> bytes:
    """Python writes NaN and Infinity, which JSON does not have."""
    if path.stat().st_size > limits.JSON_BYTES:
        raise InputError(f"{path} is larger than the limit of {limits.JSON_BYTES >> 20} MiB")
    data = path.read_bytes().removeprefix(codecs.BOM_UTF8)
    for word in (b"NaN", b"-Infinity", b"Infinity"):
        data = data.replace(word, b"null")
    return data


def decoded(data: bytes | msgspec.Raw, kind: type[T], origin: object) -> T:
    """`origin` says in an error which file, and which form it was taken for."""
    try:
        return msgspec.json.decode(data, type=kind, strict=False)
    except msgspec.ValidationError as error:
        reason = str(error).replace("`$.", "the field `").replace(" - at ", ", at ")
        raise InputError(f"{origin}: {reason}") from error
    except (msgspec.DecodeError, RecursionError, UnicodeDecodeError) as error:
        raise InputError(f"{origin}: it is cut off, or is not JSON") from error


def joint_array(numbers: Any, channels: int, origin: object) -> np.ndarray:
    """(joints, channels), from a flat list or a list of joints."""
    try:
        values = np.array(numbers, np.float32)
        return values if values.ndim == 2 else values.reshape(-1, channels)
    except ValueError as error:
        raise InputError(
            f"{origin}: a person's keypoints are not {channels} numbers each"
        ) from error
