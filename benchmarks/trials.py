"""Trains on clips and scores others: one model, after its last epoch.

Finished folds are kept in `build/trials`, so that a long benchmark can be stopped and resumed.
"""

import hashlib
import json
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cache
from multiprocessing import get_context
from pathlib import Path
from statistics import mean, stdev
from typing import Any

import click
import msgspec
import numpy as np

from skeleton_action_core.backends.torch_runtime import TorchBackend
from skeleton_action_core.datasets.catalogue import READERS
from skeleton_action_core.datasets.dataset import Dataset
from skeleton_action_core.evaluation.clips import ClipScorer, people_in
from skeleton_action_core.model.folder import Model
from skeleton_action_core.tracking.performances import Performance
from skeleton_action_core.training.config import TrainingConfig, make_config, with_defaults
from skeleton_action_core.training.preparation import Prepared, prepare
from skeleton_action_core.training.workflow import Trainer

from . import converted_sets
from .common import ROOT, dataset

FINISHED = ROOT / "build/trials"
SEEDS = 3
VALIDATION = "validation"  # the one fold of a trial that validates
WHOLE = "whole"
HALF = "half"
SEEN = {WHOLE: 1.0, HALF: 0.5}  # the share of a clip that is shown

Scores = dict[str, float]  # per cent right, by the keys of `SEEN`


@dataclass(frozen=True)
class Trial:
    data: str
    recipe: dict[str, Any] = field(default_factory=dict)  # as in a `--config` file
    # Leaves the test part alone, and scores a third of the training subjects that the seed picks.
    validates: bool = False
    seed: int = 0

    @property
    def config(self) -> TrainingConfig:
        return with_defaults(self.recipe | {"seed": self.seed})


@dataclass(frozen=True)
class Split:
    training: Prepared
    scored: Dataset
    people: list[list[Performance]]  # in each scored clip


def options(command: Callable[..., None]) -> Callable[..., None]:
    jobs = click.option("--jobs", default=1)
    resume = click.option("--resume", is_flag=True, help="Keep the folds that are finished.")
    write = click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
    return jobs(resume(write(command)))


def run_seeds(
    trials: Iterable[Trial], jobs: int, resume: bool, seeds: int = SEEDS
) -> list[list[Scores]]:
    """For each trial, its scores with each seed: the mean over the set's folds."""
    trials = list(trials)
    started = {}
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        # Seed by seed, so that a run that is stopped early has whole seeds.
        for seed in range(seeds):
            for row, trial in enumerate(trials):
                seeded = replace(trial, seed=seed)
                folds = _folds(trial)
                started[row, seed] = [pool.submit(run, seeded, fold, resume) for fold in folds]
    return [[_mean_of(started[row, seed]) for seed in range(seeds)] for row in range(len(trials))]


def with_spread(values: Iterable[float], sign: str = "") -> str:
    """The mean and, of more than one value, the standard deviation."""
    values = list(values)
    spread = f" ± {stdev(values):.1f}" if len(values) > 1 else ""
    return f"{mean(values):{sign}.1f}{spread}"


def run(trial: Trial, fold: str, resume: bool) -> Scores:
    identity = msgspec.json.encode([trial.data, fold, trial.config])
    saved = FINISHED / f"{trial.data}-{hashlib.sha256(identity).hexdigest()[:12]}.json"
    if not (resume and saved.exists()):
        scores = _train_and_score(trial, _split_of(trial, fold))
        FINISHED.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(scores))
    return json.loads(saved.read_text())


def _mean_of(folds: list[Future[Scores]]) -> Scores:
    return {seen: mean(fold.result()[seen] for fold in folds) for seen in SEEN}


def _train_and_score(trial: Trial, split: Split) -> Scores:
    config = trial.config
    spec = split.training.spec
    network = msgspec.structs.replace(config.network, bodies=spec.network.bodies)
    data = replace(split.training, spec=msgspec.structs.replace(spec, network=network))
    every_example = np.ones(data.corpus.example.max() + 1, bool)
    backend = TorchBackend(Trainer(data, config).learn(every_example, trial.data))
    scorer = ClipScorer(Model(trial.data, Path(), data.spec), backend)
    clips = list(zip(split.scored.examples, split.people))
    return {
        name: 100 * mean(scorer.score(c, people, seen).label == c.label for c, people in clips)
        for name, seen in SEEN.items()
    }


def _folds(trial: Trial) -> list[str]:
    return [VALIDATION] if trial.validates else list(_dataset(trial.data).protocols)


def _split_of(trial: Trial, fold: str) -> Split:
    partner = trial.config.partner
    if fold == VALIDATION:
        return _validation_split(trial.data, trial.seed, partner)
    return _test_split(trial.data, fold, partner)


@cache
def _dataset(name: str) -> Dataset:
    if name in READERS:
        return dataset(name)
    return converted_sets.falls() if name == "falls" else converted_sets.by_subject(name)


@cache
def _test_split(name: str, protocol: str, partner: bool | None) -> Split:
    everything = _dataset(name)
    return _split(everything.part(False, protocol), everything.part(True, protocol), partner)


@cache
def _validation_split(name: str, third: int, partner: bool | None) -> Split:
    training = _dataset(name).part(test=False)
    held = sorted({example.subject for example in training.examples})[third::3]
    kept = tuple(example for example in training.examples if example.subject not in held)
    scored = tuple(example for example in training.examples if example.subject in held)
    return _split(replace(training, examples=kept), replace(training, examples=scored), partner)


def _split(training: Dataset, scored: Dataset, partner: bool | None) -> Split:
    """Reading and tracking take as long as training, so trials share them."""
    data = prepare(training, make_config(partner=partner))
    return Split(data, scored, [people_in(example, data.spec) for example in scored.examples])
