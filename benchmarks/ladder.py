"""The first paper's six rows on SBU, by its protocol.

The compact networks take about 110 core-minutes.
"""

import click

from .common import publish, table
from .trials import WHOLE, Scores, Trial, options, run_seeds, with_spread

# Each row's own settings, and the paper's figure.
ROWS = {
    "Chained image, ResNet": ({"name": "resnet", "image": "chain"}, 82.0),
    "TSSI, ResNet": ({"name": "resnet"}, 89.2),
    "TSSI, base attention": ({"name": "attention"}, 93.6),
    "TSSI, GLAN": ({"name": "glan"}, 95.4),
    "TSSI, SSAN": ({"name": "ssan", "fine_map": True}, 94.0),
    "TSSI, GLAN and SSAN": ({"name": "glan_ssan", "fine_map": True}, 95.7),
}
PAPERS_INPUT = {"scaling": "clip", "hide_partner": True, "edge_motion": False}
# The paper names no optimiser and no augmentation, so those are the defaults.
COMPACT_RECIPE = {"partner": True, "epochs": 150, "learning_rate": 0.02}
PAPER_SIZE = {"preset": "paper", "fine_map": False}
PAPER_RECIPE = {"partner": True, "imagenet": True}


def compact(jobs: int, resume: bool) -> list[list[Scores]]:
    networks = [PAPERS_INPUT | network for network, _ in ROWS.values()]
    trials = [Trial("sbu", COMPACT_RECIPE | {"network": network}) for network in networks]
    return run_seeds(trials, jobs, resume)


def paper_size(jobs: int, resume: bool) -> list[list[Scores]]:
    """To save GPU time, only the last row has more than one seed."""
    networks = [PAPERS_INPUT | network | PAPER_SIZE for network, _ in ROWS.values()]
    *others, last = (Trial("sbu", PAPER_RECIPE | {"network": network}) for network in networks)
    return run_seeds(others, jobs, resume, seeds=1) + run_seeds([last], jobs, resume)


@click.command(help=__doc__)
@click.option("--paper", is_flag=True, help="Train the paper-size networks, which need a GPU.")
@options
def main(paper: bool, jobs: int, resume: bool, write: bool) -> None:
    results = paper_size(jobs, resume) if paper else compact(jobs, resume)
    rows = [
        [title, with_spread(scores[WHOLE] for scores in seeds), papers]
        for (title, (_, papers)), seeds in zip(ROWS.items(), results)
    ]
    name = "sbu-paper" if paper else "sbu"
    publish(name, table(["SBU, 5 folds", "Here, %", "The paper, %"], rows), write)


if __name__ == "__main__":
    main()
