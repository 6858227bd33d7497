"""The recogniser's settings. The node's parameters, the commands' options and the manual's table follow from these."""

from typing import Annotated, Any, Literal, NamedTuple

import msgspec.inspect
from msgspec import Meta
from msgspec.structs import replace

from ..model.folder import Model, load_model, shipped_name
from ..sources.options import InputOptions

AUTO = "auto"


class RecognizerSettings(InputOptions, frozen=True, kw_only=True):
    model: Annotated[str, Meta(description="A model's folder, everyday-3d or everyday-2d. auto: by the input")] = AUTO
    backend: Annotated[
        Literal["auto", "onnxruntime", "tensorrt", "torch"],
        Meta(description="auto: a checked engine if one measured faster, else ONNX Runtime"),
    ] = "auto"
    threshold: Annotated[
        float, Meta(ge=0, le=1, description="The confidence at which an action starts. 0: the model's")
    ] = 0.0

    def load_model(self, dimensions: int = 3) -> Model:
        """With `threshold` applied. `dimensions` are the input's."""
        model = load_model(shipped_name(self.dimensions or dimensions) if self.model == AUTO else self.model)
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
    choices: tuple[Any, ...]


def describe(kind: type[InputOptions]) -> list[Setting]:
    """The fields that have a description."""
    fields = msgspec.inspect.type_info(kind).fields  # type: ignore[attr-defined]
    return [
        Setting(
            field.name,
            field.default,
            field.type.extra_json_schema["description"],
            getattr(field.type.type, "values", ()),
        )
        for field in fields
        if isinstance(field.type, msgspec.inspect.Metadata) and field.type.extra_json_schema
    ]
