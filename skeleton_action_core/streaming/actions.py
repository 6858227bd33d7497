"""The actions in a recording, in seconds from its start."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ..errors import InputError
from ..skeleton.frame import Frame
from ..skeleton.history import MAX_GAP_S
from .posture import WRONG_UP
from .recognizer import Logits, Recognizer
from .results import Observation, Result


@dataclass(frozen=True)
class Action:
    person: str
    label: str
    confidence: float  # its peak
    start: float
    end: float
    reported: float  # when the live node would have announced it


def actions_in(results: Iterable[Result]) -> list[Action]:
    """In the order in which they were reported."""
    actions = [
        Action(
            event.person,
            event.label,
            event.confidence,
            *(m.arrival_ns / 1e9 for m in (event.start, event.end, event.reported)),
        )
        for result in results
        for event, _ in result.events
        if event.end
    ]
    return sorted(actions, key=lambda action: (action.reported, action.person))


def scored_recording(recognizer: Recognizer, frames: Iterable[Frame]) -> Iterator[tuple[Observation, Logits]]:
    """`Recognizer.scored`, ending in an error where the node would have had only a diagnostic to give."""
    doubts, gaps, last_s = Counter[str](), 0, 0.0
    for observation, logits in recognizer.scored(frames):
        if observation.sightings:
            doubts[observation.sightings[0].doubt] += 1
            gaps, last_s = gaps + (observation.moment.time - last_s > MAX_GAP_S - 0.01), observation.moment.time
        yield observation, logits
    if doubts[WRONG_UP] > 0.8 * doubts.total() and not recognizer.upright.settled:
        raise InputError(WRONG_UP)
    if recognizer.tracks.clock.dropped > 10 * doubts.total() + 10:
        raise InputError("nearly every frame repeats an earlier time; times must be seconds, and must advance")
    if gaps > 0.8 * doubts.total() + 5:
        raise InputError("its frames are a second or more apart; times must be seconds, not frames or milliseconds")
