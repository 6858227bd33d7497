"""A ROS 2 bag as a recording, without ROS."""

import logging
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from rosbags.typesys import TypesysError, get_types_from_msg

from ... import limits
from ...errors import InputError
from ...labels import IDLE, Segment, label_name
from ...messages.reader import MessageReader
from ...messages.types import Definitions
from ...skeleton.frame import Frame
from ..adapters import transforms
from ..adapters.discovery import Discovery
from ..adapters.registry import adapters
from ..adapters.ros4hri import SKELETON
from ..adapters.topic_reader import TopicReader
from ..options import InputOptions
from ..recording import Recording
from .bag_storage import BagMessage, bag_files, plain, read_contents, read_messages

STRING = "std_msgs/msg/String"
RIVALS_NS = 2_000_000_000  # how long other topics get to show a skeleton too
MAX_LISTED = 12

log = logging.getLogger(__name__)


class Bag:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._files = {file: read_contents(file) for file in bag_files(path)}
        parts = self._files.values()
        self.topics = {name: topic for part in parts for name, topic in part.topics.items()}
        self.types = {name: topic.typename for name, topic in self.topics.items()}
        ends = [end for part in parts for end in (part.first_ns, part.last_ns)]
        times = [time for time in ends if isinstance(time, int)] or [0]
        self.start_ns = min(times)
        self.duration_s = (max(times) - self.start_ns) / 1e9
        for file, contents in self._files.items():
            if contents.damaged:
                survived_s = ((contents.last_ns or self.start_ns) - self.start_ns) / 1e9
                log.warning(
                    "%s is cut off or damaged: it is read up to %.1f s, and the rest is lost",
                    file,
                    survived_s,
                )

    def messages(self, wanted: Callable[[str], bool]) -> Iterator[BagMessage]:
        for file, contents in self._files.items():
            yield from read_messages(file, wanted, contents.damaged)

    def recording(self, options: InputOptions) -> Recording:
        topic = self._named(options.input_topic) if options.input_topic else self._discover(options)
        reader = TopicReader(topic, self.types[topic], options, self.definitions)
        frames = partial(self._frames, topic, options)
        kind = f"bag, {reader.tracker} on {topic}"
        return Recording(
            self.path, kind, frames, self.start_ns, self.duration_s, topic, self.types[topic]
        )

    def segments(self, topic: str) -> tuple[Segment, ...]:
        """From a topic on which each message names what is done from then on."""
        topic = self._named(topic)
        if self.types[topic] != STRING:
            raise InputError(
                f"{self.path}: {topic} is a {self.types[topic]}, but labels need a {STRING}"
            )
        reader = MessageReader(STRING, ["data"])
        changes = [(0.0, IDLE)]
        for message in self.messages(topic.__eq__):
            text = reader.read(plain(message.data)).text("data").strip()
            label = label_name(text or IDLE, f"{self.path}, {topic}")
            if label != changes[-1][1]:
                changes.append(((message.time_ns - self.start_ns) / 1e9, label))
        ends = [start for start, _ in changes[1:]] + [self.duration_s]
        return tuple(
            Segment(start, end, label, origin=f"{self.path}, {topic} at {start:.2f} s")
            for (start, label), end in zip(changes, ends)
            if label != IDLE and end > start
        )

    def definitions(self, typename: str) -> Definitions | None:
        """The bag's own, which know its version of the tracker's messages."""
        texts = [topic.definition for topic in self.topics.values() if topic.typename == typename]
        if not texts or not 0 < len(texts[0]) < limits.LINE_CHARACTERS:
            return None
        try:
            return get_types_from_msg(texts[0], typename)
        except (TypesysError, RecursionError):
            return None

    def _named(self, topic: str) -> str:
        for name in (topic, "/" + topic):
            if name in self.topics:
                return name
        listed = ", ".join(self.topics) or "none"
        raise InputError(f"{self.path} has no topic {topic}; it has: {listed}")

    def _discovery(self, options: InputOptions) -> Discovery:
        discovery = Discovery(options, self.definitions)
        discovery.survey(self.types)
        return discovery

    def _discover(self, options: InputOptions) -> str:
        """Reads only until a moment after the first person."""
        discovery = self._discovery(options)
        found_ns = 0
        for message in self.messages(discovery.candidates.__contains__):
            if not discovery.found:
                found_ns = message.time_ns
            discovery.look(message.topic, plain(message.data))
            waited = message.time_ns - found_ns > RIVALS_NS
            if discovery.found and (waited or not discovery.undecided):
                break
        if len(discovery.found) == 1:
            return discovery.found[0]
        if adapters().keys().isdisjoint(self.types.values()):
            raise InputError(f"{self.path}: {discovery.explain()}; {self._unknown_types()}")
        raise InputError(f"{self.path}: {discovery.explain()}")

    def _unknown_types(self) -> str:
        listed = [f"{topic} ({typename})" for topic, typename in self.types.items()]
        return (
            f"it has {', '.join(listed[:MAX_LISTED]) or 'no topics'}, and no adapter reads those "
            "types. Publish the joints as a PoseArray or a PointCloud2, or save them as CSV: see "
            "docs/trackers/other.md"
        )

    def _frames(self, topic: str, options: InputOptions) -> Iterator[Frame]:
        """Like the node, it outlives bad messages. If most are bad, the recording is at fault."""
        reader = TopicReader(topic, self.types[topic], options, self.definitions)
        rivals = self._discovery(options)
        watched = set() if options.input_topic else rivals.candidates.keys() - {topic}
        helpers = (SKELETON, transforms.TYPE) if reader.placement else (SKELETON,)
        wanted = {topic, *watched, *(name for name in self.types if self.types[name] in helpers)}
        good = 0
        errors = _Errors()
        for name, time_ns, data in self.messages(wanted.__contains__):
            if name in watched and name in rivals.undecided:
                rivals.look(name, plain(data))
            if name not in reader.topics:
                continue
            try:
                frames = reader.frames(name, plain(data), time_ns - self.start_ns)
            except InputError as error:
                errors.add(str(error))
                continue
            errors.lasting = reader.problem or errors.lasting
            good += any(frame.ids for frame in frames)
            yield from frames
        yield from reader.last_frames(round(self.duration_s * 1e9))
        if reader.placement and reader.placement.lost:
            errors.add(errors.lasting or reader.problem, reader.placement.lost)
        elif errors.lasting:
            log.warning("%s: %s", self.path, errors.lasting)
        if errors.count > good:
            raise InputError(f"{self.path}: {errors.first}")
        if errors.count:
            log.warning(
                "%s: %d messages were skipped, the first because %s",
                self.path,
                errors.count,
                errors.first,
            )
        if rivals.found:
            log.warning("%s: %s", self.path, rivals.rivals_of(topic))


class _Errors:
    def __init__(self) -> None:
        self.count = 0
        self.first = ""
        self.lasting = ""  # the reader's last problem

    def add(self, text: str, count: int = 1) -> None:
        self.count += count
        self.first = self.first or text
