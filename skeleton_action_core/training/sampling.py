"""Chooses the windows of a training batch, and what each should be called."""

from dataclasses import dataclass

import numpy as np

from ..labels import IDLE
from ..model.spec import LONG_CLIP_WINDOWS, ModelSpec
from .config import Augmentation
from .corpus import IGNORED, Corpus

STILL = 0.1  # the share of windows that are one pose, held
SLIDING = 0.2  # of clips: the share cut as the robot will cut them, rather than whole
SLIDING_IF_LONG = 0.85  # as a long clip that is squeezed into one window loses its rhythm
YOUNG = 0.1  # of streams: the share whose person has only just appeared


@dataclass(frozen=True)
class Windows:
    rows: np.ndarray  # (batch, bodies, steps, joints, channels)
    targets: np.ndarray
    onsets: np.ndarray  # how far into the window the action begins, 0 to 1
    still: np.ndarray

    def with_some_of(
        self, others: "Windows", share: float, views: int, rng: np.random.Generator
    ) -> "Windows":
        """With that share of each of the `views` parts replaced by the same few `others`."""
        size = len(self.targets) // views
        chosen = rng.integers(len(others.targets), size=round(share * size))
        places = (size * np.arange(views)[:, None] + np.arange(len(chosen))).ravel()
        parts = {name: values.copy() for name, values in vars(self).items()}
        for name, values in vars(others).items():
            parts[name][places] = values[np.tile(chosen, views)]
        return Windows(**parts)


class Sampler:
    def __init__(
        self, corpus: Corpus, takes: np.ndarray, spec: ModelSpec, settings: Augmentation
    ) -> None:
        """`takes` says of each take whether it may be used."""
        self._corpus = corpus
        self._spec = spec
        self._settings = settings
        self._idle = spec.labels.index(IDLE)
        self._steps = 1 + spec.window_offsets / spec.window_s
        usable = takes[corpus.take] & (corpus.targets != IGNORED)
        if spec.whole_clips:
            usable &= np.diff(corpus.take, prepend=-1) > 0
        frames = np.flatnonzero(usable)
        self._frames = frames[np.argsort(corpus.targets[frames], kind="stable")]
        self._counts = np.bincount(corpus.targets[frames], minlength=len(spec.labels))
        # Rare labels are seen more often than they occur, but not as often as common ones.
        self._odds = np.sqrt(self._counts) / np.sqrt(self._counts).sum()
        if (
            not spec.whole_clips
            and self._counts[self._idle]
            and self._odds[self._idle] < settings.idle
        ):
            self._odds[self._idle] = (
                settings.idle / (1 - settings.idle) * (1 - self._odds[self._idle])
            )
            self._odds /= self._odds.sum()
        durations = (corpus.last - corpus.first)[takes]
        self.epoch_size = (
            len(set(corpus.example[takes].tolist()))
            if spec.whole_clips
            else int(np.ceil(durations / spec.window_s * 4).sum())
        )

    def draw(
        self, count: int, rng: np.random.Generator, min_confidence: float = 0.0, views: int = 1
    ) -> Windows:
        """With several `views`, that many equal parts of the batch end on the same moments."""
        still = rng.random(count // views) < STILL
        frames = self._draw_frames(still, rng)
        for _ in range(8):  # self-paced: draw again for poses that are not yet trusted
            doubtful = self._corpus.confidence[self._corpus.take[frames]] < min_confidence
            if not doubtful.any():
                break
            frames[doubtful] = self._draw_frames(still[doubtful], rng)
        frames = np.tile(frames, views)
        still = np.tile(still, views)
        plan = self._from_clips if self._spec.whole_clips else self._from_streams
        wanted, targets, onsets = plan(frames, still, rng)
        return Windows(
            self._corpus.cut(self._corpus.take[frames], wanted),
            np.where(still, self._idle, targets),
            onsets,
            still,
        )

    def draw_frames(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Places in the corpus, with the labels as balanced as in `draw`."""
        return self._draw_frames(np.zeros(count, bool), rng)

    def ending_at(self, frames: np.ndarray, rng: np.random.Generator) -> Windows:
        """Windows of a stream, at a varied pace but otherwise whole."""
        corpus = self._corpus
        before = self._spans(len(frames), rng)[:, None] * (1 - self._warp(len(frames), rng))
        rows = corpus.cut(corpus.take[frames], corpus.times[frames, None] - before)
        nothing = np.zeros(len(frames))
        return Windows(rows, corpus.targets[frames], onsets=nothing, still=nothing > 0)

    def _draw_frames(self, still: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        labels = rng.choice(len(self._odds), len(still), p=self._odds)
        if self._counts[self._idle] and not self._spec.whole_clips:
            labels[still] = (
                self._idle
            )  # a held pose can be an action, so only idle poses are frozen
        return self._frames[
            np.cumsum(self._counts)[labels] - 1 - rng.integers(self._counts[labels])
        ]

    def _warp(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """(count, steps) from 0 to 1, at an uneven pace."""
        waves = np.sin(np.pi * self._steps * [[1], [2]]) / [[np.pi], [2 * np.pi]]
        return (
            self._steps
            + rng.uniform(-1, 1, (count, 2)) * min(0.45, self._settings.speed - 1) @ waves
        )

    def _spans(self, count: int, rng: np.random.Generator) -> np.ndarray:
        return self._spec.window_s * self._settings.speed ** rng.uniform(-1, 1, count)

    def _from_streams(
        self, frames: np.ndarray, still: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, ...]:
        count = len(frames)
        spans = self._spans(count, rng)
        ages = (
            np.where(rng.random(count) < YOUNG, rng.uniform(0.2, 1, count) * spans, spans) * ~still
        )
        before = np.minimum(spans[:, None] * (1 - self._warp(count, rng)), ages[:, None])
        onsets = (1 - self._corpus.onsets[frames] / spans).clip(0, 1)
        return self._corpus.times[frames, None] - before, self._corpus.targets[frames], onsets

    def _from_clips(
        self, frames: np.ndarray, still: np.ndarray, rng: np.random.Generator
    ) -> tuple[np.ndarray, ...]:
        corpus = self._corpus
        count = len(frames)
        crop = self._settings.crop
        first = corpus.first[corpus.take[frames]]
        length = corpus.last[corpus.take[frames]] - first
        start = rng.uniform(-crop / 2, crop, count) * length
        end = (1 - rng.uniform(-crop / 2, crop, count)) * length
        long = length > LONG_CLIP_WINDOWS * self._spec.window_s
        sliding = rng.random(count) < np.where(long, SLIDING_IF_LONG, SLIDING)
        spans = self._spans(count, rng)
        end = np.where(sliding, rng.uniform(0, length + 0.7 * spans), end)
        start = np.where(sliding, end - spans, start)
        # A window that has barely reached the clip, or has mostly left it, shows no action.
        outside = sliding & ((end < 0.3 * np.minimum(length, spans)) | (end > length + 0.3 * spans))
        held = (
            np.where(rng.random(count) < 0.5, rng.random(count), rng.integers(2, size=count))
            * length
        )
        start = np.where(still, held, start)
        end = np.where(still, held, end)
        wanted = (first + start)[:, None] + (end - start)[:, None] * self._warp(count, rng)
        onsets = np.where(sliding, (-start / spans).clip(0, 1), 0.0)
        return wanted, np.where(outside, self._idle, corpus.targets[frames]), onsets
