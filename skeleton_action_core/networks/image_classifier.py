"""The five networks of Yang, Li, Yang and Luo: a ResNet, with or without attention blocks, pooled
or read by SSAN.
"""

import torch
from torch import Tensor, nn

from ..model.spec import NetworkSettings
from .attention import BaseAttention, GlanBlock
from .resnet import ResNet, Shape
from .ssan import SequenceAttention, subsequences

IMAGENET = "timm/resnet50.a1_in1k"


def _stretch(size: int, count: int, start: float = 0.0, end: float = 1.0) -> Tensor:
    """A (count, size) matrix that linearly resizes an axis, between two shares of it."""
    places = torch.linspace(start * (size - 1), end * (size - 1), count)
    return (1 - (places[:, None] - torch.arange(size)).abs()).relu()


class ImageClassifier(nn.Module):
    rows: Tensor
    columns: Tensor

    def __init__(
        self, channels: int, columns: int, settings: NetworkSettings, classes: int
    ) -> None:
        super().__init__()
        self.paper = settings.preset == "paper"
        self.takes_pixels = settings.scaling != "body"
        sequential = settings.name.endswith("ssan")
        self.size = (224, 224) if self.paper else (16 if sequential else 32, 32)
        spans = (
            subsequences(settings.subsequences, settings.overlap) if sequential else [(0.0, 1.0)]
        )
        rows = torch.cat([_stretch(settings.steps, self.size[0], *span) for span in spans])
        self.register_buffer("rows", rows, persistent=False)
        self.register_buffer(
            "columns", _stretch(columns, self.size[1]).T.contiguous(), persistent=False
        )
        self.parts = len(spans)
        self.cnn = _cnn(channels, settings)
        self.places = (self.size[0] // self.cnn.shrink) * (self.size[1] // self.cnn.shrink)
        state = 512 if self.paper else 128
        self.sequence = None
        if sequential:
            self.sequence = SequenceAttention(
                state, self.cnn.outputs, self.places, settings.ssan_attention
            )
        self.head = nn.Sequential(
            nn.Dropout(0.2), nn.Linear(state if sequential else self.cnn.outputs, classes)
        )

    def forward(self, image: Tensor) -> Tensor:
        if self.takes_pixels:
            image = (image - 114.0) / 58.0  # ImageNet's mean and spread
        channels = image.shape[1]
        parts = (
            (self.rows @ image @ self.columns)
            .reshape(-1, channels, self.parts, *self.size)
            .transpose(1, 2)
        )
        maps = self.cnn(
            parts.reshape(-1, channels, *self.size).contiguous(memory_format=torch.channels_last)
        )
        maps = maps.reshape(-1, self.parts, self.cnn.outputs, self.places)
        return self.head(self.sequence(maps) if self.sequence else maps.mean((1, 3)))

    def load_imagenet(self) -> None:
        """Starts every unit that ResNet-50 also has from its ImageNet weights.

        Further channels start at zero.
        """
        from huggingface_hub import hf_hub_download
        from safetensors.torch import load_file

        weights = load_file(hf_hub_download(IMAGENET, "model.safetensors"))
        stem = torch.zeros_like(self.cnn.conv1.weight)
        stem[:, :3] = weights["conv1.weight"]
        self.cnn.load_state_dict({**weights, "conv1.weight": stem}, strict=False)


def _cnn(channels: int, settings: NetworkSettings) -> ResNet:
    glan = settings.name.startswith("glan")
    if settings.preset == "paper":
        shape = Shape(64, 4, (1, 1, 1, 3) if glan else (3, 4, 6, 3), large_stem=True)
    else:
        width = max(4, settings.width // 4)
        units = (1, 1, 1, 1) if glan else (1, 2, 2, 1)
        strides = (1, 2, 1, 1) if settings.fine_map else (1, 2, 2, 2)
        shape = Shape(width, 2, units, large_stem=False, strides=strides)

    def insert(place: int, channels: int) -> nn.Module | None:
        if glan and place in (1, 2, 3):
            return GlanBlock(channels, shape.expansion, 4 - place, settings.mask)
        if settings.name == "attention" and place in (0, 2, 4):
            return BaseAttention(channels, settings.mask)
        return None

    return ResNet(channels, shape, insert)
