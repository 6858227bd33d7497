"""Finds the one topic whose content is skeletons, in a live graph or in a bag."""

from collections.abc import Callable, Mapping

from ...errors import InputError
from ...messages.types import Definitions
from ..options import InputOptions
from .base import Adapter, NotSkeletons
from .feed import ADAPTERS, adapter_for


class Discovery:
    def __init__(
        self, options: InputOptions, definitions: Callable[[str], Definitions | None] = lambda _: None
    ) -> None:
        self._options, self._definitions = options, definitions
        self._graph: Mapping[str, str] = {}
        self._probes: dict[str, Adapter] = {}
        self.found: list[str] = []
        self.reasons: dict[str, str] = {}  # why a topic has not qualified so far

    def candidates(self, graph: Mapping[str, str]) -> dict[str, str]:
        """Of the topics and types that exist now, those that are worth a look."""
        self._graph = graph
        wanted = {
            topic: typename
            for topic, typename in graph.items()
            if (adapter := adapter_for(typename, self._options)) and adapter.may_carry_skeletons(topic)
        }
        self._probes = {topic: probe for topic, probe in self._probes.items() if topic in wanted}
        self.found = [topic for topic in self.found if topic in wanted]
        self.reasons = {topic: reason for topic, reason in self.reasons.items() if topic in wanted}
        return wanted

    def look(self, topic: str, data: bytes) -> None:
        """A topic qualifies with its first person. An empty message proves nothing."""
        if topic in self.found:
            return
        try:
            if topic not in self._probes:
                typename = self._graph[topic]
                self._probes[topic] = ADAPTERS[typename](topic, typename, self._options, self._definitions(topic))
            probe = self._probes[topic]
            if any(frame.ids for frame in probe.feed(topic, data, 0)) or len(probe.topics) > 1:
                self.found.append(topic)
                self.reasons.pop(topic, None)
        except InputError as error:
            self.reasons[topic] = (
                str(error) if isinstance(error, NotSkeletons) or topic in str(error) else f"{topic}: {error}"
            )

    def explain(self) -> str:
        """Why there is no one topic to take."""
        if len(self.found) > 1:
            return (
                f"several topics carry skeletons: {', '.join(sorted(self.found))}; set `input_topic` (--topic) to one"
            )
        notes = list(self.reasons.values())
        notes += [f"nobody has been seen on {topic}" for topic in self._probes if topic not in self.reasons]
        unnamed = [topic for topic, kind in self._graph.items() if kind in ADAPTERS and not ADAPTERS[kind].discoverable]
        if unnamed:
            notes.append(f"to use one of {', '.join(unnamed[:8])}, set `input_topic` (--topic) and `layout`")
        return "; ".join(["no topic carries skeletons", *notes[:9]])
