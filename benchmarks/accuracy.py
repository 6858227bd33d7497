"""Top-1 on the standard splits: one model, its last epoch, the default recipe.

It takes about 75 core-minutes.
"""

import json
from concurrent.futures import ProcessPoolExecutor
from functools import lru_cache
from multiprocessing import get_context
from pathlib import Path
from statistics import mean

import click
import numpy as np
from msgspec.structs import replace

from skeleton_action_core.backends.torch_runtime import TorchBackend
from skeleton_action_core.evaluation.clips import ClipScorer
from skeleton_action_core.model.folder import Model
from skeleton_action_core.training.config import make_config
from skeleton_action_core.training.preparation import prepare
from skeleton_action_core.training.workflow import Trainer

from .common import ROOT, dataset, publish, table

FINISHED = ROOT / "build/accuracy"
SEEDS = (0, 1, 2)
SEEN = (0.25, 0.5, 0.75, 1.0)
PLAIN = {"edge_motion": False}

# Name: the network's settings, then the recipe's.
VARIANTS = {
    "SEMN": ({}, {}),
    "SEMN without edge motion": (PLAIN, {}),
    "SEMN without the ranking loss": ({}, {"ranking_weight": 0}),
    "SEMN without either": (PLAIN, {"ranking_weight": 0}),
    "Chained image, ResNet": ({"name": "resnet", "image": "chain", **PLAIN}, {"partner": False}),
    "TSSI, ResNet": ({"name": "resnet", **PLAIN}, {"partner": False}),
    "TSSI, base attention": ({"name": "attention", **PLAIN}, {"partner": False}),
    "TSSI, GLAN": ({"name": "glan", **PLAIN}, {"partner": False}),
    "TSSI, SSAN": ({"name": "ssan", **PLAIN}, {"partner": False}),
    "TSSI, GLAN and SSAN": ({"name": "glan_ssan", **PLAIN}, {"partner": False}),
    "`glan_ssan` with its defaults (partner, edge motion)": ({"name": "glan_ssan"}, {}),
}
NAMES = list(VARIANTS)
PAPER = dict(zip(NAMES[4:], (82.0, 89.2, 93.6, 95.4, 94.0, 95.7, "")))
RUNS = [
    *(("SEMN", name, seed) for name in ("utd-mhad", "penn-action", "sbu") for seed in SEEDS),
    *((variant, "sbu", 0) for variant in reversed(PAPER)),
    *((variant, "utd-mhad", 0) for variant in NAMES[1:4]),
]


def run(variant: str, name: str, seed: int, resume: bool) -> list[float]:
    """Accuracy after each share of a clip in SEEN, as a mean over the set's folds."""
    saved = FINISHED / f"{NAMES.index(variant)}-{name}-{seed}.json"
    if not (resume and saved.exists()):
        figures = np.mean(
            [_fold(variant, name, protocol, seed) for protocol in _dataset(name).protocols], 0
        ).tolist()
        FINISHED.mkdir(parents=True, exist_ok=True)
        saved.write_text(json.dumps(figures))
    return json.loads(saved.read_text())


_dataset = lru_cache(dataset)


def _fold(variant: str, name: str, protocol: str, seed: int) -> list[float]:
    network, recipe = VARIANTS[variant]
    config = make_config(network=network.get("name"), seed=seed, **recipe)
    config = replace(config, network=replace(config.network, **network))
    training, test = (_dataset(name).part(test, protocol) for test in (False, True))
    data = prepare(training, config)
    backend = TorchBackend(
        Trainer(data, config).learn(np.ones(len(training.examples), bool), f"{variant}, {name}")
    )
    shares = SEEN if name == "utd-mhad" else SEEN[-1:]
    score = ClipScorer(Model(variant, Path(), data.spec), backend)
    return [100 * mean(score(e, seen).label == e.label for e in test.examples) for seen in shares]


@click.command(help=__doc__)
@click.option("--jobs", default=1)
@click.option("--resume", is_flag=True, help="Keep the runs that an earlier call finished.")
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(jobs: int, resume: bool, write: bool) -> None:
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        results = dict(zip(RUNS, pool.map(run, *zip(*RUNS), [resume] * len(RUNS))))

    def seeds(variant: str, name: str) -> list[float]:
        return [results[variant, name, seed][-1] for seed in SEEDS]

    sets = {"SBU, 5 folds": "sbu", "UTD-MHAD": "utd-mhad", "Penn Action": "penn-action"}
    rows = [
        [
            title,
            f"{mean(seeds('SEMN', name)):.1f}",
            ", ".join(f"{x:.1f}" for x in seeds("SEMN", name)),
        ]
        for title, name in sets.items()
    ]
    publish("accuracy", table(["Data set", "SEMN, %", "Seeds 0, 1, 2"], rows), write)
    rows = [
        [variant, f"{results[variant, 'sbu', 0][-1]:.1f}", paper]
        for variant, paper in PAPER.items()
    ]
    publish(
        "sbu", table(["SBU, compact presets, one seed", "Here, %", "The paper, %"], rows), write
    )
    rows = [
        [variant, *(f"{value:.1f}" for value in results[variant, "utd-mhad", 0])]
        for variant in NAMES[:4]
    ]
    publish(
        "ablation",
        table(["UTD-MHAD, seed 0", "After 25 %", "50 %", "75 %", "The whole clip"], rows),
        write,
    )


if __name__ == "__main__":
    main()
