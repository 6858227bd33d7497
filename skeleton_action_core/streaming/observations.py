"""What passes between the recogniser's steps."""

import numpy as np
from msgspec import Struct

from ..backends.scoring import Logits
from ..skeleton.frame import Frame
from ..tracking.body import Body
from ..tracking.clock import Moment

JUST_ARRIVED = "the person has only just appeared"
TOO_FEW_JOINTS = "too little of the body is seen"
TOO_SMALL = "the skeleton is too small to be a person"
NEVER_UPRIGHT = "the person has been lying since the start"
WRONG_UP = "the up axis is wrong"


class TrackedPerson(Struct, frozen=True):
    track: int  # its number
    name: str
    time: float  # by the track's own stamps
    body: Body
    doubt: str  # why no action can be named; empty if one can
    legs_seen: bool  # within the window
    scored: bool  # whether the observation has a window for this person


class Observation(Struct, frozen=True):
    """A frame, once its people have been followed."""

    moment: Moment
    frame: Frame | None
    people: list[TrackedPerson] = []
    windows: np.ndarray | None = None  # rows (scored people, bodies, steps, joints, channels)
    vanished: list[TrackedPerson] = []  # among the ended; their windows follow the people's
    missed: list[int] = []  # the tracks that are not in the frame, but still there
    ended: list[int] = []
    dropped: bool = False
    final: bool = False  # this is no frame, but the silence after the last one


class Scored(Struct, frozen=True):
    observation: Observation
    logits: list[Logits]  # for each of its windows
