"""The CSV recording: a row per person per frame."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import TextIO

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.anatomy import opposite
from ...skeleton.frame import Frame, check_people
from ...skeleton.layout import Layout
from ...storage import atomic_output
from ..framing import Framer
from ..options import InputOptions
from .table import Table, from_cell, person_id, to_cell

COLUMN = re.compile(r"(.+?)[_.](x|y|z|score)")
NUMBERED = re.compile(r"(?:joint|kp|keypoint|landmark|point|j)?_?(\d+)")


class _Columns:
    """Where a table keeps each joint's numbers."""

    def __init__(self, table: Table, options: InputOptions) -> None:
        self._table = table
        place = {(m[1], m[2]): index for index, name in enumerate(table.columns) if (m := COLUMN.fullmatch(name))}
        joints = list(dict.fromkeys(joint for joint, axis in place if axis != "score"))
        if len(joints) > limits.JOINTS:
            raise InputError(f"{table.path} has {len(joints)} joints; the limit is {limits.JOINTS}")
        self.axes = "xyz" if any(axis == "z" for _, axis in place) and options.dimensions != 2 else "xy"
        if lacking := [f"{joint}_{axis}" for joint in joints for axis in self.axes if (joint, axis) not in place]:
            raise InputError(f"{table.path} lacks the column {lacking[0]}")
        if options.layout and not all(map(NUMBERED.fullmatch, joints)):
            self.layout = options.needed_layout("")
            if lacking := [joint for joint in self.layout.joints if joint not in joints]:
                raise InputError(f"{table.path} has no columns for the layout's joints {', '.join(lacking)}")
            joints = list(self.layout.joints)
        elif all(map(NUMBERED.fullmatch, joints)):
            joints.sort(key=lambda joint: int(re.sub(r"\D", "", joint)))
            self.layout = options.needed_layout(f"{table.path} numbers its {len(joints)} joints")
            if len(self.layout.joints) != len(joints):
                raise InputError(f"{table.path} has {len(joints)} joints, but the layout has {len(self.layout.joints)}")
        else:
            self.layout = Layout.from_names(joints, table.path)
        self._scored = [index for index, joint in enumerate(joints) if (joint, "score") in place]
        self._indices = [place[joint, axis] for joint in joints for axis in self.axes]
        self._indices += [place[joints[index], "score"] for index in self._scored]
        self._pick = itemgetter(*self._indices)

    def numbers(self, cells: list[str]) -> list[float]:
        try:
            if self._table.delimiter == ",":
                return [float(cell) if cell else math.nan for cell in self._pick(cells)]
            return [float(cell.replace(",", ".")) if cell else math.nan for cell in self._pick(cells)]
        except ValueError:
            return [self._table.number(cells[index], self._table.columns[index]) for index in self._indices]

    def arrays(self, people: list[list[float]]) -> tuple[np.ndarray, np.ndarray | None]:
        joints, dimensions = len(self.layout.joints), len(self.axes)
        values = np.array(people).reshape(len(people), len(self._indices))
        points = values[:, : joints * dimensions].reshape(-1, joints, dimensions)
        if not self._scored:
            return points, None
        scores = np.ones((len(people), joints))
        scores[:, self._scored] = np.fmin(values[:, joints * dimensions :], 1.0)  # a blank score counts as sure
        return points, scores


def read_csv(path: Path, options: InputOptions) -> Iterator[Frame]:
    table = Table(path, lambda names: any(map(COLUMN.fullmatch, names)), "columns such as time and left_wrist_x")
    columns, framer = _Columns(table, options), Framer(options)
    first_ns = None
    for time, ids, people in _moments(table, columns, options):
        time_ns = round(time * 1e6) * 1000
        first_ns = time_ns if first_ns is None else first_ns
        yield framer(time_ns, time_ns - first_ns, ids, *columns.arrays(people), columns.layout)


def _moments(
    table: Table, columns: _Columns, options: InputOptions
) -> Iterator[tuple[float, list[str], list[list[float]]]]:
    """Rows of the same time, together."""
    timed = table.columns.index("time") if "time" in table.columns else None
    named = table.columns.index("person") if "person" in table.columns else None
    rate = options.needed_rate(f"{table.path} has no time column") if timed is None else 1.0
    moment: tuple[float, list[str], list[list[float]]] | None = None
    for index, cells in enumerate(table):
        time = index / rate if timed is None else table.seconds(cells[timed], "time")
        person = "" if named is None else person_id(from_cell(cells[named]))
        if moment is None or time != moment[0] or (person and person in moment[1]):
            if moment:
                yield moment
            moment = (time, [], [])
        numbers = columns.numbers(cells)
        if not all(map(math.isnan, numbers)):
            moment[1].append(person)
            moment[2].append(numbers)
            check_people(len(moment[1]))
    if moment is None:
        raise InputError(f"{table.path} has a header, but no rows")
    yield moment


def write_csv(path: Path, frames: Iterable[Frame], mirrored: bool = False) -> None:
    with atomic_output(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        _Writer(file, mirrored).write(frames)


class _Writer:
    """Writes frames with y up, or as pixels, so that the file needs no options. Times count as labels do."""

    def __init__(self, file: TextIO, mirrored: bool = False) -> None:
        self._rows, self._mirrored = csv.writer(file), mirrored
        self._layout: Layout | None = None
        self._skew_ns: int | None = None

    def write(self, frames: Iterable[Frame]) -> None:
        for frame in frames:
            if frame.ids and not self._layout:
                self._begin(frame)
            if self._layout:
                self._write(frame)
        if not self._layout:
            raise InputError("nobody is seen in the recording, so there is nothing to write")

    def _begin(self, frame: Frame) -> None:
        self._layout = frame.layout
        joints = map(opposite, frame.layout.joints) if self._mirrored else frame.layout.joints
        axes = [*"xyz"[: frame.dimensions], *(["score"] if frame.scores is not None else [])]
        self._rows.writerow(["time", "person", *(to_cell(f"{joint}_{axis}") for joint in joints for axis in axes)])
        if frame.arrival_ns:
            self._rows.writerow([0])

    def _write(self, frame: Frame) -> None:
        time = f"{self._time_ns(frame) / 1e9:.6f}"
        if not frame.ids:
            self._rows.writerow([time])
            return
        if frame.layout != self._layout:
            raise InputError("the tracker changed its joints part of the way through, which one CSV cannot hold")
        values = frame.upright(self._mirrored)
        if frame.scores is not None:
            values = np.concatenate([values, frame.scores[..., None]], -1)
        for person, row in zip(frame.ids, values.reshape(len(values), -1).tolist()):
            self._rows.writerow(
                [time, to_cell(person), *(f"{value:.7g}" if math.isfinite(value) else "" for value in row)]
            )

    def _time_ns(self, frame: Frame) -> int:
        """Steps by the stamps, which are even, but stays near the arrival time, which labels use."""
        if frame.stamp_ns is None:
            return frame.arrival_ns
        if self._skew_ns is None or abs(frame.stamp_ns - self._skew_ns - frame.arrival_ns) > 2e9:
            self._skew_ns = frame.stamp_ns - frame.arrival_ns
        return frame.stamp_ns - self._skew_ns
