"""Takes "up" from TF, for a camera that tilts."""

from dataclasses import replace

import numpy as np

from ...errors import InputError
from ...messages.reader import MessageReader
from ...skeleton.frame import Frame

TYPE = "tf2_msgs/msg/TFMessage"
TOPICS = {"/tf": TYPE, "/tf_static": TYPE}
MAX_FRAMES = 4096


class Gravity:
    """Keeps each frame's newest rotation. `up_frame`'s z axis is up."""

    def __init__(self, up_frame: str) -> None:
        self._up_frame = up_frame.lstrip("/")
        paths = ("transforms.header.frame_id", "transforms.child_frame_id", "transforms.transform.rotation")
        self._reader = MessageReader(TYPE, paths)
        self._links: dict[str, tuple[str, np.ndarray]] = {}  # child: parent, and quaternion

    def feed(self, data: bytes) -> None:
        message = self._reader.read(data)
        rotations = message.numbers("transforms.transform.rotation").reshape(-1, 4)
        parents, children = message.texts("transforms.header.frame_id"), message.texts("transforms.child_frame_id")
        for parent, child, rotation in zip(parents, children, rotations):
            if 0.5 < np.abs(rotation).sum() < 4:
                self._links.pop(child.lstrip("/"), None)
                self._links[child.lstrip("/")] = parent.lstrip("/"), rotation
        if len(self._links) > MAX_FRAMES:  # frames of people who have left: keep the newest, and the way to up_frame
            kept = {*list(self._links)[-MAX_FRAMES // 2 :], *self._used}
            self._links = {child: link for child, link in self._links.items() if child in kept}

    _used: tuple[str, ...] = ()

    def orient(self, frame: Frame) -> Frame:
        if frame.dimensions == 2 or not frame.ids:
            return frame
        (own, from_own), (level, from_level) = self._to_root(frame.frame_id.lstrip("/")), self._to_root(self._up_frame)
        if own[-1] != level[-1]:
            raise InputError(f"TF does not link {frame.frame_id} to {self._up_frame}; check `up_frame`")
        self._used = (*own, *level)
        return replace(frame, up=tuple((from_own.T @ from_level[:, 2]).tolist()))

    def _to_root(self, name: str) -> tuple[list[str], np.ndarray]:
        """The frames from `name` to its tree's root, and the rotation between the two."""
        chain, matrix = [name], np.eye(3)
        while (link := self._links.get(chain[-1])) and link[0] not in chain:
            chain.append(link[0])
            x, y, z, w = link[1] / np.linalg.norm(link[1])
            cross = np.array([[0, -z, y], [z, 0, -x], [-y, x, 0]])
            matrix = (np.eye(3) + 2 * w * cross + 2 * cross @ cross) @ matrix
        return chain, matrix
