"""The contract that a model carries in `model.yaml`."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

import numpy as np
from msgspec import Meta, Struct

from .. import limits
from ..labels import IDLE, POSTURES, UNKNOWN
from ..skeleton.layout import Layout
from .network_registry import NETWORKS

FORMAT_VERSION = 3  # formats 1 and 2 lack some settings, whose defaults stand for them
LONG_CLIP_WINDOWS = 2  # a clip that is longer than this many windows is also seen piece by piece

Share = Annotated[float, Meta(ge=0, le=1)]
Seconds = Annotated[float, Meta(ge=0, le=limits.WINDOW_S)]
MotionPart = Literal["angle", "distance", "vector"]
if TYPE_CHECKING:
    NetworkName = str
else:
    NetworkName = Literal[tuple(NETWORKS)]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Parent of every group of settings that is read from a file."""


class NetworkSettings(Settings, frozen=True, kw_only=True):
    name: NetworkName = "semn"
    preset: Literal["compact", "paper"] = "compact"
    image: Literal["tssi", "chain"] = "tssi"
    # body: from the body's own place, size and heading. clip: the camera's axes, each from 0 to 255
    # over the window, as in the paper. stretched: body, then 0 to 255, as in older paper presets.
    scaling: Literal["body", "clip", "stretched"] = "body"
    edge_motion: bool = True
    # Edge motion's channels.
    motion: Annotated[tuple[MotionPart, ...], Meta(min_length=1)] = get_args(MotionPart)
    scores: bool = False  # show the network each joint's score, not just whether it is seen
    bodies: Literal[1, 2] = 1  # 2 adds the nearest other person
    hide_partner: bool = False  # that person only widens the range of `scaling: clip`
    steps: Annotated[int, Meta(ge=8, le=limits.STEPS, multiple_of=4)] = 32
    width: Annotated[int, Meta(ge=4, le=128)] = 32
    mask: Literal["sigmoid", "softmax"] = "sigmoid"  # of `attention` and GLAN
    subsequences: Annotated[int, Meta(ge=1, le=16)] = 5  # of SSAN
    overlap: Annotated[float, Meta(ge=0, lt=1)] = 0.5
    fine_map: bool = False  # a compact network's last feature map has 16 times as many cells
    ssan_attention: Literal["spatial", "channel"] = "spatial"  # equation 4 or 5

    def __post_init__(self) -> None:
        if self.name == "semn" and self.preset == "paper":
            raise ValueError("semn has no paper preset, as its paper's sizes are not public")
        if self.name == "semn" and self.scaling != "body":
            raise ValueError("semn only takes scaling: body")
        if self.hide_partner and self.scaling != "clip":
            raise ValueError("hide_partner only has a use with scaling: clip")


class DecisionSettings(Settings, frozen=True, kw_only=True):
    # An action starts when its smoothed confidence reaches the threshold. It lasts while that is
    # above the share `release` of the threshold, and through dips no longer than `linger_s`.
    threshold: Share = 0.7
    release: Share = 0.3
    linger_s: Seconds = 0.5
    smoothing_s: Seconds = 0.12
    temperature: Annotated[float, Meta(gt=0.05, le=20)] = 1.0  # divides the logits
    # These labels may pause for longer, unpublished, and still be one event.
    pause_s: dict[str, Seconds] = {}
    # These are over in a moment. They are smoothed less and do not linger, so repeats stay apart.
    brief: tuple[str, ...] = ()
    # No other action ends these before their pause is over.
    overriding: tuple[str, ...] = ()


class ModelSpec(Settings, frozen=True, kw_only=True):
    format_version: int = FORMAT_VERSION
    labels: Annotated[tuple[str, ...], Meta(min_length=2, max_length=limits.LABELS)]
    added_labels: Annotated[int, Meta(ge=0)] = 0  # so many of the last labels come from `teach`
    taught: tuple[str, ...] = ()  # the labels that `teach` has had examples of, new or not
    yielding: tuple[str, ...] = ()  # the network's actions that give way to taught ones
    postures: tuple[str, ...] = ()
    embedding: Annotated[int, Meta(ge=0, le=4096)] = 0  # its length, if the network gives one
    joints: dict[str, str | None]  # each joint's parent
    dimensions: Literal[2, 3]
    window_s: Annotated[float, Meta(ge=0.1, le=limits.WINDOW_S)]
    # 0: the window's steps are even. More: recent ones are closer together, and old ones further.
    window_taper: Annotated[float, Meta(ge=0, lt=1)] = 0.0
    network: NetworkSettings = NetworkSettings()
    decision: DecisionSettings = DecisionSettings()
    whole_clips: bool = False  # trained on trimmed clips, so a clip is scored as one window
    generated_idle: bool = False  # `idle` is not among the clips' own labels
    upright: bool = True  # people are upright at first, so a wrong up axis can be noticed
    levels_camera: bool = False  # the camera's tilt is learnt from people who stand, and removed
    leg_labels: tuple[str, ...] = ()  # never reported while the legs are hidden
    training: dict[str, Any] = {}
    trained_on: str = ""  # fingerprints of the recordings, between spaces
    sha256: dict[str, str] = {}

    def __post_init__(self) -> None:
        if (
            IDLE not in self.labels
            or UNKNOWN in self.labels
            or len(set(self.labels)) < len(self.labels)
        ):
            raise ValueError(f"the labels must differ, include '{IDLE}' and leave out '{UNKNOWN}'")
        decision = self.decision
        named = {*self.leg_labels, *decision.pause_s, *decision.brief, *decision.overriding}
        named.update(self.taught, self.yielding)
        if not named <= set(self.labels):
            raise ValueError(
                "leg_labels, pause_s, brief, overriding, taught and yielding must name labels"
            )
        if self.postures not in ((), POSTURES):
            raise ValueError(f"the postures must be none, or {', '.join(POSTURES)}")

    @property
    def outputs(self) -> dict[str, int]:
        """The network's outputs and their lengths. A back end returns them side by side."""
        lengths = {
            "logits": len(self.labels) - self.added_labels,
            "posture": len(self.postures),
            "embedding": self.embedding,
        }
        return {name: length for name, length in lengths.items() if length}

    @property
    def window_offsets(self) -> np.ndarray:
        """The times of a window's steps, in seconds from its end."""
        back = np.linspace(1, 0, self.network.steps)
        return -self.window_s * back * (1 + self.window_taper * (back - 1))

    @property
    def layout(self) -> Layout:
        return Layout.from_tree(self.joints, "the model's joints")

    def input_shapes(self, batch: int) -> tuple[tuple[int, ...], tuple[int, ...]]:
        """Of `joints` and of `weights`."""
        shape = (batch, self.network.bodies, self.network.steps, len(self.joints))
        return (*shape, self.dimensions), shape
