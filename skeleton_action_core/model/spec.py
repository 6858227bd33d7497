"""The contract that a model carries in `model.yaml`."""

from typing import Annotated, Any, Literal, get_args

from msgspec import Meta, Struct

from .. import limits
from ..skeleton.layout import Layout

FORMAT_VERSION = 2  # format 1 is the same without a few settings, whose defaults stand for it
IDLE = "idle"
UNKNOWN = "unknown"
IGNORE = "ignore"

Share = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=limits.WINDOW_S)]
MotionPart = Literal["angle", "distance", "vector"]
NetworkName = Literal["semn", "glan", "ssan", "glan_ssan", "attention", "resnet"]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Parent of every group of settings that is read from a file."""


class NetworkSettings(Settings, frozen=True, kw_only=True):
    name: NetworkName = "semn"
    preset: Literal["compact", "paper"] = "compact"
    image: Literal["tssi", "chain"] = "tssi"
    edge_motion: bool = True
    motion: Annotated[tuple[MotionPart, ...], Meta(min_length=1)] = get_args(MotionPart)  # edge motion's channels
    scores: bool = False  # show the network each joint's score, not just whether it is seen
    bodies: Literal[1, 2] = 1  # 2 adds the nearest other person
    steps: Annotated[int, Meta(ge=8, le=limits.STEPS, multiple_of=4)] = 32
    width: Annotated[int, Meta(ge=4, le=128)] = 32
    mask: Literal["sigmoid", "softmax"] = "sigmoid"  # of `attention` and GLAN
    subsequences: Annotated[int, Meta(ge=1, le=16)] = 5  # of SSAN
    overlap: Annotated[float, Meta(ge=0, lt=1)] = 0.5
    ssan_attention: Literal["spatial", "channel"] = "spatial"  # equation 4 or 5

    def __post_init__(self) -> None:
        if self.name == "semn" and self.preset == "paper":
            raise ValueError("semn has no paper preset, as its paper's sizes are not public")


class DecisionSettings(Settings, frozen=True, kw_only=True):
    threshold: Share = 0.7  # the smoothed confidence at which an action starts
    release: Share = 0.3  # it lasts while its confidence is above this share of the threshold,
    linger_s: Seconds = 0.5  # and through dips no longer than this
    pause_s: dict[str, Seconds] = {}  # these labels may pause for longer, unpublished, and still be one event
    smoothing_s: Seconds = 0.12
    temperature: Annotated[float, Meta(gt=0.05, le=20)] = 1.0  # divides the logits


class ModelSpec(Settings, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    labels: Annotated[tuple[str, ...], Meta(min_length=2, max_length=limits.LABELS)]
    joints: dict[str, str | None]  # each joint's parent
    dimensions: Literal[2, 3]
    window_s: Annotated[float, Meta(ge=0.1, le=limits.WINDOW_S)]
    network: NetworkSettings = NetworkSettings()
    decision: DecisionSettings = DecisionSettings()
    whole_clips: bool = False  # trained on trimmed clips, so a clip is scored as one window
    generated_idle: bool = False  # `idle` is not among the clips' own labels
    upright: bool = True  # people are expected to be upright at first, so a wrong up axis can be noticed
    leg_labels: tuple[str, ...] = ()  # never reported while the legs are hidden
    training: dict[str, Any] = {}
    trained_on: str = ""  # fingerprints of the recordings, between spaces
    sha256: dict[str, str] = {}

    def __post_init__(self) -> None:
        if IDLE not in self.labels or UNKNOWN in self.labels or len(set(self.labels)) < len(self.labels):
            raise ValueError(f"the labels must differ, include '{IDLE}' and leave out '{UNKNOWN}'")
        if not {*self.leg_labels, *self.decision.pause_s} <= set(self.labels):
            raise ValueError("leg_labels and the keys of pause_s must be among the labels")

    @property
    def layout(self) -> Layout:
        return Layout.from_tree(self.joints, "the model's joints")

    def input_shapes(self, batch: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Of `joints` and of `weights`."""
        shape = (batch, self.network.bodies, self.network.steps, len(self.joints))
        return (*shape, self.dimensions), shape
