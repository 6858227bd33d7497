"""KARD's and PRECOG's recordings as pieces of movement under the shipped labels."""

from collections import defaultdict
from dataclasses import replace

import numpy as np

from ...model.spec import IDLE, IGNORE
from ...skeleton.activity import active_span
from ...skeleton.layout import load_layout
from ...skeleton.resampling import resample, unpack
from ...sources.datasets.dataset import Example
from ...sources.recording import Segment
from ...streaming.performances import actors, performances
from .body_actions import SETTING_OFF_S
from .puppet import BASE, RATE, TOP, Piece

# KARD's single arm sweep and its paper toss are left out: they are neither clearly an action of ours nor clearly not.
LABELS = {
    **dict.fromkeys(["high_arm_wave", "two_hand_wave"], "wave"),
    **dict.fromkeys(["catch_cap", "draw_x", "draw_tick", "take_umbrella"], IDLE),
    **dict.fromkeys(["right_punch", "left_punch", "back_fist"], "punch"),
    **dict.fromkeys(["forward_kick", "side_kick"], "kick"),
    **{f"{side}_{way}_kick": "kick" for side in ("left", "right") for way in ("front", "side")},
    **{name: name for name in ("bend", "walk", "phone_call", "drink", "sit_down", "stand_up")},
    "hand_clap": "clap",
    "high_throw": "throw",
    "elbow_strike": IGNORE,
}
FIGHT = "fight"  # PRECOG's streams, each of several punches and kicks


def real_pieces(examples: list[Example]) -> dict[str, list[Piece]]:
    pieces = defaultdict(list)
    for example in examples:
        if example.label and example.label not in LABELS:
            continue
        person = actors(performances(example.recording.frames(), load_layout("body"), 3))[0]
        rows = resample(person.arrivals, person.rows, np.arange(0, person.arrivals[-1], 1 / RATE))
        points, weights = unpack(rows)
        if not weights.all():
            continue
        if example.label:
            label = LABELS[example.label]
            pieces[label].append(Piece(points, _find_action(points, label), ends_seated=label == "sit_down"))
        else:
            pieces[FIGHT].append(Piece(points, [replace(part, label=LABELS[part.label]) for part in example.segments]))
    return dict(pieces)


def _find_action(points: np.ndarray, label: str) -> list[Segment]:
    """KARD's clips are loosely trimmed."""
    if label == IDLE:
        return []
    if label == "walk":
        path = points[:, BASE]
        moving = np.flatnonzero(np.linalg.norm(path[10:] - path[:-10], axis=1) > 0.1) + 5
        return [Segment(moving[0] / RATE + SETTING_OFF_S, moving[-1] / RATE, label)]
    start, end = active_span(
        points - points[:, [TOP]], 0.8 if label in ("wave", "drink", "phone_call", "throw") else 0.5, 0.3
    )
    start += {"phone_call": 30, "drink": 12, "clap": 8, "sit_down": 8}.get(
        label, 0
    )  # at first these could still be anything
    return [
        Segment(start / RATE, max(end + (12 if label in ("sit_down", "stand_up") else 3), start + 15) / RATE, label)
    ]
