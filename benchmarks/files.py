"""How long each form of file takes to read, against this package's own CSV of the same poses."""

import json
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import click
import numpy as np

from skeleton_action_core import open_recording
from skeleton_action_core.skeleton.layout import load_layout
from skeleton_action_core.sources.files.opening import _interpreted
from skeleton_action_core.sources.options import InputOptions

from .common import crowd, medians, publish, table

JOINTS = load_layout("coco_17").joints
OPTIONS = InputOptions(rate=30, layout="coco_17", image_size="640x480")
SIZES = (1_800, 18_000)  # frames: one minute and ten


def poses(frames: int) -> np.ndarray:
    """(frames, joints, 3): a synthetic person in pixels, then a score."""
    scene = crowd(1)
    names = scene[0].layout.joints
    columns = [names.index(joint if joint in names else "head") for joint in JOINTS]
    points = np.array([scene[index % len(scene)].points[0, columns] for index in range(frames)])
    pixels = [320, 240] - 380 * points[..., :2] / points[..., 2:]
    return np.dstack([pixels, np.full(points.shape[:2], 0.9)]).round(2)


def _table(path: Path, header: list[str], rows: np.ndarray) -> Path:
    np.savetxt(path, rows, "%.7g", ",", header=",".join(header), comments="")
    return path


def own_csv(folder: Path, data: np.ndarray) -> Path:
    header = ["time", *(f"{joint}_{part}" for joint in JOINTS for part in ("x", "y", "score"))]
    rows = np.c_[np.arange(len(data)) / 30, data.reshape(len(data), -1)]
    return _table(folder / "own.csv", header, rows)


def long_csv(folder: Path, data: np.ndarray) -> Path:
    rows = np.c_[np.indices(data.shape[:2]).reshape(2, -1).T, data.reshape(-1, 3)]
    return _table(folder / "long.csv", ["frame", "landmark", "x", "y", "visibility"], rows)


def alphapose(folder: Path, data: np.ndarray) -> Path:
    entries = [
        {"image_id": f"{index}.jpg", "keypoints": pose.ravel().tolist(), "score": 3, "idx": 0}
        for index, pose in enumerate(data)
    ]
    (folder / "alpha.json").write_text(json.dumps(entries))
    return folder / "alpha.json"


def mmpose(folder: Path, data: np.ndarray) -> Path:
    people = [{"keypoints": p[:, :2].tolist(), "keypoint_scores": p[:, 2].tolist()} for p in data]
    frames = [{"frame_id": index, "instances": [person]} for index, person in enumerate(people)]
    (folder / "mm.json").write_text(json.dumps({"meta_info": {}, "instance_info": frames}))
    return folder / "mm.json"


def array(folder: Path, data: np.ndarray) -> Path:
    np.save(folder / "array.npy", data)
    return folder / "array.npy"


def ultralytics(folder: Path, data: np.ndarray) -> Path:
    (folder / "labels").mkdir()
    for index, pose in enumerate(data / [640, 480, 1]):
        values = " ".join(f"{value:.6g}" for value in pose.ravel())
        (folder / f"labels/film_{index + 1}.txt").write_text(f"0 0.5 0.5 0.2 0.5 {values}\n")
    return folder / "labels"


FORMS: dict[str, Callable[[Path, np.ndarray], Path]] = {
    "Our CSV": own_csv,
    "CSV, a row a joint": long_csv,
    "AlphaPose JSON": alphapose,
    "MMPose JSON": mmpose,
    "`.npy`": array,
    "Ultralytics folder": ultralytics,
}


def read(path: Path, frames: int) -> None:
    _interpreted.cache_clear()
    if sum(1 for _ in open_recording(path, OPTIONS).frames()) != frames:
        raise RuntimeError(f"{path} was misread")


@click.command(help=__doc__)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(write: bool) -> None:
    rows = {name: [name] for name in FORMS}
    for frames in SIZES:
        with tempfile.TemporaryDirectory() as folder:
            data = poses(frames)
            paths = {name: save(Path(folder), data) for name, save in FORMS.items()}
            times = medians({n: partial(read, path, frames) for n, path in paths.items()}, 0.01, 3)
        for name, seconds in times.items():
            rows[name] += [f"{1e6 * seconds / frames:.0f}", f"{seconds / times['Our CSV']:.1f}x"]
    header = ["Form", "1 minute, µs a frame", "Against ours", "10 minutes", "Against ours"]
    publish("files", table(header, rows.values()), write)


if __name__ == "__main__":
    main()
