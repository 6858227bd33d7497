"""What each part of SEMN's recipe is worth. It takes about 30 core-minutes.

Only training subjects are used, so these figures may choose the defaults.
"""

import click

from .common import publish, table
from .trials import SEEN, Scores, Trial, options, run_seeds, with_spread

FALLS = "falls"  # the only set whose joints have scores
SETS = {"kinder-gator": "Kinder-Gator", "uav-gesture": "UAV-Gesture", FALLS: "Ursul and FallVision"}
EPOCHS = {FALLS: 20}  # less than its default, to save time
EVERYTHING = ["angle", "distance", "vector"]
BASE = "All three channels of edge motion, and the ranking loss"
VARIANTS = {
    BASE: {},
    "No edge motion": {"network": {"edge_motion": False}},
    "Angle alone": {"network": {"motion": ["angle"]}},
    "Distance alone": {"network": {"motion": ["distance"]}},
    "Vector alone": {"network": {"motion": ["vector"]}},
    "Distance and vector": {"network": {"motion": ["distance", "vector"]}},
    "No ranking loss": {"ranking_weight": 0},
    "Self-paced from a score of 0.5": {"self_paced": True},
    "Self-paced from 0.8": {"self_paced": True, "first_score": 0.8},
}


def trial(variant: str, name: str) -> Trial:
    recipe = {"network": {"motion": EVERYTHING}, "epochs": EPOCHS.get(name, 0)}
    return Trial(name, recipe | VARIANTS[variant], validates=True)


def cell(variant: str, name: str, results: dict[tuple[str, str], list[Scores]]) -> str:
    """Whole clips, then half ones. A variant is given against the base with the same seed."""
    if (variant, name) not in results:
        return ""
    base = results[BASE, name]
    if variant == BASE:
        return "; ".join(with_spread(scores[seen] for scores in base) for seen in SEEN)
    pairs = list(zip(results[variant, name], base))
    return "; ".join(with_spread((a[seen] - b[seen] for a, b in pairs), "+") for seen in SEEN)


@click.command(help=__doc__)
@options
def main(jobs: int, resume: bool, write: bool) -> None:
    runs = [
        (variant, name)
        for name in SETS
        for variant, recipe in VARIANTS.items()
        if name == FALLS or "self_paced" not in recipe
    ]
    results = dict(zip(runs, run_seeds([trial(*run) for run in runs], jobs, resume)))
    rows = [[variant, *(cell(variant, name, results) for name in SETS)] for variant in VARIANTS]
    publish("ablation", table(["Whole clips; first halves, %", *SETS.values()], rows), write)


if __name__ == "__main__":
    main()
