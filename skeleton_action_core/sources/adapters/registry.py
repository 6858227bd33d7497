"""The trackers. A new one is an adapter, a layout file, and one line here.

Adapters are imported on first use, as they in turn need the options that list their names.
"""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .base import Adapter

# By the value of the setting `tracker`: the adapter's module and class.
TRACKERS = {
    "azure_kinect": "kinect.KinectAdapter",
    "zed": "zed.ZedAdapter",
    "yolo": "yolo.YoloAdapter",
    "ros4hri": "ros4hri.Ros4HriAdapter",
    "pose_array": "generic.PoseArrayAdapter",
    "point_cloud": "generic.PointCloudAdapter",
}


@cache
def adapters(tracker: str = "auto") -> dict[str, type["Adapter"]]:
    """By the message types that they read: those of one tracker, or of all."""
    found: dict[str, type[Adapter]] = {}
    for name in TRACKERS if tracker == "auto" else [tracker]:
        module, _, class_name = TRACKERS[name].partition(".")
        adapter = getattr(import_module(f".{module}", __package__), class_name)
        found |= dict.fromkeys(adapter.types, adapter)
    return found


def tracker_name(typename: str) -> str:
    return next(name for name in TRACKERS if typename in adapters(name))
