"""The training recipe. A YAML file given with `--config` changes any of it."""

from pathlib import Path
from typing import Annotated, Any, Literal

from msgspec import Meta

from .. import limits
from ..model.spec import NetworkSettings, Settings, Share
from ..storage import checked, read_yaml

PAPER = {"steps": 224, "edge_motion": False, "scaling": "clip"}
FINE_TUNING = {"learning_rate": 0.004, "weight_decay": 0.02}


class Augmentation(Settings, frozen=True, kw_only=True):
    idle: Annotated[float, Meta(ge=0, le=0.9)] = (
        0.3  # of streams: the least share of windows that show no action
    )
    mirror: Annotated[float, Meta(ge=0, lt=0.5)] = 0.35  # the share of windows
    speed: Annotated[float, Meta(ge=1, le=4)] = 1.3  # up to this many times faster or slower
    crop: Annotated[float, Meta(ge=0, lt=0.4)] = 0.2  # of a clip, from each end
    tilt_degrees: Annotated[float, Meta(ge=0, le=180)] = 18.0
    proportions: Share = 0.1  # spread of bone lengths
    posture: Share = 0.1  # spread of bone directions, in radians
    jitter_m: Share = 0.015
    hidden: Share = 0.15  # the share of windows with joints hidden
    glitches: Share = 0.1
    low_rate: Share = 0.1
    moving_camera: Share = 0.1


class TrainingConfig(Settings, frozen=True, kw_only=True):
    network: NetworkSettings = NetworkSettings()
    augmentation: Augmentation = Augmentation()
    joints: Literal["body", "all"] = (
        "body"  # the 15 that every tracker gives, or the recordings' own
    )
    partner: bool | None = (
        None  # also show the network the nearest other person. null: if the clips show pairs
    )
    window_s: Annotated[float, Meta(ge=0, le=limits.WINDOW_S)] = 0.0  # 0: from the actions' lengths
    onset: Annotated[float, Meta(ge=0, le=0.8)] = (
        0.15  # this first share of an action in a stream is learnt as idle
    )
    overrun_s: Annotated[float, Meta(ge=0, le=2)] = (
        0.2  # and this much idle time after it as the action
    )
    epochs: Annotated[int, Meta(ge=0)] = 0  # 0: from the amount of data
    batch_size: Annotated[int, Meta(ge=2, le=4096)] = 64
    optimizer: Literal["muon", "adamw"] = "muon"
    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.02
    weight_decay: Share = 0.15
    label_smoothing: Share = 0.1
    ranking_weight: Annotated[float, Meta(ge=0)] = 0.5
    consistency_weight: Annotated[float, Meta(ge=0)] = (
        1.0  # of streams: two views of a moment should agree
    )
    self_paced: bool = False  # start on the windows whose mean joint score is high enough
    first_score: Share = 0.5  # which is this at first
    imagenet: bool = False  # start a paper preset from ImageNet weights
    seed: Annotated[int, Meta(ge=0, lt=2**32)] = 0

    def __post_init__(self) -> None:
        if self.imagenet and self.network.preset != "paper":
            raise ValueError("ImageNet weights only fit network.preset: paper")


def make_config(
    path: Path | None = None, network: str | None = None, fine_tuning: bool = False, **changes: Any
) -> TrainingConfig:
    """The defaults, then the preset's, then the file's, then the arguments that are not None."""
    values = checked((read_yaml(path) if path else None) or {}, dict[str, Any], path)
    values |= {key: value for key, value in changes.items() if value is not None}
    return with_defaults(values, network, fine_tuning, path)


def with_defaults(
    values: dict[str, Any],
    network: str | None = None,
    fine_tuning: bool = False,
    path: Path | None = None,
) -> TrainingConfig:
    """`values` are as in a file, and `path` is only for messages."""
    settings = values.get("network") or {}
    settings = checked(
        {"name": settings} if isinstance(settings, str) else settings, dict[str, Any], path
    )
    if network:
        settings["name"] = network
    if settings.get("preset") == "paper":
        settings = PAPER | settings
        one_person_a_sample = settings["scaling"] == "clip" and not values.get("partner")
        settings = {"hide_partner": one_person_a_sample} | settings
        values = {"batch_size": 16, "optimizer": "adamw", "learning_rate": 0.0005} | values
    elif settings.get("name", "semn") != "semn":
        values = {"batch_size": 32, "learning_rate": 0.01} | values
    if fine_tuning:
        values = FINE_TUNING | values
    return checked(values | {"network": settings}, TrainingConfig, path or "options")
