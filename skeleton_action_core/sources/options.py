"""What an input cannot say for itself. Parameters and command-line options follow from this."""

from typing import TYPE_CHECKING, Annotated, Literal

from msgspec import Meta

from .. import limits
from ..errors import InputError
from ..model.spec import Settings
from ..skeleton.axes import Y_UP, Vector, parse_image_size, parse_up
from ..skeleton.layout import Layout, load_layout
from .adapters.registry import TRACKERS

if TYPE_CHECKING:
    TrackerName = str
else:
    TrackerName = Literal[("auto", *TRACKERS)]


def about(description: str) -> Meta:
    """A setting that has a description is a parameter of the node and an option of the commands."""
    return Meta(description=description)


class InputOptions(Settings, frozen=True, kw_only=True):
    input_topic: Annotated[
        str, about("The skeleton topic. Empty: the one topic that carries skeletons")
    ] = ""
    tracker: Annotated[
        TrackerName, about("Only take this tracker's messages. auto: by message type")
    ] = "auto"
    layout: Annotated[
        str, about("The joints' order where the input does not say: a name or a YAML file")
    ] = ""
    up: Annotated[
        str, about("The axis that points up, such as z, -y or 0,-0.9,-0.4. Empty: the tracker's")
    ] = ""
    up_frame: Annotated[
        str, about("A TF frame with z up, such as base_link, for a camera that tilts")
    ] = ""
    target_frame: Annotated[
        str, about("A TF frame for all 3D results, such as base_link or map. Empty: the tracker's")
    ] = ""
    dimensions: Annotated[
        Literal[0, 2, 3], about("Use 2D or 3D joints. 0: as the model, or else the input")
    ] = 0
    image_size: Annotated[
        str, about("Such as 640x480, for 2D coordinates that run from 0 to 1")
    ] = ""
    mirrored: Annotated[bool, about("The picture was flipped left to right before tracking")] = (
        False
    )
    rate: Annotated[
        float, Meta(ge=0, le=limits.RATE_HZ, description="Frames a second, for files without times")
    ] = 0.0
    prefer_2d: bool = False  # set for a 2D model; only trackers that send both kinds heed it

    def check(self) -> None:
        """Raises now what would otherwise be raised at the first frame."""
        self.up_or(Y_UP)
        if self.layout:
            load_layout(self.layout)
        if self.image_size:
            self.pixels()

    def up_or(self, default: Vector) -> Vector:
        return parse_up(self.up) if self.up else default

    def needed_layout(self, reason: str) -> Layout:
        if not self.layout:
            raise InputError(
                f"{reason}; set `layout` (--layout) to a name such as coco_17, or to a YAML file"
            )
        return load_layout(self.layout)

    def pixels(self) -> tuple[int, int]:
        """The picture's width and height."""
        return parse_image_size(self.image_size)
