"""Results as the bytes of the node's topics, live and in written bags alike."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from ..labels import UNKNOWN
from ..messages.types import header, serialize
from ..model.spec import ModelSpec
from ..streaming.results import Person, Result
from . import detections, markers
from .detections import Detection, encode_detections
from .poses import body_pose, ray_pose

ACTION = "action"
STARTED = "action/started"
ENDED = "action/ended"
LABEL = "action/label"
CLASSES = "action/classes"
POSTURE = "action/posture"
POINTING = "action/pointing"
MARKERS = "action/markers"
TYPES = {
    ACTION: detections.TYPE,
    STARTED: detections.TYPE,
    ENDED: detections.TYPE,
    LABEL: "std_msgs/msg/String",
    CLASSES: "vision_msgs/msg/LabelInfo",
    POSTURE: detections.TYPE,
    POINTING: detections.TYPE,
    MARKERS: markers.TYPE,
}
LATCHED = (LABEL, CLASSES)
RUNNERS_UP = 2


class Output(NamedTuple):
    topic: str
    typename: str
    data: bytes


def _output(topic: str, data: bytes) -> Output:
    return Output(topic, TYPES[topic], data)


def encode_postures(result: Result) -> bytes:
    found = [
        Detection(p.id, [(p.posture, p.posture_confidence)], body_pose(p.body), p.body)
        for p in result.people
    ]
    return encode_detections(result.moment.stamp_ns, result.frame_id, found)


def encode_pointing(result: Result) -> bytes:
    found = []
    for person in result.people:
        ray = person.pointing
        if ray:
            pose = ray_pose(ray, person.body.up)
            found.append(
                Detection(person.id, [(person.label, person.confidence)], pose, person.body)
            )
    return encode_detections(result.moment.stamp_ns, result.frame_id, found)


# These are only built while somebody listens. A new output is one encoder here.
ON_DEMAND = {POSTURE: encode_postures, POINTING: encode_pointing, MARKERS: markers.encode_markers}


class ActionTopics:
    def __init__(self, spec: ModelSpec) -> None:
        self._labels = spec.labels
        self._label = UNKNOWN

    def greeting(self, threshold: float, stamp_ns: int) -> list[Output]:
        """The two latched topics."""
        classes = {
            "header": header(stamp_ns, ""),
            "class_map": list(enumerate(self._labels)),
            "threshold": threshold,
        }
        return [_output(CLASSES, serialize(TYPES[CLASSES], classes)), self._label_message()]

    def everything(self, result: Result, wanted: Collection[str]) -> Iterator[Output]:
        """`action` comes first, before any other is built. `wanted` is among `ON_DEMAND`."""
        found = [Detection(p.id, self._ranked(p), body_pose(p.body), p.body) for p in result.people]
        yield _output(ACTION, encode_detections(result.moment.stamp_ns, result.frame_id, found))
        if result.label != self._label:
            self._label = result.label
            yield self._label_message()
        yield from self.events(result)
        for topic in wanted:
            yield _output(topic, ON_DEMAND[topic](result))

    def events(self, result: Result) -> Iterator[Output]:
        for event in result.events:
            results = [(event.label, event.confidence)]
            found = Detection(event.person, results, body_pose(event.body), event.body)
            moment = event.end or event.start
            data = encode_detections(moment.stamp_ns, event.frame_id, [found])
            yield _output(ENDED if event.end else STARTED, data)

    def _ranked(self, person: Person) -> list[tuple[str, float]]:
        best = sorted(zip(person.scores, self._labels), reverse=True)[: RUNNERS_UP + 1]
        runners_up = [(label, score) for score, label in best if label != person.label]
        return [(person.label, person.confidence), *runners_up[:RUNNERS_UP]]

    def _label_message(self) -> Output:
        return _output(LABEL, serialize(TYPES[LABEL], {"data": self._label}))
