"""What passes between the recogniser's steps, and what comes out."""

from msgspec import Struct

from ..skeleton.body import Body
from ..skeleton.frame import Frame
from .clock import Moment
from .decision import Event


class Sighting(Struct, frozen=True):
    person: str
    body: Body
    doubt: str  # why the body cannot be judged; empty if it can
    legs: bool  # whether they were seen within the window


class Observation(Struct, frozen=True):
    """A frame after `ingest`."""

    moment: Moment
    frame: Frame | None
    sightings: list[Sighting]
    lost: list[str]  # whose tracks ended before this frame


class Person(Struct, frozen=True):
    id: str
    label: str
    confidence: float
    scores: list[float]  # smoothed, in the order of the model's labels
    body: Body


class Result(Struct, frozen=True):
    moment: Moment
    frame: Frame | None
    people: list[Person]
    events: list[tuple[Event, Body]]  # those that start now, and those that have an `end`
