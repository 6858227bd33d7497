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
from ..errors import InputError
from ..evaluation.summary import commonest_mistakes, summarise
from ..model.folder import Model, save_model
from ..model.spec import ModelSpec
from ..networks.image_classifier import ImageClassifier
from ..networks.network import ActionNetwork, dump_weights, load_network
from ..sources.datasets.dataset import Dataset
from ..storage import refuse_existing
from .augmentation import Augmenter
from .config import TrainingConfig
from .export import export_onnx
from .folds import folds
from .loop import fit, join_process_group
from .preparation import Prepared, prepare
from .sampling import Sampler
from .tuning import HeldOut

SEMN_EPOCHS, OTHER_EPOCHS, MIN_EPOCHS = 300, 90, 30
MIN_STEPS, MAX_STEPS = 600, 2400

log = logging.getLogger(__name__)


def step_count(config: TrainingConfig, epoch_size: int) -> int:
    """By default a fixed number of epochs, but no fewer steps than tiny sets need, and no more than big ones do."""
    per_epoch = epoch_size / config.batch_size
    usual = SEMN_EPOCHS if config.network.name == "semn" else OTHER_EPOCHS
    steps = config.epochs * per_epoch or max(np.clip(usual * per_epoch, MIN_STEPS, MAX_STEPS), MIN_EPOCHS * per_epoch)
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

    def learn(self, examples: np.ndarray, title: str = "training", effort: float = 1.0) -> ActionNetwork:
        """A network trained on the examples whose flag is set."""
        spec, corpus, config = self.data.spec, self.data.corpus, self.config
        sampler = Sampler(corpus, examples[corpus.example], spec, config.augmentation)
        if spec.network.preset == "compact":
            use_one_thread()
        torch.manual_seed(config.seed)
        network = _inherit(self.base, spec) if self.base else self._start(sampler)
        steps = max(1, round(effort * step_count(config, sampler.epoch_size)))
        run = msgspec.json.encode([spec, config, steps, self.base and self.base.spec.sha256])
        name = hashlib.sha256(run + examples.tobytes() + corpus.targets.tobytes()).hexdigest()[:16]
        fit(network, spec, sampler, config, steps, self.scratch and self.scratch / f"{name}.safetensors", title)
        return network

    def _start(self, sampler: Sampler) -> ActionNetwork:
        network, rng = ActionNetwork(self.data.spec), np.random.default_rng(self.config.seed)
        sample = Augmenter(self.data.spec, self.config.augmentation)(sampler.draw(512, rng), rng)
        network.features.measure(torch.from_numpy(sample.joints), torch.from_numpy(sample.weights))
        if self.config.imagenet and isinstance(network.classifier, ImageClassifier):
            network.classifier.load_imagenet()
        return network

    def save(self, network: ActionNetwork, held_out: HeldOut | None, notes: dict[str, Any]) -> Model:
        assert self.out and self.scratch
        spec = self.data.spec
        notes = notes | {"from": self.base and Path(self.base.name).name, "config": msgspec.to_builtins(self.config)}
        if held_out:
            spec = replace(spec, decision=held_out.tune())
            notes["validation"] = _brief(held_out.scores(spec.decision))
        model = save_model(self.out, replace(spec, training=notes), export_onnx(network, spec), dump_weights(network))
        shutil.rmtree(self.scratch)
        return model


def train(
    dataset: Dataset, out: Path, config: TrainingConfig, base: Model | None = None, cross_validate: bool = False
) -> Model | None:
    """Run again after an interruption, it resumes. Under torchrun only the first process returns the model."""
    refuse_existing(out)
    rank, _ = join_process_group()
    data = prepare(dataset, config, base.spec if base else None)
    dataset = dataset.renamed({label: label for label in data.spec.labels})
    trainer, everything = Trainer(data, config, base, out), np.ones(len(dataset.examples), bool)
    log.info(
        "%d recordings, %d actions, a window of %g s", len(everything), len(data.spec.labels) - 1, data.spec.window_s
    )
    held_out, splits = (
        HeldOut(data.spec, dataset.mirrored),
        folds(dataset, config.seed)[: None if cross_validate else 1],
    )
    if cross_validate and not splits:
        raise InputError("--cross-validate needs every action in at least two subjects or recordings")
    for number, held in enumerate(splits, 1):
        network = trainer.learn(~held, f"validation {number} of {len(splits)}", 1.0 if cross_validate else 0.5)
        if rank == 0:
            held_out.add(network, [example for example, chosen in zip(dataset.examples, held) if chosen])
    network = trainer.learn(everything)
    if rank:
        return None
    notes = {"data": dataset.name, "recordings": len(everything), "held_out": int(sum(map(np.sum, splits)))}
    return trainer.save(network, held_out if splits else None, notes)


def _inherit(base: Model, spec: ModelSpec) -> ActionNetwork:
    """The base's weights under a new last layer, which keeps the rows of the labels that both have."""
    network, old = ActionNetwork(spec), load_network(base)
    new_head, old_head = network.classifier.head, old.classifier.head
    with torch.no_grad():
        for index, label in enumerate(spec.labels):
            if label in base.spec.labels:
                for new, kept in zip(new_head.parameters(), old_head.parameters()):
                    new[index] = kept[base.spec.labels.index(label)]
    old.classifier.head = new_head
    return old


def _brief(scores: list[Any]) -> dict[str, Any]:
    single = {
        name: round(float(value), 4) for name, value in summarise(scores).items() if isinstance(value, int | float)
    }
    return single | {"mistakes": commonest_mistakes(scores)}
