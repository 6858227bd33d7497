"""The first paper's six rows on SBU, by its protocol, with the compact networks.

It takes about 70 core-minutes.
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
PAPERS_INPUT = {"scaling": "clip", "edge_motion": False}
EPOCHS = 64
# The paper names no augmentation. This one varies the people, and not the camera or the tracker.
AUGMENTATION = {
    "speed": 1.3,
    "proportions": 0.1,
    "posture": 0.1,
    "tilt_degrees": 5,
    "hidden": 0,
    "glitches": 0,
    "low_rate": 0,
}


def trial(network: dict[str, object]) -> Trial:
    recipe = {
        "network": PAPERS_INPUT | network,
        "augmentation": AUGMENTATION,
        "partner": False,
        "epochs": EPOCHS,
    }
    return Trial("sbu", recipe)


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
