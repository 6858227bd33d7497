"""A labelled recording as the recogniser sees it: each person's track, and labels that fit them."""

import logging
from dataclasses import dataclass

from ..labels import Segment
from ..model.spec import ModelSpec
from ..tracking.performances import Performance, actors, performances
from .dataset import Example
from .presence import Presence

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class TrackedExample:
    people: list[Performance]  # of a clip, only those whom it is about
    segments: list[Segment]  # in order

    def segments_of(self, person: Performance) -> list[Segment]:
        return [s for s in self.segments if not s.person or s.person in person.names]


def track_example(example: Example, spec: ModelSpec, mirrored: bool) -> TrackedExample:
    presence = Presence(example.recording.duration_s)
    with example.recording.blamed():
        people = performances(
            example.recording.frames(),
            spec.layout,
            spec.dimensions,
            mirrored,
            spec.levels_camera,
            presence.watch,
        )
    if not people:
        log.warning("nobody is seen in %s, so it is left out", example.recording.path)
    if example.label:
        return TrackedExample(actors(people), [])
    segments = sorted(presence.fitted(example.segments), key=lambda segment: segment.start)
    return TrackedExample(people, segments)
