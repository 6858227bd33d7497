"""What is known about human joints by their names."""

SIDES = ("left", "right")

# A joint that a tracker lacks is the mean of the visible joints in the first group that the tracker has.
# An empty group leaves it masked.
DERIVED: dict[str, list[list[str]]] = {
    "mid_shoulder": [["left_shoulder", "right_shoulder"]],
    "mid_hip": [["left_hip", "right_hip"]],
    "neck": [["left_shoulder", "right_shoulder"]],
    "pelvis": [["left_hip", "right_hip"]],
    "spine": [["left_shoulder", "right_shoulder", "left_hip", "right_hip"]],
    "head": [["nose", "left_ear", "right_ear"], ["nose"], ["left_ear", "right_ear"], ["left_eye", "right_eye"], []],
    "nose": [["head"]],
    **{
        f"{side}_{joint}": [[f"{side}_{neighbour}"]]
        for side in SIDES
        for joint, neighbour in [("wrist", "hand"), ("hand", "wrist"), ("ankle", "foot"), ("foot", "ankle")]
    },
}

# A typical adult's, in metres. They give a body's size in any unit, and show up a joint that has strayed.
BONES_M: list[tuple[str, str, float]] = [
    ("left_shoulder", "right_shoulder", 0.35),
    *(
        (f"{side}_{upper}", f"{side}_{lower}", length)
        for side in SIDES
        for upper, lower, length in [
            ("shoulder", "elbow", 0.28),
            ("elbow", "wrist", 0.26),
            ("shoulder", "hip", 0.48),
            ("hip", "knee", 0.43),
            ("knee", "ankle", 0.40),
        ]
    ),
    *((f"{side}_shoulder", top, 0.30) for side in SIDES for top in ("head", "nose", f"{side}_ear")),
]


def opposite(joint: str) -> str:
    """The same joint on the other side of the body."""
    side, _, rest = joint.partition("_")
    return f"{SIDES[side == 'left']}_{rest}" if side in SIDES else joint


def is_leg(joint: str) -> bool:
    return joint.endswith(("_knee", "_ankle", "_foot", "_toe", "_heel"))
