"""A ROS 2 bag as a recording, without ROS."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from rosbags.typesys import TypesysError, get_types_from_msg

from ... import limits
from ...errors import InputError
from ...messages.reader import MessageReader
from ...messages.types import Definitions
from ...model.spec import IDLE
from ...skeleton.frame import Frame
from ..adapters import gravity
from ..adapters.discovery import Discovery
from ..adapters.feed import Feed
from ..adapters.ros4hri import SKELETON
from ..options import InputOptions
from ..recording import Recording, Segment
from .bag_storage import BagMessage, bag_files, plain, read_contents, read_messages
from .labels import label_name

STRING = "std_msgs/msg/String"

log = logging.getLogger(__name__)


class Bag:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._files = {file: read_contents(file) for file in bag_files(path)}
        self.topics = {name: topic for contents in self._files.values() for name, topic in contents.topics.items()}
        self.types = {name: topic.typename for name, topic in self.topics.items()}
        times = [
            time for part in self._files.values() for time in (part.first_ns, part.last_ns) if isinstance(time, int)
        ]
        self.start_ns, self.duration_s = min(times, default=0), (max(times, default=0) - min(times, default=0)) / 1e9
        for file, contents in self._files.items():
            if contents.damaged:
                survived = ((contents.last_ns or self.start_ns) - self.start_ns) / 1e9
                log.warning("%s is cut off or damaged: it is read up to %.1f s, and the rest is lost", file, survived)

    def messages(self, wanted: Callable[[str], bool]) -> Iterator[BagMessage]:
        for file, contents in self._files.items():
            yield from read_messages(file, wanted, contents.damaged)

    def recording(self, options: InputOptions) -> Recording:
        topic = self._named(options.input_topic) if options.input_topic else self._discover(options)
        kind = f"bag, {self._feed(topic, options).adapter.name} on {topic}"
        return Recording(self.path, kind, partial(self._frames, topic, options), self.start_ns, self.duration_s)

    def segments(self, topic: str) -> tuple[Segment, ...]:
        """From a topic on which each message names what is done from then on; `idle` or no text ends it."""
        if self.types[topic := self._named(topic)] != STRING:
            raise InputError(f"{self.path}: {topic} is a {self.types[topic]}, but labels need a {STRING}")
        reader, changes = MessageReader(STRING, ["data"]), [(0.0, IDLE)]
        for _, time_ns, data in self.messages(topic.__eq__):
            label = label_name(reader.read(plain(data)).text("data").strip() or IDLE, f"{self.path}, {topic}")
            if label != changes[-1][1]:
                changes.append(((time_ns - self.start_ns) / 1e9, label))
        ends = [start for start, _ in changes[1:]] + [self.duration_s]
        return tuple(
            Segment(start, end, label, origin=f"{self.path}, {topic} at {start:.2f} s")
            for (start, label), end in zip(changes, ends)
            if label != IDLE and end > start
        )

    def _named(self, topic: str) -> str:
        for name in (topic, "/" + topic):
            if name in self.topics:
                return name
        raise InputError(f"{self.path} has no topic {topic}; it has: {', '.join(self.topics) or 'none'}")

    def _definitions(self, topic: str) -> Definitions | None:
        """The bag's own, which know its version of the tracker's messages."""
        typename, text = self.types[topic], self.topics[topic].definition
        try:
            return get_types_from_msg(text, typename) if 0 < len(text) < limits.LINE_CHARACTERS else None
        except (TypesysError, RecursionError):
            return None

    def _discover(self, options: InputOptions) -> str:
        discovery = Discovery(options, self._definitions)
        candidates = discovery.candidates(self.types)
        for topic, _, data in self.messages(candidates.__contains__) if candidates else ():
            discovery.look(topic, plain(data))
            if len(discovery.found) == len(candidates):
                break
        if len(discovery.found) != 1:
            raise InputError(f"{self.path}: {discovery.explain()}")
        return discovery.found[0]

    def _feed(self, topic: str, options: InputOptions) -> Feed:
        return Feed(topic, self.types[topic], options, self._definitions(topic))

    def _frames(self, topic: str, options: InputOptions) -> Iterator[Frame]:
        """Like the node, it outlives bad messages. If most are bad, though, the recording is at fault."""
        feed, good, bad, first_error = self._feed(topic, options), 0, 0, None
        helpers = (SKELETON, gravity.TYPE) if options.up_frame else (SKELETON,)
        for name, time_ns, data in self.messages(lambda name: name == topic or self.types.get(name) in helpers):
            try:
                frames = feed.frames(name, plain(data), time_ns - self.start_ns) if name in feed.topics else []
            except InputError as error:
                bad, first_error = bad + 1, first_error or error
                continue
            good += any(frame.ids for frame in frames)
            yield from frames
        if first_error and bad > good:
            raise InputError(f"{self.path}: {first_error}")
        if first_error:
            log.warning("%s: %d messages were skipped, the first because %s", self.path, bad, first_error)
