"""Applies the user's options to the coordinates that an adapter or a file reader has found."""

from collections.abc import Iterator, Sequence

import numpy as np

from ..skeleton.axes import Y_DOWN, Y_UP, Vector, is_normalised
from ..skeleton.frame import Frame
from ..skeleton.layout import Layout
from .options import InputOptions


class FrameMaker:
    """Makes one input's frames. 2D input comes out in pixels."""

    def __init__(self, options: InputOptions, up_3d: Vector = Y_UP) -> None:
        self.up_3d = up_3d
        self._options = options
        self._normalised: bool | None = None  # settled by the first whole person

    def __call__(
        self,
        stamp_ns: int | None,
        arrival_ns: int,
        ids: Sequence[str],
        points: np.ndarray,
        scores: np.ndarray | None,
        layout: Layout,
        frame_id: str = "",
    ) -> Frame:
        options = self._options
        if points.shape[2] == 2 and len(points):
            if self._normalised is None:
                self._normalised = is_normalised(points)
            if self._normalised:
                points = points * options.pixels()
        up = options.up_or(Y_DOWN if points.shape[2] == 2 else self.up_3d)
        return Frame(stamp_ns, arrival_ns, tuple(ids), points, scores, layout, up, frame_id)


def array_frames(
    times: np.ndarray, points: np.ndarray, layout: Layout, scores: np.ndarray | None = None
) -> Iterator[Frame]:
    """Seconds (frames,) and points (frames, people, joints, 2 or 3), as pixels or with y up.

    Ids count from 1.
    """
    ids = tuple(str(index + 1) for index in range(points.shape[1]))
    up = Y_DOWN if points.shape[-1] == 2 else Y_UP
    for index, time in enumerate(times - times[:1]):
        time_ns = round(time * 1e9)
        yield Frame(
            time_ns,
            time_ns,
            ids,
            points[index],
            None if scores is None else scores[index],
            layout,
            up,
        )
