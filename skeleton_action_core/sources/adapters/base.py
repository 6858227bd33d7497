"""What every adapter does: it says which topics it wants, and turns their bytes into frames."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ...errors import InputError
from ...messages.reader import Message, MessageReader
from ...messages.types import Definitions
from ...skeleton.frame import Y_UP, Frame, Vector
from ..framing import Framer
from ..options import InputOptions

HEADER = ("header.stamp", "header.frame_id")


class NotSkeletons(InputError):
    """The message is sound, but carries something else."""


class Adapter(ABC):
    name: ClassVar[str]
    types: ClassVar[tuple[str, ...]]
    fields: ClassVar[tuple[str, ...]]
    up_3d: ClassVar[Vector] = Y_UP
    discoverable: ClassVar[bool] = True  # its content shows whether it is skeletons
    in_step: ClassVar[bool] = False  # its topics must be read in turn, so none may be emptied ahead of the others

    def __init__(
        self, topic: str, typename: str, options: InputOptions, definitions: Definitions | None = None
    ) -> None:
        self.topic, self.options, self.definitions = topic, options, definitions
        self.topics = {topic: typename}  # name: type. Replaced, never changed in place, when it wants others
        self.reader = MessageReader(typename, self.fields, definitions)
        self.framer = Framer(options, self.up_3d)

    @classmethod
    def may_carry_skeletons(cls, topic: str) -> bool:
        return cls.discoverable

    def feed(self, topic: str, data: bytes, arrival_ns: int) -> list[Frame]:
        return [self.frame(self.reader.read(data), arrival_ns)]

    @abstractmethod
    def frame(self, message: Message, arrival_ns: int) -> Frame:
        """One message of the main topic as a frame."""
