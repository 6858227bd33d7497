"""Writes messages that differ from an earlier one only in a few fields, by overwriting those in a
copy of it.
"""

from collections.abc import Callable, Hashable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np

from .types import serialize, typestore
from .walker import Plan, Walker

BLANKS_KEPT = 64


class MessageWriter:
    def __init__(self, typename: str, blank: Callable[..., dict[str, Any]]) -> None:
        """`blank` makes the values, as `serialize` takes them, of a message with a given shape."""
        self._typename = typename
        self._blank = blank
        self._prepared = lru_cache(BLANKS_KEPT)(self._prepare)

    def write(self, shape: tuple[Hashable, ...], fields: Mapping[str, Any]) -> bytes:
        """`blank(*shape)`, with `fields` by dotted path and in wire order, as `MessageReader` gives
        them.

        Numbers are repeated until every place is filled. Texts are a list of bytes, as long as the
        blank's own.
        """
        blank, plan = self._prepared(shape, tuple(fields))
        data = bytearray(blank)
        for path, values in fields.items():
            if plan.offsets[path]:
                dtype, indices = plan.gather(path, "<")
                np.frombuffer(data, dtype, (len(data) - 4) // dtype.itemsize, 4).put(
                    indices, values
                )
            elif plan.spans[path]:
                for (start, end), text in zip(plan.spans[path], values, strict=True):
                    memoryview(data)[start:end] = text
        return bytes(data)

    def _prepare(self, shape: tuple[Hashable, ...], paths: tuple[str, ...]) -> tuple[bytes, Plan]:
        data = serialize(self._typename, self._blank(*shape))
        return data, _walker(self._typename, paths).walk(data, "<")


@lru_cache
def _walker(typename: str, paths: tuple[str, ...]) -> Walker:
    return Walker(typestore(typename).fielddefs, typename, paths)
