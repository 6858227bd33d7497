"""Any recording, by what its path holds."""

from functools import partial
from pathlib import Path

from ...errors import InputError
from ..options import InputOptions
from ..recording import Recording
from .bag import Bag
from .bag_storage import bag_files
from .ntu import read_ntu
from .pose_json import OPENPOSE_FILE, read_json, read_openpose
from .skeleton_csv import read_csv

READERS = {".csv": ("CSV", read_csv), ".json": ("JSON", read_json), ".skeleton": ("NTU RGB+D", read_ntu)}


def is_bag(path: Path) -> bool:
    """A folder of several recordings may hold bare bag files too, but then their names differ in more than a number."""
    names = [file.name.partition(".")[0] for file in bag_files(path)]
    if not path.is_dir() or not names or (path / "metadata.yaml").exists():
        return bool(names)
    alike = len({name.rstrip("0123456789") for name in names}) == 1
    return alike and (names[0].endswith("_0") or len(names) == 1) and not any(path.glob("*.csv"))


def is_recording(path: Path) -> bool:
    return is_bag(path) or _is_other_recording(path)


def _is_other_recording(path: Path) -> bool:
    if path.is_dir():
        return any(OPENPOSE_FILE.fullmatch(file.name) for file in path.iterdir())
    return path.suffix.lower() in READERS


def open_recording(path: Path, options: InputOptions | None = None) -> Recording:
    options = options or InputOptions()
    options.check()
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.name == "metadata.yaml":
        path = path.parent
    if is_bag(path):
        return Bag(path).recording(options)
    if not _is_other_recording(path):
        raise InputError(
            f"{path} is not a recording: give a bag, a .csv, .json or .skeleton file, or a folder of OpenPose JSON"
        )
    kind, read = ("OpenPose JSON", read_openpose) if path.is_dir() else READERS[path.suffix.lower()]
    return Recording(path, kind, partial(read, path, options))
