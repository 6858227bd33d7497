"""ROS4HRI (REP-155): a topic of ids, and one for each body's 2D skeleton."""

import re
from functools import cached_property

import numpy as np

from ...errors import InputError
from ...messages.reader import Message, MessageReader
from ...skeleton.axes import Y_DOWN
from ...skeleton.frame import Frame, check_people
from ...skeleton.layout import load_layout
from .base import HEADER, Adapter

SKELETON = "hri_msgs/msg/Skeleton2D"
JOINTS = 18
PATIENCE_NS = 2_000_000_000  # for a listed body's first skeleton


class Ros4HriAdapter(Adapter):
    """A frame is complete once every body that is being sent has arrived, or else when the next
    frame begins.
    """

    types = ("hri_msgs/msg/IdsList",)
    fields = (*HEADER, "ids")
    in_step = True
    _listed: tuple[str, ...] = ()
    _expected: frozenset[str] = frozenset()
    _moment: tuple[int | None, int, str] = (
        None,
        0,
        "",
    )  # stamp, arrival and frame of the pending bodies
    _sent_ns: int | None = None
    _unanswered_ns: int | None = None  # since when bodies have been listed without any skeleton

    @classmethod
    def may_carry_skeletons(cls, topic: str) -> bool:
        return topic.endswith("bodies/tracked")

    @cached_property
    def _pending(self) -> dict[str, np.ndarray]:
        return {}

    @cached_property
    def _skeletons(self) -> MessageReader:
        return MessageReader(SKELETON, (*HEADER, "skeleton"), self.definitions(SKELETON))

    def frames(self, topic: str, data: bytes, arrival_ns: int) -> list[Frame]:
        if topic != self.topic:
            return self._add(topic.split("/")[-2], self._skeletons.read(data), arrival_ns)
        message = self.reader.read(data)
        self._subscribe(tuple(message.texts("ids")))
        self._check_for_skeletons(arrival_ns)
        return [] if self._listed else [*self._flush(), self.frame(message, arrival_ns)]

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        return self._assemble(message.stamp_ns(), arrival_ns, message.text("header.frame_id"), {})

    def _check_for_skeletons(self, arrival_ns: int) -> None:
        if not self._listed or self._unanswered_ns is None:
            self._unanswered_ns = arrival_ns if self._listed else None
            self.problem = ""
        elif arrival_ns - self._unanswered_ns > PATIENCE_NS:
            example = list(self.topics)[1]
            self.problem = (
                f"{self.topic} lists bodies, but no skeleton comes on {example}; "
                "a bag must be recorded with -e '/humans/bodies/.*'"
            )

    def _subscribe(self, ids: tuple[str, ...]) -> None:
        if ids != self._listed:
            check_people(len(ids))
            odd = [body for body in ids if not re.fullmatch(r"[A-Za-z_]\w{0,99}", body, re.ASCII)]
            if odd:
                raise InputError(
                    f"the body id '{odd[0][:40]}' on {self.topic} cannot be part of a topic name"
                )
            folder = self.topic.rpartition("/")[0]
            self.topics = {self.topic: self.types[0]} | {
                f"{folder}/{body}/skeleton2d": SKELETON for body in ids
            }
            self._listed = ids
            self._expected = self._expected.intersection(ids)

    def _add(self, body: str, message: Message, arrival_ns: int) -> list[Frame]:
        values = message.numbers("skeleton")
        stamp_ns = message.stamp_ns()
        if values.size != JOINTS * 3:
            raise InputError(f"a Skeleton2D has {values.size // 3} points, but {JOINTS} are needed")
        self.options.pixels()
        self._unanswered_ns = None
        self.problem = ""
        if stamp_ns and stamp_ns == self._sent_ns:  # a newcomer, whom the next frame will wait for
            self._expected |= {body}
            return []
        frames = self._flush() if body in self._pending or stamp_ns != self._moment[0] else []
        self._pending[body] = values.reshape(JOINTS, 3)
        self._moment = stamp_ns, arrival_ns, message.text("header.frame_id")
        complete = self._pending.keys() >= (self._expected or set(self._listed))
        return frames + self._flush() if complete else frames

    def _flush(self) -> list[Frame]:
        if not self._pending:
            return []
        frame = self._assemble(*self._moment, self._pending)
        self._expected = frozenset(self._pending)
        self._sent_ns = frame.stamp_ns
        self._pending.clear()
        return [frame]

    def _assemble(
        self, stamp_ns: int | None, arrival_ns: int, frame_id: str, bodies: dict[str, np.ndarray]
    ) -> Frame:
        values = np.array(list(bodies.values())).reshape(-1, JOINTS, 3)
        points = values[..., :2] * (self.options.pixels() if bodies else 1)
        up = self.options.up_or(Y_DOWN)
        return Frame(
            stamp_ns,
            arrival_ns,
            tuple(bodies),
            points,
            values[..., 2],
            load_layout("ros4hri"),
            up,
            frame_id,
        )
