"""One tracker's topics as frames: its adapter, and TF if that is asked for."""

from ...errors import InputError
from ...messages.types import DefinitionSource, no_definitions
from ...skeleton.frame import Frame
from ..options import InputOptions
from . import transforms
from .placement import WAIT_NS, Placement
from .registry import adapters, tracker_name


class TopicReader:
    def __init__(
        self,
        topic: str,
        typename: str,
        options: InputOptions,
        definitions: DefinitionSource = no_definitions,
    ) -> None:
        known = adapters(options.tracker)
        if typename not in known:
            raise InputError(
                f"{topic} is a {typename}, but one of these types is needed: {', '.join(known)}"
            )
        self.adapter = known[typename](topic, typename, options, definitions)
        self.tracker = tracker_name(typename)
        self.placement = Placement(options) if options.up_frame or options.target_frame else None

    @property
    def topics(self) -> dict[str, str]:
        """Names and types of the topics that it wants now."""
        return self.adapter.topics | transforms.TOPICS if self.placement else self.adapter.topics

    @property
    def problem(self) -> str:
        """Why sound messages give no people at present."""
        return self.adapter.problem or (self.placement.problem if self.placement else "")

    def frames(self, topic: str, data: bytes, arrival_ns: int) -> list[Frame]:
        if not self.placement:
            return self.adapter.frames(topic, data, arrival_ns)
        if topic in transforms.TOPICS:
            self.placement.tree.add(topic, data)
            return self.placement.place([], arrival_ns)
        return self.placement.place(self.adapter.frames(topic, data, arrival_ns), arrival_ns)

    def last_frames(self, arrival_ns: int) -> list[Frame]:
        """At the input's end: those that were still waiting for TF, if they can do without."""
        return self.placement.place([], arrival_ns + WAIT_NS) if self.placement else []
