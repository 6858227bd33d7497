"""`teach`: embed the examples, fit a head against other movement, say how well it went, save."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from ... import limits
from ...backends.choice import open_backend
from ...datasets.dataset import Dataset
from ...errors import InputError
from ...labels import IDLE, IGNORE
from ...model.bank import Bank
from ...model.folder import BANK, TAUGHT, Model, packed, save_model
from ...model.spec import FORMAT_VERSION, ModelSpec
from ...storage import refuse_existing
from .examples import Embedded, Instance, embed, find_instances
from .head import NONE, Head, HeadFitter
from .verdicts import Verdict, judge

SIDED = re.compile(r"left|right|clockwise|(^|[\W_])c?cw($|[\W_])", re.IGNORECASE)
LIKE_ANOTHER = 0.4  # an action whose mirror image is this like another is not learnt mirrored
# What each kind of window weighs in all, where the windows of one action weigh 1.
OTHER_MOVEMENT_WEIGHT = 4.0
KNOWN_ACTION_WEIGHT = 6.0
OWN_IDLE_WEIGHT = 1.5
# A known action gives way if the network takes this share of an action's windows for it. It is low,
# as a stranger's gesture may look far more like the known one than the teacher's does.
RESEMBLES = 0.08
HARD_IDLE_WINDOWS = 40  # with fewer false alarms than this in idle time, they weigh less
KEPT_WINDOWS = 5000  # of the user's, so that the model can be taught again
PAUSE_S = 1.0
CLEAR_OF_ACTIONS_S = 4.0  # a shorter stretch of idle time is mostly the edges of the actions


@dataclass(frozen=True)
class Taught:
    model: Model
    verdicts: list[Verdict]


def teach(dataset: Dataset, out: Path, base: Model, seed: int = 0) -> Taught:
    refuse_existing(out)
    if not base.has(BANK):
        raise InputError(
            f"{base.name} gives no embedding, so it cannot be taught: only SEMN models of format 3 "
            "can. Leave out --from to start from a shipped model, or train it again"
        )
    rng = np.random.default_rng(seed)
    labels = _all_labels(dataset, base.spec)
    dataset = dataset.renamed({label: label for label in labels})
    instances = find_instances(dataset, base.spec)
    embedded = embed(instances, base.spec, open_backend(base, "onnxruntime"), rng)
    shown = _what_each_shows(embedded, instances, labels, base.spec)
    bank = Bank.of(base)

    earlier = (
        Bank.of(base, TAUGHT) if base.has(TAUGHT) else Bank(embedded.embeddings[:0], shown[:0])
    )
    own = Bank(
        np.concatenate([embedded.embeddings, earlier.embeddings]),
        np.concatenate([shown, earlier.labels]),
    )
    taught = sorted(set(own.labels.tolist()) - {NONE})
    if not taught:
        raise InputError(
            f"{dataset.name} has no action to learn, and {base.name} is already quiet in it"
        )
    problem = Problem(own, bank, taught, labels.index(IDLE))
    left_out = _mirror_images_to_leave_out(problem, embedded, labels)
    head = problem.fit(left_out)

    verdicts = judge(lambda more: problem.fit(left_out | more), embedded, instances, labels, taught)
    spec = _taught_spec(base, dataset, labels, taught, _resembled(embedded, shown, labels))
    files = {name: base.read(name) for name in base.spec.sha256}
    kept = _kept(own, left_out, rng)
    files[TAUGHT] = packed(weights=head.weights, biases=head.biases, **kept.arrays())
    return Taught(save_model(out, spec, files), verdicts)


class Problem:
    """The user's windows and the bank's, as targets and weights for the head."""

    def __init__(self, own: Bank, bank: Bank, taught: list[int], idle: int) -> None:
        self.taught = taught
        self.shown = own.labels
        self._fitter = HeadFitter(
            np.concatenate([own.embeddings, bank.embeddings]), bank.embeddings
        )
        self._idle = idle
        number = {label: index for index, label in enumerate(taught)}
        self._targets = np.array([number.get(label, NONE) for label in own.labels])
        # A window of an action that is being adapted may go either way.
        known = (bank.labels != idle) & ~np.isin(bank.labels, taught)
        others = bank.labels == idle
        self._bank_weights = KNOWN_ACTION_WEIGHT * known / max(known.sum(), 1)
        self._bank_weights += OTHER_MOVEMENT_WEIGHT * others / max(others.sum(), 1)

    def fit(self, left_out: np.ndarray) -> Head:
        """`left_out` flags some of the newest windows, which come first."""
        used = np.ones(len(self._targets), bool)
        used[: len(left_out)] = ~left_out
        weights = np.zeros(len(used))
        for label in (NONE, *self.taught):
            members = used & (self.shown == label)
            least = HARD_IDLE_WINDOWS if label == self._idle else 1
            weights[members] = (OWN_IDLE_WEIGHT if label == NONE else 1) / max(members.sum(), least)
        targets = np.concatenate([self._targets, np.full(len(self._bank_weights), NONE)])
        all_weights = np.concatenate([weights, self._bank_weights])
        return self._fitter.fit(targets, all_weights, len(self.taught))


def _all_labels(dataset: Dataset, base: ModelSpec) -> tuple[str, ...]:
    """The base's, and then the new ones. Spellings that differ in letter case are one label."""
    names = {label.casefold(): label for label in base.labels}
    for label in sorted({label for example in dataset.examples for label in example.labels}):
        if label != IGNORE:
            names.setdefault(label.casefold(), label)
    if len(names) > limits.LABELS:
        raise InputError(f"that would make {len(names)} labels; the limit is {limits.LABELS}")
    return tuple(names.values())


def _what_each_shows(
    embedded: Embedded, instances: list[Instance], labels: tuple[str, ...], base: ModelSpec
) -> np.ndarray:
    """A label's number, or `NONE` where the model's own answer may stand.

    People walk and wave in time that they have not labelled. So an answer there is only taught to
    be `idle` if they label that action elsewhere, or have said that the time is idle.
    """
    labelled = {instance.label for instance in instances}
    answers = [labels[index] for index in embedded.logits.argmax(axis=1)]
    shown = []
    for index, answer in zip(embedded.instances, answers):
        instance = instances[index]
        if instance.label != IDLE:
            shown.append(labels.index(instance.label))
            continue
        clear = instance.end - instance.start > CLEAR_OF_ACTIONS_S
        unwanted = instance.stated and answer not in base.leg_labels
        wrong = answer != IDLE and (unwanted or (answer in labelled and clear))
        shown.append(labels.index(IDLE) if wrong else NONE)
    return np.array(shown)


def _mirror_images_to_leave_out(
    problem: Problem, embedded: Embedded, labels: tuple[str, ...]
) -> np.ndarray:
    """An action counts with either hand, unless its name or another action gives it a side."""
    shown = problem.shown[: len(embedded.mirrored)]
    actions = [label for label in problem.taught if labels[label] != IDLE]
    mirror_images = embedded.mirrored & np.isin(shown, actions)
    probabilities = problem.fit(mirror_images).probabilities(embedded.embeddings)
    left_out = np.zeros(len(shown), bool)
    for label in actions:
        own = mirror_images & (shown == label)
        if own.any():
            likeness = np.delete(probabilities[own].mean(axis=0), problem.taught.index(label))
            if SIDED.search(labels[label]) or likeness.max(initial=0) > LIKE_ANOTHER:
                left_out |= own
    return left_out


def _resembled(embedded: Embedded, shown: np.ndarray, labels: tuple[str, ...]) -> set[str]:
    """The network's own actions that it takes some of the examples for."""
    answers = embedded.logits.argmax(axis=1)
    resembled = set()
    for label in set(shown.tolist()) - {NONE}:
        shares = np.bincount(answers[shown == label]) / np.sum(shown == label)
        resembled |= {labels[answer] for answer in np.flatnonzero(shares > RESEMBLES)}
    return resembled - {IDLE}


def _kept(own: Bank, left_out: np.ndarray, rng: np.random.Generator) -> Bank:
    """If there are too many, the labels with the most windows lose some."""
    usable = rng.permutation(np.delete(np.arange(len(own.labels)), np.flatnonzero(left_out)))
    places = np.zeros(len(usable), int)
    for label in np.unique(own.labels):
        members = own.labels[usable] == label
        places[members] = np.arange(members.sum())
    chosen = usable[np.argsort(places, kind="stable")[:KEPT_WINDOWS]]
    return Bank(own.embeddings[chosen], own.labels[chosen])


def _taught_spec(
    base: Model, dataset: Dataset, labels: tuple[str, ...], taught: list[int], resembled: set[str]
) -> ModelSpec:
    spec = base.spec
    new = labels[len(spec.labels) :]
    pause_s = spec.decision.pause_s | dict.fromkeys(new, PAUSE_S)
    fingerprints = [example.recording.fingerprint() for example in dataset.examples]
    return replace(
        spec,
        format_version=FORMAT_VERSION,
        labels=labels,
        added_labels=spec.added_labels + len(new),
        taught=tuple(labels[label] for label in taught),
        yielding=tuple(label for label in labels if label in resembled or label in spec.yielding),
        decision=replace(spec.decision, pause_s=pause_s),
        training=spec.training | {"taught_from": Path(base.name).name, "taught_on": dataset.name},
        trained_on=" ".join([spec.trained_on, *fingerprints]).strip(),
    )
