"""Joins real and synthetic pieces into the stream of one made-up person."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from numpy.random import Generator

from ...model.spec import IDLE
from ...skeleton.anatomy import opposite
from ...skeleton.layout import load_layout
from ...skeleton.resampling import resample
from ...sources.recording import Segment
from ..augmentation import turns
from . import arm_actions as arms
from . import arm_habits as habits
from . import body_actions as body
from .puppet import ANKLES, BASE, ELBOWS, HIPS, RATE, SHOULDERS, WRISTS, Piece, Puppet, ease, turned, unit
from .real_pieces import FIGHT
from .stances import LONGEST_S, at_rest

Action = Callable[[Puppet, Generator, float], float]
BODY = load_layout("body")
TWINS = [BODY.joints.index(opposite(joint)) for joint in BODY.joints]
BONES_M = np.array([0, 0.21, *[0.175, 0.28, 0.26] * 2, 0.48, *[0.1, 0.43, 0.41] * 2])
HURRIED = 0.35  # the share of movements that run straight into the next

# What may come next: the name of the real pieces, if there are any, the synthetic action, and how often.
ARMS: list[tuple[str, Action, float]] = [
    ("wave", arms.wave, 2.4),
    ("clap", arms.clap, 2.4),
    ("throw", arms.throw, 2.0),
    ("drink", arms.drink, 0.6),
    ("phone_call", arms.phone_call, 0.5),
    ("", arms.punch, 0.6),
    (IDLE, habits.reach, 1.6),
    ("", habits.push, 0.6),
    ("", habits.trace, 1.4),
    ("", habits.rearrange, 1.8),
    ("", habits.swing, 0.4),
    ("", habits.talk, 1.2),
    ("", habits.ponder, 0.9),
    ("", habits.gesture, 1.0),
    ("", habits.groom, 0.7),
    ("", body.shift, 1.2),
    ("", body.stay, 2.5),
]
STANDING = [
    *ARMS,
    ("walk", body.walk, 3.5),
    ("", body.shuffle, 1.2),
    ("", body.lunge, 0.8),
    ("bend", body.bend, 2.2),
    ("kick", body.kick, 0.7),
    (FIGHT, arms.punch, 0.4),
    ("sit_down", body.change_seat, 1.7),
]
SEATED = [
    *((name, action, odds * (0.6 if name else 1)) for name, action, odds in ARMS),
    ("stand_up", body.change_seat, 5),
]


def scene(rng: Generator, real: dict[str, list[Piece]], real_share: float, seconds: float) -> Piece:
    bones = BONES_M * np.exp(rng.normal(0, 0.06, len(BONES_M)))
    bones = (bones + bones[TWINS]) / 2
    seated, hurried = rng.random() < 0.3, False
    parts: list[np.ndarray] = []
    segments: list[Segment] = []
    while (start := sum(map(len, parts)) / RATE) < seconds:
        if cut := bool(parts) and rng.random() < 0.04:  # the tracker's id jumps to somebody close by
            seated = rng.random() < 0.5
        piece = _next_piece(rng, real, real_share, seated, at_once=not parts)
        if hurried:
            piece = _without_lead_in(piece, rng)
        if hurried := rng.random() < HURRIED:
            piece = _without_rest(piece, rng)
        points = _with_bones(piece.points, bones)
        parts.append(
            _follow(parts[-1][-1], points, 0.01 if cut else rng.uniform(0.3, 0.8)) if parts else _ahead(points)
        )
        length, seated = len(points) / RATE, piece.ends_seated
        segments += [Segment(start + max(s.start, 0), start + min(s.end, length), s.label) for s in piece.segments]
    return Piece(np.concatenate(parts), [segment for segment in segments if segment.end > segment.start])


def _next_piece(rng: Generator, real: dict[str, list[Piece]], real_share: float, seated: bool, at_once: bool) -> Piece:
    choices = SEATED if seated else STANDING
    odds = np.array([odds for *_, odds in choices])
    name, action, _ = choice = choices[rng.choice(len(choices), p=odds / odds.sum())]
    puppet = at_rest(
        rng, seated, 0.7 if action in (body.stay, body.shift, habits.ponder) else 0.55 if action is body.walk else 0.2
    )
    if name in real and rng.random() < (1.0 if name == FIGHT else real_share):
        piece = _varied(real[name][rng.integers(len(real[name]))], rng, 1.0 if name == FIGHT else 1.25)
        arms_only = name in [entry[0] for entry in ARMS]
        if name == "walk" and rng.random() < 0.5:  # real legs, carrying something
            return replace(piece, points=_graft(piece.points, at_rest(rng, False, 1.0).piece(LONGEST_S).points))
        return _with_arms(puppet, piece) if arms_only and (seated or rng.random() < 0.3) else piece
    start = rng.uniform(-0.5, 0.6) if action is body.walk and at_once else rng.uniform(0.1, 0.9)
    end = action(puppet, rng, start)
    if choice[1] is body.walk and rng.random() < 0.25:  # hands stay busy on the way
        (habits.gesture if rng.random() < 0.7 else habits.groom)(puppet, rng, rng.uniform(0, end / 2))
    return puppet.piece(max(0.5, end + max(0.0, rng.uniform(-0.5, 1.2))))


def _without_lead_in(piece: Piece, rng: Generator) -> Piece:
    if not piece.segments:
        return piece
    lead_s = 1.3 if piece.segments[0].label == "sit_down" else rng.uniform(0.6, 1.3)
    frames = max(0, round((piece.segments[0].start - lead_s) * RATE))
    segments = [replace(s, start=s.start - frames / RATE, end=s.end - frames / RATE) for s in piece.segments]
    return replace(piece, points=piece.points[frames:], segments=segments)


def _without_rest(piece: Piece, rng: Generator) -> Piece:
    if not piece.segments:
        return piece
    last = piece.segments[-1]
    return replace(
        piece, points=piece.points[: round(max(last.end - rng.uniform(0, 0.4), last.start + 0.5, 0.5) * RATE)]
    )


def _varied(piece: Piece, rng: Generator, haste: float) -> Piece:
    """At another speed, and perhaps with the other hand. KARD's actors are slow, hence `haste`."""
    speed, frames = haste * 1.35 ** rng.uniform(-1, 1), np.arange(len(piece.points), dtype=float)
    points = resample(frames, piece.points, np.arange(0, frames[-1], speed))
    if rng.random() < 0.5:
        points = points[:, TWINS] * [-1, 1, 1]
    segments = [replace(part, start=part.start / speed, end=part.end / speed) for part in piece.segments]
    return Piece(_ahead(points), segments, piece.ends_seated)


def _with_arms(puppet: Puppet, piece: Piece) -> Piece:
    """A real person's arms on a synthetic body."""
    points = _graft(puppet.piece(len(piece.points) / RATE).points, piece.points)
    return Piece(points, piece.segments, puppet.seated)


def _graft(body: np.ndarray, arms: np.ndarray) -> np.ndarray:
    """`body`, with the arms of `arms` turned to face its way. It is as long as the shorter."""
    body, arms = body[: len(arms)].copy(), arms[: len(body)]
    turn = turns(heading(body) - heading(arms), 2, 0)
    for joints in (ELBOWS, WRISTS):
        body[:, joints] = body[:, SHOULDERS] + turned(turn, arms[:, joints] - arms[:, SHOULDERS])
    return body


def _with_bones(points: np.ndarray, bones: np.ndarray) -> np.ndarray:
    """Most of the way to the given lengths, so that some of a real tracker's stretching stays."""
    result = points.copy()
    for joint, parent in BODY.edges:
        bone = points[:, joint] - points[:, parent]
        stretch = np.linalg.norm(bone, axis=1, keepdims=True) + 1e-6
        result[:, joint] = result[:, parent] + unit(bone) * bones[joint] * (stretch / np.median(stretch)) ** 0.7
    return result - [0, 1, 0] * result[0, ANKLES].min(0)


def heading(pose: np.ndarray) -> np.ndarray:
    """Of (..., 15, 3) poses; 0 faces +z."""
    left = pose[..., SHOULDERS[0], :] - pose[..., SHOULDERS[1], :] + pose[..., HIPS[0], :] - pose[..., HIPS[1], :]
    return np.arctan2(-left[..., 2], left[..., 0])


def _ahead(points: np.ndarray) -> np.ndarray:
    """Starting above the origin, facing +z."""
    return (points - [1, 0, 1] * points[0, BASE]) @ turns(-heading(points[0]), 2, 0).T


def _follow(last: np.ndarray, points: np.ndarray, seconds: float) -> np.ndarray:
    """Placed where the last pose was, and blending out of it."""
    points = _ahead(points) @ turns(heading(last), 2, 0).T + [1, 0, 1] * last[BASE]
    fading = 1 - ease(np.arange(1, len(points) + 1) / RATE / seconds)
    return points + fading[:, None, None] * (last - points[0])
