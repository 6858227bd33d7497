"""The streams that the shipped models learn from: KARD and PRECOG, mixed with synthetic movement."""

from functools import partial
from pathlib import Path

import numpy as np
from tqdm import trange

from ...skeleton.layout import Layout
from ...sources.datasets.catalogue import public_dataset
from ...sources.datasets.dataset import Dataset, Example
from ...sources.framing import array_frames
from ...sources.recording import Recording
from .real_pieces import real_pieces
from .scenes import BODY, scene
from .virtual_tracker import observe

HELD_OUT = {"kard": ("9", "10"), "precog": ("11", "12")}
STREAM_S = 20.0
SENT = [index for index, joint in enumerate(BODY.joints) if not joint.startswith("mid_")]


def source_examples(folder: Path, held_out: bool) -> list[Example]:
    return [
        example
        for name, subjects in HELD_OUT.items()
        for example in public_dataset(name, folder / name).examples
        if (example.subject in subjects) == held_out
    ]


def streams(examples: list[Example], count: int, real_share: float, dimensions: int, seed: int) -> Dataset:
    real, layout = real_pieces(examples), Layout.from_names([BODY.joints[index] for index in SENT])
    made = []
    for index in trange(count, desc="generating", disable=None, leave=False):
        rng = np.random.default_rng([seed, index])
        times, points, segments = observe(scene(rng, real, real_share, STREAM_S), rng, dimensions)
        frames = partial(array_frames, times, points[:, None, SENT], layout)
        made.append(Example(Recording(Path(f"generated-{index}"), "generated", frames), segments=tuple(segments)))
    return Dataset("KARD and PRECOG, with synthetic movement", tuple(made))
