"""The live input: which topics to subscribe to, given the graph, and their messages as frames."""

from collections import deque
from collections.abc import Mapping
from contextlib import suppress

from ...errors import InputError
from ...skeleton.frame import Frame
from ..options import InputOptions
from .discovery import Discovery
from .feed import Feed

SETTLE_S = 1.0  # how long a rival topic gets to show a skeleton too
RETRY_S, LARGE_BYTES = 1.0, 50_000  # large messages that carry something else are only sampled
BACKLOG = 128


class Intake:
    def __init__(self, options: InputOptions, now: float) -> None:
        """`now`, here and below, is seconds on a steady clock."""
        options.check()
        self.options = options
        self.feed: Feed | None = None
        self.problem = ""  # why nothing can come in
        self._began = now
        self._search()

    def _search(self) -> None:
        self.feed, self._discovery = None, Discovery(self.options)
        self._candidates: Mapping[str, str] = {}
        self._backlog: deque[tuple[str, bytes, int]] = deque(maxlen=BACKLOG)
        self._resting: dict[str, float] = {}
        self._found_at = float("inf")

    @property
    def topics(self) -> Mapping[str, str]:
        return self.feed.topics if self.feed else self._candidates

    @property
    def in_step(self) -> bool:
        return bool(self.feed and self.feed.adapter.in_step)

    def refresh(self, graph: Mapping[str, str], now: float) -> list[Frame]:
        """`graph` has the topics with a publisher, and their types. Returns the frames that waited for a choice."""
        if named := self.options.input_topic:
            self._follow(named, graph.get(named))
            return []
        if self.feed and self.feed.adapter.topic not in graph:  # it may come back under another name
            self._search()
        if self.feed:
            return []
        self._candidates = self._discovery.candidates(graph)
        self.problem = self._discovery.explain()
        return self._choose(now)

    def frames(self, topic: str, data: bytes, arrival_ns: int, now: float) -> list[Frame]:
        if self.feed:
            return self.feed.frames(topic, data, arrival_ns) if topic in self.feed.topics else []
        if topic not in self._candidates or now < self._resting.get(topic, 0):
            return []
        self._discovery.look(topic, data)
        if topic in self._discovery.reasons and len(data) > LARGE_BYTES:
            self._resting[topic] = now + RETRY_S
        if self._discovery.found == [topic]:
            self._found_at = min(self._found_at, now)
            self._backlog.append((topic, data, arrival_ns))
        return self._choose(now)

    def _follow(self, topic: str, typename: str | None) -> None:
        self.problem = "" if typename else f"nobody publishes on {topic}"
        if typename and not (self.feed and self.feed.topics[topic] == typename):
            try:
                self.feed = Feed(topic, typename, self.options)
            except InputError as error:
                self.feed, self.problem = None, str(error)

    def _choose(self, now: float) -> list[Frame]:
        found, reasons = self._discovery.found, self._discovery.reasons
        if len(found) != 1:
            self._backlog.clear()
            return []
        rivals = len(self._candidates) > 1 + len(reasons)
        if now - self._began < SETTLE_S or (rivals and now - self._found_at < SETTLE_S):
            self.problem = f"checking that {found[0]} is the only topic with skeletons"
            return []
        self.feed, self.problem = Feed(found[0], self._candidates[found[0]], self.options), ""
        frames = []
        while self._backlog:
            with suppress(InputError):
                frames += self.feed.frames(*self._backlog.popleft())
        return frames
