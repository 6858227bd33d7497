"""TF: where each frame was in its parent, over the last few seconds."""

from bisect import bisect_left
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...messages.reader import MessageReader
from ...skeleton.geometry import rotation_matrix

TYPE = "tf2_msgs/msg/TFMessage"
STATIC = "/tf_static"
TOPICS = {"/tf": TYPE, STATIC: TYPE}
MAX_FRAMES = 4096
KEPT_NS = 10_000_000_000
MAX_KEPT = 4096  # transforms of one frame
MAX_STEP_NS = 2_000_000_000  # two transforms that are further apart say nothing of the time between
_PATHS = (
    "transforms.header.stamp.sec",
    "transforms.header.stamp.nanosec",
    "transforms.header.frame_id",
    "transforms.child_frame_id",
    "transforms.transform",
)


class Transform(NamedTuple):
    """Takes a point `p` to `rotation @ p + translation`."""

    rotation: np.ndarray
    translation: np.ndarray


class NotYet(InputError):
    """The transform may still come."""


@dataclass
class _Link:
    parent: str
    static: bool
    stamps_ns: list[int] = field(default_factory=list)
    poses: list[np.ndarray] = field(default_factory=list)  # a translation, then a quaternion

    def add(self, stamp_ns: int, pose: np.ndarray) -> None:
        if self.static or (self.stamps_ns and stamp_ns < self.stamps_ns[-1] - MAX_STEP_NS):
            self.stamps_ns.clear()  # time has gone back, as when a bag loops
            self.poses.clear()
        place = bisect_left(self.stamps_ns, stamp_ns)
        self.stamps_ns.insert(place, stamp_ns)
        self.poses.insert(place, pose)
        old = max(bisect_left(self.stamps_ns, stamp_ns - KEPT_NS), len(self.poses) - MAX_KEPT)
        del self.stamps_ns[:old]
        del self.poses[:old]

    def at(self, stamp_ns: int, or_nearest: bool) -> np.ndarray | None:
        """None if that time lies outside what is known."""
        after = bisect_left(self.stamps_ns, stamp_ns)
        nearest = min(after, len(self.poses) - 1)
        if self.static or self.stamps_ns[nearest] == stamp_ns:
            return self.poses[nearest]
        between = 0 < after < len(self.poses)
        if not between or self.stamps_ns[after] - self.stamps_ns[after - 1] > MAX_STEP_NS:
            return self.poses[nearest] if or_nearest else None
        start_ns, end_ns = self.stamps_ns[after - 1 : after + 1]
        start = self.poses[after - 1]
        end = self.poses[after].copy()
        if start[3:] @ end[3:] < 0:  # a quaternion and its negative are the same rotation
            end[3:] *= -1
        return start + (end - start) * (stamp_ns - start_ns) / (end_ns - start_ns)


class TransformTree:
    def __init__(self) -> None:
        self._reader = MessageReader(TYPE, _PATHS)
        self._links: dict[str, _Link] = {}  # by child, the most recently heard last
        self._used: list[str] = []

    def add(self, topic: str, data: bytes) -> None:
        message = self._reader.read(data)
        seconds, nanoseconds = (message.numbers(path).tolist() for path in _PATHS[:2])
        parents, children = (message.texts(path) for path in _PATHS[2:4])
        poses = message.numbers(_PATHS[4]).reshape(-1, 7)
        sound = np.isfinite(poses).all(axis=1) & (np.abs(poses[:, 3:]).sum(axis=1) > 0.5)
        for index in np.flatnonzero(sound):
            parent = parents[index].lstrip("/")
            child = children[index].lstrip("/")
            link = self._links.pop(child, None)
            if link is None or link.parent != parent:
                link = _Link(parent, static=topic == STATIC)
            link.add(seconds[index] * 1_000_000_000 + nanoseconds[index], poses[index])
            self._links[child] = link
        if len(self._links) > MAX_FRAMES:  # frames of people who have left
            kept = {*list(self._links)[-MAX_FRAMES // 2 :], *self._used}
            self._links = {child: link for child, link in self._links.items() if child in kept}

    def lookup(
        self, source: str, target: str, stamp_ns: int, or_nearest: bool = False
    ) -> Transform:
        """From the `source` frame's axes to the `target`'s, at that time or else the nearest."""
        up_from_source = self._ancestors(source.lstrip("/"))
        up_from_target = self._ancestors(target.lstrip("/"))
        common = next((name for name in up_from_source if name in up_from_target), None)
        if common is None:
            raise NotYet(f"TF does not link {source or 'a frame without a name'} to {target}")
        self._used = [*self._used[-64:], *up_from_source, *up_from_target]
        there, back = (
            self._along(chain[: chain.index(common)], stamp_ns, or_nearest)
            for chain in (up_from_source, up_from_target)
        )
        undo = back.rotation.T
        return Transform(undo @ there.rotation, undo @ (there.translation - back.translation))

    def _ancestors(self, name: str) -> list[str]:
        chain = [name]
        while chain[-1] in self._links and self._links[chain[-1]].parent not in chain:
            chain.append(self._links[chain[-1]].parent)
        return chain

    def _along(self, children: list[str], stamp_ns: int, or_nearest: bool) -> Transform:
        rotation = np.eye(3)
        translation = np.zeros(3)
        for child in children:
            link = self._links[child]
            pose = link.at(stamp_ns, or_nearest)
            if pose is None:
                raise NotYet(
                    f"TF has no transform from {child} to {link.parent} at a frame's stamp"
                )
            step = rotation_matrix(pose[3:])
            rotation = step @ rotation
            translation = step @ translation + pose[:3]
        return Transform(rotation, translation)
