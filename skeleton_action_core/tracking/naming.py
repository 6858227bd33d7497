"""Ids for people who have none, for the trackers that cannot do without."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from ..skeleton.frame import Frame
from .tracks import Tracks


def with_ids(frames: Iterable[Frame]) -> Iterator[Frame]:
    """Follows people by position, and names them as the recogniser would.

    Fragments without an id are left out.
    """
    tracks = None
    for frame in frames:
        if all(frame.ids):
            yield frame
            continue
        if tracks is None:
            tracks = Tracks(frame.layout, frame.dimensions, keep_s=0.0)
        update = tracks.update(frame)
        if not update.dropped:
            rows = [track.index for track in update.present]
            scores = None if frame.scores is None else frame.scores[rows]
            ids = tuple(track.name for track in update.present)
            yield replace(frame, ids=ids, points=frame.points[rows], scores=scores)
