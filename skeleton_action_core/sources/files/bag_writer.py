"""Writes a ROS 2 bag, with its definitions, so that any viewer opens it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from rosbags.interfaces import Qos, QosDurability, QosHistory, QosLiveliness, QosReliability, QosTime
from rosbags.rosbag2 import StoragePlugin, Writer

from ...messages.types import typestore
from ...storage import atomic_output

FILE_PLUGINS = {".mcap": StoragePlugin.MCAP, ".db3": StoragePlugin.SQLITE3}
_NEVER = QosTime(0, 0)
_LATCHED = Qos(
    QosHistory.KEEP_LAST,
    1,
    QosReliability.RELIABLE,
    QosDurability.TRANSIENT_LOCAL,
    _NEVER,
    _NEVER,
    QosLiveliness.AUTOMATIC,
    _NEVER,
    False,
)


@contextmanager
def bag_writer(path: Path, latched: tuple[str, ...] = ()) -> Iterator[Callable[[str, str, int, bytes], None]]:
    """Yields `write(topic, typename, time_ns, data)`. `.mcap` and `.db3` give one file; other names a folder."""
    plugin = FILE_PLUGINS.get(path.suffix.lower())
    with atomic_output(path) as draft:
        folder = draft.with_name("bag") if plugin else draft
        with Writer(folder, version=8, storage_plugin=plugin or StoragePlugin.MCAP) as writer:
            connections = {}

            def write(topic: str, typename: str, time_ns: int, data: bytes) -> None:
                if topic not in connections:
                    qos = [_LATCHED] * (topic in latched)
                    connections[topic] = writer.add_connection(
                        topic, typename, typestore=typestore(typename), offered_qos_profiles=qos
                    )
                writer.write(connections[topic], max(time_ns, 0), data)

            yield write
        if plugin:
            next(folder.glob(f"*{path.suffix.lower()}")).rename(draft)
