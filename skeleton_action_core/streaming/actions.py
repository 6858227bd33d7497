"""The actions and postures in a recording, in seconds from its start."""

import logging
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..errors import InputError
from ..labels import UNKNOWN
from ..skeleton.axes import Vector
from ..tracking.problems import Severity
from .recognizer import Recognizer
from .results import Event, Result

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Action:
    person: str
    label: str
    confidence: float  # its peak
    start: float
    end: float
    reported: float  # when the live node would have announced it
    direction: Vector | None = None  # of a `point`


def actions_in(results: Iterable[Result]) -> list[Action]:
    """In the order in which they were reported."""
    ended = [event for result in results for event in result.events if event.end]
    return _in_order(map(_action, ended))


def postures_in(results: Iterable[Result]) -> list[Action]:
    """Each span of time for which somebody keeps a posture that can be seen."""
    finished: list[Action] = []
    running: dict[str, Action] = {}
    for result in results:
        now = result.moment.arrival_ns / 1e9
        earlier = running
        running = {}
        for person in result.people:
            confidence = person.posture_confidence
            span = earlier.get(person.id)
            if span and span.label == person.posture:
                del earlier[person.id]
                span = replace(span, end=now, confidence=max(span.confidence, confidence))
            else:
                span = Action(person.id, person.posture, confidence, now, now, now)
            running[person.id] = span
        finished += earlier.values()
    spans = [*finished, *running.values()]
    return _in_order(span for span in spans if span.label != UNKNOWN)


def report_problems(recognizer: Recognizer, recording: object) -> None:
    """At a recording's end.

    What would have been the node's error is raised, and the rest logged.
    """
    for problem in recognizer.problems():
        if problem.severity == Severity.ERROR:
            raise InputError(problem.text)
        log.warning("%s: %s", recording, problem.text)


def _action(event: Event) -> Action:
    assert event.end
    return Action(
        event.person,
        event.label,
        event.confidence,
        start=event.start.arrival_ns / 1e9,
        end=event.end.arrival_ns / 1e9,
        reported=event.reported.arrival_ns / 1e9,
        direction=event.direction,
    )


def _in_order(actions: Iterable[Action]) -> list[Action]:
    return sorted(actions, key=lambda action: (action.reported, action.person))
