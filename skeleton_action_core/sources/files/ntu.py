"""NTU RGB+D's `.skeleton` text files."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.frame import check_people
from ...skeleton.layout import load_layout
from ..options import InputOptions
from .poses import PoseRows, Poses

RATE = 30
JOINTS = 25


def read_ntu(path: Path, options: InputOptions) -> Poses:
    rows = PoseRows(path)
    with path.open("rb") as file:
        lines = iter(partial(file.readline, limits.LINE_CHARACTERS), b"")
        try:
            for index in range(int(next(lines))):
                _read_frame(lines, index / (options.rate or RATE), rows)
        except (ValueError, IndexError, StopIteration) as error:
            reason = str(error)[:100] or "it ends early"
            raise InputError(f"{path} is not a whole NTU .skeleton file: {reason}") from error
    poses = rows.poses(scored=False, seconds_a_unit=1.0)
    poses.layout = load_layout("kinect_v2")
    return poses


def _read_frame(lines: Iterator[bytes], time: float, rows: PoseRows) -> None:
    people = int(next(lines))
    check_people(people)
    if not people:
        rows.add_nobody(time)
    for _ in range(people):
        person = next(lines).split()[0].decode()
        if int(next(lines)) != JOINTS:
            raise ValueError(f"a body does not have {JOINTS} joints")
        points = [list(map(float, line.split(None, 3)[:3])) for line in islice(lines, JOINTS)]
        rows.add(time, person, np.array(points).reshape(JOINTS, 3))
