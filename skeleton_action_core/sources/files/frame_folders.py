"""Folders with a file for each frame: OpenPose's JSON, and Ultralytics's text."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec import Struct

from ... import limits
from ...errors import InputError
from ...skeleton.frame import person_id
from ...skeleton.layout import load_layout
from ..options import InputOptions
from .json_text import Numbers, decoded, joint_array, json_bytes
from .pose_json import one_id, with_layout_among
from .poses import PoseRows, Poses

FRAME_FILE = re.compile(r"(?P<video>.*?)[_.-]?(?P<number>\d+)(_keypoints)?(?P<suffix>\.json|\.txt)")
OPENPOSE_RATE = 30.0
BETWEEN_VIDEOS_S = 2.0  # so that no action spans two
PEEK_BYTES = 200
BOX_VALUES = 5  # the class and the box, with which an Ultralytics line begins


def _frame_files(folder: Path, suffix: str) -> Iterator[tuple[re.Match[str], Path]]:
    for name in os.listdir(folder):
        match = name.endswith(suffix) and not name.startswith(".") and FRAME_FILE.fullmatch(name)
        if match:
            yield match, folder / name


def _first_bytes(folder: Path, suffix: str) -> bytes:
    for _, path in _frame_files(folder, suffix):
        with path.open("rb") as file:
            return file.read(PEEK_BYTES)
    return b""


def is_openpose(folder: Path) -> bool:
    named = (match[0].endswith("_keypoints.json") for match, _ in _frame_files(folder, ".json"))
    return any(named) or b'"people"' in _first_bytes(folder, ".json")


def is_ultralytics(folder: Path) -> bool:
    return bool(re.match(rb"\d+( [\d.e-]+){10}", _first_bytes(folder, ".txt")))


def _numbered(folder: Path, suffix: str, rate: float) -> Iterator[tuple[int, Path]]:
    """Each file with its frame's number. Several videos follow one another by name."""
    videos: dict[str, list[tuple[int, Path]]] = {}
    for match, path in _frame_files(folder, suffix):
        videos.setdefault(match["video"], []).append((int(match["number"]), path))
    start = 0
    for _, files in sorted(videos.items()):
        files.sort()
        # Ultralytics counts from 1, and writes no file for a frame with nobody in it.
        first = min(files[0][0], 1) if suffix == ".txt" else files[0][0]
        if files[0][0] > first:
            yield start, folder
        for number, path in files:
            yield start + number - first, path
        start += files[-1][0] - first + round(BETWEEN_VIDEOS_S * rate)


class _OpenPosePerson(Struct):
    pose_keypoints_2d: Numbers = []
    pose_keypoints: Numbers = []  # its name before version 1.2
    person_id: int | list[int] = -1


class _OpenPoseFrame(Struct):
    people: list[_OpenPosePerson]


def read_openpose(folder: Path, options: InputOptions) -> Poses:
    rows = PoseRows(folder)
    for number, path in _numbered(folder, ".json", options.rate or OPENPOSE_RATE):
        origin = f"{path}, as OpenPose's"
        rows.add_nobody(number)
        for person in decoded(json_bytes(path), _OpenPoseFrame, origin).people:
            numbers = person.pose_keypoints_2d or person.pose_keypoints
            if numbers:
                rows.add(number, one_id(person.person_id), joint_array(numbers, 3, origin))
    poses = rows.poses(scored=True)
    poses.rate = OPENPOSE_RATE
    return with_layout_among(poses, ["openpose_18", "openpose_25"])


def read_ultralytics(folder: Path, options: InputOptions) -> Poses:
    """A line is a class, a box, the keypoints, and perhaps a confidence and then a track's id."""
    layout = load_layout(options.layout or "coco_17")
    joints = len(layout.joints)
    rows = PoseRows(folder)
    for number, path in _numbered(folder, ".txt", options.rate or OPENPOSE_RATE):
        rows.add_nobody(number)
        for line in _lines(path) if path is not folder else ():
            cells = line.split()[BOX_VALUES:]
            channels = 3 if len(cells) >= 3 * joints else 2
            extra = cells[channels * joints :]
            if len(cells) < 2 * joints or len(extra) > 2:
                raise InputError(
                    f"{path} has {len(cells)} values after the box, which are not {joints} "
                    "keypoints; save the results of a pose model, and give its --layout"
                )
            values = np.ones((joints, 3), np.float32)
            values[:, :channels] = joint_array(cells[: channels * joints], channels, path)
            tracked = extra and extra[-1].isdigit()
            rows.add(number, person_id(extra[-1]) if tracked else "", values)
    poses = rows.poses(scored=True)
    poses.layout = layout
    return poses


def _lines(path: Path) -> list[str]:
    if path.stat().st_size > limits.MESSAGE_BYTES:
        raise InputError(f"{path} is too large to be one frame")
    return [
        line for line in path.read_bytes().decode("utf-8", "replace").splitlines() if line.strip()
    ]
