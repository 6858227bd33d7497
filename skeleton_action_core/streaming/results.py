"""What comes out of the recogniser."""

from msgspec import Struct

from ..labels import UNKNOWN
from ..skeleton.axes import Vector
from ..skeleton.frame import Frame
from ..tracking import directions
from ..tracking.body import Body
from ..tracking.clock import Moment
from ..tracking.directions import Ray


class Person(Struct, frozen=True):
    """Somebody in one frame. Places and directions are in the frame's own axes and unit."""

    id: str
    label: str  # an action, `idle` or `unknown`
    confidence: float
    scores: list[float]  # smoothed, in the order of the model's labels
    posture: str  # `standing`, `sitting`, `crouching`, `lying` or `unknown`
    posture_confidence: float
    body: Body
    doubt: str = ""  # why no action can be named, if there is a reason
    pointing: Ray | None = None  # the wrist and the arm's direction, while it is held in a `point`

    @property
    def position(self) -> Vector:
        """Of the pelvis."""
        return directions.pelvis(self.body)

    @property
    def facing(self) -> Vector | None:
        """A level unit vector. None in 2D."""
        return directions.facing(self.body)


class Event(Struct, frozen=True):
    """The start of an action or, once it has an `end`, the whole of it."""

    person: str
    label: str
    confidence: float  # when it was reported; once it has ended, its peak
    start: Moment  # when the evidence began
    reported: Moment
    body: Body  # the newest
    frame_id: str = ""
    end: Moment | None = None
    direction: Vector | None = None  # of a `point`: a unit vector, the mean so far


class Result(Struct, frozen=True):
    """A result is false if its frame was late or repeated. The people are then as they were."""

    moment: Moment
    frame: Frame | None
    people: list[Person]
    events: list[Event]
    label: str = UNKNOWN  # of the nearest person; in 2D, the largest
    dropped: bool = False

    @property
    def frame_id(self) -> str:
        return self.frame.frame_id if self.frame else ""

    def __bool__(self) -> bool:
        return not self.dropped
