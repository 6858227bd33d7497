"""The first paper's six rows on SBU, by its protocol, with the compact networks.

It takes about 110 core-minutes.
"""

import click

from .common import publish, table
from .trials import WHOLE, Trial, options, run_seeds, with_spread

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
RECIPE = {"partner": True, "epochs": 150, "learning_rate": 0.02}


def trial(network: dict[str, object]) -> Trial:
    return Trial("sbu", RECIPE | {"network": PAPERS_INPUT | network})


@click.command(help=__doc__)
@options
def main(jobs: int, resume: bool, write: bool) -> None:
    results = run_seeds([trial(network) for network, _ in ROWS.values()], jobs, resume)
    rows = [
        [title, with_spread(scores[WHOLE] for scores in seeds), papers]
        for (title, (_, papers)), seeds in zip(ROWS.items(), results)
    ]
    publish("sbu", table(["SBU, 5 folds", "Here, %", "The paper, %"], rows), write)


if __name__ == "__main__":
    main()
