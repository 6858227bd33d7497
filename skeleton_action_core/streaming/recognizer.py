"""Frames in, labels and events out. The node, `recognize` and `evaluate` all run this."""

from collections.abc import Iterable, Iterator
from math import dist, exp, inf

import numpy as np

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..model.folder import Model, load_model
from ..model.spec import DecisionSettings, ModelSpec
from ..skeleton.body import Body
from ..skeleton.frame import Frame
from ..skeleton.resampling import unpack, window_offsets
from .clock import Moment
from .decision import Decision, Event
from .posture import WRONG_UP, UprightCheck
from .results import Observation, Person, Result, Sighting
from .tracks import Track, Tracks

WARM_UP_S = 0.15
JUST_ARRIVED = "the person has only just appeared"
TOO_FEW_JOINTS = "too little of the body is seen"
OFFLINE_BATCH = 12  # windows: larger batches no longer fit a CPU's cache

Logits = list[list[float]]


class Decider:
    """The last step. It stands alone so that stored scores can be decided again with other settings."""

    def __init__(self, spec: ModelSpec, settings: DecisionSettings) -> None:
        self.settings = settings
        self._labels = spec.labels
        self._leg_labels = [spec.labels.index(label) for label in spec.leg_labels]
        self._decisions: dict[str, Decision] = {}
        self._bodies: dict[str, Body] = {}

    def decide(self, observation: Observation, logits: Logits | None) -> Result:
        """Without `logits` the frame was skipped, and only its losses count."""
        events: list[tuple[Event, Body]] = []
        for person in observation.lost:
            if lost := self._decisions.pop(person, None):
                body = self._bodies.pop(person)
                events += [(event, body) for event in lost.close()]
        people = []
        for sighting, row in zip(observation.sightings, logits or ()):
            person, body = sighting.person, sighting.body
            if (decision := self._decisions.get(person)) is None:
                decision = self._decisions[person] = Decision(person, self._labels)
            self._bodies[person] = body
            scores = None if sighting.doubt else self._probabilities(row, sighting.legs)
            events += [(event, body) for event in decision.update(observation.moment, scores, self.settings)]
            people.append(Person(person, decision.label, decision.confidence, decision.scores, body))
        return Result(observation.moment, observation.frame, people, events)

    def _probabilities(self, logits: list[float], legs: bool) -> list[float] | None:
        top, temperature = max(logits), self.settings.temperature
        odds = [exp((logit - top) / temperature) for logit in logits]
        if not (total := sum(odds)) < inf:  # NaN
            return None
        if not legs:
            for index in self._leg_labels:
                odds[index] = 0.0
        return [value / total for value in odds]


class Recognizer:
    def __init__(self, model: Model | str, backend: Backend | None = None, mirrored: bool = False) -> None:
        self.model = load_model(model) if isinstance(model, str) else model
        self.backend = backend or open_backend(self.model)
        spec = self.model.spec
        self.tracks = Tracks(spec.layout, spec.dimensions, spec.window_s, mirrored)
        self.upright = UprightCheck(spec.upright)
        self.decider = Decider(spec, spec.decision)
        self._offsets = window_offsets(spec.window_s, spec.network.steps)
        self._present: list[Track] = []
        self._last = Observation(Moment(0.0, 0, 0), None, [], [])

    def update(self, frame: Frame) -> Result | None:
        """None for a frame that is late or repeated."""
        observation = self.ingest(frame)
        return self.decider.decide(observation, self.score(self.windows())) if observation else None

    def finish(self) -> Result:
        """Nobody is there any more: the input has ended or fallen silent. Open actions end."""
        return self.decider.decide(self._lose_everyone(), [])

    def run(self, frames: Iterable[Frame]) -> Iterator[Result]:
        """What `update` on each frame and then `finish` would give, but faster."""
        return (self.decider.decide(*scored) for scored in self.scored(frames))

    def scored(self, frames: Iterable[Frame]) -> Iterator[tuple[Observation, Logits]]:
        """Ingests and scores a recording, in batches across time."""
        observations: list[Observation] = []
        windows: list[np.ndarray] = []
        for frame in frames:
            if observation := self.ingest(frame):
                observations.append(observation)
                windows += self.windows()
            if max(len(windows), len(observations)) >= OFFLINE_BATCH:
                yield from _share_out(observations, self.score(windows))
                observations, windows = [], []
        yield from _share_out([*observations, self._lose_everyone()], self.score(windows))

    def ingest(self, frame: Frame) -> Observation | None:
        """Adds a frame to each person's history."""
        if (update := self.tracks.update(frame)) is None:
            return None
        moment, self._present, ended = update
        if not self.upright.settled:
            self.upright.look([track.body for track in self._present], self.tracks.mapping, frame.up)
        sightings = [Sighting(t.person, t.body, self._doubt(t), self._legs_seen(t)) for t in self._present]
        self._last = Observation(moment, frame, sightings, [track.person for track in ended])
        return self._last

    def windows(self) -> list[np.ndarray]:
        """For each person in the newest frame, rows (bodies, steps, joints, channels)."""
        windows = []
        for track in self._present:
            times = self._offsets + track.seen_s
            window = track.history.at(times)[None]
            if self.model.spec.network.bodies == 2:
                others = (other for other in self._present if other is not track)
                partner = min(others, key=lambda other: dist(other.body.centre, track.body.centre), default=None)
                window = np.concatenate([window, partner.history.at(times)[None] if partner else 0 * window])
            windows.append(self.tracks.mapping.apply(window))
        return windows

    def score(self, windows: list[np.ndarray]) -> Logits:
        """Stateless: all the windows go through the network as one batch."""
        if not windows:
            return []
        return self.backend.run(*unpack(windows[0][None] if len(windows) == 1 else np.array(windows))).tolist()

    def _doubt(self, track: Track) -> str:
        if not self.upright.passed:
            return WRONG_UP
        if track.body.seen < self.tracks.enough_joints:
            return TOO_FEW_JOINTS
        return JUST_ARRIVED if track.seen_s - track.born_s < WARM_UP_S else ""

    def _legs_seen(self, track: Track) -> bool:
        return track.history.seen_since(self.tracks.mapping.legs, track.seen_s - self.model.spec.window_s)

    def _lose_everyone(self) -> Observation:
        self._present = []
        return Observation(self._last.moment, self._last.frame, [], [track.person for track in self.tracks.clear()])


def _share_out(observations: list[Observation], logits: Logits) -> Iterator[tuple[Observation, Logits]]:
    rows = iter(logits)
    return ((observation, [next(rows) for _ in observation.sightings]) for observation in observations)
