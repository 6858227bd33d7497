"""Each body's `posture` and `gesture` topics of REP 155, for input that is ROS4HRI."""

from collections.abc import Iterator

from ..labels import CROUCHING, LYING, RAISE_HAND, SITTING, STANDING, WAVE
from ..messages.types import DefinitionSource, header, serialize, store_of
from ..sources.adapters.ros4hri import Ros4HriAdapter
from ..streaming.results import Person, Result
from ..tracking.directions import raised_sides
from .topics import Output

POSTURE = "hri_msgs/msg/BodyPosture"
GESTURE = "hri_msgs/msg/Gesture"
# The constants of those two messages.
OTHER = 0
POSTURES = {STANDING: 1, SITTING: 2, CROUCHING: 3, LYING: 4}
HANDS_RAISED = {(True, False): 3, (False, True): 4, (True, True): 5}  # by left and right
WAVING = 6


class BodyTopics:
    def __init__(self, tracked_topic: str, definitions: DefinitionSource) -> None:
        """Releases of `hri_msgs` differ in `Gesture`'s fields, hence the `definitions`."""
        self._folder = tracked_topic.rpartition("/")[0]
        self._stores = {name: store_of(name, definitions(name)) for name in (POSTURE, GESTURE)}
        self._gestures: dict[str, int] = {}  # the last of each body

    @classmethod
    def beside(
        cls, topic: str, typename: str, definitions: DefinitionSource
    ) -> "BodyTopics | None":
        """None unless the input topic is ROS4HRI's."""
        return cls(topic, definitions) if typename in Ros4HriAdapter.types else None

    def outputs(self, result: Result) -> Iterator[Output]:
        """The tracker sends hand gestures on the same topic, so `OTHER` is only sent once."""
        head = header(result.moment.stamp_ns, result.frame_id)
        earlier = self._gestures
        self._gestures = {}
        for person in result.people:
            body = person.body.id
            posture = POSTURES.get(person.posture, OTHER)
            yield self._output(body, "posture", POSTURE, {"header": head, "posture": posture})
            gesture = self._gestures[body] = _gesture(person)
            if gesture != OTHER or earlier.get(body) != OTHER:
                yield self._output(body, "gesture", GESTURE, {"header": head, "gesture": gesture})

    def _output(self, body: str, name: str, typename: str, values: dict[str, object]) -> Output:
        data = serialize(typename, values, self._stores[typename])
        return Output(f"{self._folder}/{body}/{name}", typename, data)


def _gesture(person: Person) -> int:
    if person.label == RAISE_HAND:
        return HANDS_RAISED.get(tuple(raised_sides(person.body)), OTHER)  # type: ignore[arg-type]
    return WAVING if person.label == WAVE else OTHER
