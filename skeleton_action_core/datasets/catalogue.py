"""The public data sets that `--dataset` names."""

from collections.abc import Callable
from pathlib import Path

from ..errors import InputError
from . import kinect_sets, ntu_sets, video_sets
from .dataset import Dataset

READERS: dict[str, Callable[[Path], Dataset]] = {
    "kard": kinect_sets.kard,
    "precog": kinect_sets.precog,
    "sbu": kinect_sets.sbu,
    "utd-mhad": kinect_sets.utd_mhad,
    "utkinect": kinect_sets.utkinect,
    "penn-action": video_sets.penn_action,
    "kinetics": video_sets.kinetics,
    "kinetics-motion": video_sets.kinetics_motion,
    "ntu60": ntu_sets.ntu60,
    "ntu120": ntu_sets.ntu120,
}


def public_dataset(name: str, folder: Path) -> Dataset:
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder; give the one that {name} was unpacked into")
    try:
        return READERS[name](folder)
    except (ValueError, IndexError, KeyError) as error:
        raise InputError(
            f"{folder} does not hold {name} as its authors publish it: {error}"
        ) from error
