"""The recogniser's settings, declared once.

The node's parameters, its parameter file, the launch arguments, the commands' options and the
manual's table all follow from these.
"""

from typing import Annotated, Any, NamedTuple

import msgspec.inspect
from msgspec import Meta
from msgspec.structs import replace

from .backends.base import BackendName
from .model.folder import Model, load_model, shipped_name
from .sources.options import InputOptions, about

AUTO = "auto"


class RecognizerSettings(InputOptions, frozen=True, kw_only=True):
    model: Annotated[
        str, about("A model's folder, everyday-3d or everyday-2d. auto: by the input")
    ] = AUTO
    backend: Annotated[
        BackendName, about("auto: a checked engine if one measured faster, else ONNX Runtime")
    ] = "auto"
    threshold: Annotated[
        float,
        Meta(ge=0, le=1, description="The confidence at which an action starts. 0: the model's"),
    ] = 0.0

    def load_model(self, dimensions: int = 3) -> Model:
        """With `threshold` applied. `dimensions` are the input's."""
        shipped = shipped_name(self.dimensions or dimensions)
        model = load_model(shipped if self.model == AUTO else self.model)
        return model.with_threshold(self.threshold) if self.threshold else model

    def for_input(self) -> "RecognizerSettings":
        """Where the tracker offers both 2D and 3D joints, a model that is named chooses."""
        if self.model == AUTO or self.dimensions or load_model(self.model).spec.dimensions == 3:
            return self
        return replace(self, prefer_2d=True)


class Setting(NamedTuple):
    name: str
    default: Any
    description: str
    choices: tuple[Any, ...] = ()


def describe(kind: type[InputOptions]) -> list[Setting]:
    """The fields that have a description."""
    settings = []
    for field in msgspec.inspect.type_info(kind).fields:  # type: ignore[attr-defined]
        if isinstance(field.type, msgspec.inspect.Metadata) and field.type.extra_json_schema:
            description = field.type.extra_json_schema["description"]
            choices = getattr(field.type.type, "values", ())
            settings.append(Setting(field.name, field.default, description, choices))
    return settings


# Only files lack times, so the node has no `rate`.
NODE_SETTINGS = [setting for setting in describe(RecognizerSettings) if setting.name != "rate"]
AUTOSTART = Setting(
    "autostart", True, "Configure and activate at once. Turn it off under a lifecycle manager"
)
