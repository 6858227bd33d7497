"""The recogniser's first step: a frame -> the people in it, and a window of each one's past."""

from math import dist

import numpy as np

from ..model.spec import ModelSpec
from ..skeleton.frame import Frame
from ..tracking.history import HOLD_S
from ..tracking.track import Track
from ..tracking.tracks import WHOLE_BODY_JOINTS, Tracks
from . import observations
from .observations import Observation, TrackedPerson

WARM_UP_S = 0.15
STAYS_S = 0.7  # somebody who vanishes is taken to stay as they were for this long
# With more people than this in fast input, each is scored on every second frame.
CROWD = 24
FAST_PERIOD_S = 0.045


class Observer:
    def __init__(self, spec: ModelSpec, mirrored: bool) -> None:
        self.tracks = Tracks(
            spec.layout, spec.dimensions, spec.window_s, mirrored, spec.levels_camera, spec.upright
        )
        self._spec = spec
        self._offsets = spec.window_offsets
        self._frame: Frame | None = None

    def observe(self, frame: Frame, cut_windows: bool = True) -> Observation:
        update = self.tracks.update(frame)
        self._frame = frame
        present = update.present
        crowded = len(present) > CROWD
        people = []
        windows = []
        for track in present:
            resting = (
                crowded and track.period_s < FAST_PERIOD_S and (track.frames + track.number) % 2
            )
            scored = cut_windows and not resting
            people.append(self._describe(track, scored))
            if scored:
                windows.append(self._window(track, present))
        vanished = self._worth_a_last_look(update.ended) if update.ended else []
        windows += [self._window(track, [], STAYS_S) for track in vanished]
        return Observation(
            update.moment,
            frame,
            people,
            self._in_model_joints(windows),
            [self._describe(track, scored=True) for track in vanished],
            [track.number for track in update.missed],
            [track.number for track in update.ended],
            update.dropped,
        )

    def lose_everyone(self, silence_s: float) -> Observation:
        self.tracks.clock.freeze()
        ended = self.tracks.clear()
        vanished = self._worth_a_last_look(ended)
        return Observation(
            self.tracks.clock.moment.after_silence(silence_s),
            self._frame,
            windows=self._in_model_joints([self._window(t, [], STAYS_S) for t in vanished]),
            vanished=[self._describe(track, scored=True) for track in vanished],
            ended=[track.number for track in ended],
            final=True,
        )

    def _worth_a_last_look(self, ended: list[Track]) -> list[Track]:
        """Trackers often lose somebody who has just fallen, before they are seen to stay down."""
        if not self._spec.decision.overriding:
            return []
        mapping = self.tracks.mapping
        settled = [t for t in ended if t.time - t.born_s > STAYS_S and t.body.mapping is mapping]
        # Whoever walks out of the picture is last seen as an arm or a leg, which shows nothing.
        return [track for track in settled if track.body.seen >= WHOLE_BODY_JOINTS]

    def _in_model_joints(self, windows: list[list[np.ndarray]]) -> np.ndarray | None:
        return self.tracks.mapping.apply(np.array(windows)) if windows else None

    def _describe(self, track: Track, scored: bool) -> TrackedPerson:
        window_start = track.time - self._spec.window_s
        legs_seen = track.history.seen_since(track.body.mapping.legs, window_start)
        doubt = self._doubt(track)
        return TrackedPerson(
            track.number, track.name, track.time, track.body, doubt, legs_seen, scored
        )

    def _doubt(self, track: Track) -> str:
        upright = self.tracks.upright
        if upright.walks_lying:
            return observations.WRONG_UP
        if track.time - track.whole_s > HOLD_S:
            return observations.TOO_FEW_JOINTS
        # Only a model with postures is known to be of whole people, in metres or pixels.
        if self._spec.postures and track.is_phantom:
            return observations.TOO_SMALL
        if not upright.passed:
            return observations.NEVER_UPRIGHT
        return observations.JUST_ARRIVED if track.time - track.born_s < WARM_UP_S else ""

    def _window(self, track: Track, present: list[Track], later_s: float = 0) -> list[np.ndarray]:
        """Rows (steps, used joints, channels) of the person and perhaps of the nearest other."""
        own = track.history.at(self._offsets + (track.time + later_s))
        if self._spec.network.bodies == 1:
            return [own]
        others = [other for other in present if other is not track]
        if not others:
            return [own, np.zeros_like(own)]
        partner = min(others, key=lambda other: dist(other.body.centre, track.body.centre))
        return [own, partner.history.at(self._offsets + partner.time)]
