"""Converted public sets, each of which is an `index.csv` and a folder of `clips`."""

import csv
import json
from pathlib import Path

import numpy as np

CAPTURE_RATE_HZ = 30


def read_index(folder: Path) -> list[dict[str, str]]:
    with (folder / "index.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def clip_path(folder: Path, row: dict[str, str]) -> Path:
    """In a set of CSV recordings."""
    return folder / "clips" / row["label"] / f"{row['clip']}.csv"


def capture_joints(folder: Path) -> list[str]:
    """In a set of motion capture."""
    return json.loads((folder / "joints.json").read_bytes())


def read_capture(folder: Path, name: str) -> np.ndarray:
    """(frames, joints, 3) metres with y up. The file holds each frame's change in millimetres."""
    with np.load(folder / "clips" / f"{name}.npz") as arrays:
        return np.cumsum(arrays["dmm"], axis=2).transpose(2, 0, 1) / 1000
