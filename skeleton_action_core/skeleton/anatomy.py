"""What is known about human joints by their names."""

from collections.abc import Sequence

SIDES = ("left", "right")

# A joint that a tracker lacks is the mean of the visible joints in the first group that the tracker
# has.
# An empty group leaves it masked.
DERIVED: dict[str, list[list[str]]] = {
    "mid_shoulder": [["left_shoulder", "right_shoulder"]],
    "mid_hip": [["left_hip", "right_hip"]],
    "neck": [["left_shoulder", "right_shoulder"]],
    "pelvis": [["left_hip", "right_hip"]],
    "spine": [["left_shoulder", "right_shoulder", "left_hip", "right_hip"]],
    "head": [
        ["nose", "left_ear", "right_ear"],
        ["nose"],
        ["left_ear", "right_ear"],
        ["left_eye", "right_eye"],
        [],
    ],
    "nose": [["head"]],
    **{
        f"{side}_{joint}": [[f"{side}_{neighbour}"]]
        for side in SIDES
        for joint, neighbour in [
            ("wrist", "hand"),
            ("hand", "wrist"),
            ("ankle", "foot"),
            ("foot", "ankle"),
        ]
    },
}

# A typical adult's measurements, in metres.
HEIGHT_M = 1.7
SHOULDER_WIDTH_M = 0.35
HIP_WIDTH_M = 0.2
TRUNK_M = 0.48
NECK_M = 0.21  # from between the shoulders to the middle of the head
SHOULDER_TO_HEAD_M = 0.3
UPPER_ARM_M = 0.28
FOREARM_M = 0.26
THIGH_M = 0.43
SHIN_M = 0.4


def _bones_of(side: str) -> list[tuple[str, str, float]]:
    shoulder = f"{side}_shoulder"
    return [
        (shoulder, f"{side}_elbow", UPPER_ARM_M),
        (f"{side}_elbow", f"{side}_wrist", FOREARM_M),
        (shoulder, f"{side}_hip", TRUNK_M),
        (f"{side}_hip", f"{side}_knee", THIGH_M),
        (f"{side}_knee", f"{side}_ankle", SHIN_M),
        *((shoulder, top, SHOULDER_TO_HEAD_M) for top in ("head", "nose", f"{side}_ear")),
    ]


# Bones between joints that trackers send. They give a body's size in any unit, and show up a joint
# that has strayed.
BONES_M = [
    ("left_shoulder", "right_shoulder", SHOULDER_WIDTH_M),
    *_bones_of("left"),
    *_bones_of("right"),
]
_MIDLINE_BONES_M = [
    ("mid_shoulder", "head", NECK_M),
    ("mid_shoulder", "mid_hip", TRUNK_M),
    *(("mid_shoulder", f"{side}_shoulder", SHOULDER_WIDTH_M / 2) for side in SIDES),
    *(("mid_hip", f"{side}_hip", HIP_WIDTH_M / 2) for side in SIDES),
]


def bone_length_m(joint: str, parent: str) -> float:
    """For a joint of the `body` layout."""
    bones = BONES_M + _MIDLINE_BONES_M
    return next(length for upper, lower, length in bones if (upper, lower) == (parent, joint))


def opposite(joint: str) -> str:
    """The same joint on the other side of the body."""
    side, _, rest = joint.partition("_")
    if side not in SIDES:
        return joint
    return f"right_{rest}" if side == "left" else f"left_{rest}"


def twin_indices(joints: Sequence[str]) -> list[int]:
    """For each joint, the place of the same joint on the other side, or else its own."""
    twins = [opposite(joint) if opposite(joint) in joints else joint for joint in joints]
    return [joints.index(twin) for twin in twins]


def is_leg(joint: str) -> bool:
    return joint.endswith(("_knee", "_ankle", "_foot", "_toe", "_heel"))
