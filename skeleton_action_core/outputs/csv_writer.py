"""Writes frames as a CSV recording: with y up, or as pixels, so that the file needs no options."""

import csv
import math
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..skeleton.frame import Frame
from ..sources.files.table import to_cell
from ..storage import atomic_output
from ..tracking.clock import StampSkew

SKEW_TOLERANCE_S = 2.0


def write_csv(path: Path, frames: Iterable[Frame], mirrored: bool = False) -> None:
    with atomic_output(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(_rows(frames, mirrored))


def _rows(frames: Iterable[Frame], mirrored: bool) -> Iterator[list[str]]:
    """Times count from the recording's start, as labels do."""
    skew = StampSkew(SKEW_TOLERANCE_S)
    layout = None
    for frame in frames:
        if layout is None:
            if not frame.ids:
                continue
            layout = frame.layout
            yield _header(frame, mirrored)
            if frame.arrival_ns:
                yield ["0"]
        time = f"{skew.even_arrival_ns(frame) / 1e9:.6f}"
        if not frame.ids:
            yield [time]
            continue
        if frame.layout != layout:
            raise InputError("the tracker changed its joints part-way, which one CSV cannot hold")
        values = frame.upright(mirrored)
        if frame.scores is not None:
            values = np.concatenate([values, frame.scores[..., None]], -1)
        for person, numbers in zip(frame.ids, values.reshape(len(values), -1).tolist()):
            cells = [f"{number:.7g}" if math.isfinite(number) else "" for number in numbers]
            yield [time, to_cell(person), *cells]
    if layout is None:
        raise InputError("nobody is seen in the recording, so there is nothing to write")


def _header(frame: Frame, mirrored: bool) -> list[str]:
    parts = list("xyz"[: frame.dimensions])
    if frame.scores is not None:
        parts.append("score")
    joints = frame.layout.unmirrored(mirrored).joints
    return ["time", "person", *(to_cell(f"{joint}_{part}") for joint in joints for part in parts)]
