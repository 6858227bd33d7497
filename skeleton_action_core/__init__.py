"""Skeleton action recognition without ROS: frames in, each person's action and posture out."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .errors import UserError
    from .model.folder import load_model
    from .skeleton.frame import Frame
    from .sources.files.opening import open_recording
    from .streaming.recognizer import Recognizer
    from .streaming.results import Event, Person, Result

__all__ = [
    "Event",
    "Frame",
    "Person",
    "Recognizer",
    "Result",
    "UserError",
    "load_model",
    "open_recording",
]
_MODULES = {
    "Event": "streaming.results",
    "Frame": "skeleton.frame",
    "Person": "streaming.results",
    "Recognizer": "streaming.recognizer",
    "Result": "streaming.results",
    "UserError": "errors",
    "load_model": "model.folder",
    "open_recording": "sources.files.opening",
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that a command loads only what it needs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_MODULES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
