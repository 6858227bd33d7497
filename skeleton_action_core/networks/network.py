"""The network of a model: a skeleton image, then a classifier."""

import safetensors.torch
import torch
from torch import Tensor, nn

from ..errors import InputError, ModelError
from ..model.folder import WEIGHTS, Model
from ..model.network_registry import classifier_class
from ..model.spec import ModelSpec
from .features import SkeletonImage
from .semn import SEMN


class ActionNetwork(nn.Module):
    """Takes joints (batch, bodies, steps, joints, 2 or 3), and weights, where 0 is missing."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        settings = spec.network
        self.outputs = spec.outputs
        self.features = SkeletonImage(spec.layout, spec.dimensions, settings)
        channels = self.features.channels
        columns = len(self.features.order)
        classes = self.outputs["logits"] + len(spec.postures)
        self.classifier = classifier_class(settings.name)(channels, columns, settings, classes)

    def forward(self, joints: Tensor, weights: Tensor) -> Tensor:
        """The model's outputs, side by side."""
        return torch.cat(self.classify(self.features(joints, weights)), 1)

    def classify(self, image: Tensor) -> list[Tensor]:
        """The model's outputs, one by one."""
        if "embedding" not in self.outputs or not isinstance(self.classifier, SEMN):
            return [self.classifier(image)]
        embedding = self.classifier.embed(image)
        scores = self.classifier.head(embedding)
        if "posture" not in self.outputs:
            return [scores, embedding]
        return [*scores.split([self.outputs["logits"], self.outputs["posture"]], 1), embedding]

    def training_image(self, joints: Tensor, weights: Tensor) -> Tensor:
        with torch.autocast(joints.device.type, enabled=False):
            image = self.features(joints, weights)
        return image.contiguous(memory_format=torch.channels_last)

    def prefixes(self, joints: Tensor, weights: Tensor) -> Tensor:
        """Logits (batch, prefixes, labels). Only SEMN has more than one prefix."""
        image = self.training_image(joints, weights)
        if isinstance(self.classifier, SEMN):
            return self.classifier.prefixes(image)
        return self.classifier(image)[:, None]


def load_network(model: Model) -> ActionNetwork:
    try:
        network = ActionNetwork(model.spec)
        network.load_state_dict(safetensors.torch.load(model.read(WEIGHTS)))
    except (safetensors.SafetensorError, RuntimeError, InputError) as error:
        raise ModelError(
            f"{model.folder / WEIGHTS} does not fit its model.yaml: {error}"
        ) from error
    return network.eval()


def dump_weights(network: ActionNetwork) -> bytes:
    return safetensors.torch.save(
        {name: value.cpu().contiguous() for name, value in network.state_dict().items()}
    )
