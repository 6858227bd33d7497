"""How well each taught action is told apart, by examples that the head was fitted without."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...labels import IDLE
from .examples import Embedded, Instance
from .head import Head

FOLDS = 3
RECOGNISED = 0.5  # the share of an example's windows that must get its label
ALIKE = 0.3  # the share of an action's windows that are taken for another


@dataclass(frozen=True)
class Verdict:
    label: str
    examples: int
    recognised: int | None  # of them, each when it was left out; None with only one
    like: list[str]  # the other actions that it resembles

    def __str__(self) -> str:
        if self.recognised is None:
            text = "learnt from one example, so it could not be tested; five are much better"
        else:
            text = f"{self.recognised} of {self.examples} examples were recognised when left out"
        warning = f". It looks like {' and '.join(self.like)}, so they may be confused"
        return f"{self.label}: {text}{warning if self.like else ''}."


def judge(
    fit_without: Callable[[np.ndarray], Head],
    embedded: Embedded,
    instances: list[Instance],
    labels: tuple[str, ...],
    taught: list[int],
) -> list[Verdict]:
    """`fit_without` fits a head that has not seen the flagged windows."""
    members: dict[str, list[int]] = {}
    for index, instance in enumerate(instances):
        if instance.label != IDLE:
            members.setdefault(instance.label, []).append(index)
    fold_of = np.full(len(instances), -1)
    for own in members.values():
        if len(own) > 1:
            fold_of[own] = np.arange(len(own)) % FOLDS

    folds = fold_of[embedded.instances]
    probabilities = np.zeros((len(folds), len(taught)))
    for fold in np.unique(folds):
        head = fit_without((folds == fold) & (fold >= 0))
        probabilities[folds == fold] = head.probabilities(embedded.embeddings[folds == fold])
    names = np.array(labels)
    sure = probabilities.max(axis=1) > RECOGNISED
    answers = np.where(sure, names[taught][probabilities.argmax(axis=1)], IDLE)
    known_answers = names[embedded.logits.argmax(axis=1)]

    verdicts = []
    for label, own in members.items():
        windows = [(embedded.instances == index) & ~embedded.mirrored for index in own]
        shares = [np.mean(answers[mine] == label) for mine in windows if mine.any()]
        recognised = int(np.sum(np.array(shares) >= RECOGNISED)) if len(own) > 1 else None
        mine = np.any(windows, axis=0)
        like = _common(known_answers[mine]) | _common(answers[mine])
        verdicts.append(Verdict(label, len(own), recognised, sorted(like - {IDLE, label})))
    return verdicts


def _common(answers: np.ndarray) -> set[str]:
    names, counts = np.unique(answers, return_counts=True)
    return set(names[counts > ALIKE * len(answers)].tolist())
