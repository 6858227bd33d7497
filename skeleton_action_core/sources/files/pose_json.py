"""The JSON that OpenPose, the ZED SDK's samples and Kinetics-Skeleton write."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from msgspec.structs import replace

from ... import limits
from ...errors import InputError
from ...skeleton.frame import Frame
from ...skeleton.layout import Layout, load_layout
from ..adapters.zed import FORMATS
from ..framing import Framer
from ..options import InputOptions

OPENPOSE_FILE = re.compile(r"(.*?)_?(\d+)_keypoints\.json")
KINETICS_SIZE = "340x256"


@contextmanager
def json_file(path: Path) -> Iterator[Any]:
    """The file's content. Anything unexpected about its shape, within the block, becomes one clear error."""
    if path.stat().st_size > limits.JSON_BYTES:
        raise InputError(f"{path} is larger than the limit of {limits.JSON_BYTES >> 20} MiB")
    try:
        yield json.loads(path.read_bytes())
    except (ValueError, KeyError, IndexError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path} is not skeleton JSON of a known form: {type(error).__name__} {error}") from error


def openpose_clips(folder: Path) -> dict[str, list[tuple[int, Path]]]:
    """Each video's (frame number, file) pairs. One folder often holds several videos."""
    clips: dict[str, list[tuple[int, Path]]] = {}
    for path in folder.iterdir():
        if match := OPENPOSE_FILE.fullmatch(path.name):
            clips.setdefault(match[1], []).append((int(match[2]), path))
    return {name: sorted(files) for name, files in sorted(clips.items())}


def read_openpose(folder: Path, options: InputOptions) -> Iterator[Frame]:
    """Several videos follow one another by name, two seconds apart, so that no action spans two."""
    rate, framer = options.rate or 30.0, Framer(options)
    start = time = 0.0
    for files in openpose_clips(folder).values():
        for number, path in files:
            time = start + (number - files[0][0]) / rate
            with json_file(path) as content:
                people = [person for person in content["people"] if person["pose_keypoints_2d"]]
                count = len(people[0]["pose_keypoints_2d"]) // 3 if people else 25
                layout = _layout(options, count, {18: "openpose_18", 25: "openpose_25"}, path)
                values = np.array([p["pose_keypoints_2d"] for p in people], float).reshape(len(people), count, 3)
                ids = [str(np.ravel(person.get("person_id", -1))[0]).replace("-1", "") for person in people]
            yield framer(round(time * 1e9), round(time * 1e9), ids, values[..., :2], values[..., 2], layout)
        start = time + 2.0


def read_json(path: Path, options: InputOptions) -> Iterator[Frame]:
    with json_file(path) as content:
        if "people" in content:
            raise InputError(f"{path} is one frame of OpenPose's output; give the folder")
        frames = list(_kinetics(content, options) if "data" in content else _zed(content, options, path))
    return iter(frames)


def _kinetics(content: Any, options: InputOptions) -> Iterator[Frame]:
    layout = load_layout("openpose_18")
    framer = Framer(replace(options, image_size=options.image_size or KINETICS_SIZE))
    for item in content["data"]:
        people = item["skeleton"]
        points = np.array([person["pose"] for person in people], float).reshape(len(people), 18, 2)
        scores = np.array([person["score"] for person in people], float).reshape(len(people), 18)
        time_ns = round((item["frame_index"] - content["data"][0]["frame_index"]) * 1e9 / (options.rate or 30))
        yield framer(time_ns, time_ns, [""] * len(people), points, scores, layout)


def _zed(content: Any, options: InputOptions, path: Path) -> Iterator[Frame]:
    framer = Framer(options)
    key, dimensions = ("keypoint_2d", 2) if options.dimensions == 2 or options.prefer_2d else ("keypoint", 3)
    known = {len(load_layout(name).joints): name for name in FORMATS}
    items = sorted(content.values(), key=lambda item: int(item["timestamp"]))
    for item in items:
        bodies = [body for body in item["body_list"] if body["tracking_state"] in ("OK", "OFF") and body[key]]
        count = len(bodies[0][key]) if bodies else 18
        points = np.array([body[key] for body in bodies], float).reshape(len(bodies), count, dimensions)
        ids = [str(body["id"]) if item.get("is_tracked", True) and body["id"] != -1 else "" for body in bodies]
        stamp_ns, layout = int(item["timestamp"]), _layout(options, count, known, path)
        yield framer(stamp_ns, stamp_ns - int(items[0]["timestamp"]), ids, points, None, layout)


def _layout(options: InputOptions, count: int, known: dict[int, str], path: Path) -> Layout:
    layout = load_layout(known[count]) if count in known else options.needed_layout(f"{path} has {count} joints")
    if len(layout.joints) != count:
        raise InputError(f"{path} has {count} joints, but the layout has {len(layout.joints)}")
    return layout
