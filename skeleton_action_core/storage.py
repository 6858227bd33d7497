"""Reading YAML within limits, and writing outputs whole or not at all."""

import tempfile
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import yaml

from . import limits
from .errors import InputError

T = TypeVar("T")


class _Loader(yaml.SafeLoader):
    """Refuses what would be slow to expand, and repeated keys, which YAML would silently merge."""

    depth = aliases = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.aliases += self.check_event(yaml.AliasEvent)
        if self.depth > limits.NESTING or self.aliases > limits.YAML_ALIASES:
            raise yaml.YAMLError(
                f"the limits are {limits.NESTING} levels of nesting and {limits.YAML_ALIASES}"
                " aliases"
            )
        node = super().compose_node(parent, index)
        self.depth -= 1
        if isinstance(node, yaml.MappingNode):
            for key, count in Counter(
                key.value for key, _ in node.value if isinstance(key.value, str)
            ).items():
                if count > 1:
                    raise yaml.YAMLError(f"'{key}' is given {count} times")
        return node


def read_yaml(path: Path) -> Any:
    try:
        if path.stat().st_size > limits.YAML_BYTES:
            raise InputError(f"{path} is larger than the limit of {limits.YAML_BYTES >> 20} MiB")
        return yaml.load(path.read_bytes(), _Loader)
    except (OSError, ValueError, yaml.YAMLError) as error:
        raise InputError(
            f"{path} cannot be read as YAML: {' '.join(str(error).split())}"
        ) from error


def checked(values: Any, kind: type[T], origin: object) -> T:
    """Plain values as the typed settings `kind`; `origin` says in an error where they came from."""
    try:
        return msgspec.convert(values, kind, strict=False)
    except msgspec.ValidationError as error:
        raise InputError(f"{origin}: {error}") from error


def refuse_existing(path: Path, overwrite: bool = False) -> None:
    if path.is_dir() and not any(path.iterdir()):
        return
    if path.exists() and not overwrite:
        raise InputError(f"{path} already exists; choose another name or remove it")


@contextmanager
def atomic_output(path: Path, overwrite: bool = False) -> Iterator[Path]:
    """Yields where to write a file or folder, which becomes `path` only if the block finishes."""
    refuse_existing(path, overwrite)
    path = path.absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=path.parent) as folder:
        draft = Path(folder) / path.name
        yield draft
        refuse_existing(path, overwrite)
        draft.replace(path)
