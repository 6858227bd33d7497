"""ResNet-50 (He, Zhang, Ren and Sun, 2016) with the usual tensor names, and a compact twin.

Attention blocks can be set between its stages.
"""

from collections.abc import Callable
from dataclasses import dataclass
from math import prod

from torch import Tensor, nn

STAGES = ("layer1", "layer2", "layer3", "layer4")


@dataclass(frozen=True)
class Shape:
    width: int  # of the stem, and inside the first stage's units
    expansion: int
    units: tuple[int, int, int, int]
    large_stem: bool  # 7 x 7 and a max pool, for 224 x 224 images
    strides: tuple[int, int, int, int] = (1, 2, 2, 2)


class Bottleneck(nn.Module):
    def __init__(self, inputs: int, outputs: int, expansion: int, stride: int = 1) -> None:
        super().__init__()
        inner = outputs // expansion
        self.conv1 = nn.Conv2d(inputs, inner, 1, bias=False)
        self.bn1 = nn.BatchNorm2d(inner)
        self.conv2 = nn.Conv2d(inner, inner, 3, stride, 1, bias=False)
        self.bn2 = nn.BatchNorm2d(inner)
        self.conv3 = nn.Conv2d(inner, outputs, 1, bias=False)
        self.bn3 = nn.BatchNorm2d(outputs)
        nn.init.constant_(self.bn3.weight, 0.1)  # deep stacks start close to the identity
        self.downsample: nn.Module = nn.Identity()
        if inputs != outputs or stride > 1:
            self.downsample = nn.Sequential(
                nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)
            )

    def forward(self, image: Tensor) -> Tensor:
        inner = self.bn2(self.conv2(self.bn1(self.conv1(image)).relu())).relu()
        return (self.bn3(self.conv3(inner)) + self.downsample(image)).relu()


class ResNet(nn.Module):
    """Image -> feature map.

    `insert(place, channels)` may give a block to follow the stem (0) or a stage (1 to 4).
    """

    def __init__(
        self, channels: int, shape: Shape, insert: Callable[[int, int], nn.Module | None]
    ) -> None:
        super().__init__()
        kernel = 7 if shape.large_stem else 3
        self.conv1 = nn.Conv2d(channels, shape.width, kernel, 2, kernel // 2, bias=False)
        self.bn1 = nn.BatchNorm2d(shape.width)
        self.pool = nn.MaxPool2d(3, 2, 1) if shape.large_stem else nn.Identity()
        self.shrink = (4 if shape.large_stem else 2) * prod(shape.strides)
        self.outputs = shape.width
        inserted = [insert(0, self.outputs)]
        for stage, (name, count) in enumerate(zip(STAGES, shape.units)):
            inputs = self.outputs
            self.outputs = shape.width * shape.expansion << stage
            rest = [
                Bottleneck(self.outputs, self.outputs, shape.expansion) for _ in range(count - 1)
            ]
            first = Bottleneck(inputs, self.outputs, shape.expansion, shape.strides[stage])
            self.add_module(name, nn.Sequential(first, *rest))
            inserted.append(insert(stage + 1, self.outputs))
        self.inserted = nn.ModuleList(block or nn.Identity() for block in inserted)

    def forward(self, image: Tensor) -> Tensor:
        image = self.pool(self.inserted[0](self.bn1(self.conv1(image)).relu()))
        for place, name in enumerate(STAGES, 1):
            image = self.inserted[place](self.get_submodule(name)(image))
        return image
