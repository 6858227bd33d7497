"""Which of a frame's bodies continues which track.

A tracker's id is only a hint: ids change in the middle of an action, hop between people, and are
shared. The evidence is where the body is.
"""

from math import dist

from .body import Body
from .track import Track

# A body may be `STEP_M` from where it was, and further by the speed for each second since.
STEP_M = 0.4
SPEED_M_S = 6.0
PICTURE_STEP_M = 0.9  # without ids in 2D, where the pose of somebody who falls is often garbled
MAX_STEP_M = 1.5  # without the same id
NEW_ID_SPEED_M_S = 2.0  # where the tracker itself says that it is somebody else
SAME_ID_BONUS_M = 0.15  # with its own id and as near as this, no other track is considered
TWIN_M = 0.05  # two bodies as close as this are one, detected twice


def assign(bodies: list[Body], tracks: list[Track], stamp_ns: int) -> dict[int, Track]:
    """The tracks by their bodies' `index`. A body that has none is new."""
    by_id = {track.tracker_id: track for track in tracks if track.tracker_id}
    assigned = {}
    doubtful = []
    for body in bodies:
        track = by_id.get(body.id)
        if track and body.distance_m(track.body) < SAME_ID_BONUS_M:
            assigned[body.index] = by_id.pop(body.id)
        else:
            doubtful.append(body)
    if not doubtful:
        return assigned

    free = set(tracks).difference(assigned.values())
    for _, index, _, track in sorted(_candidates(doubtful, free, stamp_ns)):
        if index not in assigned and track in free:
            assigned[index] = track
            free.remove(track)
    return assigned


def is_twin(body: Body, others: list[Body]) -> bool:
    rivals = (other for other in others if other.id == body.id or not body.id)
    return any(body.distance_m(other) <= TWIN_M for other in rivals)


def _candidates(
    bodies: list[Body], tracks: set[Track], stamp_ns: int
) -> list[tuple[float, int, int, Track]]:
    """Each possible pair, as its cost, the body's index, the track's number, and the track."""
    places = [(track, track.body.centre) for track in tracks]
    candidates = []
    for body in bodies:
        centre = body.centre
        nearby = 2 * MAX_STEP_M * body.metre  # a quick look, which spares a crowd most of the work
        for track, place in places:
            same_id = bool(body.id) and body.id == track.tracker_id
            if not same_id and dist(centre, place) > nearby:
                continue
            gap_m = body.distance_m(track.body)
            if gap_m <= _reach_m(body, track, abs(stamp_ns - track.stamp_ns) / 1e9):
                cost = gap_m - SAME_ID_BONUS_M if same_id else gap_m
                candidates.append((cost, body.index, track.number, track))
    return candidates


def _reach_m(body: Body, track: Track, seconds: float) -> float:
    if not body.id or not track.tracker_id:
        step_m = PICTURE_STEP_M if len(body.low) == 2 else STEP_M
        return min(step_m + SPEED_M_S * seconds, MAX_STEP_M)
    if body.id != track.tracker_id:
        return min(STEP_M + NEW_ID_SPEED_M_S * seconds, MAX_STEP_M / 2)
    return STEP_M + SPEED_M_S * seconds
