"""Who is in a recording, and when: what its labels are checked against."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from ..errors import InputError
from ..labels import IDLE, IGNORE, Segment
from ..tracking.clock import Moment
from ..tracking.tracks import Update

OVERRUN_S = 0.5  # a label may end this long after its recording
CROWDED_SHARE = 0.1  # of the frames with people. A phantom for a moment does not make a crowd
MAX_LISTED = 20


class Presence:
    def __init__(self, duration_s: float = 0.0) -> None:
        self.people: set[str] = set()
        self.end_s = duration_s
        self._occupied = 0
        self._crowded = 0
        # By a tracker's id and another name: from when to when the body with that id was so called.
        self._aliases: dict[tuple[str, str], tuple[float, float]] = {}

    @property
    def crowded(self) -> bool:
        return self._crowded > CROWDED_SHARE * self._occupied

    def count(self, moment: Moment, tracker_ids: Mapping[str, str]) -> None:
        """`tracker_ids` are those of the people in one frame, by their names in results."""
        time = moment.arrival_ns / 1e9
        self.people.update(tracker_ids)
        self.end_s = max(self.end_s, time)
        self._occupied += len(tracker_ids) > 0
        self._crowded += len(tracker_ids) > 1
        for name, tracker_id in tracker_ids.items():
            if tracker_id and tracker_id not in tracker_ids:
                first, _ = self._aliases.get((tracker_id, name), (time, time))
                self._aliases[tracker_id, name] = first, time

    def watch(self, update: Update) -> None:
        self.count(update.moment, {track.name: track.tracker_id for track in update.present})

    def fitted(self, segments: Iterable[Segment]) -> list[Segment]:
        """The labels, with people called as results call them. Raises if any cannot be right."""
        fitted = list(map(self._by_name, segments))
        for segment in fitted:
            self._check(segment)
        return fitted

    def _by_name(self, segment: Segment) -> Segment:
        """A label may use a tracker's id that the recogniser had not taken over by then."""
        for (tracker_id, name), (first, last) in self._aliases.items():
            then = first <= segment.end and segment.start <= last
            if tracker_id == segment.person and (then or tracker_id not in self.people):
                return replace(segment, person=name)
        return segment

    def _check(self, segment: Segment) -> None:
        if segment.end > self.end_s + OVERRUN_S:
            raise InputError(
                f"{segment.origin}: {segment.label} ends at {segment.end:g} s, "
                f"but the recording at {self.end_s:.2f} s"
            )
        if segment.person and segment.person not in self.people:
            found = ", ".join(sorted(self.people)[:MAX_LISTED]) or "nobody"
            raise InputError(
                f"{segment.origin}: person '{segment.person}' is not in the recording, "
                f"which has {found}"
            )
        if self.crowded and not segment.person and segment.label not in (IDLE, IGNORE):
            raise InputError(
                f"{segment.origin}: the recording has several people at once; add a person column"
            )
