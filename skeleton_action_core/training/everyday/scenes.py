"""Draws scenes: a few seconds of one made-up person, joined from real and synthetic movement."""

from collections.abc import Mapping
from typing import TypeVar

import numpy as np
from numpy.random import Generator

from ...labels import FALL, IDLE, LYING, SITTING, STANDING
from .arms import perform
from .captures import Library
from .falls import LEAD_IN_S, hastened, simulate_falls
from .figure import (
    BONES_M,
    LEVEL,
    PELVIS,
    RATE,
    TWINS,
    ease,
    facing_ahead,
    frames_in,
    heading,
    smoothed,
    turned,
    with_bones,
    yaw,
)
from .legs import body_move
from .marking import allow_held_arms
from .motion import LABELS, Motion, actions, joined, postures
from .tables import ARM_MOVES, BODY_MOVES, ArmMove, BodyMove

SCENE_S = 10.0
EXCERPT_S = 7.0
FALLS = 1500
HASTENED = 0.35  # falls that are made from a lying down, for each simulated one
REAL_LYING_DOWN = 0.25  # the share of those that start from real movement
SPEED = 1.25  # real movement is played up to this many times faster or slower
BONE_SPREAD = 0.06
BLEND_S = (0.3, 0.7)
# How often each source supplies the next part of a scene. The rest are kinds in the library.
GESTURES = "gestures"
BODY_MOVE = "body move"
REAL_ACTION = "real action"
SOURCES = {
    GESTURES: 9.0,
    BODY_MOVE: 4.5,
    REAL_ACTION: 4.5,
    FALL: 2.5,
    "chores": 2.0,
    "lively": 1.5,
    "travel": 1.2,
    "calm": 0.7,
    "seated": 0.6,
    "exercise": 0.5,
    "kard": 0.5,
}
# What gestures are laid over: kinds in the library, and moves in `body_moves.yaml`.
GESTURE_BODIES = {
    "calm": 6.0,
    "seated": 0.8,
    "sit about": 1.7,
    "walk": 1.9,
    "run": 0.35,
    "march": 0.35,
    "jog": 0.2,
}
ON_THE_SPOT = 0.6  # the share of real runs that go nowhere, and of synthetic ones with real arms
BUSY_ARMS = 0.3  # the share of synthetic body moves during which the arms do something else

Move = TypeVar("Move", ArmMove, BodyMove)


class Scenes:
    def __init__(self, library: Library, rng: Generator, falls: int = FALLS) -> None:
        self._library = dict(library)
        self._rng = rng
        self._real_actions = [label for label in LABELS if label in library]
        self._library[FALL] = simulate_falls([self._before_a_fall() for _ in range(falls)], rng)
        self._library[FALL] += [self._hastened_fall() for _ in range(round(HASTENED * falls))]

    def draw(self) -> Motion:
        parts = [self._part()]
        for _ in range(8):
            if sum(map(len, parts)) >= frames_in(SCENE_S):
                break
            part = self._part()
            if part.postures[0] == parts[-1].postures[-1] != postures(LYING):
                parts.append(self._following(parts[-1], part))
        scene = joined(parts)
        bones = BONES_M * np.exp(self._rng.normal(0, BONE_SPREAD, len(BONES_M)))
        scene.points = with_bones(scene.points, (bones + bones[TWINS]) / 2)
        return scene

    def _part(self) -> Motion:
        source = self._choose(SOURCES)
        if source == GESTURES:
            motion = self._gestures(self._gesture_body(), ARM_MOVES)
        elif source == BODY_MOVE:
            motion = self._body_move(self._move(BODY_MOVES.moves))
        elif source == REAL_ACTION:
            motion = self._excerpt(str(self._rng.choice(self._real_actions)))
        else:
            motion = self._excerpt(source)
        return motion.mirrored() if self._rng.random() < 0.5 else motion

    def _choose(self, odds: Mapping[str, float]) -> str:
        weights = np.array(list(odds.values()))
        return list(odds)[self._rng.choice(len(odds), p=weights / weights.sum())]

    def _move(self, moves: Mapping[str, Move]) -> Move:
        return moves[self._choose({name: move.odds for name, move in moves.items()})]

    def _excerpt(self, kind: str) -> Motion:
        """For a label, it includes a moment of that action."""
        motions = self._library[kind]
        motion = motions[self._rng.integers(len(motions))]
        frames = frames_in(EXCERPT_S)
        first = int(self._rng.integers(max(1, len(motion) - frames)))
        if kind in LABELS and kind != FALL:
            moment = int(self._rng.choice(np.flatnonzero(motion.actions == actions(kind))))
            lead = int(self._rng.integers(frames // 3, frames * 3 // 4))
            first = max(0, moment - lead)
        if kind == FALL:
            first = 0
            frames = len(motion)
        motion = motion[first : first + frames].at_speed(SPEED ** self._rng.uniform(-1, 1))
        if kind == "run" and self._rng.random() < ON_THE_SPOT:
            motion.points -= smoothed(motion.points[:, [PELVIS]], 0.1) * LEVEL
        return motion

    def _body_move(self, move: BodyMove) -> Motion:
        upper_body = self._excerpt("calm")
        if move.label == "run" and self._rng.random() < ON_THE_SPOT:
            upper_body = self._excerpt("run")
        elif self._rng.random() < BUSY_ARMS:
            near_misses = {name: arms for name, arms in ARM_MOVES.items() if not arms.label}
            upper_body = self._gestures(upper_body, near_misses)
        motion = body_move(move, upper_body.points, self._rng)
        allow_held_arms(motion)
        return motion

    def _gesture_body(self) -> Motion:
        kind = self._choose(GESTURE_BODIES)
        if kind not in BODY_MOVES.moves:
            return self._excerpt(kind)
        return body_move(BODY_MOVES.moves[kind], self._excerpt("calm").points, self._rng)

    def _gestures(self, body: Motion, moves: Mapping[str, ArmMove]) -> Motion:
        """One after another. The first may have begun before the person came into view."""
        rng = self._rng
        start = frames_in(rng.uniform(-1.2, 0) if rng.random() < 0.2 else rng.uniform(0, 1.2))
        while start < len(body) - frames_in(2.0):
            start = perform(body, self._move(moves), start, rng)
            start += frames_in(rng.uniform(-0.3, 1.8))
        allow_held_arms(body)
        return body

    def _before_a_fall(self) -> Motion:
        """Standing, walking or sitting, for a moment or for a few seconds."""
        while True:
            motion = self._gesture_body() if self._rng.random() < 0.7 else self._excerpt("walk")
            motion = motion[: frames_in(self._rng.uniform(*LEAD_IN_S))]
            calm = motion.may_be(IDLE, "walk")[-1]
            if calm and motion.postures[-1] in (postures(STANDING), postures(SITTING)):
                return motion

    def _hastened_fall(self) -> Motion:
        moves = {name: move for name, move in BODY_MOVES.moves.items() if name.startswith("lie ")}
        while True:
            real = self._rng.random() < REAL_LYING_DOWN
            motion = self._excerpt("lie_down") if real else self._body_move(self._move(moves))
            fall = hastened(motion, self._rng)
            if fall:
                return fall

    def _following(self, earlier: Motion, motion: Motion) -> Motion:
        """Placed where the earlier one ended, and blending out of its last pose."""
        last = earlier.points[-1]
        points = turned(yaw(heading(last)), facing_ahead(motion.points)) + LEVEL * last[PELVIS]
        seconds = np.arange(1, len(points) + 1) / RATE
        fading = 1 - ease(seconds / self._rng.uniform(*BLEND_S))
        result = motion[:]
        result.points = points + fading[:, None, None] * (last - points[0])
        # What went before is still the better part of the window.
        result.actions[fading > 0] |= earlier.actions[-1]
        return result
