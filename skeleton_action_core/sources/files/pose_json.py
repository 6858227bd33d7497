"""The JSON files of AlphaPose, MMPose, the Azure Kinect's and the ZED's samples, and Kinetics."""

import re
from pathlib import Path

import numpy as np
from msgspec import Raw, Struct

from ...errors import InputError
from ...skeleton.axes import Z_UP
from ...skeleton.frame import person_id
from ...skeleton.layout import Layout, load_layout, plain_name, standard_name
from ..adapters.kinect import KinectAdapter
from ..adapters.zed import FORMATS
from ..options import InputOptions
from .json_text import Numbers, decoded, joint_array, json_bytes
from .poses import PoseRows, Poses

KINETICS_SIZE = "340x256"
KINETICS_RATE = 30.0
ZED_SEEN = ("OK", "OFF", 0, 1)  # tracking states; in the others a body is only extrapolated
KNOWN = "AlphaPose, MMPose, the Azure Kinect's offline processor, the ZED SDK and Kinetics-Skeleton"


def read_json(path: Path, options: InputOptions) -> Poses:
    """The form is told by its keys."""
    data = json_bytes(path)
    if re.match(rb"\s*\[", data):
        items = decoded(data, list[Raw], path)
        keys = decoded(items[0], dict[str, Raw], f"{path}, its first item") if items else {}
        if "image_id" in keys:
            return _alphapose(path, items)
        if "instances" in keys:
            return _mmpose(path, items, _MMPoseMeta())
    else:
        keys = decoded(data, dict[str, Raw], path)
        if "people" in keys:
            raise InputError(f"{path} is one frame of OpenPose's output; give the folder")
        if "instance_info" in keys:
            meta = decoded(keys.get("meta_info", b"{}"), _MMPoseMeta, f"{path}, as MMPose's")
            return _mmpose(path, _items(keys["instance_info"], path), meta)
        if "frames" in keys and not {"joint_names", "k4abt_sdk_version"}.isdisjoint(keys):
            return _azure_kinect(path, _items(keys["frames"], path))
        if "data" in keys:
            return _kinetics(path, _items(keys["data"], path))
        if keys and all(key.isdigit() for key in keys):
            return _zed(path, list(keys.values()), options)
    fields = ", ".join(list(keys)[:8])[:200] or "none"
    raise InputError(
        f"{path} is JSON of no known form: its fields are {fields}. The forms of {KNOWN} are read; "
        "save any other as CSV"
    )


def _items(data: Raw, path: Path) -> list[Raw]:
    return decoded(data, list[Raw], path)


def one_id(value: object) -> str:
    """Some programs wrap an id in a list."""
    while isinstance(value, list):
        value = value[0] if value else None
    return person_id(value)


class _AlphaPosePerson(Struct):
    image_id: str | int
    keypoints: Numbers
    idx: float | list[float | list[float]] | None = None


def _alphapose(path: Path, items: list[Raw]) -> Poses:
    origin = f"{path}, as AlphaPose's"
    rows = PoseRows(path)
    for item in items:
        person = decoded(item, _AlphaPosePerson, origin)
        numbers = re.findall(r"\d+", re.sub(r"\.\w+$", "", str(person.image_id)))
        if not numbers:
            raise InputError(f"{origin}: the field `image_id` holds no frame number")
        rows.add(float(numbers[-1]), one_id(person.idx), joint_array(person.keypoints, 3, origin))
    poses = rows.poses(scored=True)
    if set(poses.ids) == {"0"}:  # everybody's, without tracking
        poses.ids = [""] * len(poses.ids)
    return poses


class _MMPoseMeta(Struct):
    keypoint_id2name: dict[int, str] = {}


class _MMPosePerson(Struct):
    keypoints: list[Numbers]
    keypoint_scores: Numbers | None = None
    track_id: float | list[float] | None = None


class _MMPoseFrame(Struct):
    frame_id: int
    instances: list[_MMPosePerson]


def _mmpose(path: Path, items: list[Raw], meta: _MMPoseMeta) -> Poses:
    origin = f"{path}, as MMPose's"
    rows = PoseRows(path)
    for item in items:
        frame = decoded(item, _MMPoseFrame, origin)
        rows.add_nobody(frame.frame_id)
        for person in frame.instances:
            points = joint_array(person.keypoints, 2, origin)
            values = _with_scores(points, person.keypoint_scores or [1.0] * len(points), origin)
            rows.add(frame.frame_id, one_id(person.track_id), values)
    poses = rows.poses(scored=True)
    poses.up = Z_UP  # as its lifters' results are turned
    names = [standard_name(plain_name(name)) for _, name in sorted(meta.keypoint_id2name.items())]
    if len(names) == poses.values.shape[1]:
        poses.layout = Layout.from_names(names, path)
    return poses


def _with_scores(points: np.ndarray, scores: Numbers, origin: str) -> np.ndarray:
    if len(scores) != len(points):
        raise InputError(f"{origin}: a person has {len(points)} joints, but {len(scores)} scores")
    return np.concatenate([points, joint_array(scores, 1, origin)], axis=1)


class _KinectBody(Struct):
    body_id: int
    joint_positions: list[Numbers]


class _KinectFrame(Struct):
    timestamp_usec: float
    bodies: list[_KinectBody] | None = None


def _azure_kinect(path: Path, items: list[Raw]) -> Poses:
    origin = f"{path}, as the Azure Kinect offline processor's"
    rows = PoseRows(path)
    for item in items:
        frame = decoded(item, _KinectFrame, origin)
        rows.add_nobody(frame.timestamp_usec)
        for body in frame.bodies or ():
            metres = joint_array(body.joint_positions, 3, origin) / 1000
            rows.add(frame.timestamp_usec, str(body.body_id), metres)
    poses = rows.poses(scored=False, seconds_a_unit=1e-6)
    poses.up = KinectAdapter.up_3d
    return with_layout_among(poses, ["azure_kinect"])


class _KineticsPerson(Struct):
    pose: Numbers
    score: Numbers


class _KineticsFrame(Struct):
    frame_index: int
    skeleton: list[_KineticsPerson]


def _kinetics(path: Path, items: list[Raw]) -> Poses:
    origin = f"{path}, as Kinetics-Skeleton's"
    rows = PoseRows(path)
    for item in items:
        frame = decoded(item, _KineticsFrame, origin)
        rows.add_nobody(frame.frame_index)
        for person in frame.skeleton:
            points = joint_array(person.pose, 2, origin)
            rows.add(frame.frame_index, "", _with_scores(points, person.score, origin))
    poses = rows.poses(scored=True)
    poses.rate = KINETICS_RATE
    poses.image_size = KINETICS_SIZE
    return with_layout_among(poses, ["openpose_18"])


class _ZedPoint(Struct):
    """As the C++ sample writes it. The Python sample writes lists."""

    x: float | None
    y: float | None
    z: float | None = None


class _ZedBody(Struct):
    id: int
    tracking_state: str | int
    keypoint: list[Numbers | _ZedPoint] = []
    keypoint_2d: list[Numbers | _ZedPoint] = []


class _ZedFrame(Struct):
    timestamp: float
    is_tracked: bool = True
    body_list: list[_ZedBody] | None = None


def _zed(path: Path, items: list[Raw], options: InputOptions) -> Poses:
    origin = f"{path}, as the ZED SDK's"
    dimensions = 2 if options.dimensions == 2 or options.prefer_2d else 3
    rows = PoseRows(path)
    for item in items:
        frame = decoded(item, _ZedFrame, origin)
        rows.add_nobody(frame.timestamp)
        for body in frame.body_list or ():
            joints = body.keypoint if dimensions == 3 else body.keypoint_2d
            if joints and body.tracking_state in ZED_SEEN:
                lists = [j if isinstance(j, list) else [j.x, j.y, j.z][:dimensions] for j in joints]
                person = person_id(body.id) if frame.is_tracked else ""
                rows.add(frame.timestamp, person, joint_array(lists, dimensions, origin))
    poses = rows.poses(scored=False, seconds_a_unit=1e-9)
    poses.seconds_a_unit = None  # the samples differ, and the dates show which it is
    return with_layout_among(poses, list(FORMATS))


def with_layout_among(poses: Poses, names: list[str]) -> Poses:
    """The layouts that a form allows differ in their number of joints."""
    for layout in map(load_layout, names):
        if len(layout.joints) == poses.values.shape[1]:
            poses.layout = layout
    return poses
