"""`train`: check the data, validate on part of it, learn from all of it, export."""

import hashlib
import logging
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
import torch
from msgspec.structs import replace

from ..backends.torch_runtime import use_one_thread
from ..datasets.dataset import Dataset
from ..errors import InputError
from ..evaluation.summary import commonest_mistakes, summarise
from ..model.folder import Model, save_model
from ..model.spec import ModelSpec
from ..networks.image_classifier import ImageClassifier
from ..networks.network import ActionNetwork, load_network
from ..storage import refuse_existing
from .augmentation import Augmenter, Batch
from .config import TrainingConfig
from .export import model_files
from .folds import folds
from .loop import Classifying, fit, join_process_group
from .preparation import Prepared, prepare
from .rehearsal import rehearsal_windows
from .sampling import Sampler
from .tuning import HeldOut

SEMN_EPOCHS = 300
OTHER_EPOCHS = 90
MIN_EPOCHS = 30
MIN_STEPS = 600
MAX_STEPS = 2400
MEASURED_WINDOWS = 512
BANK_WINDOWS = 2000

log = logging.getLogger(__name__)


def step_count(config: TrainingConfig, epoch_size: int) -> int:
    """By default a fixed number of epochs, but no fewer steps than tiny sets need, and no more than
    big ones do.
    """
    per_epoch = epoch_size / config.batch_size
    usual = SEMN_EPOCHS if config.network.name == "semn" else OTHER_EPOCHS
    bounded = np.clip(usual * per_epoch, MIN_STEPS, MAX_STEPS)
    steps = config.epochs * per_epoch or max(bounded, MIN_EPOCHS * per_epoch)
    return int(np.ceil(steps))


@dataclass(frozen=True)
class Trainer:
    data: Prepared
    config: TrainingConfig
    base: Model | None = None
    out: Path | None = None  # the model's folder. Until it is saved, checkpoints are kept beside it

    @property
    def scratch(self) -> Path | None:
        return self.out and self.out.resolve().with_name(f".{self.out.resolve().name}.training")

    def learn(
        self, examples: np.ndarray, title: str = "training", effort: float = 1.0
    ) -> ActionNetwork:
        """A network trained on the examples whose flag is set."""
        spec = self.data.spec
        corpus = self.data.corpus
        config = self.config
        sampler = Sampler(corpus, examples[corpus.example], spec, config.augmentation)
        if spec.network.preset == "compact":
            use_one_thread()
        torch.manual_seed(config.seed)
        network = _inherit(self.base, spec) if self.base else self._start(sampler)
        steps = max(1, round(effort * step_count(config, sampler.epoch_size)))
        run = msgspec.json.encode([spec, config, steps, self.base and self.base.spec.sha256])
        name = hashlib.sha256(run + examples.tobytes() + corpus.targets.tobytes()).hexdigest()[:16]
        rehearsal = rehearsal_windows(self.base, spec) if self.base else None
        learner = Classifying(network, spec, sampler, config, rehearsal)
        fit(learner, config, steps, self.scratch and self.scratch / f"{name}.safetensors", title)
        return network

    def _sample(self, sampler: Sampler, count: int) -> Batch:
        rng = np.random.default_rng(self.config.seed)
        return Augmenter(self.data.spec, self.config.augmentation)(sampler.draw(count, rng), rng)

    def _start(self, sampler: Sampler) -> ActionNetwork:
        network = ActionNetwork(self.data.spec)
        sample = self._sample(sampler, MEASURED_WINDOWS)
        network.features.measure(torch.from_numpy(sample.joints), torch.from_numpy(sample.weights))
        if self.config.imagenet and isinstance(network.classifier, ImageClassifier):
            network.classifier.load_imagenet()
        return network

    def save(
        self, network: ActionNetwork, held_out: HeldOut | None, notes: dict[str, Any]
    ) -> Model:
        assert self.out and self.scratch
        spec = self.data.spec
        notes = notes | {
            "from": self.base and Path(self.base.name).name,
            "config": msgspec.to_builtins(self.config),
        }
        if held_out:
            # Scored first, as figures with settings that were tuned on them would flatter.
            notes["validation"] = _brief(held_out.scores(held_out.untuned()))
            spec = replace(spec, decision=held_out.tune())
        corpus = self.data.corpus
        sampler = Sampler(corpus, np.ones(len(corpus.first), bool), spec, self.config.augmentation)
        files = model_files(
            network, spec, self._sample(sampler, BANK_WINDOWS if spec.embedding else 2)
        )
        model = save_model(self.out, replace(spec, training=notes), files)
        shutil.rmtree(self.scratch)
        return model


def train(
    dataset: Dataset,
    out: Path,
    config: TrainingConfig,
    base: Model | None = None,
    cross_validate: bool = False,
) -> Model | None:
    """Run again after an interruption, it resumes.

    Under torchrun only the first process returns the model.
    """
    refuse_existing(out)
    rank, _ = join_process_group()
    data = prepare(dataset, config, base.spec if base else None)
    dataset = dataset.renamed({label: label for label in data.spec.labels})
    trainer = Trainer(data, config, base, out)
    everything = np.ones(len(dataset.examples), bool)
    log.info(
        "%d recordings, %d actions, a window of %g s",
        len(everything),
        len(data.spec.labels) - 1,
        data.spec.window_s,
    )
    held_out = HeldOut(data.spec, dataset.mirrored)
    splits = folds(dataset, config.seed)[: None if cross_validate else 1]
    if data.spec.generated_idle and len(data.spec.labels) == 2:
        splits = []  # a clip could only be given the one label, so nothing could be wrong
    if cross_validate and not splits:
        raise InputError(
            "--cross-validate needs every action in at least two subjects or recordings"
        )
    for number, held in enumerate(splits, 1):
        network = trainer.learn(
            ~held, f"validation {number} of {len(splits)}", 1.0 if cross_validate else 0.5
        )
        if rank == 0:
            held_out.add(
                network, [example for example, chosen in zip(dataset.examples, held) if chosen]
            )
    network = trainer.learn(everything)
    if rank:
        return None
    notes = {
        "data": dataset.name,
        "recordings": len(everything),
        "held_out": int(sum(map(np.sum, splits))),
    }
    return trainer.save(network, held_out if splits else None, notes)


def _inherit(base: Model, spec: ModelSpec) -> ActionNetwork:
    """The base's weights under a new last layer, which keeps the shared labels' rows."""
    network = ActionNetwork(spec)
    old = load_network(base)
    known = base.spec.labels[: base.spec.outputs["logits"]]
    heads = list(zip(network.classifier.head.parameters(), old.classifier.head.parameters()))
    with torch.no_grad():
        for index, label in enumerate(spec.labels):
            for new, kept in heads if label in known else ():
                new[index] = kept[known.index(label)]
    old.classifier.head = network.classifier.head
    network.load_state_dict(old.state_dict())
    return network


def _brief(scores: list[Any]) -> dict[str, Any]:
    single = {
        name: round(float(value), 4)
        for name, value in summarise(scores).items()
        if isinstance(value, int | float)
    }
    return single | {"mistakes": commonest_mistakes(scores)}
