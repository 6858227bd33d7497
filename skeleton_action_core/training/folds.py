"""Splits examples for validation, keeping each subject, or else each recording, on one side."""

from collections import Counter

import numpy as np

from ..datasets.dataset import Dataset
from ..labels import IDLE, IGNORE

FOLDS = 5


def folds(dataset: Dataset, seed: int) -> list[np.ndarray]:
    """For each fold, which examples are held out.

    A fold that would take every example of a label is left out.
    """
    examples = dataset.examples
    by_subject = len({example.subject for example in examples}) > 1
    groups = [
        example.subject if by_subject else str(index) for index, example in enumerate(examples)
    ]
    order = np.random.default_rng(seed).permutation(len(examples)).tolist()
    if not by_subject:
        order.sort(
            key=lambda index: examples[index].label
        )  # dealt out in turn, so each fold gets some of each label
    fold_of = {
        group: turn % FOLDS
        for turn, group in enumerate(dict.fromkeys(groups[index] for index in order))
    }
    masks = [
        np.array([fold_of[group] == fold for group in groups])
        for fold in range(min(FOLDS, len(fold_of)))
    ]
    everywhere = _actions(dataset, np.ones(len(examples), bool))
    usable = []
    for mask in masks:
        held = _actions(dataset, mask)
        if held and all(held[name] < everywhere[name] for name in held):
            usable.append(mask)
    return usable


def _actions(dataset: Dataset, mask: np.ndarray) -> Counter[str]:
    chosen = (example for example, held in zip(dataset.examples, mask) if held)
    return Counter(
        label for example in chosen for label in example.labels if label not in (IDLE, IGNORE)
    )
