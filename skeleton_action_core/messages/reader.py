"""Picks a few fields out of a serialised message, without building its hundreds of nested objects.

Successive messages nearly always share one byte layout. So the fields' offsets are found once, by
walking the definition, and used again for as long as every length prefix in a message is what it
was. numpy then gathers the numbers directly.
"""

from collections.abc import Sequence
from struct import Struct
from struct import error as StructError
from typing import Any

import numpy as np

from .. import limits
from ..errors import InputError
from .types import Definitions, typestore
from .walker import Plan, Walker

PLANS_KEPT = 64
PADDING = 8  # middleware may round a message's length up


class Message:
    """Fields go by dotted path.

    Each comes flat, in wire order, over all the sequences that lead to it.
    """

    __slots__ = ("_data", "_order", "_plan")

    def __init__(self, data: bytes, plan: Plan, order: str) -> None:
        self._data = data
        self._plan = plan
        self._order = order

    def numbers(self, path: str) -> np.ndarray:
        """Every number at or below `path`. They must be of one type."""
        dtype, indices = self._plan.gather(path, self._order)
        return np.frombuffer(self._data, dtype, (len(self._data) - 4) // dtype.itemsize, 4).take(
            indices
        )

    def counts(self, path: str) -> list[int]:
        """The length of each sequence at `path`."""
        return self._plan.counts[path]

    def blob(self, path: str) -> bytes:
        """The first sequence of bytes at `path`."""
        start, end = self._plan.spans[path][0]
        return self._data[start:end]

    def between(self, number: str, blob: str) -> bytes:
        """All that lies from the number at one path up to the bytes at another, to tell whether any
        of it changed.
        """
        return self._data[self._plan.offsets[number][0] + 4 : self._plan.spans[blob][0][0]]

    def text(self, path: str) -> str:
        """The first string at `path`."""
        return self.blob(path).decode(errors="replace")

    def texts(self, path: str) -> list[str]:
        return [
            self._data[start:end].decode(errors="replace") for start, end in self._plan.spans[path]
        ]

    def stamp_ns(self, path: str = "header.stamp") -> int | None:
        """The first time at `path`; None if it is zero."""
        seconds, nanoseconds = _STAMP[self._order].unpack_from(
            self._data, self._plan.offsets[path][0] + 4
        )
        return (
            seconds * 1_000_000_000 + nanoseconds
            if seconds > 0 or (seconds == 0 and nanoseconds)
            else None
        )


_ORDERS = {b"\0\1": "<", b"\0\0": ">"}
_STAMP = {order: Struct(order + "iI") for order in "<>"}


class MessageReader:
    def __init__(
        self, typename: str, paths: Sequence[str], definitions: Definitions | None = None
    ) -> None:
        self._typename = typename
        self._walker = Walker(definitions or typestore(typename).fielddefs, typename, paths)
        self._plans: dict[Any, Plan] = {}

    def read(self, data: bytes) -> Message:
        if len(data) > limits.MESSAGE_BYTES:
            raise InputError(
                f"a message of {len(data)} bytes is over the limit of"
                f" {limits.MESSAGE_BYTES >> 20} MiB"
            )
        order = _ORDERS.get(data[:2], "")
        plan = self._plans.get((len(data), order))
        if plan is None or not plan.fits(data):
            plan = self._walk(data, order)
        return Message(data, plan, order)

    def _walk(self, data: bytes, order: str) -> Plan:
        try:
            plan = self._walker.walk(data, order) if order else None
        except (StructError, OverflowError):
            plan = None
        if plan is None or not 0 <= len(data) - 4 - plan.size < PADDING:
            raise InputError(
                f"a message is damaged, or is not a {self._typename} as this version defines it"
            )
        if len(self._plans) >= PLANS_KEPT:
            self._plans.clear()
        self._plans[len(data), order] = plan
        return plan
