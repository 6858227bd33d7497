"""A trained network rearranged for export: the same function, in fewer and faster ONNX nodes.

Between two frames a CPU's caches go cold, and a small node then costs more to reach than to
compute.
"""

from copy import deepcopy

import torch
from torch import Tensor, nn
from torch.nn import functional as F
from torch.nn.utils import fuse_linear_bn_eval

from .network import ActionNetwork
from .semn import SEMN, Recall


class _FoldedRecall(nn.Module):
    """With the skip connection inside its weights."""

    def __init__(self, recall: Recall) -> None:
        super().__init__()
        linear, norm = recall.dense.children()
        assert isinstance(linear, nn.Linear) and isinstance(norm, nn.BatchNorm1d)
        self.pairs = recall.pairs
        self.dense = fuse_linear_bn_eval(linear, norm)
        self.dense.weight.add_(torch.eye(linear.out_features, linear.in_features))

    def forward(self, rows: Tensor) -> Tensor:
        _, count, channels = rows.shape
        return (
            self.dense(rows.index_select(1, self.pairs).reshape(-1, 2 * channels))
            .relu()
            .reshape(-1, count, channels)
        )


@torch.no_grad()
def streamlined(network: ActionNetwork) -> ActionNetwork:
    network = deepcopy(network).eval()
    semn = network.classifier
    if isinstance(semn, SEMN):
        semn.along_time = nn.Sequential(
            *(_FoldedRecall(part) for part in semn.modules() if isinstance(part, Recall))
        )
        stem = next(module for module in semn.blocks.modules() if isinstance(module, nn.Conv2d))
        # From eight channels on, ONNX Runtime's fast convolutions need a multiple of four.
        spare = -stem.in_channels % 4
        if stem.in_channels > 8 and spare:
            stem.weight = nn.Parameter(F.pad(stem.weight, (0, 0, 0, 0, 0, spare)))
            semn.blocks.insert(0, nn.ZeroPad3d((0, 0, 0, 0, 0, spare)))
    return network
