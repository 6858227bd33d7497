"""SEMN, after Wang, Yu, Xia, Li and Zuo, "Skeleton edge motion networks for human action
recognition" (2021).

The public text fixes the blocks' two branches and the ranking loss, but no sizes. Ours: a strided
stem, two blocks, one layer across all columns, and three along time. Every layer is causal, so that
one pass scores every prefix of the window. The wide layers are matrix products, which CPUs do
faster than convolutions one column wide.
"""

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from ..model.spec import NetworkSettings


def _conv(inputs: int, outputs: int, kernel: tuple[int, int], stride: int = 1) -> nn.Module:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, (0, kernel[1] // 2), bias=False),
        nn.BatchNorm2d(outputs),
    )


def _dense(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, outputs), nn.BatchNorm1d(outputs))


class SpatialTemporalBlock(nn.Module):
    """A 1 x 3 branch along the body and a 3 x 1 branch along time, added to their input."""

    def __init__(self, channels: int) -> None:
        super().__init__()
        self.spatial = _conv(channels, channels, (1, 3))
        self.temporal = _conv(channels, channels, (3, 1))

    def forward(self, image: Tensor) -> Tensor:
        return (self.temporal(F.pad(image, (0, 0, 2, 0))) + (self.spatial(image) + image)).relu()


class Recall(nn.Module):
    """Mixes each row of (batch, rows, channels) with the one `back` rows earlier, or else the
    first.
    """

    pairs: Tensor

    def __init__(self, channels: int, rows: int, back: int) -> None:
        super().__init__()
        self.dense = _dense(2 * channels, channels)
        now = torch.arange(rows)
        self.register_buffer(
            "pairs", torch.stack([now, (now - back).clamp(min=0)], 1).flatten(), persistent=False
        )

    def forward(self, rows: Tensor) -> Tensor:
        _, count, channels = rows.shape
        mixed = self.dense(rows.index_select(1, self.pairs).reshape(-1, 2 * channels))
        return (mixed.reshape(-1, count, channels) + rows).relu()


class SEMN(nn.Module):
    running_mean: Tensor
    mean_and_last: Tensor

    def __init__(
        self, channels: int, columns: int, settings: NetworkSettings, classes: int
    ) -> None:
        super().__init__()
        narrow = settings.width // 2
        hidden = embedding_length(settings.width) // 2
        rows = settings.steps // 4
        self.blocks = nn.Sequential(
            _conv(channels, narrow, (2, 3), stride=2),
            nn.ReLU(),
            SpatialTemporalBlock(narrow),
            nn.AvgPool2d((2, 1)),
            SpatialTemporalBlock(narrow),
        )
        self.whole_body = _dense(narrow * ((columns + 1) // 2), hidden)
        self.along_time = nn.Sequential(*(Recall(hidden, rows, back) for back in (1, 2, 4)))
        self.dropout = nn.Dropout1d(0.2)
        self.head = nn.Linear(2 * hidden, classes)
        means = torch.ones(rows, rows).tril() / torch.arange(1, rows + 1)[:, None]
        self.register_buffer("running_mean", means, persistent=False)
        self.register_buffer(
            "mean_and_last", torch.stack([means[-1], torch.eye(rows)[-1]]), persistent=False
        )

    def features(self, image: Tensor) -> Tensor:
        """(batch, steps / 4, hidden)."""
        maps = self.blocks(image)
        _, channels, count, columns = maps.shape
        rows = self.whole_body(maps.permute(0, 2, 3, 1).reshape(-1, columns * channels)).relu()
        return self.along_time(rows.reshape(-1, count, rows.shape[1]))

    def prefixes(self, image: Tensor) -> Tensor:
        """Logits (batch, steps / 4, classes) after every fourth step; the last are those of
        `forward`.
        """
        rows = self.dropout(self.features(image).transpose(1, 2)).transpose(1, 2)
        return self.head(torch.cat([self.running_mean @ rows, rows], 2))

    def embed(self, image: Tensor) -> Tensor:
        """(batch, `embedding_length`): the features' mean over the window, and their last row."""
        return (self.mean_and_last @ self.features(image)).flatten(1)

    def forward(self, image: Tensor) -> Tensor:
        return self.head(self.embed(image))


def embedding_length(width: int) -> int:
    return 8 * width
