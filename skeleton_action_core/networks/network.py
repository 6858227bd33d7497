"""The network of a model: a skeleton image, then a classifier."""

import safetensors.torch
import torch
from torch import Tensor, nn

from ..errors import InputError, ModelError
from ..model.folder import WEIGHTS, Model
from ..model.spec import ModelSpec
from .features import SkeletonImage
from .image_classifier import ImageClassifier
from .semn import SEMN


class ActionNetwork(nn.Module):
    """joints (batch, bodies, steps, joints, 2 or 3) and weights (0 is missing) -> logits (batch, labels)."""

    def __init__(self, spec: ModelSpec) -> None:
        super().__init__()
        settings, classes = spec.network, len(spec.labels)
        self.features = SkeletonImage(spec.layout, spec.dimensions, settings)
        channels, columns = self.features.channels, len(self.features.order)
        self.classifier: SEMN | ImageClassifier
        if settings.name == "semn":
            self.classifier = SEMN(channels, settings.steps, columns, settings.width, classes)
        else:
            self.classifier = ImageClassifier(channels, columns, settings, classes)

    def forward(self, joints: Tensor, weights: Tensor, prefixes: bool = False) -> Tensor:
        """With `prefixes`: (batch, prefixes, labels), where only SEMN has more than one."""
        with torch.autocast(joints.device.type, enabled=False):
            image = self.features(joints, weights)
        if not prefixes:
            return self.classifier(image)
        image = image.contiguous(memory_format=torch.channels_last)
        return self.classifier.prefixes(image) if isinstance(self.classifier, SEMN) else self.classifier(image)[:, None]


def load_network(model: Model) -> ActionNetwork:
    try:
        network = ActionNetwork(model.spec)
        network.load_state_dict(safetensors.torch.load(model.read(WEIGHTS)))
    except (safetensors.SafetensorError, RuntimeError, InputError) as error:
        raise ModelError(f"{model.folder / WEIGHTS} does not fit its model.yaml: {error}") from error
    return network.eval()


def dump_weights(network: ActionNetwork) -> bytes:
    return safetensors.torch.save({name: value.cpu().contiguous() for name, value in network.state_dict().items()})
