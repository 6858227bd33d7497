"""Finds the topics whose content is skeletons, in a live graph or in a bag."""

from collections.abc import Mapping

from ...errors import InputError
from ...messages.types import DefinitionSource, no_definitions
from ..options import InputOptions
from .base import Adapter, NotSkeletons
from .registry import adapters

MAX_NOTES = 9


class Discovery:
    def __init__(
        self, options: InputOptions, definitions: DefinitionSource = no_definitions
    ) -> None:
        self.candidates: dict[str, str] = {}  # the topics that are worth a look, with their types
        self.found: list[str] = []
        self.reasons: dict[str, str] = {}  # why a topic has not qualified so far
        self._options = options
        self._definitions = definitions
        self._graph: Mapping[str, str] = {}
        self._probes: dict[str, Adapter] = {}

    @property
    def undecided(self) -> list[str]:
        """The candidates that have shown neither a person nor anything else."""
        return [t for t in self.candidates if t not in self.found and t not in self.reasons]

    def survey(self, graph: Mapping[str, str]) -> None:
        """`graph` has the topics and types that exist now."""
        known = adapters(self._options.tracker)
        before = self.candidates
        self._graph = graph
        self.candidates = {
            topic: typename
            for topic, typename in graph.items()
            if typename in known and known[typename].may_carry_skeletons(topic)
        }
        for topic, _ in before.items() - self.candidates.items():
            self._probes.pop(topic, None)
            self.reasons.pop(topic, None)
            self.found = [other for other in self.found if other != topic]

    def look(self, topic: str, data: bytes) -> None:
        """A topic qualifies with its first person. An empty message proves nothing."""
        if topic in self.found:
            return
        try:
            probe = self._probe(topic)
            has_people = any(frame.ids for frame in probe.frames(topic, data, 0))
        except InputError as error:
            names_topic = isinstance(error, NotSkeletons) or topic in str(error)
            self.reasons[topic] = str(error) if names_topic else f"{topic}: {error}"
            return
        if has_people or len(probe.topics) > 1:
            self.found.append(topic)
            self.reasons.pop(topic, None)

    def explain(self) -> str:
        """Why there is no one topic to take."""
        if len(self.found) > 1:
            topics = ", ".join(sorted(self.found))
            return f"several topics carry skeletons: {topics}; set `input_topic` (--topic) to one"
        notes = list(self.reasons.values())
        silent = [topic for topic in self._probes if topic not in self.reasons]
        notes += [f"nobody has been seen on {topic}" for topic in silent]
        generic = [name for name, adapter in adapters().items() if not adapter.discoverable]
        unnamed = [topic for topic, typename in self._graph.items() if typename in generic]
        if unnamed:
            topics = ", ".join(unnamed[:MAX_NOTES])
            notes.append(f"to use one of {topics}, set `input_topic` (--topic) and `layout`")
        return "; ".join(["no topic carries skeletons", *notes[:MAX_NOTES]])

    def rivals_of(self, topic: str) -> str:
        """What to say if other topics have turned out to carry skeletons too."""
        others = ", ".join(other for other in self.found if other != topic)
        advice = f"only {topic} is used; set `input_topic` (--topic) to choose"
        return f"skeletons are also on {others}, but {advice}" if others else ""

    def _probe(self, topic: str) -> Adapter:
        if topic not in self._probes:
            typename = self.candidates[topic]
            self._probes[topic] = adapters()[typename](
                topic, typename, self._options, self._definitions
            )
        return self._probes[topic]
