"""Finds where fields lie in a CDR message.

Offsets count from after its four-byte header, as alignment does.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from struct import Struct
from typing import Any

import numpy as np
from rosbags.interfaces import Nodetype

from .. import limits
from ..errors import InputError
from .types import Definitions

TYPES = {"byte": "uint8", "octet": "uint8", "char": "uint8", "bool": "uint8"}
MAX_FIELDS = 20_000  # in a definition, once nested types and arrays are written out
MAX_PARTS = 100_000  # strings and sequences in one message
_LENGTH = {order: Struct(order + "I").unpack_from for order in "<>"}


@dataclass
class Plan:
    """One byte layout."""

    dtypes: dict[str, np.dtype]
    offsets: dict[str, list[int]]  # of numbers
    spans: dict[str, list[tuple[int, int]]]  # of strings and bytes, counting the header
    counts: dict[str, list[int]]
    prefixes: list[int] = field(
        default_factory=list
    )  # where the lengths are, in words, counting the header
    size: int = 0
    _guard: tuple[np.ndarray, bytes] | None = None
    _sample: bytes = b""
    _indices: dict[str, tuple[np.dtype, np.ndarray]] = field(default_factory=dict)

    def fits(self, data: bytes) -> bool:
        """Whether a message of the same length has the same layout."""
        if self._guard is None:
            places = np.array(self.prefixes, np.intp)
            self._guard = (places, _words(self._sample, places))
            self._sample = b""
        return _words(data, self._guard[0]) == self._guard[1]

    def gather(self, path: str, order: str) -> tuple[np.dtype, np.ndarray]:
        found = self._indices.get(path)
        if found is None:
            dtype = self.dtypes[path].newbyteorder(order)  # type: ignore[arg-type]
            found = self._indices[path] = (
                dtype,
                np.array(self.offsets[path], np.intp) // dtype.itemsize,
            )
        return found


def _words(data: bytes, places: np.ndarray) -> bytes:
    return np.frombuffer(data, np.uint32, len(data) // 4).take(places).tobytes()


@dataclass
class _Run:
    """Numbers with no string or sequence between them.

    Their layout depends only on where they start.
    """

    numbers: list[tuple[int, str | None]] = field(
        default_factory=list
    )  # size, and the wanted path if any
    _layouts: dict[int, tuple[int, list[tuple[str, list[int]]]]] = field(default_factory=dict)

    def layout(self, phase: int) -> tuple[int, list[tuple[str, list[int]]]]:
        """The run's size, and its wanted numbers' offsets within it."""
        if phase not in self._layouts:
            at = phase
            wanted = dict[str, list[int]]()
            for size, path in self.numbers:
                at += -at % size
                if path:
                    wanted.setdefault(path, []).append(at - phase)
                at += size
            self._layouts[phase] = at - phase, list(wanted.items())
        return self._layouts[phase]


@dataclass
class _Counted:
    """A string, or a sequence of `steps`."""

    path: str | None
    steps: "list[_Run | _Counted] | None" = None
    is_bytes: bool = False


class Walker:
    def __init__(self, definitions: Definitions, typename: str, paths: Sequence[str]) -> None:
        self._definitions = definitions
        self._paths = paths
        self._dtypes: dict[str, np.dtype] = {}
        self._found: set[str] = set()
        self._fields = 0
        try:
            self._steps = self._compile((Nodetype.NAME, typename), "")
        except (KeyError, TypeError) as error:
            raise InputError(f"the definition of {typename} is incomplete: {error}") from error
        lacking = set(paths) - self._found
        if lacking:
            raise InputError(f"this version of {typename} has no field {min(lacking)}")

    def walk(self, data: bytes, order: str) -> Plan:
        """Raises `struct.error` or `OverflowError` where a length leads past the end."""
        paths = self._paths
        plan = Plan(
            self._dtypes,
            {p: [] for p in paths},
            {p: [] for p in paths},
            {p: [] for p in paths},
            _sample=data,
        )
        plan.size = self._walk(self._steps, data, 0, plan, _LENGTH[order])
        return plan

    def _walk(
        self, steps: list[_Run | _Counted], data: bytes, at: int, plan: Plan, length_at: Any
    ) -> int:
        for step in steps:
            if isinstance(step, _Run):
                size, wanted = step.layout(at & 7)
                for path, offsets in wanted:
                    plan.offsets[path] += [at + offset for offset in offsets]
                at += size
                continue
            at = (at + 7) & ~3
            (count,) = length_at(data, at)
            plan.prefixes.append(at >> 2)
            if count > len(data) - at or len(plan.prefixes) > MAX_PARTS:
                raise OverflowError
            if step.steps is None:
                if step.path:
                    plan.spans[step.path].append(
                        (at + 4, at + 4 + max(0, count - (not step.is_bytes)))
                    )
                at += count
                continue
            if step.path:
                plan.counts[step.path].append(count)
            if count > 1 and len(step.steps) == 1 and isinstance(step.steps[0], _Run):
                at = self._repeat(
                    step.steps[0],
                    count - 1,
                    self._walk(step.steps, data, at, plan, length_at),
                    plan,
                    len(data),
                )
            else:
                for _ in range(count):
                    at = self._walk(step.steps, data, at, plan, length_at)
        return at

    def _repeat(self, run: _Run, count: int, at: int, plan: Plan, limit: int) -> int:
        """After the first, elements of a fixed size all have the same padding."""
        size, wanted = run.layout(at & 7)
        end = at + count * size
        if end > limit:
            raise OverflowError
        for path, offsets in wanted:
            plan.offsets[path] += [
                start + offset for start in range(at, end, size) for offset in offsets
            ]
        return end

    def _compile(self, node: Any, path: str) -> list[_Run | _Counted]:
        steps: list[_Run | _Counted] = []
        for part in self._flatten(node, path):
            if isinstance(part, _Counted):
                steps.append(part)
                continue
            if not steps or isinstance(steps[-1], _Counted):
                run = _Run()
                steps.append(run)
            run.numbers.append(part)
        return steps or [_Run([(1, None)])]

    def _flatten(self, node: Any, path: str) -> Iterator[tuple[int, str | None] | _Counted]:
        self._fields += 1
        if self._fields > MAX_FIELDS or path.count(".") > limits.NESTING:
            raise InputError("a message definition is too large or too deeply nested")
        kind, detail = node
        exact = path if path in self._paths else None
        self._found.add(path)
        if kind == Nodetype.NAME:
            for name, inner in self._definitions[detail][1]:
                yield from self._flatten(inner, f"{path}.{name}".lstrip("."))
        elif kind == Nodetype.ARRAY:
            for _ in range(detail[1]):
                yield from self._flatten(detail[0], path)
        elif kind == Nodetype.SEQUENCE:
            is_bytes = detail[0] == (Nodetype.BASE, ("uint8", 0))
            yield _Counted(exact, None if is_bytes else self._compile(detail[0], path), is_bytes)
        elif detail[0] == "string":
            yield _Counted(exact)
        else:
            dtype = np.dtype(TYPES.get(detail[0], detail[0]))
            wanted = max(
                (p for p in self._paths if f"{path}.".startswith(f"{p}.")), key=len, default=None
            )
            # A sequence is asked for to count it; its numbers are only kept where they are asked
            # for too.
            if wanted and any(p.startswith(f"{wanted}.") for p in self._paths):
                wanted = None
            if wanted:
                self._dtypes.setdefault(wanted, dtype)
            yield dtype.itemsize, wanted
