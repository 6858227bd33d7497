"""The networks. A new one is a module, and one line here. Reading this needs no torch."""

from importlib import import_module
from typing import Any

# By the value of `network.name`: the classifier's module and class. Each class is called with the
# image's channels and columns, the network's settings, and the number of classes.
NETWORKS = {
    "semn": "semn.SEMN",
    "glan": "image_classifier.ImageClassifier",
    "ssan": "image_classifier.ImageClassifier",
    "glan_ssan": "image_classifier.ImageClassifier",
    "attention": "image_classifier.ImageClassifier",
    "resnet": "image_classifier.ImageClassifier",
}


def classifier_class(name: str) -> Any:
    module, _, class_name = NETWORKS[name].partition(".")
    return getattr(import_module(f"skeleton_action_core.networks.{module}"), class_name)
