"""Message classes that are installed, and their definitions in the form that the core reads."""

import re
from functools import cache
from importlib import import_module
from typing import Any

from rosbags.typesys import get_types_from_msg

from skeleton_action_core.errors import InputError
from skeleton_action_core.messages.types import Definitions

# A class names its fields' types as IDL does. These have other names in a `.msg` file.
MSG_NAMES = {"boolean": "bool", "octet": "byte", "float": "float32", "double": "float64"}
FIELD = re.compile(r"(?P<sequence>sequence<)?(?P<base>[\w/]+).*?(?P<array>\[\d+\])?")


def message_class(typename: str) -> Any:
    package, _, name = typename.split("/")
    try:
        return getattr(import_module(f"{package}.msg"), name)
    except (ImportError, AttributeError) as error:
        raise InputError(
            f"{typename} cannot be used until the package {package} is installed and sourced"
        ) from error


@cache
def installed_definitions(typename: str) -> Definitions | None:
    """A tracker's messages may have gained fields since this package was written."""
    try:
        fields = message_class(typename).get_fields_and_field_types()
    except InputError:
        return None
    definitions: Definitions = {}
    lines = []
    for name, idl in fields.items():
        match = FIELD.fullmatch(idl)
        assert match
        base = match["base"]
        if "/" in base:
            definitions |= installed_definitions(base.replace("/", "/msg/")) or {}
        brackets = "[]" if match["sequence"] else match["array"] or ""
        lines.append(f"{MSG_NAMES.get(base, base)}{brackets} {name}")
    return definitions | get_types_from_msg("\n".join(lines), typename)
