"""Trains a shipped model.

python -m skeleton_action_core.training.everyday DATA OUT --dimensions 3
"""

from pathlib import Path

import click
import msgspec
import numpy as np
import torch

from ...backends.torch_runtime import use_one_thread
from ...labels import FALL, POINT, POSTURES, RAISE_HAND, WAVE
from ...model.folder import REHEARSAL, Model, save_model
from ...model.spec import DecisionSettings, ModelSpec, NetworkSettings
from ...networks.semn import embedding_length
from ...storage import refuse_existing
from ..config import Augmentation, TrainingConfig
from ..export import model_files
from ..loop import fit
from ..rehearsal import pack_rehearsal
from .captures import fingerprints
from .figure import BODY
from .learner import EverydayLearner
from .lessons import Lessons, sightings
from .motion import LABELS, LEG_LABELS

SCENES = {2: 20_000, 3: 16_000}  # by dimensions
STEPS = {2: 36_000, 3: 32_000}
BANK_WINDOWS = 8000
# The turn of each bone is left out, as it makes a weak tracker's jitter look like movement.
NETWORK = NetworkSettings(motion=("distance", "vector"))
CONFIG = TrainingConfig(
    network=NETWORK,
    augmentation=Augmentation(
        idle=0.55,
        speed=1.25,
        posture=0.06,
        proportions=0.07,
        jitter_m=0.004,
        tilt_degrees=12,
        hidden=0.05,
        glitches=0.05,
        low_rate=0,
        moving_camera=0.15,
    ),
    batch_size=128,
    learning_rate=0.008,
    weight_decay=0.04,
)
DECISION = DecisionSettings(
    threshold=0.8,
    smoothing_s=0.15,
    pause_s={"walk": 2.0, "phone_call": 2.0, WAVE: 1.0, FALL: 2.0, POINT: 0.7, RAISE_HAND: 0.7},
    brief=("bend", "jump", "kick", "throw"),
    overriding=(FALL,),
)
# Added to these labels' logits after training, by dimensions.
BIASES: dict[int, dict[str, float]] = {
    2: {"punch": 0.7, "walk": 0.5, "fall": 0.35},
    3: {"stand_up": 2.5, "bend": 2.0, "sit_down": 2.0, "run": 1.5, "walk": 1.5, "point": 1.3}
    | {"lie_down": 1.0, "kick": 0.5, "raise_hand": 0.3, "wave": 0.2}
    | {"clap": -0.75, "fall": -1.3, "drink": -1.5},
}


def everyday_spec(dimensions: int) -> ModelSpec:
    return ModelSpec(
        labels=LABELS,
        postures=POSTURES,
        embedding=embedding_length(NETWORK.width),
        joints=BODY.tree,
        dimensions=2 if dimensions == 2 else 3,
        window_s=3.0,
        window_taper=0.42,
        network=NETWORK,
        decision=DECISION,
        levels_camera=dimensions == 3,
        leg_labels=LEG_LABELS,
    )


def learn(spec: ModelSpec, lessons: Lessons, steps: int) -> EverydayLearner:
    use_one_thread()
    torch.manual_seed(CONFIG.seed)
    learner = EverydayLearner(spec, lessons, CONFIG.augmentation)
    sample = learner.sample(1024, np.random.default_rng(CONFIG.seed))
    learner.network.features.measure(*map(torch.from_numpy, (sample.joints, sample.weights)))
    fit(learner, CONFIG, steps, None, "training")
    return learner


def save(out: Path, spec: ModelSpec, learner: EverydayLearner) -> Model:
    biases = learner.network.get_parameter("classifier.head.bias").data
    for label, bias in BIASES[spec.dimensions].items():
        biases[LABELS.index(label)] += bias
    sample = learner.sample(BANK_WINDOWS, np.random.default_rng(CONFIG.seed))
    files = model_files(learner.network, spec, sample)
    files[REHEARSAL] = pack_rehearsal(sample)
    return save_model(out, spec, files)


@click.command(help="DATA holds the unpacked sets that the model cards list.")
@click.argument("data", type=click.Path(exists=True, path_type=Path))
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--dimensions", type=click.IntRange(2, 3), default=3)
@click.option("--streams", "scenes", type=click.IntRange(1), help="Of about 10 s.")
@click.option("--steps", type=click.IntRange(1))
def main(data: Path, out: Path, dimensions: int, scenes: int | None, steps: int | None) -> None:
    refuse_existing(out)
    scenes = scenes or SCENES[dimensions]
    steps = steps or STEPS[dimensions]
    rng = np.random.default_rng(CONFIG.seed)
    lessons = Lessons(sightings(data, scenes, dimensions, rng))
    notes = {"data": "see the model card", "streams": scenes, "steps": steps}
    spec = msgspec.structs.replace(
        everyday_spec(dimensions), training=notes, trained_on=fingerprints(data)
    )
    click.echo(save(out, spec, learn(spec, lessons, steps)).folder)


if __name__ == "__main__":
    main()
