"""The recogniser's last step: everybody's logits -> labels, postures and events."""

from collections.abc import Iterable
from math import dist, inf
from operator import add

from msgspec.structs import replace

from ..backends.scoring import Logits, Readout
from ..labels import POINT, UNKNOWN
from ..model.spec import DecisionSettings, ModelSpec
from ..skeleton.axes import ORIGIN, Vector
from ..tracking import directions
from ..tracking.clock import Moment
from .decision import Decision, Episode
from .observations import JUST_ARRIVED, NEVER_UPRIGHT, Observation, Scored, TrackedPerson
from .posture import PostureDecision
from .results import Event, Person, Result

REPORTED_S = 5.0  # a fall that began this recently is the one that is still in the window
POSTURE_DESPITE = ("", JUST_ARRIVED, NEVER_UPRIGHT)  # the doubts that leave the posture plain


class _State:
    """What has been decided about one track."""

    def __init__(
        self, labels: tuple[str, ...], seen: TrackedPerson, frame_id: str, now: Moment
    ) -> None:
        self.action = Decision(labels)
        self.posture = PostureDecision()
        self.seen = seen
        self.frame_id = frame_id
        self.moment = Moment(seen.time, now.stamp_ns, now.arrival_ns)  # when it was last scored
        self.started_s: dict[str, float] = {}  # when each action last began
        self.name = seen.name  # which does not change while an action is open
        self.rays: list[float] = []  # the sum of the directions pointed in during that action
        self.pointing: directions.Ray | None = None

    def person(self) -> Person:
        action = self.action
        return Person(
            self.name,
            action.label,
            action.confidence,
            action.scores,
            self.posture.posture,
            self.posture.confidence,
            self.seen.body,
            self.seen.doubt,
            self.pointing,
        )

    def point(self, held: bool) -> None:
        self.pointing = directions.pointing(self.seen.body) if held else None
        if self.pointing:
            total = self.rays or [0.0] * len(self.pointing.direction)
            self.rays = list(map(add, total, self.pointing.direction))

    def event(self, episode: Episode, ended: bool) -> Event:
        return Event(
            self.name,
            episode.label,
            episode.peak,
            episode.start,
            episode.reported,
            self.seen.body,
            self.frame_id,
            episode.supported if ended else None,
            directions.normalised(self.rays) if self.rays else None,
        )


class Decider:
    """It stands alone, so that stored scores can be decided again with other settings."""

    def __init__(self, spec: ModelSpec, settings: DecisionSettings) -> None:
        self.settings = settings
        self._labels = spec.labels
        self._leg_labels = [spec.labels.index(label) for label in spec.leg_labels]
        self._readout = Readout(spec)
        self._states: dict[int, _State] = {}
        self._postponed: list[int] = []
        self._last = Result(Moment(0.0, 0, 0), None, [], [])

    def decide(self, scored: Scored) -> Result:
        observation = scored.observation
        ended = self._postponed + observation.ended
        self._postponed = []
        if observation.dropped and not ended:
            return replace(self._last, events=[], dropped=True)

        frame_id = observation.frame.frame_id if observation.frame else ""
        events = []
        if observation.vanished:
            last_looks = scored.logits[-len(observation.vanished) :]
            for seen, last_look in zip(observation.vanished, last_looks):
                events += self._look_last(seen, last_look, observation.moment)
        events += self._end(ended)
        logits = iter(scored.logits)
        people = []
        for seen in observation.people:
            state = self._states.get(seen.track)
            if state is None:
                state = _State(self._labels, seen, frame_id, observation.moment)
                self._states[seen.track] = state
            state.seen = seen
            if seen.scored:
                events += self._update(state, observation.moment, next(logits))
            people.append(state.person())

        elsewhere: list[Person] = []  # seen by another camera, and placed in its axes
        for track in observation.missed:
            state = self._states.get(track)
            if state:
                (people if state.frame_id == frame_id else elsewhere).append(state.person())
        label = _nearest_label(people + elsewhere, observation)
        self._last = Result(observation.moment, observation.frame, people, events, label)
        return self._last

    def postpone_ends(self, tracks: list[int]) -> None:
        """For a frame that could not be scored: these tracks' actions end with the next result."""
        self._postponed += tracks

    def _look_last(self, seen: TrackedPerson, logits: Logits, now: Moment) -> list[Event]:
        """Starts a fall that was cut off by the loss of its track."""
        state = self._states.get(seen.track)
        probabilities = self._probabilities(seen, logits)
        # One unsmoothed score, of a pose that may be a glitch, is allowed half the usual doubt.
        threshold = (1 + self.settings.threshold) / 2
        if not state or not probabilities or max(probabilities) < threshold:
            return []
        index = probabilities.index(max(probabilities))
        label = self._labels[index]
        reported_before = seen.time - state.started_s.get(label, -inf) < REPORTED_S
        if label not in self.settings.overriding or reported_before:
            return []
        ended = state.action.close()
        events = [state.event(ended, ended=True)] if ended else []
        state.rays = []
        episode = state.action.start_late(index, probabilities[index], state.moment, now)
        return [*events, state.event(episode, ended=False)]

    def _end(self, tracks: Iterable[int]) -> list[Event]:
        events = []
        for track in tracks:
            state = self._states.pop(track, None)
            episode = state.action.close() if state else None
            if state and episode:
                events.append(state.event(episode, ended=True))
        return events

    def _update(self, state: _State, moment: Moment, logits: Logits) -> list[Event]:
        seen = state.seen
        own_moment = state.moment = Moment(seen.time, moment.stamp_ns, moment.arrival_ns)
        postures = self._readout.postures(logits) if seen.doubt in POSTURE_DESPITE else []
        state.posture.update(seen.time, postures, seen.legs_seen)

        before = state.action.episode
        probabilities = self._probabilities(seen, logits)
        ended = state.action.update(own_moment, probabilities, self.settings)
        events = [state.event(ended, ended=True)] if ended else []
        episode = state.action.episode
        if episode is None or episode is not before:
            state.name = seen.name
            state.rays = []
        state.pointing = None
        # By this frame's own score, as the smoothed label outlasts the arm's coming down.
        if episode and state.action.label == POINT and probabilities:
            state.point(held=probabilities[episode.index] >= self.settings.threshold)
        if episode and episode is not before:
            events.append(state.event(episode, ended=False))
            state.started_s[episode.label] = seen.time
        return events

    def _probabilities(self, seen: TrackedPerson, logits: Logits) -> list[float]:
        if seen.doubt:
            return []
        probabilities = self._readout.actions(logits, self.settings.temperature)
        if probabilities and not seen.legs_seen:
            for index in self._leg_labels:
                probabilities[index] = 0.0
        return probabilities


def _nearest_label(people: list[Person], observation: Observation) -> str:
    if len(people) < 2:
        return people[0].label if people else UNKNOWN
    viewpoint = observation.frame.viewpoint if observation.frame else ORIGIN
    return min(people, key=lambda person: _remoteness(person, viewpoint)).label


def _remoteness(person: Person, viewpoint: Vector) -> float:
    """In 2D, the larger a person, the nearer."""
    body = person.body
    return dist(body.centre, viewpoint) if len(body.low) == 3 else -dist(body.low, body.high)
