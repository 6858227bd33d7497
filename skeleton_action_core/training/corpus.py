"""All the training poses on one time axis, in a temporary file, so that a data set of any size fits
in memory.
"""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..errors import InputError
from ..skeleton.resampling import resample

IGNORED = -1


@dataclass(frozen=True)
class LabelledTrack:
    """One person's unbroken track in one example."""

    times: np.ndarray  # (frames,) seconds
    rows: np.ndarray  # (frames, bodies, joints, channels)
    targets: np.ndarray  # (frames,) label numbers, or IGNORED
    example: int = 0


class Corpus:
    """Per take: `first`, `last`, `example`, `confidence`.

    Per frame: `times`, `take`, `targets`, `onsets`.
    """

    def __init__(self, takes: Iterable[LabelledTrack]) -> None:
        times = []
        targets = []
        onsets = []
        examples = []
        confidences = []
        clock = 0.0
        shape = ()
        with tempfile.TemporaryFile() as file:
            for take in takes:
                file.write(take.rows.astype(np.float32, copy=False).tobytes())
                shape = take.rows.shape[1:]
                times.append(take.times - take.times[0] + clock)
                clock = times[-1][-1] + 1.0
                targets.append(take.targets.astype(np.int16))
                began = np.where(
                    np.diff(take.targets, prepend=IGNORED - 1) != 0, take.times, take.times[0]
                )
                onsets.append((take.times - np.maximum.accumulate(began)).astype(np.float32))
                examples.append(take.example)
                confidences.append(take.rows[:, 0, :, -2].mean())
            if not times:
                raise InputError(
                    "nobody is seen in the training data; try `skeleton-action inspect` on a"
                    " recording"
                )
            file.flush()
            self.times = np.concatenate(times)
            self.rows = np.asarray(
                np.memmap(file, np.float32, "r", shape=(len(self.times), *shape))
            )
        self.targets = np.concatenate(targets)
        self.onsets = np.concatenate(onsets)  # seconds since the frame's label began
        self.take = np.repeat(np.arange(len(times), dtype=np.int32), [len(part) for part in times])
        self.first, self.last = np.array([(part[0], part[-1]) for part in times]).T
        self.example = np.array(examples)
        self.confidence = np.array(confidences)

    def cut(self, takes: np.ndarray, wanted: np.ndarray) -> np.ndarray:
        """Rows (batch, bodies, steps, joints, channels) at the `wanted` (batch, steps) times,
        within each take.
        """
        wanted = wanted.clip(self.first[takes, None], self.last[takes, None])
        return resample(self.times, self.rows, wanted).swapaxes(1, 2)
