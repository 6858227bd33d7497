"""Message definitions: ROS 2's common ones, the trackers' and those that a bag brings along."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import yaml
from rosbags.interfaces import Nodetype
from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

Definitions = dict[str, Any]  # as in `rosbags`: type name -> (constants, fields)
# By type name: the definitions that a bag or an installed package has for it, if any.
DefinitionSource = Callable[[str], Definitions | None]


def no_definitions(typename: str) -> None:
    """The `DefinitionSource` that leaves every type to this package's own definitions."""


@cache
def _packages() -> dict[str, dict[str, list[str]]]:
    return yaml.safe_load((Path(__file__).parent / "definitions.yaml").read_bytes())


@cache
def _common() -> Typestore:
    return get_typestore(Stores.ROS2_HUMBLE)


def typestore(typename: str) -> Typestore:
    """The one store, knowing `typename`.

    A package's definitions are parsed when it is first asked for.
    """
    store = _common()
    package = typename.partition("/")[0]
    if typename not in store.fielddefs:
        for name, fields in _packages()[package].items():
            store.register(get_types_from_msg("\n".join(fields), f"{package}/msg/{name}"))
    return store


def store_of(typename: str, definitions: Definitions | None) -> Typestore:
    """A store with another version of a type, or else the one store."""
    if not definitions:
        return typestore(typename)
    store = get_typestore(Stores.EMPTY)
    store.register(definitions)
    return store


def serialize(typename: str, values: dict[str, Any], store: Typestore | None = None) -> bytes:
    """A message from nested dicts, or tuples in field order. Fields that are left out are zero."""
    store = store or typestore(typename)
    return bytes(store.serialize_cdr(_build(store, (Nodetype.NAME, typename), values), typename))


def _build(store: Typestore, field: Any, value: Any) -> Any:
    kind, detail = field
    if kind == Nodetype.BASE:
        blank = "" if detail[0] == "string" else 0
        return blank if value is None else value
    if kind == Nodetype.NAME:
        fields = store.fielddefs[detail][1]
        given = (
            value
            if isinstance(value, dict)
            else dict(zip((name for name, _ in fields), value or ()))
        )
        return store.types[detail](
            *(_build(store, inner, given.get(name)) for name, inner in fields)
        )
    inner, length = detail
    items = value
    if items is None:
        items = [None] * length if kind == Nodetype.ARRAY else []
    if inner[0] == Nodetype.BASE and inner[1][0] != "string":
        return (
            np.zeros(len(items), inner[1][0]) if value is None else np.asarray(items, inner[1][0])
        )
    return [_build(store, inner, item) for item in items]


def stamp(time_ns: int) -> tuple[int, int]:
    """Seconds and nanoseconds, within what a ROS time holds."""
    return divmod(min(max(time_ns, 0), 2**31 * 1_000_000_000 - 1), 1_000_000_000)


def header(stamp_ns: int, frame_id: str) -> dict[str, Any]:
    return {"stamp": stamp(stamp_ns), "frame_id": frame_id}
