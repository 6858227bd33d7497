"""Cross-entropy, SEMN's progressive ranking loss, agreement between views, and what a mirror does
to the labels.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..labels import IDLE
from ..model.spec import ModelSpec
from .config import TrainingConfig


def ranking_loss(logits: Tensor, targets: Tensor, counted: Tensor) -> Tensor:
    """The mean total by which the true class's probability falls from one prefix to the next.

    `logits` are (batch, prefixes, labels); `counted` (batch, prefixes - 1) says from which prefixes
    a fall counts.
    """
    true = logits.softmax(2).gather(2, targets[:, None, None].expand(-1, logits.shape[1], 1))[
        ..., 0
    ]
    return ((true[:, :-1].detach() - true[:, 1:]).relu() * counted).sum(1).mean()


def consistency_loss(logits: Tensor) -> Tensor:
    """The symmetric KL divergence between the two halves of (batch, labels) logits."""
    first, second = logits.log_softmax(1).chunk(2)
    return ((first.exp() - second.exp()) * (first - second)).sum(1).mean() / 2


class Objective(nn.Module):
    """Mirrored windows are scored through a learnt mixing of the logits.

    It stays near the identity for a wave, and learns to swap a left punch with a right one. So
    mirroring is safe on any labels, without anybody saying which have a side.
    """

    def __init__(self, spec: ModelSpec, config: TrainingConfig) -> None:
        super().__init__()
        self.mirror = nn.Parameter(torch.zeros(len(spec.labels), len(spec.labels)))
        self.idle = spec.labels.index(IDLE)
        self.config = config
        self.views = (
            2 if config.consistency_weight and not spec.whole_clips else 1
        )  # of each moment in a batch

    def forward(self, logits: Tensor, targets: Tensor, onsets: Tensor, mirrored: Tensor) -> Tensor:
        logits = logits.float()
        logits = logits + mirrored[:, None, None] * (logits @ self.mirror)
        loss = F.cross_entropy(logits[:, -1], targets, label_smoothing=self.config.label_smoothing)
        if self.views == 2:
            loss = loss + self.config.consistency_weight * consistency_loss(logits[:, -1])
        prefixes = logits.shape[1]
        if not self.config.ranking_weight or prefixes == 1:
            return loss
        ends = torch.arange(1, prefixes, device=logits.device) / prefixes
        counted = (ends > onsets[:, None]) & (targets != self.idle)[:, None]
        return loss + self.config.ranking_weight * ranking_loss(logits, targets, counted)
