"""What passes between the recogniser's steps, and what comes out."""

from dataclasses import dataclass

from ..skeleton.body import Body
from ..skeleton.frame import Frame
from .clock import Moment
from .decision import Event


@dataclass(frozen=True, slots=True)
class Sighting:
    person: str
    body: Body
    doubt: str  # why the body cannot be judged; empty if it can
    legs: bool  # whether they were seen within the window


@dataclass(frozen=True, slots=True)
class Observation:
    """A frame after `ingest`."""

    moment: Moment
    frame: Frame | None
    sightings: list[Sighting]
    lost: list[str]  # whose tracks ended before this frame


@dataclass(frozen=True, slots=True)
class Person:
    id: str
    label: str
    confidence: float
    scores: list[float]  # smoothed, in the order of the model's labels
    body: Body


@dataclass(frozen=True, slots=True)
class Result:
    moment: Moment
    frame: Frame | None
    people: list[Person]
    events: list[tuple[Event, Body]]  # those that start now, and those that have an `end`
