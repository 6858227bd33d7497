"""Tables of joints: wide, with a row for each person in each frame, or long, with one a joint."""

import math
import re
import sys
from array import array
from collections.abc import Callable
from functools import cache
from itertools import islice
from operator import itemgetter
from pathlib import Path

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.frame import person_id
from ...skeleton.layout import Layout, is_known_joint, load_layout, plain_name, standard_name
from ..options import InputOptions
from .columns import AXES, SCORE, Columns, find_columns, joint_number
from .poses import Poses
from .table import NoHeader, Table, from_cell

ROWS_AT_ONCE = 2048
MAX_LISTED = 8
MAX_VALUES = 1 << 29  # of a long table, once every row has room for every joint
_NUMBER = r"-?\d[\d.e+-]*"


def read_csv(path: Path, options: InputOptions, most_rows: int | None = None) -> Poses:
    try:
        table = Table(path, _is_header, "columns such as time and left_wrist_x")
    except NoHeader as error:
        raise InputError(_explain(error)) from None
    columns = find_columns(table.columns)
    axes = _drop_other_points(columns, table)
    joints = list(columns.parts)
    if len(joints) > limits.JOINTS:
        raise InputError(f"{path} has {len(joints)} joints; the limit is {limits.JOINTS}")
    scored = [place for place, parts in enumerate(columns.parts.values()) if SCORE in parts]
    picked = [parts[axis] for parts in columns.parts.values() for axis in axes]
    picked += [columns.parts[joints[place]][SCORE] for place in scored]

    rows = _Rows(table, columns, picked, most_rows)
    count = len(rows.ids)
    if not count:
        raise InputError(f"{path} has a header, but no rows")
    numbers = np.frombuffer(rows.numbers, np.float32).reshape(count, len(picked))
    coordinates = len(joints) * len(axes)
    poses = Poses(path, numbers[:, :coordinates].reshape(count, len(joints), len(axes)), rows.ids)
    if scored:
        poses.scores = np.ones((count, len(joints)), np.float32)
        poses.scores[:, scored] = numbers[:, coordinates:]
    poses.times = None if columns.time is None else np.array(rows.times)
    poses.seconds_a_unit = 1.0 if rows.has_clock_times else columns.seconds_a_unit
    poses.frame_numbers = None if columns.frame is None else np.array(rows.frames)

    if columns.joint is not None:
        joints = _widen(poses, rows.joints)
        columns.numbered = all(joint_number(joint) is not None for joint in joints)
    _forget_row_numbers(poses, table, columns)
    if not columns.numbered:
        _name_joints(poses, joints, options)
    used = {*picked, columns.time, columns.frame, columns.person, columns.joint}
    unused = [name for place, name in enumerate(table.columns) if name and place not in used]
    if unused:
        more = f" and {len(unused) - MAX_LISTED} more" if len(unused) > MAX_LISTED else ""
        poses.notes.append(f"these columns are not used: {', '.join(unused[:MAX_LISTED])}{more}")
    return poses


def _is_header(names: list[str]) -> bool:
    return any({"x", "y"} <= set(parts) for parts in find_columns(names).parts.values())


def _explain(error: NoHeader) -> str:
    text = "".join(error.lines[:3])
    if re.search(rf"[,;\t\"][(\[]?{_NUMBER},? +{_NUMBER}(,? +{_NUMBER})?[)\]]?[,;\t\"]", text):
        return (
            f"{error.path} has a joint's x, y and z in one cell; split each into columns of its "
            "own, named like left_wrist_x, left_wrist_y and left_wrist_z"
        )
    if re.fullmatch(r'([-+\d.,;\s"]|e[-+]|nan)+', text):
        return (
            f"{error.path} has numbers but no header line, so nothing says which is which; add a "
            "first line that names the columns, such as time,joint0_x,joint0_y,joint0_z,joint1_x"
        )
    return str(error)


def _drop_other_points(columns: Columns, table: Table) -> str:
    """Leaves out points such as `centroid_x` that lack an axis. Returns the axes."""
    with_depth = sum("z" in parts for parts in columns.parts.values())
    axes = "xyz" if 2 * with_depth >= len(columns.parts) else "xy"
    for joint, parts in list(columns.parts.items()):
        lacking = [axis for axis in AXES[: len(axes)] if axis not in parts]
        if lacking and (columns.numbered or is_known_joint(joint)):
            raise InputError(f"{table.path} lacks the column {joint}_{lacking[0]}")
        if lacking:
            del columns.parts[joint]
    return axes


class _Rows:
    """The table's cells as numbers and names."""

    def __init__(self, table: Table, columns: Columns, picked: list[int], most: int | None) -> None:
        self.numbers = array("f")
        self.times = array("d")
        self.frames = array("d")
        self.ids: list[str] = []
        self.joints: list[str] = []
        self.has_clock_times = False
        self._table = table
        self._person_of = cache(lambda cell: person_id(from_cell(cell)))
        rows = islice(table.numbered_rows(), most)
        while block := list(islice(rows, ROWS_AT_ONCE)):
            self._lines, self._cells = zip(*block)
            self._add(columns, picked)

    def _add(self, columns: Columns, picked: list[int]) -> None:
        self.numbers.frombytes(self._floats(picked, self._table.number).astype("f").tobytes())
        if columns.time is not None:
            self.times.frombytes(self._finite(columns.time, self._table.seconds).tobytes())
            self.has_clock_times |= ":" in self._cells[0][columns.time]
        if columns.frame is not None:
            self.frames.frombytes(self._finite(columns.frame, self._frame_number).tobytes())
        if columns.joint is not None:
            self.joints += map(sys.intern, map(itemgetter(columns.joint), self._cells))
        if columns.person is None:
            self.ids += [""] * len(self._cells)
        else:
            self.ids += map(self._person_of, map(itemgetter(columns.person), self._cells))

    def _floats(self, places: list[int], parse: Callable[[str, str], float]) -> np.ndarray:
        """Plain numbers and blanks in one sweep; anything else cell by cell, with `parse`."""
        pick = itemgetter(*places) if len(places) > 1 else lambda row: [row[places[0]]]
        cells = [cell or "nan" for row in self._cells for cell in pick(row)]
        if self._table.delimiter != ",":
            cells = [cell.replace(",", ".") for cell in cells]
        try:
            return np.array(list(map(float, cells)))
        except ValueError:
            return self._parsed(places, parse)

    def _parsed(self, places: list[int], parse: Callable[[str, str], float]) -> np.ndarray:
        table = self._table
        values = []
        for table.line, row in zip(self._lines, self._cells):
            values += [parse(row[place], table.columns[place]) for place in places]
        return np.array(values)

    def _finite(self, place: int, parse: Callable[[str, str], float]) -> np.ndarray:
        values = self._floats([place], parse)
        return values if np.isfinite(values).all() else self._parsed([place], parse)

    def _frame_number(self, cell: str, column: str) -> float:
        """It may be a picture's name, such as `frame_0012.jpg`."""
        numbers = re.findall(r"\d+", re.sub(r"\.\w+$", "", cell.strip()))
        if not numbers and not self.times:
            raise InputError(f"{self._table.place}: {column} is '{cell[:40]}', not a number")
        return float(numbers[-1]) if numbers else math.nan


def _widen(poses: Poses, row_joints: list[str]) -> list[str]:
    """Joins a long table's rows into one for each person and frame. Returns the joints."""
    moments = poses.times if poses.frame_numbers is None else poses.frame_numbers
    if moments is None:
        raise InputError(f"{poses.path} has a row for each joint, but no frame or time column")
    names = {
        cell: plain_name(cell.rpartition("Landmark.")[2]) for cell in dict.fromkeys(row_joints)
    }
    joints = [name for name in dict.fromkeys(names.values()) if name]
    numbers = [joint_number(name) for name in joints]
    if None not in numbers:
        joints.sort(key=lambda name: joint_number(name) or 0)
    if not 2 <= len(joints) <= limits.JOINTS:
        raise InputError(f"{poses.path} has {len(joints)} joints; 2 to {limits.JOINTS} are needed")
    place = {cell: joints.index(name) if name else len(joints) for cell, name in names.items()}
    joint_of_row = np.array(list(map(place.__getitem__, row_joints)))

    people = {person: number for number, person in enumerate(dict.fromkeys(poses.ids))}
    keys = np.unique(moments, return_inverse=True)[1] * len(people)
    keys += list(map(people.__getitem__, poses.ids))
    keys = keys * (limits.PEOPLE + 1) + _repeats(keys * (len(joints) + 1) + joint_of_row)
    _, first_rows, wide_rows = np.unique(keys, return_index=True, return_inverse=True)
    if len(first_rows) * len(joints) > MAX_VALUES:
        raise InputError(f"{poses.path}: its rows do not come together into whole people")

    def spread(values: np.ndarray, blank: float) -> np.ndarray:
        wide = np.full((len(first_rows), len(joints) + 1, *values.shape[2:]), blank, np.float32)
        wide[wide_rows, joint_of_row] = values[:, 0]
        return wide[:, :-1]

    poses.values = spread(poses.values, np.nan)
    poses.scores = None if poses.scores is None else spread(poses.scores, 0)
    poses.times = None if poses.times is None else poses.times[first_rows]
    if poses.frame_numbers is not None:
        poses.frame_numbers = poses.frame_numbers[first_rows]
    poses.ids = [poses.ids[row] for row in first_rows]
    return joints


def _repeats(keys: np.ndarray) -> np.ndarray:
    """How often each key has come before: a joint that comes again is the next person's."""
    order = np.argsort(keys, kind="stable")
    repeats = np.empty_like(keys)
    repeats[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return repeats.clip(max=limits.PEOPLE)


def _forget_row_numbers(poses: Poses, table: Table, columns: Columns) -> None:
    """An `id` that is new in every row counts rows, not people."""
    named_id = columns.person is not None and table.columns[columns.person] == "id"
    if named_id and len(set(poses.ids)) == len(poses.ids) > 1:
        poses.ids = [""] * len(poses.ids)
        columns.person = None


def _name_joints(poses: Poses, joints: list[str], options: InputOptions) -> None:
    standard = list(map(standard_name, joints))
    names = standard if len(set(standard)) == len(joints) else joints
    if not options.layout:
        poses.layout = Layout.from_names(names, poses.path)
        return
    poses.layout = load_layout(options.layout)
    wanted = [joint if joint in names else standard_name(joint) for joint in poses.layout.joints]
    lacking = [joint for joint in wanted if joint not in names]
    if lacking:
        raise InputError(
            f"{poses.path} has no columns for the layout's joints {', '.join(lacking)}"
        )
    order = list(map(names.index, wanted))
    poses.values = poses.values[:, order]
    poses.scores = None if poses.scores is None else poses.scores[:, order]
