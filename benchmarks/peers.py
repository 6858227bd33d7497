"""ST-GCN and ST-GCN++ from the mmaction2 wheel, untrained, for timing.

See requirements/benchmarks.txt.
"""

import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType

import torch
from torch import nn

JOINTS = 20
PEERS = {
    "ST-GCN": (300, {}),
    "ST-GCN++": (100, {"gcn_adaptive": "init", "gcn_with_res": True, "tcn_type": "mstcn"}),
}


class Peer(nn.Module):
    """Takes (batch, people, frames, joints, 3)."""

    def __init__(self, name: str) -> None:
        from skeleton_action_core.skeleton.layout import load_layout

        super().__init__()
        self.frames, options = PEERS[name]
        layout = {"num_node": JOINTS, "inward": load_layout("kinect_v1").edges, "center": 1}
        graph = {"layout": layout, "mode": "spatial" if options else "stgcn_spatial"}
        self.backbone = _backbones().STGCN(graph, num_person=1, **options)
        self.head = nn.Linear(256, 27)
        self.eval()

    def forward(self, clips: torch.Tensor) -> torch.Tensor:
        return self.head(self.backbone(clips).mean((1, 3, 4)))


def installed() -> bool:
    return find_spec("mmaction") is not None


def _backbones() -> ModuleType:
    """The wheel lacks a sub-package that two `__init__` files import, so those two are not run."""
    root = Path(import_module("mmaction").__file__).parent
    for name in ("models", "models.backbones"):
        package = sys.modules.setdefault(f"mmaction.{name}", ModuleType(f"mmaction.{name}"))
        package.__path__ = [str(root.joinpath(*name.split(".")))]
    return import_module("mmaction.models.backbones.stgcn")
