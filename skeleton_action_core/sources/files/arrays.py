"""numpy's `.npy` and `.npz` files. No pickle is ever loaded."""

import zipfile
from pathlib import Path

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.frame import person_id
from ...skeleton.layout import load_layout
from ..options import InputOptions
from .guessing import layouts_with
from .poses import Poses

# The names of an `.npz` file's arrays, best first.
JOINTS = ("keypoints", "keypoint", "joints", "poses", "pose", "points", "landmarks", "skeleton")
SCORES = ("scores", "keypoint_scores", "keypoint_score", "confidence", "conf", "visibility")
TIMES = ("time", "times", "timestamps", "timestamp", "t")
RATES = ("fps", "rate")
IDS = ("ids", "track_ids")
FEW = 10  # an axis that is no longer, before one that is, counts people and not frames


def read_arrays(path: Path, options: InputOptions) -> Poses:
    arrays = _load(path)
    largest = max(arrays, key=lambda name: arrays[name].size, default="")
    name = next((name for name in JOINTS if name in arrays), largest)
    if not name:
        raise InputError(f"{path} holds no array")
    values = _with_joint_axis(arrays.pop(name), path, options)
    swapped = values.ndim == 4 and values.shape[0] <= FEW < values.shape[1]

    def by_frame(array: np.ndarray) -> np.ndarray:
        return array.swapaxes(0, 1) if swapped and array.ndim > 1 else array

    def take(names: tuple[str, ...], size: int) -> np.ndarray | None:
        found = [name for name in names if name in arrays and arrays[name].size == size]
        return by_frame(arrays.pop(found[0])).ravel() if found else None

    values = by_frame(values) if values.ndim == 4 else values[:, None]
    frames, people, joints, channels = values.shape
    if people > limits.PEOPLE or joints > limits.JOINTS:
        raise InputError(f"{path} has {people} people of {joints} joints, which is over the limit")
    rows = values.reshape(frames * people, joints, channels).astype(np.float32)
    poses = Poses(path, rows[..., :3], [""] * len(rows))
    poses.frame_numbers = np.repeat(np.arange(frames), people)
    scores = rows[..., 3] if channels == 4 else take(SCORES, len(rows) * joints)
    poses.scores = None if scores is None else scores.reshape(len(rows), joints).astype(np.float32)
    times = take(TIMES, frames)
    poses.times = None if times is None else np.repeat(times.astype(float), people)
    ids = take(IDS, len(rows))
    poses.ids = poses.ids if ids is None else list(map(person_id, ids.tolist()))
    rate = take(RATES, 1)
    if rate is not None and times is None and not options.rate and rate.item() > 0:
        poses.times = poses.frame_numbers / rate.item()
    if arrays:
        poses.notes.append(f"these arrays are not used: {', '.join(arrays)[:200]}")
    return poses


def _load(path: Path) -> dict[str, np.ndarray]:
    try:
        if not zipfile.is_zipfile(path):
            arrays = {"array": np.load(path, mmap_mode="r")}
        else:
            with np.load(path) as archive:
                if sum(item.file_size for item in archive.zip.infolist()) > limits.ARRAY_BYTES:
                    raise InputError(f"{path} unpacks to over {limits.ARRAY_BYTES >> 20} MiB")
                arrays = {name.lower(): np.asarray(array) for name, array in archive.items()}
    except (ValueError, EOFError, MemoryError, zipfile.BadZipFile) as error:
        raise InputError(
            f"{path} is damaged, or holds pickled Python objects, which are never loaded as they "
            "can run code; save a plain array of numbers, with NaN for what is missing"
        ) from error
    return {name: array for name, array in arrays.items() if array.dtype.kind in "fiu"}


def _with_joint_axis(array: np.ndarray, path: Path, options: InputOptions) -> np.ndarray:
    """Each frame may be one flat row."""
    if array.ndim == 2:
        width = array.shape[1]
        counts = [width // channels for channels in (2, 3, 4) if width % channels == 0]
        if options.layout:
            counts = [n for n in counts if n == len(load_layout(options.layout).joints)]
        else:
            counts = [count for count in counts if layouts_with(count)]
        if len(counts) == 1:
            array = array.reshape(len(array), counts[0], width // counts[0])
    if array.ndim not in (3, 4) or array.shape[-1] not in (2, 3, 4):
        raise InputError(
            f"{path} has an array of the shape {array.shape}; expected (frames, joints, 2 to 4) "
            "or (frames, people, joints, 2 to 4), or flat rows and their --layout"
        )
    return array
