"""What an input cannot say for itself. The node's parameters and the commands' options follow from this one list."""

import re
from typing import Annotated, Literal

from msgspec import Meta

from .. import limits
from ..errors import InputError
from ..model.spec import Settings
from ..skeleton.frame import Vector, parse_up
from ..skeleton.layout import Layout, load_layout

TrackerName = Literal["auto", "azure_kinect", "zed", "yolo", "ros4hri", "pose_array", "point_cloud"]


class InputOptions(Settings, frozen=True, kw_only=True):
    input_topic: Annotated[str, Meta(description="The skeleton topic. Empty: the one topic that carries skeletons")] = (
        ""
    )
    tracker: Annotated[TrackerName, Meta(description="Only take this tracker's messages. auto: by message type")] = (
        "auto"
    )
    layout: Annotated[
        str, Meta(description="The joints' order where the input does not say: a name or a YAML file")
    ] = ""
    up: Annotated[
        str, Meta(description="The axis that points up, such as z, -y or 0,-0.9,-0.4. Empty: the tracker's")
    ] = ""
    up_frame: Annotated[str, Meta(description="A TF frame with z up, such as base_link, for a camera that tilts")] = ""
    dimensions: Annotated[
        Literal[0, 2, 3], Meta(description="Use 2D or 3D joints. 0: as the model, or else the input")
    ] = 0
    image_size: Annotated[str, Meta(description="Such as 640x480, for 2D coordinates that run from 0 to 1")] = ""
    mirrored: Annotated[bool, Meta(description="The picture was flipped left to right before tracking")] = False
    rate: Annotated[float, Meta(ge=0, le=limits.RATE_HZ, description="Frames a second, for files without times")] = 0.0
    prefer_2d: bool = False  # set for a 2D model; only trackers that send both kinds of joints heed it

    def check(self) -> None:
        """Raises now what would otherwise be raised at the first frame."""
        self.up_or((0.0, 1.0, 0.0))
        if self.layout:
            load_layout(self.layout)
        if self.image_size:
            self.pixels()

    def up_or(self, default: Vector) -> Vector:
        return parse_up(self.up) if self.up else default

    def needed_layout(self, reason: str) -> Layout:
        if not self.layout:
            raise InputError(f"{reason}; set `layout` (--layout) to a name such as coco_17, or to a YAML file")
        return load_layout(self.layout)

    def needed_rate(self, reason: str) -> float:
        if not self.rate:
            raise InputError(f"{reason}; give its frames a second with --rate")
        return self.rate

    def pixels(self) -> tuple[int, int]:
        """The picture's width and height."""
        if not self.image_size:
            raise InputError("the 2D coordinates run from 0 to 1; set `image_size` (--image-size), such as 640x480")
        if not (match := re.fullmatch(r"\D*([1-9]\d{0,4})\D+([1-9]\d{0,4})\D*", self.image_size)):
            raise InputError(f"image_size is '{self.image_size}'; give a width and a height, such as 640x480")
        return int(match[1]), int(match[2])
