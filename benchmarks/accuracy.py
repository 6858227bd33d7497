"""Top-1 on the test parts, with the default recipe. It takes about 25 core-minutes."""

import click

from .common import publish, table
from .trials import WHOLE, Trial, options, run_seeds, with_spread

SETS = {
    "sbu": "SBU, 5 folds",
    "utd-mhad": "UTD-MHAD",
    "penn-action": "Penn Action",
    "kinder-gator": "Kinder-Gator, 58 classes",
    "uav-gesture": "UAV-Gesture",
}


@click.command(help=__doc__)
@options
def main(jobs: int, resume: bool, write: bool) -> None:
    results = run_seeds(map(Trial, SETS), jobs, resume)
    rows = [
        [title, with_spread(scores[WHOLE] for scores in seeds)]
        for title, seeds in zip(SETS.values(), results)
    ]
    publish("accuracy", table(["Data set", "SEMN, %"], rows), write)


if __name__ == "__main__":
    main()
