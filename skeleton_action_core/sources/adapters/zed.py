"""Stereolabs ZED: objects whose keypoint arrays are padded to 70 entries."""

from ...errors import InputError
from ...messages.reader import Message
from ...skeleton.axes import Z_UP
from ...skeleton.frame import Frame
from ...skeleton.layout import load_layout
from .base import HEADER, Adapter, NotSkeletons

FORMATS = ("openpose_18", "zed_34", "zed_38")  # by `body_format`
TRACKED = 1
PADDED_JOINTS = 70


class ZedAdapter(Adapter):
    types = ("zed_msgs/msg/ObjectsStamped", "zed_interfaces/msg/ObjectsStamped")
    fields = (
        *HEADER,
        "objects.label_id",
        "objects.tracking_available",
        "objects.tracking_state",
        "objects.skeleton_available",
        "objects.body_format",
        "objects.skeleton_2d",
        "objects.skeleton_3d",
    )
    up_3d = Z_UP

    def frame(self, message: Message, arrival_ns: int) -> Frame:
        ids, tracking, states, available, formats = (
            message.numbers(path).tolist() for path in self.fields[2:7]
        )
        if ids and not any(available):
            raise NotSkeletons(
                f"the objects on {self.topic} have no skeletons; use the ZED's body_trk/skeletons"
                " topic"
            )
        # A person who is being searched for is only extrapolated.
        kept = [
            i
            for i, state in enumerate(states)
            if available[i] and (state <= TRACKED or not tracking[i])
        ]
        body_format = formats[kept[0]] if kept else 2
        if not 0 <= body_format < len(FORMATS):
            raise InputError(
                f"the ZED's body_format is {body_format}; set it to BODY_18, BODY_34 or BODY_38"
            )
        layout = load_layout(FORMATS[body_format])
        dimensions = self.options.dimensions or (2 if self.options.prefer_2d else 3)
        points = message.numbers(f"objects.skeleton_{dimensions}d")
        points = points.reshape(len(ids), -1 if ids else PADDED_JOINTS, dimensions)[
            kept, : len(layout.joints)
        ]
        if points.shape[1] < len(layout.joints):
            raise InputError(
                f"the ZED's messages hold {points.shape[1]} keypoints, too few for their"
                " body_format"
            )
        # The state is "off" in a tracked person's first frame too, so it does not say whether the
        # id can be used.
        names = [
            str(ids[i]) if ids[i] != -1 and (tracking[i] or states[i] == TRACKED) else ""
            for i in kept
        ]
        return self.make_frame(
            message.stamp_ns(),
            arrival_ns,
            names,
            points,
            None,
            layout,
            message.text("header.frame_id"),
        )
