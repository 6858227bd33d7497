"""One tracker's topics as frames: its adapter, and TF if that is asked for."""

from ...errors import InputError
from ...messages.types import Definitions
from ...skeleton.frame import Frame
from ..options import InputOptions
from . import gravity
from .base import Adapter
from .generic import PointCloudAdapter, PoseArrayAdapter
from .kinect import KinectAdapter
from .ros4hri import Ros4HriAdapter
from .yolo import YoloAdapter
from .zed import ZedAdapter

ADAPTERS: dict[str, type[Adapter]] = {
    typename: adapter
    for adapter in (KinectAdapter, ZedAdapter, YoloAdapter, Ros4HriAdapter, PoseArrayAdapter, PointCloudAdapter)
    for typename in adapter.types
}


def adapter_for(typename: str, options: InputOptions) -> type[Adapter] | None:
    adapter = ADAPTERS.get(typename)
    return adapter if adapter and options.tracker in ("auto", adapter.name) else None


class Feed:
    def __init__(
        self, topic: str, typename: str, options: InputOptions, definitions: Definitions | None = None
    ) -> None:
        if not (adapter := adapter_for(typename, options)):
            known = ", ".join(name for name in ADAPTERS if adapter_for(name, options))
            raise InputError(f"{topic} is a {typename}, but one of these types is needed: {known}")
        self.adapter = adapter(topic, typename, options, definitions)
        self._gravity = gravity.Gravity(options.up_frame) if options.up_frame else None

    @property
    def topics(self) -> dict[str, str]:
        """Names and types of the topics that it wants now."""
        return self.adapter.topics | gravity.TOPICS if self._gravity else self.adapter.topics

    def frames(self, topic: str, data: bytes, arrival_ns: int) -> list[Frame]:
        if not self._gravity:
            return self.adapter.feed(topic, data, arrival_ns)
        if topic in gravity.TOPICS:
            self._gravity.feed(data)
            return []
        return list(map(self._gravity.orient, self.adapter.feed(topic, data, arrival_ns)))
