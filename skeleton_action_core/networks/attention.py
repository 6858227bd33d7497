"""The base attention block and the GLAN block of Yang, Li, Yang and Luo (section III-C)."""

from torch import Tensor, nn
from torch.nn import functional as F

from .resnet import Bottleneck


class Mask(nn.Module):
    """A sigmoid, or a softmax over each channel's places."""

    def __init__(self, kind: str) -> None:
        super().__init__()
        self.kind = kind

    def forward(self, image: Tensor) -> Tensor:
        if self.kind == "sigmoid":
            return image.sigmoid()
        return image.flatten(2).softmax(2).reshape(-1, *image.shape[1:])


class BaseAttention(nn.Module):
    """One convolution gives a one-channel mask M; the output is x * M + x."""

    def __init__(self, channels: int, kind: str) -> None:
        super().__init__()
        self.conv = nn.Conv2d(channels, 1, 3, padding=1)
        self.mask = Mask(kind)

    def forward(self, image: Tensor) -> Tensor:
        return image * self.mask(self.conv(image)) + image


class Hourglass(nn.Module):
    """Halves the map `depth` times and doubles it back, with a link across every level but the
    lowest.
    """

    def __init__(self, channels: int, expansion: int, depth: int) -> None:
        super().__init__()
        self.depth = depth
        self.down = Bottleneck(channels, channels, expansion)
        self.up = Bottleneck(channels, channels, expansion)
        if depth > 1:
            self.inner = Hourglass(channels, expansion, depth - 1)
            self.link = Bottleneck(channels, channels, expansion)

    def forward(self, image: Tensor) -> Tensor:
        small = self.down(F.max_pool2d(image, 2))
        if self.depth > 1:
            small = self.inner(small) + self.link(small)
        return F.interpolate(self.up(small), scale_factor=2.0, mode="bilinear")


class GlanBlock(nn.Module):
    """A unit; a trunk F of two units beside an hourglass mask M; F * M + F; a unit."""

    def __init__(self, channels: int, expansion: int, depth: int, kind: str) -> None:
        super().__init__()
        self.first, self.last, *trunk = (
            Bottleneck(channels, channels, expansion) for _ in range(4)
        )
        self.trunk = nn.Sequential(*trunk)
        self.hourglass = Hourglass(channels, expansion, depth)
        self.mask = Mask(kind)

    def forward(self, image: Tensor) -> Tensor:
        image = self.first(image)
        trunk = self.trunk(image)
        return self.last(trunk * self.mask(self.hourglass(image)) + trunk)
