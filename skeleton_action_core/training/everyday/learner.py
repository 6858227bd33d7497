"""The shipped models' objective: the action, the posture, and an embedding of any movement."""

from collections import deque

import numpy as np
import torch
from numpy.random import Generator
from torch import Tensor, nn
from torch.nn import functional as F

from ...labels import IDLE
from ...model.spec import ModelSpec
from ...networks.network import ActionNetwork
from ..augmentation import Augmenter, Batch
from ..config import Augmentation
from ..loop import Learner
from ..sampling import Sampler
from .lessons import Lessons
from .motion import actions

POSTURE_WEIGHT = 0.5
CONTRAST_WEIGHT = 0.3
CONTRAST_TEMPERATURE = 0.15
CONTRAST_LENGTH = 96
SMOOTHING = 0.01  # keeps logits finite where the labels are wrong
# Moments at which the network named an action wrongly are drawn again.
HARD_SHARE = 0.12
HARD_KEPT = 6000
HARD_LOSS = 0.7


def set_loss(logits: Tensor, masks: Tensor) -> Tensor:
    """For each row: minus the log of the probability that falls on any of the right answers."""
    right = (masks[:, None] >> torch.arange(logits.shape[1], device=logits.device)) & 1 > 0
    logs = logits.log_softmax(1)
    return -logs.masked_fill(~right, -torch.inf).logsumexp(1) - SMOOTHING * logs.mean(1)


def contrast_loss(embeddings: Tensor) -> Tensor:
    """Each row of the first half must pick out its own twin in the second, and the other way."""
    first, second = F.normalize(embeddings, dim=1).chunk(2)
    likeness = first @ second.T / CONTRAST_TEMPERATURE
    twins = torch.arange(len(first), device=first.device)
    return (F.cross_entropy(likeness, twins) + F.cross_entropy(likeness.T, twins)) / 2


class EverydayLearner(Learner):
    """A batch holds two differently distorted views of each moment."""

    def __init__(self, spec: ModelSpec, lessons: Lessons, augmentation: Augmentation) -> None:
        super().__init__()
        self.network = ActionNetwork(spec)
        self.projection = nn.Linear(spec.embedding, CONTRAST_LENGTH)
        self._lessons = lessons
        every_track = np.ones(len(lessons.corpus.first), bool)
        self._sampler = Sampler(lessons.corpus, every_track, spec, augmentation)
        self._augment = Augmenter(spec, augmentation)
        self._hard: deque[int] = deque(maxlen=HARD_KEPT)

    def sample(self, count: int, rng: Generator) -> Batch:
        return self._views(self._sampler.draw_frames(count, rng), 1, rng)

    def forward(self, size: int, rng: Generator, progress: float) -> Tensor:
        frames = self._sampler.draw_frames(size // 2, rng)
        hard = min(int(HARD_SHARE * len(frames)), len(self._hard))
        frames[:hard] = [
            self._hard[index] for index in rng.integers(len(self._hard) or 1, size=hard)
        ]
        batch = self._views(frames, 2, rng)
        right_actions = np.tile(self._lessons.actions[frames], 2)
        right_postures = np.tile(self._lessons.postures[frames], 2)

        image = self.network.training_image(*map(self.on_device, (batch.joints, batch.weights)))
        logits, postures, embeddings = self.network.classify(image)
        action_losses = set_loss(logits, self.on_device(right_actions))
        posture_loss = set_loss(postures, self.on_device(right_postures)).mean()

        wrong = action_losses[: len(frames)].detach().cpu().numpy() > HARD_LOSS
        false_alarms = wrong & (right_actions[: len(frames)] & actions(IDLE) > 0)
        self._hard.extend(frames[hard:][false_alarms[hard:]].tolist())
        contrast = contrast_loss(self.projection(embeddings))
        return action_losses.mean() + POSTURE_WEIGHT * posture_loss + CONTRAST_WEIGHT * contrast

    def _views(self, frames: np.ndarray, views: int, rng: Generator) -> Batch:
        """A swipe to the left is not one to the right, so a moment's views are mirrored alike."""
        mirrored = np.tile(rng.random(len(frames)) < 0.5, views)
        return self._augment(self._sampler.ending_at(np.tile(frames, views), rng), rng, mirrored)
