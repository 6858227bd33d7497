"""What each column of a table is for, by its name."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from ...skeleton.layout import is_known_joint

# The names for each purpose, best first. Names are compared in lower case, with only `_` between
# their words.
TIME = (
    *("time", "timestamp", "time_stamp", "stamp", "datetime", "date_time", "seconds", "t"),
    *("elapsed", "elapsed_time", "frame_time", "sec", "secs"),
)
FRAME = (
    *("frame", "frame_id", "frame_number", "frame_num", "frame_no", "frame_index", "frame_idx"),
    *("frameid", "framenumber", "frameindex", "frame_count", "frames", "image_id"),
)
PERSON = (
    *("person", "person_id", "personid", "track_id", "trackid", "tracking_id", "trackingid"),
    *("body_id", "bodyid", "track", "body", "person_index", "person_idx", "user_id", "pid", "id"),
)
JOINT = (
    *("joint_name", "landmark_name", "keypoint_name", "joint", "landmark", "keypoint", "bodypart"),
    *("body_part", "joint_id", "landmark_id", "keypoint_id", "joint_index", "landmark_index"),
    *("keypoint_index", "landmark_idx", "joint_type", "jointtype", "point", "part", "name"),
)
AXES = ("x", "y", "z")
SCORE = "score"
SCORES = (SCORE, "visibility", "confidence", "conf", "vis", "likelihood", "prob", "c", "v", "s")
SECONDS_A_UNIT = {
    **dict.fromkeys(["s", "sec", "secs", "seconds"], 1.0),
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], 1e-3),
    **dict.fromkeys(["us", "usec", "micros", "microseconds"], 1e-6),
    **dict.fromkeys(["ns", "nsec", "nanos", "nanoseconds"], 1e-9),
}

_PART = "|".join([*AXES, *SCORES])
# How a wide table's column names a joint and one of its parts: nose_x, x_nose, x0, 0x, NoseX.
_PART_LAST = re.compile(rf"(?P<joint>.+?)[_.:](?P<part>{_PART})(?:_?[(\[]\w+[)\]])?")
_PART_FIRST = re.compile(rf"(?P<part>{_PART})(?:[_.:]|(?=\d))(?P<joint>.+)")
_JOINED = re.compile(rf"(?P<joint>.+?)(?P<part>{_PART})")
_NUMBERED = re.compile(r"(?P<group>\D*?)[_.\[]?(?P<number>\d+)\]?")
MIN_NUMBERED = 5  # fewer joints that end in a number, beside named ones, are named too


@dataclass
class Columns:
    """Places in the header."""

    time: int | None = None
    seconds_a_unit: float | None = None
    frame: int | None = None
    person: int | None = None
    joint: int | None = None  # set in a long table, which has a row for each joint
    # Each joint's parts, in the layout's order. A long table has one, without a name.
    parts: dict[str, dict[str, int]] = field(default_factory=dict)
    numbered: bool = False


def words(name: str) -> str:
    return re.sub(r"[\W_]+", "_", name).strip("_")


def find_columns(header: Sequence[str]) -> Columns:
    """`parts` is empty if the names are not those of a table of joints."""
    names = list(map(words, header))
    columns = Columns(frame=_first_of(FRAME, names), person=_first_of(PERSON, names))
    _find_time(columns, names)
    joint = _first_of(JOINT, names)
    if joint is not None and {"x", "y"} <= set(names):
        parts = {axis: names.index(axis) for axis in AXES if axis in names}
        score = _first_of(SCORES, names)
        columns.joint = joint
        columns.parts = {"": parts if score is None else parts | {SCORE: score}}
    else:
        _find_joints(columns, header)
    return columns


def _first_of(wanted: Sequence[str], names: list[str]) -> int | None:
    return next((names.index(name) for name in wanted if name in names), None)


def _find_time(columns: Columns, names: list[str]) -> None:
    for stem in TIME:
        for index, name in enumerate(names):
            unit = name.removeprefix(stem).removeprefix("_").removeprefix("in_")
            if name == stem or (name.startswith(stem) and unit in SECONDS_A_UNIT):
                columns.time = index
                columns.seconds_a_unit = SECONDS_A_UNIT.get(unit or stem)
                return


def _split(name: str) -> tuple[str, str] | None:
    """The joint and the part that a column holds."""
    match = _PART_LAST.fullmatch(name) or _PART_FIRST.fullmatch(name)
    if not match:
        match = _JOINED.fullmatch(name)
        if not match or not (match["joint"][-1].isdigit() or is_known_joint(match["joint"])):
            return None
    return match["joint"], match["part"] if match["part"] in AXES else SCORE


def _find_joints(columns: Columns, header: Sequence[str]) -> None:
    found: dict[str, dict[str, int]] = {}
    for index, name in enumerate(header):
        split = _split(name)
        if split and (split[1] not in found.get(split[0], {}) or name.endswith(SCORE)):
            found.setdefault(split[0], {})[split[1]] = index
    found = {joint: parts for joint, parts in found.items() if set(parts) != {SCORE}}
    numbered = _numbered_joints(list(found))
    columns.numbered = bool(numbered)
    columns.parts = {joint: found[joint] for joint in numbered or found}


def _numbered_joints(joints: list[str]) -> list[str]:
    """The body's, in order, if the joints go by number. Hands and faces may be numbered too."""
    matches = [match for match in map(_NUMBERED.fullmatch, joints) if match]
    groups = Counter(match["group"] for match in matches)
    of_the_body = [group for group in groups if re.search("pose|body", group)]
    group = next(iter(of_the_body), max(groups, key=groups.__getitem__, default=""))
    members = [match for match in matches if match["group"] == group]
    named = len(joints) - len(matches)
    if named and len(members) < max(MIN_NUMBERED, 2 * named):
        return []
    return [match[0] for match in sorted(members, key=lambda match: int(match["number"]))]


def joint_number(name: str) -> int | None:
    """Of a long table's joint that goes by number, such as `11` or `landmark_11`."""
    match = _NUMBERED.fullmatch(name.removesuffix(".0"))
    return int(match["number"]) if match else None
