"""Any recording, by what its path holds."""

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path
from typing import NamedTuple

from ...errors import InputError
from ...skeleton.frame import Frame
from ..options import InputOptions
from ..recording import Recording
from .arrays import read_arrays
from .bag import Bag
from .bag_storage import bag_files
from .frame_folders import is_openpose, is_ultralytics, read_openpose, read_ultralytics
from .interpretation import Interpreted, interpret
from .ntu import read_ntu
from .pose_json import read_json
from .poses import Poses
from .skeleton_csv import read_csv

log = logging.getLogger(__name__)


class Form(NamedTuple):
    name: str
    read: Callable[[Path, InputOptions], Poses]
    read_first_rows: Callable[[Path, InputOptions, int], Poses] | None = None


FORMS = {
    ".csv": Form("CSV", read_csv, read_first_rows=read_csv),
    ".tsv": Form("CSV", read_csv, read_first_rows=read_csv),
    ".json": Form("JSON", read_json),
    ".npy": Form("numpy", read_arrays),
    ".npz": Form("numpy", read_arrays),
    ".skeleton": Form("NTU RGB+D", read_ntu),
}
RECORDING_SUFFIXES = (".mcap", ".db3", *FORMS)
LABELS_SUFFIX = ".labels.csv"
PREVIEW_ROWS = 10_000
SUBJECTS = "subjects.csv"
_VIDEO = (
    "is a video or a picture, and this package starts from skeletons: run a pose tracker on it "
    "first, such as `yolo pose track source=VIDEO save_txt=True`, and give its output"
)
# What to say about files that people try, and that are not read.
NOT_READ = {
    ".bag": "is a ROS 1 bag; make a ROS 2 bag of it with: rosbags-convert --src IN.bag --dst OUT",
    **dict.fromkeys([".mp4", ".avi", ".mov", ".mkv", ".webm", ".mpg", ".jpg", ".png"], _VIDEO),
    **dict.fromkeys([".svo", ".svo2"], "is a ZED's video; export its bodies as JSON with the SDK"),
    **dict.fromkeys([".xlsx", ".xls", ".ods"], "is a spreadsheet; save it as 'CSV UTF-8'"),
    **dict.fromkeys(
        [".pkl", ".pickle", ".pt"],
        "is a pickle, which is never loaded as it can run code; save the joints with numpy.save",
    ),
    ".txt": "is text: give the whole folder if it is one frame from Ultralytics, "
    "or name it .csv if it is a table with a header",
}


def is_bag(path: Path) -> bool:
    """A folder of recordings may hold bare bag files too, but their names differ more."""
    names = [file.name.partition(".")[0] for file in bag_files(path)]
    if not path.is_dir() or not names or (path / "metadata.yaml").exists():
        return bool(names)
    alike = len({name.rstrip("0123456789") for name in names}) == 1
    if not alike or not (names[0].endswith("_0") or len(names) == 1):
        return False
    return not any(file.suffix in FORMS or file.is_dir() for file in path.iterdir())


def is_recording(path: Path) -> bool:
    return is_bag(path) or _form_of(path) is not None


def open_recording(path: str | Path, options: InputOptions | None = None) -> Recording:
    """A bag, a file of joints, or a folder with a file for each frame."""
    path = Path(path)
    options = options or InputOptions()
    options.check()
    if not path.exists():
        raise InputError(f"{path} does not exist")
    if path.name == "metadata.yaml":
        path = path.parent
    if is_bag(path):
        return Bag(path).recording(options)
    form = _form_of(path)
    if not form:
        reason = NOT_READ.get(
            path.suffix.lower(),
            f"is not a recording: give a bag, a file that ends in {', '.join(FORMS)}, "
            "or a folder of OpenPose's or Ultralytics's frames",
        )
        raise InputError(f"{path} {reason}")
    if options.target_frame:
        raise InputError(f"{path} holds no TF, so --target-frame cannot be used with it")
    recording = Recording(path, form.name, partial(file_frames, form.read, path, options))
    if form.read_first_rows:
        preview = partial(_first_frames, form.read_first_rows, path, options)
        return replace(recording, preview=preview)
    return recording


def _first_frames(
    read: Callable[[Path, InputOptions, int], Poses], path: Path, options: InputOptions
) -> Iterator[Frame]:
    """None if the first rows make no sense alone; reading the whole file will then say why."""
    with suppress(InputError):
        first_rows = interpret(read(path, options, PREVIEW_ROWS), options)
        yield from replace(first_rows, notes=[]).frames()


def file_frames(
    read: Callable[[Path, InputOptions], Poses], path: Path, options: InputOptions
) -> Iterator[Frame]:
    status = path.stat()
    version = status.st_ino, status.st_size, status.st_ctime_ns
    return _interpreted(read, path, options, version).frames()


@lru_cache(maxsize=1)
def _interpreted(
    read: Callable[[Path, InputOptions], Poses], path: Path, options: InputOptions, version: object
) -> Interpreted:
    """Most commands go through a recording more than once, but it is parsed once."""
    return interpret(read(path, options), options)


def _form_of(path: Path) -> Form | None:
    if not path.is_dir():
        return FORMS.get(path.suffix.lower())
    if is_openpose(path):
        return Form("OpenPose JSON", read_openpose)
    return Form("Ultralytics text", read_ultralytics) if is_ultralytics(path) else None


def entries(folder: Path) -> list[Path]:
    """Without labels, and without what operating systems and spreadsheets leave behind."""
    return [
        path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", "~$", "__MACOSX"))
        and not path.name.lower().endswith(LABELS_SUFFIX)
        and path.name.lower() != SUBJECTS
    ]


def recordings_in(folder: Path) -> list[Path]:
    """At any depth. Whatever is passed over is named."""
    found: dict[str, Path] = {}
    deeper = []
    others = []
    for path in entries(folder):
        if is_recording(path):
            first = found.setdefault(recording_name(path), path)
            if first != path:
                log.warning("%s is left out, as it is taken for a copy of %s", path, first.name)
        elif path.is_dir() and not folder.resolve().is_relative_to(path.resolve()):
            deeper += recordings_in(path)
        else:
            others.append(path.name)
    if others:
        more = f" and {len(others) - 3} more" if len(others) > 3 else ""
        log.info("%s: no recordings, and left out: %s%s", folder, ", ".join(others[:3]), more)
    return [*found.values(), *deeper]


def recording_name(path: Path) -> str:
    """Without the suffix of its form."""
    return path.stem if path.suffix.lower() in RECORDING_SUFFIXES else path.name
