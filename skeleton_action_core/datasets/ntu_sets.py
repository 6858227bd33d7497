"""NTU RGB+D 60 and 120. Only the file names are read here; a clip is parsed when it is used."""

import logging
from functools import partial
from pathlib import Path

from ..sources.files.ntu import read_ntu
from ..sources.files.opening import file_frames
from ..sources.options import InputOptions
from ..sources.recording import Recording
from .dataset import Dataset, Example
from .kinect_sets import numbers_in

TRAINING_PERFORMERS = frozenset(
    [
        *(1, 2, 4, 5, 8, 9, *range(13, 20), 25, 27, 28, 31, 34, 35, 38),
        *(45, 46, 47, 49, 50, *range(52, 60), 70, 74, 78),
        *(*range(80, 87), 89, *range(91, 96), 97, 98, 100, 103),
    ]
)
MISSING_LISTS = "*samples_with_missing_skeletons.txt"

log = logging.getLogger(__name__)


def _left_out(folder: Path) -> set[str]:
    """The samples that NTU's authors ask to be ignored, from their own lists."""
    lists = list(folder.rglob(MISSING_LISTS))
    if not lists:
        log.warning("%s has no %s, so no sample is left out", folder, MISSING_LISTS)
    return {word for path in lists for word in path.read_text("latin-1").split()}


def _ntu(classes: int, protocols: tuple[str, ...], folder: Path) -> Dataset:
    examples = []
    options = InputOptions()
    left_out = _left_out(folder)
    for path in sorted(folder.rglob("S???C???P???R???A???.skeleton")):
        setup, camera, performer, _, action = numbers_in(path)
        if action <= classes and path.stem not in left_out:
            tests = {
                "cross-subject": performer not in TRAINING_PERFORMERS,
                "cross-view": camera == 1,
                "cross-setup": setup % 2 == 1,
            }
            recording = Recording(
                path, "public data set", partial(file_frames, read_ntu, path, options)
            )
            tested_in = tuple(protocol for protocol in protocols if tests[protocol])
            examples.append(
                Example(recording, f"A{action:03d}", subject=str(performer), tested_in=tested_in)
            )
    return Dataset(f"ntu{classes}", tuple(examples), protocols)


ntu60 = partial(_ntu, 60, ("cross-subject", "cross-view"))
ntu120 = partial(_ntu, 120, ("cross-subject", "cross-setup"))
