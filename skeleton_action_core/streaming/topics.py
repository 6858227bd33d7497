"""Results as the bytes of the `/action` topics, for the node and for written bags alike."""

from math import dist, hypot

from ..messages import detections
from ..messages.detections import encode_detections
from ..messages.types import header, serialize
from ..model.spec import UNKNOWN, ModelSpec
from . import markers
from .results import Person, Result

ACTION, STARTED, ENDED = "action", "action/started", "action/ended"
LABEL, CLASSES, MARKERS = "action/label", "action/classes", "action/markers"
TYPES = {
    ACTION: detections.TYPE,
    STARTED: detections.TYPE,
    ENDED: detections.TYPE,
    LABEL: "std_msgs/msg/String",
    CLASSES: "vision_msgs/msg/LabelInfo",
    MARKERS: markers.TYPE,
}
LATCHED = (LABEL, CLASSES)
RUNNERS_UP = 2

Output = tuple[str, bytes]  # topic and message


class ActionTopics:
    def __init__(self, spec: ModelSpec) -> None:
        self._labels = spec.labels
        self._label = UNKNOWN

    def greeting(self, threshold: float, stamp_ns: int) -> list[Output]:
        """The two latched topics."""
        classes = {"header": header(stamp_ns, ""), "class_map": list(enumerate(self._labels)), "threshold": threshold}
        return [(CLASSES, serialize(TYPES[CLASSES], classes)), self._label_message()]

    def state(self, result: Result) -> list[Output]:
        """`/action`, and `/action/label` if it has changed."""
        found = [(person.id, self._ranked(person), person.body.low, person.body.high) for person in result.people]
        outputs = [(ACTION, encode_detections(result.moment.stamp_ns, _frame_id(result), found))]
        if (label := min(result.people, key=_remoteness).label if result.people else UNKNOWN) != self._label:
            self._label = label
            outputs.append(self._label_message())
        return outputs

    def events(self, result: Result) -> list[Output]:
        return [
            (
                ENDED if event.end else STARTED,
                encode_detections(
                    (event.end or event.start).stamp_ns,
                    _frame_id(result),
                    [(event.person, [(event.label, event.confidence)], body.low, body.high)],
                ),
            )
            for event, body in result.events
        ]

    def _ranked(self, person: Person) -> list[tuple[str, float]]:
        others = sorted(zip(person.scores, self._labels), reverse=True)[: RUNNERS_UP + 1]
        runners_up = [(label, score) for score, label in others if label != person.label]
        return [(person.label, person.confidence), *runners_up[:RUNNERS_UP]]

    def _label_message(self) -> Output:
        return LABEL, serialize(TYPES[LABEL], {"data": self._label})


def _frame_id(result: Result) -> str:
    return result.frame.frame_id if result.frame else ""


def _remoteness(person: Person) -> float:
    """The distance from the frame's origin; in 2D, the larger a person, the nearer."""
    body = person.body
    return hypot(*body.centre) if len(body.low) == 3 else -dist(body.low, body.high)
