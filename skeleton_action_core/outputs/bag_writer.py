"""Writes a ROS 2 bag, with its definitions, so that any viewer opens it."""

import re
import shutil
import sqlite3
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import apsw
from rosbags.interfaces import (
    Qos,
    QosDurability,
    QosHistory,
    QosLiveliness,
    QosReliability,
    QosTime,
)
from rosbags.rosbag2 import StoragePlugin, Writer

from ..messages.types import typestore
from ..storage import atomic_output

FILE_PLUGINS = {".mcap": StoragePlugin.MCAP, ".db3": StoragePlugin.SQLITE3}
_NEVER = QosTime(0, 0)
_LATCHED = Qos(
    history=QosHistory.KEEP_LAST,
    depth=1,
    reliability=QosReliability.RELIABLE,
    durability=QosDurability.TRANSIENT_LOCAL,
    deadline=_NEVER,
    lifespan=_NEVER,
    liveliness=QosLiveliness.AUTOMATIC,
    liveliness_lease_duration=_NEVER,
    avoid_ros_namespace_conventions=False,
)


@contextmanager
def bag_writer(
    path: Path, latched: tuple[str, ...] = ()
) -> Iterator[Callable[[str, str, int, bytes], None]]:
    """Yields `write(topic, typename, time_ns, data)`.

    `.mcap` and `.db3` give one file. Any other name gives a folder in SQLite, the one storage that
    every distribution plays as it is installed.
    """
    plugin = FILE_PLUGINS.get(path.suffix.lower())
    with atomic_output(path) as draft, _as_os_error(path), _plain_folder(draft.parent) as parent:
        folder = Path(parent) / "bag"
        with Writer(folder, version=8, storage_plugin=plugin or StoragePlugin.SQLITE3) as writer:
            connections = {}

            def write(topic: str, typename: str, time_ns: int, data: bytes) -> None:
                if topic not in connections:
                    qos = [_LATCHED] if topic in latched else []
                    connections[topic] = writer.add_connection(
                        topic, typename, typestore=typestore(typename), offered_qos_profiles=qos
                    )
                writer.write(connections[topic], max(time_ns, 0), data)

            yield write
        shutil.move(next(folder.glob(f"*{path.suffix.lower()}")) if plugin else folder, draft)


def _plain_folder(near: Path) -> "tempfile.TemporaryDirectory[str]":
    """The writer hands SQLite its path as a URI, in which `#`, `?` and `%` mean something."""
    return tempfile.TemporaryDirectory(dir=None if re.search(r"[#?%]", str(near)) else near)


@contextmanager
def _as_os_error(path: Path) -> Iterator[None]:
    """SQLite has errors of its own for a full disk."""
    try:
        yield
    except (sqlite3.Error, apsw.Error) as error:
        raise OSError(f"{path} cannot be written: {error}") from error
