"""What every adapter does: it says which topics it wants, and turns their bytes into frames."""

from abc import ABC, abstractmethod
from typing import ClassVar

from ...errors import InputError
from ...messages.reader import Message, MessageReader
from ...messages.types import DefinitionSource, no_definitions
from ...skeleton.axes import Y_UP, Vector
from ...skeleton.frame import Frame
from ..framing import FrameMaker
from ..options import InputOptions

HEADER = ("header.stamp", "header.frame_id")


class NotSkeletons(InputError):
    """The message is sound, but carries something else."""


class Adapter(ABC):
    types: ClassVar[tuple[str, ...]]
    fields: ClassVar[tuple[str, ...]]
    up_3d: ClassVar[Vector] = Y_UP
    discoverable: ClassVar[bool] = True  # its content shows whether it is skeletons
    # Its topics must be read in turn, so none may be emptied ahead of the others.
    in_step: ClassVar[bool] = False

    def __init__(
        self,
        topic: str,
        typename: str,
        options: InputOptions,
        definitions: DefinitionSource = no_definitions,
    ) -> None:
        self.topic = topic
        self.typename = typename
        self.options = options
        self.definitions = definitions
        self.topics = {topic: typename}  # replaced, never changed in place, when it wants others
        self.problem = ""  # why sound messages give no people
        self.reader = MessageReader(typename, self.fields, definitions(typename))
        self.make_frame = FrameMaker(options, self.up_3d)

    @classmethod
    def may_carry_skeletons(cls, topic: str) -> bool:
        return cls.discoverable

    def frames(self, topic: str, data: bytes, arrival_ns: int) -> list[Frame]:
        return [self.frame(self.reader.read(data), arrival_ns)]

    @abstractmethod
    def frame(self, message: Message, arrival_ns: int) -> Frame:
        """One message of the main topic as a frame."""
