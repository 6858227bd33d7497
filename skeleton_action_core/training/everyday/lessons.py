"""What a shipped model learns from: tracked poses, and the answers that are right for each."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.random import Generator
from tqdm import trange

from ...labels import IDLE
from ...skeleton.layout import Layout
from ...sources.framing import array_frames
from ...tracking.performances import performances
from ..corpus import Corpus, LabelledTrack
from .captures import load_library
from .figure import BODY, RATE
from .motion import LABELS, Motion, actions
from .scenes import Scenes
from .videos import video_clips
from .virtual_tracker import Sighting, observe, sent_frames, spoil

# No tracker sends the two midpoints.
SENT = [index for index, joint in enumerate(BODY.joints) if not joint.startswith("mid_")]
SENT_LAYOUT = Layout.from_names([BODY.joints[index] for index in SENT])
SCENES_A_FALL = 6
UNSEEN_S = 1.5  # for this long after a break in tracking, no action is required


def sightings(data: Path, scenes: int, dimensions: int, rng: Generator) -> Iterator[Sighting]:
    source = Scenes(load_library(data), rng, falls=max(20, scenes // SCENES_A_FALL))
    for _ in trange(scenes, desc="drawing scenes", disable=None, leave=False):
        yield observe(source.draw(), rng, dimensions)
    if dimensions == 2:
        for clip in video_clips(data):
            yield Sighting(clip, sent_frames(len(clip), rng))
            yield spoil(clip, rng)


class Lessons:
    """`actions` and `postures` hold a bit mask for each frame of the `corpus`.

    The corpus's own target is the label where only one is right, and otherwise `idle`.
    """

    def __init__(self, seen: Iterable[Sighting]) -> None:
        self._actions: list[np.ndarray] = []
        self._postures: list[np.ndarray] = []
        self.corpus = Corpus(track for sighting in seen for track in self._tracks(*sighting))
        self.actions = np.concatenate(self._actions)
        self.postures = np.concatenate(self._postures)

    def _tracks(self, motion: Motion, sent: np.ndarray) -> Iterator[LabelledTrack]:
        """Through the recogniser's own tracking, so that training sees what the robot sees."""
        points = motion.points[sent][:, None, SENT]
        frames = array_frames(sent / RATE, points, SENT_LAYOUT)
        for person in performances(frames, BODY, points.shape[-1]):
            moments = (person.arrivals * RATE).round().astype(int)
            right = motion.actions[moments]
            if moments[0]:  # the track broke, so what went before was not seen
                right[person.times < person.times[0] + UNSEEN_S] |= actions(IDLE)
            self._actions.append(right)
            self._postures.append(motion.postures[moments])
            only = right[:, None] == [actions(label) for label in LABELS]
            yield LabelledTrack(person.times, person.rows[:, None], only.argmax(axis=1))
