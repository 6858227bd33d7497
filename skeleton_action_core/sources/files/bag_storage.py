"""The files of a ROS 2 bag, read forwards and never written to: whole, split, compressed or
damaged.

The files themselves are trusted rather than `metadata.yaml`, which a crash leaves out and a reindex
leaves wrong.
"""

import logging
import re
import tempfile
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from shutil import disk_usage
from typing import NamedTuple

import apsw
import zstandard
from mcap.reader import SeekingReader
from mcap.records import Channel, Message, Schema
from mcap.stream_reader import StreamReader

from ... import limits
from ...errors import InputError

FILE = re.compile(r".*\.(mcap|db3)(\.zstd)?", re.IGNORECASE)
SMALL_BAG_BYTES = 64 << 20
MAX_COMPRESSION = 1000
ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"

log = logging.getLogger(__name__)


class BagMessage(NamedTuple):
    topic: str
    time_ns: int  # of receipt
    data: bytes


@dataclass(frozen=True)
class Topic:
    typename: str
    definition: str = ""  # in .msg form, if the bag has it


@dataclass(frozen=True)
class Contents:
    topics: dict[str, Topic]
    first_ns: int | None
    last_ns: int | None
    damaged: bool = False


def bag_files(path: Path) -> list[Path]:
    """In recorded order; empty if `path` is no bag."""
    if not path.is_dir():
        return [path] if FILE.fullmatch(path.name) else []
    files = [file for file in path.iterdir() if FILE.fullmatch(file.name)]
    outside = [file for file in files if file.resolve().parent != path.resolve()]
    if outside:
        raise InputError(f"{outside[0]} links to a file outside the bag; give that file itself")
    files = [
        file for file in files if not (file.suffix == ".zstd" and file.with_suffix("") in files)
    ]
    return sorted(
        files,
        key=lambda file: [
            int(part) if part.isdigit() else part for part in re.split(r"(\d+)", file.name)
        ],
    )


def read_contents(file: Path) -> Contents:
    with _unpacked(file) as path:
        contents = _sqlite_contents(path) if path.suffix.lower() == ".db3" else _mcap_contents(path)
    if not contents.topics and contents.damaged:
        raise InputError(f"{file} is empty, is no bag, or is damaged from its start")
    return contents


def read_messages(file: Path, wanted: Callable[[str], bool], damaged: bool) -> Iterator[BagMessage]:
    with _unpacked(file) as path:
        messages = (
            _sqlite_messages(path, wanted)
            if path.suffix.lower() == ".db3"
            else _mcap_messages(path, wanted)
        )
        yield from _until_damage(messages, file, quietly=damaged)


def plain(data: bytes) -> bytes:
    """A message's bytes, whether or not the bag compressed each one."""
    if not data.startswith(ZSTD_MAGIC):
        return data
    try:
        return zstandard.ZstdDecompressor().stream_reader(data).read(limits.MESSAGE_BYTES + 1)
    except zstandard.ZstdError as error:
        raise InputError(f"a compressed message is damaged: {error}") from error


def _until_damage(
    messages: Iterator[BagMessage], file: Path, quietly: bool
) -> Iterator[BagMessage]:
    count = 0
    try:
        for count, message in enumerate(messages, 1):  # noqa: B007
            yield message
    except Exception as error:  # the libraries raise a dozen kinds on damaged bytes
        if not quietly:
            log.warning(
                "%s is damaged (%s): what follows its first %d messages is lost",
                file,
                type(error).__name__,
                count,
            )


@lru_cache(maxsize=1)
def _unpacked_copies(bag: Path) -> dict[tuple[Path, int], "tempfile.TemporaryDirectory[str]"]:
    """A bag is read several times, but unpacked once. The copies go when another bag is read."""
    return {}


@contextmanager
def _unpacked(file: Path) -> Iterator[Path]:
    if file.suffix.lower() != ".zstd":
        yield file
        return
    copies = _unpacked_copies(file.resolve().parent)
    version = file.resolve(), file.stat().st_mtime_ns
    folder = copies.get(version) or tempfile.TemporaryDirectory()
    path = Path(folder.name) / file.stem
    if version not in copies:
        _unpack(file, path)
        copies[version] = folder
    yield path


def _unpack(file: Path, path: Path) -> None:
    plausible = SMALL_BAG_BYTES + MAX_COMPRESSION * file.stat().st_size
    room = min(disk_usage(path.parent).free // 2, plausible)
    with file.open("rb") as source, path.open("wb") as target:
        try:
            for block in zstandard.ZstdDecompressor().read_to_iter(source):
                target.write(block)
                if target.tell() > room:
                    raise InputError(
                        f"{file} unpacks to over {room >> 20} MiB; unpack it with zstd first"
                    )
        except zstandard.ZstdError:
            log.warning(
                "%s is damaged: only its first %d bytes can be unpacked", file, target.tell()
            )


def _mcap_contents(path: Path) -> Contents:
    try:
        with path.open("rb") as file:
            summary = SeekingReader(file, record_size_limit=limits.BAG_RECORD_BYTES).get_summary()
        if summary and summary.statistics and summary.chunk_indexes:
            topics = {
                channel.topic: _topic(summary.schemas.get(channel.schema_id))
                for channel in summary.channels.values()
            }
            return Contents(
                topics, summary.statistics.message_start_time, summary.statistics.message_end_time
            )
    except Exception:  # no readable index, so go through the file itself
        pass
    topics = {}
    first_ns = None
    last_ns = None
    try:
        for _, time_ns, _ in _mcap_scan(path, topics):
            first_ns = min(time_ns, first_ns or time_ns)
            last_ns = max(time_ns, last_ns or 0)
    except Exception:
        return Contents(topics, first_ns, last_ns, damaged=True)
    return Contents(topics, first_ns, last_ns)


def _topic(schema: Schema | None) -> Topic:
    if schema is None:
        return Topic("")
    return Topic(
        schema.name, schema.data.decode(errors="replace") if schema.encoding == "ros2msg" else ""
    )


def _mcap_scan(path: Path, topics: dict[str, Topic]) -> Iterator[BagMessage]:
    """Every message, without the index. Fills `topics` on the way."""
    schemas: dict[int, Schema] = {}
    names: dict[int, str] = {}
    with path.open("rb") as file:
        for record in StreamReader(
            file, validate_crcs=True, record_size_limit=limits.BAG_RECORD_BYTES
        ).records:
            if isinstance(record, Message):
                yield BagMessage(names[record.channel_id], record.log_time, record.data)
            elif isinstance(record, Schema):
                schemas[record.id] = record
            elif isinstance(record, Channel):
                names[record.id] = record.topic
                topics[record.topic] = _topic(schemas.get(record.schema_id))


def _mcap_messages(path: Path, wanted: Callable[[str], bool]) -> Iterator[BagMessage]:
    return (message for message in _mcap_scan(path, {}) if wanted(message.topic))


def _database(path: Path) -> "closing[apsw.Connection]":
    # Immutable: no journal or lock file appears beside the bag. A write-ahead log left by a crash
    # must be read, though.
    mode = "mode=ro" if path.with_name(path.name + "-wal").exists() else "immutable=1"
    database = apsw.Connection(
        f"{path.resolve().as_uri()}?{mode}", apsw.SQLITE_OPEN_READONLY | apsw.SQLITE_OPEN_URI
    )
    database.config(apsw.SQLITE_DBCONFIG_ENABLE_VIEW, 0)
    database.config(
        apsw.SQLITE_DBCONFIG_WRITABLE_SCHEMA, 1
    )  # makes SQLite open a file that is shorter than it says
    return closing(database)


def _sqlite_contents(path: Path) -> Contents:
    topics: dict[str, Topic] = {}
    first_ns = last_ns = None
    try:
        with _database(path) as database:
            definitions = {}
            if database.table_exists(None, "message_definitions"):
                query = (
                    "SELECT topic_type, encoded_message_definition FROM message_definitions WHERE"
                    " encoding = 'ros2msg'"
                )
                definitions = dict(database.execute(query))
            for name, typename in database.execute("SELECT name, type FROM topics"):
                topics[str(name)] = Topic(str(typename), str(definitions.get(typename, "")))
            try:
                first_ns, last_ns = (
                    database.execute(f"SELECT {end}(timestamp) FROM messages").get
                    for end in ("min", "max")
                )
            except apsw.CorruptError:
                for (time_ns,) in database.execute("SELECT timestamp FROM messages NOT INDEXED"):
                    first_ns = first_ns or time_ns
                    last_ns = time_ns
                raise
    except (apsw.Error, UnicodeError):
        return Contents(topics, first_ns, last_ns, damaged=True)
    return Contents(topics, first_ns, last_ns)


def _sqlite_messages(path: Path, wanted: Callable[[str], bool]) -> Iterator[BagMessage]:
    with _database(path) as database:
        names = {
            int(number): name
            for number, name in database.execute("SELECT id, name FROM topics")
            if wanted(name)
        }
        numbers = ",".join(map(str, names))
        query = (
            f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({numbers}) ORDER"
            " BY id"
        )
        for number, time_ns, data in database.execute(query):
            yield BagMessage(names[number], int(time_ns), memoryview(data).tobytes())
