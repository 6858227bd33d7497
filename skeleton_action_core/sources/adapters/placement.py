"""Applies `up_frame` and `target_frame`, by the transform at each frame's own stamp."""

from collections import deque
from dataclasses import replace

import numpy as np

from ...skeleton.axes import Z_UP
from ...skeleton.frame import Frame
from ..options import InputOptions
from .transforms import NotYet, TransformTree

WAIT_NS = 500_000_000  # how long a frame waits for its transform, which often comes just after it
MAX_WAITING = 256
# A target frame is taken to have z up, as REP 103 asks, unless the tracker's own up is further
# from its z than this cosine allows.
Z_IS_UP = 0.4


class Placement:
    def __init__(self, options: InputOptions) -> None:
        self.tree = TransformTree()
        self.problem = ""  # why the newest frame was lost
        self.lost = 0
        self._options = options
        self._waiting: deque[Frame] = deque()
        self._tf_is_late = False  # so late that `up_frame` no longer waits for it

    def place(self, frames: list[Frame], now_ns: int) -> list[Frame]:
        """Those of these and of earlier frames that are ready, in order."""
        self._waiting.extend(frames)
        ready = []
        while self._waiting:
            frame = self._waiting[0]
            patient = 0 <= now_ns - frame.arrival_ns < WAIT_NS and len(self._waiting) < MAX_WAITING
            try:
                ready.append(self._placed(frame, patient))
            except NotYet as error:
                if patient:
                    break
                self.lost += 1
                setting = "target_frame" if self._options.target_frame else "up_frame"
                self.problem = f"{error}, so skeletons are dropped; check `{setting}` and /tf"
            self._waiting.popleft()
        return ready

    def _placed(self, frame: Frame, patient: bool) -> Frame:
        target = self._options.target_frame
        if frame.dimensions == 2:
            return frame
        if not frame.ids:
            return replace(frame, frame_id=target or frame.frame_id)
        stamp_ns = frame.arrival_ns if frame.stamp_ns is None else frame.stamp_ns
        if self._options.up_frame:
            frame = self._with_up(frame, stamp_ns, patient)
        if target:
            frame = self._in_target(frame, stamp_ns)
        self.problem = ""
        return frame

    def _with_up(self, frame: Frame, stamp_ns: int, patient: bool) -> Frame:
        """A mount that seldom moves may be published seldom, so the nearest transform will do."""
        ends = self._options.up_frame, frame.frame_id
        try:
            transform = self.tree.lookup(*ends, stamp_ns)
            self._tf_is_late = False
        except NotYet:
            if patient and not self._tf_is_late:
                raise
            transform = self.tree.lookup(*ends, stamp_ns, or_nearest=True)
            self._tf_is_late = True
        return replace(frame, up=tuple(transform.rotation[:, 2].tolist()), up_is_measured=True)

    def _in_target(self, frame: Frame, stamp_ns: int) -> Frame:
        target = self._options.target_frame
        rotation, translation = self.tree.lookup(frame.frame_id, target, stamp_ns)
        up = rotation @ frame.up
        level = not frame.up_is_measured and up[2] > Z_IS_UP * np.linalg.norm(up)
        return replace(
            frame,
            points=frame.masked() @ rotation.T + translation,
            up=Z_UP if level else tuple(up.tolist()),
            frame_id=target,
            viewpoint=tuple((rotation @ frame.viewpoint + translation).tolist()),
            up_is_measured=frame.up_is_measured or bool(level and target != frame.frame_id),
        )
