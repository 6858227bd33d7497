"""Trains a shipped model: `python -m skeleton_action_core.training.everyday DATA OUT --dimensions 3`."""

from pathlib import Path
from typing import NamedTuple

import click
import numpy as np
from msgspec.structs import replace

from ...model.spec import DecisionSettings, MotionPart, NetworkSettings
from ...storage import refuse_existing
from ..config import Augmentation, TrainingConfig
from ..preparation import Prepared, prepare
from ..tuning import HeldOut
from ..workflow import Trainer
from .data import HELD_OUT, source_examples, streams

LEG_LABELS = ("kick", "sit_down", "stand_up", "walk")
REAL_SHARE, HELD_OUT_REAL_SHARE = 0.35, 0.9
# Held-out people on the same two sensors are easier than strangers on others, so they only choose among settings
# that suit strangers too.
CHOICES = {"threshold": (0.8, 0.85), "smoothing_s": (0.2, 0.25)}
DECISION = DecisionSettings(pause_s={"walk": 2.0, "phone_call": 2.0, "wave": 1.0})
AUGMENTATION = Augmentation(
    idle=0.5, posture=0.06, proportions=0.06, jitter_m=0.005, tilt_degrees=10, low_rate=0, moving_camera=0.15
)


class Recipe(NamedTuple):
    streams: int
    epochs: int
    motion: tuple[MotionPart, ...]
    caution: dict[str, float]  # taken off these labels' logits


RECIPES = {
    # Angles and distances make a weak tracker's jitter look like movement.
    3: Recipe(3000, 7, ("vector",), {}),
    # Applause only shows in the distances. Fidgeting looks like it, and is far commoner in life than in the streams.
    2: Recipe(6000, 10, ("distance", "vector"), {"clap": 1.0}),
}


@click.command(help="DATA holds the folders kard and precog.")
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--dimensions", type=click.IntRange(2, 3), default=3)
@click.option("--streams", "count", type=click.IntRange(1), help="Of 20 s each. Default: as shipped.")
@click.option("--epochs", type=click.IntRange(1), help="Default: as shipped.")
def main(data: Path, out: Path, dimensions: int, count: int | None, epochs: int | None) -> None:
    refuse_existing(out)
    recipe = RECIPES[dimensions]
    count = count or recipe.streams
    config = TrainingConfig(
        network=NetworkSettings(motion=recipe.motion),
        augmentation=AUGMENTATION,
        window_s=2.2,
        onset=0,
        overrun_s=0,
        epochs=epochs or recipe.epochs,
        learning_rate=0.01,
        weight_decay=0.05,
        label_smoothing=0.05,
        consistency_weight=0.5,
    )
    sources = source_examples(data, held_out=False)
    prepared = prepare(streams(sources, count, REAL_SHARE, dimensions, seed=0), config)
    fingerprints = " ".join(example.recording.fingerprint() for example in sources)
    spec = replace(prepared.spec, decision=DECISION, leg_labels=LEG_LABELS, upright=True, trained_on=fingerprints)
    trainer = Trainer(Prepared(spec, prepared.corpus), config, out=out)
    network = trainer.learn(np.ones(count, bool))
    for label, logit in recipe.caution.items():
        network.get_parameter("classifier.head.bias").data[spec.labels.index(label)] -= logit
    held_out = HeldOut(spec, choices=CHOICES)
    held_out.add(
        network,
        streams(source_examples(data, held_out=True), 10 + count // 25, HELD_OUT_REAL_SHARE, dimensions, 1).examples,
    )
    notes = {"data": "KARD and PRECOG, with synthetic movement", "streams": count, "held_out_subjects": HELD_OUT}
    click.echo(trainer.save(network, held_out, notes).spec.training["validation"])


if __name__ == "__main__":
    main()
