"""The live input: which topics to subscribe to, given the graph, and their messages as frames."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress
from math import inf

from ..errors import InputError
from ..messages.types import DefinitionSource, no_definitions
from ..skeleton.frame import Frame
from ..sources.adapters.discovery import Discovery
from ..sources.adapters.topic_reader import TopicReader
from ..sources.files.bag_storage import BagMessage
from ..sources.options import InputOptions
from ..tracking.clock import SILENCE_S

SETTLE_S = 1.0  # how long a rival topic gets to show a skeleton too
# Large messages that carry something else are only looked at now and then.
LARGE_BYTES = 50_000
RETRY_S = 1.0
BACKLOG = 128


class LiveInput:
    """`now` is always seconds on a steady clock."""

    def __init__(
        self, options: InputOptions, now: float, definitions: DefinitionSource = no_definitions
    ) -> None:
        options.check()
        self.options = options
        self.reader: TopicReader | None = None
        self.topics: Mapping[str, str] = {}  # to subscribe to now, with their types
        self._definitions = definitions
        self._discovery = Discovery(options, definitions)
        self._began = now
        self._found_at = inf
        self._blocked = ""  # why nothing can come in
        self._heard: dict[str, float] = {}  # when each topic with skeletons last sent a message
        self._resting: dict[str, float] = {}  # until when
        self._backlog: deque[BagMessage] = deque(maxlen=BACKLOG)

    @property
    def in_step(self) -> bool:
        return bool(self.reader and self.reader.adapter.in_step)

    @property
    def problem(self) -> str:
        """Why no people can come in."""
        return self._blocked or (self.reader.problem if self.reader else "")

    @property
    def rivals(self) -> str:
        """What to say if the topic in use is no longer the only one with skeletons."""
        return self._discovery.rivals_of(self.reader.adapter.topic) if self.reader else ""

    def refresh(self, graph: Mapping[str, str], now: float) -> list[Frame]:
        """`graph` has the topics with a publisher. Returns the frames that waited for a choice."""
        frames = []
        if self.options.input_topic:
            self._follow(self.options.input_topic, graph.get(self.options.input_topic))
        else:
            self._discovery.survey(graph)
            self._review_choice(now)
            frames = [] if self.reader else self._choose(now)
        self._update_topics(now)
        return frames

    def frames(self, topic: str, data: bytes, arrival_ns: int, now: float) -> list[Frame]:
        reader = self.reader
        if not reader or topic not in reader.topics:
            return self._look(BagMessage(topic, arrival_ns, data), now)
        if topic == reader.adapter.topic:
            self._heard[topic] = now
        wanted = reader.adapter.topics
        try:
            return reader.frames(topic, data, arrival_ns)
        finally:
            if reader.adapter.topics is not wanted:
                self._update_topics(now)

    def _follow(self, topic: str, typename: str | None) -> None:
        self._blocked = "" if typename else f"nobody publishes on {topic}"
        if typename and not (self.reader and self.reader.adapter.typename == typename):
            try:
                self.reader = TopicReader(topic, typename, self.options, self._definitions)
            except InputError as error:
                self.reader = None
                self._blocked = str(error)

    def _is_silent(self, topic: str, now: float) -> bool:
        return now - self._heard.get(topic, -inf) > SILENCE_S

    def _review_choice(self, now: float) -> None:
        """A tracker may come back with another type or name, while its old topic lingers."""
        found = self._discovery.found
        if any(not self._is_silent(topic, now) for topic in found):
            found[:] = [topic for topic in found if not self._is_silent(topic, now)]
        self._heard = {topic: time for topic, time in self._heard.items() if topic in found}
        if self.reader and self.reader.adapter.topic not in found:
            self.reader = None
            self._found_at = -inf if found else inf

    def _look(self, message: BagMessage, now: float) -> list[Frame]:
        discovery = self._discovery
        topic = message.topic
        if topic not in discovery.candidates or now < self._resting.get(topic, -inf):
            return []
        discovery.look(topic, message.data)
        if topic in discovery.reasons and len(message.data) > LARGE_BYTES:
            self._resting[topic] = now + RETRY_S
        if topic in discovery.found:
            self._heard[topic] = now
            self._found_at = min(self._found_at, now)
            self._backlog.append(message)
        if self.reader:
            return []
        frames = self._choose(now)
        self._update_topics(now)
        return frames

    def _choose(self, now: float) -> list[Frame]:
        discovery = self._discovery
        if len(discovery.found) != 1:
            self._backlog.clear()
            self._blocked = discovery.explain()
            return []
        (topic,) = discovery.found
        rivals_may_come = discovery.undecided and now - self._found_at < SETTLE_S
        if now - self._began < SETTLE_S or rivals_may_come:
            self._blocked = f"checking that {topic} is the only topic with skeletons"
            return []
        self._blocked = ""
        typename = discovery.candidates[topic]
        self.reader = TopicReader(topic, typename, self.options, self._definitions)
        frames = []
        for message in self._backlog:
            with suppress(InputError):
                if message.topic == topic:
                    frames += self.reader.frames(topic, message.data, message.time_ns)
        self._backlog.clear()
        return frames

    def _update_topics(self, now: float) -> None:
        """While the chosen topic is alive, those known to carry something else are left alone."""
        watched = self._discovery.candidates
        if self.reader and not self._is_silent(self.reader.adapter.topic, now):
            watched = {t: kind for t, kind in watched.items() if t not in self._discovery.reasons}
        self.topics = watched | self.reader.topics if self.reader else watched
