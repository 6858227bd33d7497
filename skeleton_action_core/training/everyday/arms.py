"""Puts a synthetic movement of the arms, from `arm_moves.yaml`, on a body."""

from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy.interpolate import PchipInterpolator

from ...skeleton.anatomy import FOREARM_M, UPPER_ARM_M
from ...skeleton.geometry import unit
from .figure import (
    ELBOWS,
    HIPS,
    OUTWARDS,
    RATE,
    SHOULDERS,
    WRISTS,
    drift,
    ease,
    frames_in,
    length,
    smoothed,
    trunk_axes,
    turned,
    yaw,
)
from .motion import Motion
from .tables import ArmKey, ArmMove, Swing

RETURN_S = (0.3, 0.9)
BLEND_S = 0.22  # between the body's own arm and the synthetic one
IN_FRONT = np.array([0.1, 0.0, 0.35])  # a rising hand passes in front of its shoulder
SHOULDER_SHARE = 0.14  # of the wrist's movement that the shoulder follows
FULL_TWIST_M = 0.45  # how much further forwards one hand is than the other
UNSTEADY_M = 0.028
SECOND_ARM_M = 0.02  # by how much it differs from the first
SHOWN_S = 0.45  # the least time for which a label is required


@dataclass(frozen=True)
class Plan:
    """One performance of a move. Times are seconds from its start."""

    times: list[float]  # at which the wrist reaches each place; the hold begins at the last
    places: list[np.ndarray]
    first_pass_s: float
    hold_s: float
    return_s: float
    hertz: float  # of the swing

    @property
    def hold_end_s(self) -> float:
        return self.times[-1] + self.hold_s

    @property
    def end_s(self) -> float:
        return self.hold_end_s + self.return_s


def perform(motion: Motion, move: ArmMove, start: int, rng: Generator) -> int:
    """Changes `motion` from frame `start`, which may be negative. Returns the frame of the end."""
    plan = _plan(move, rng)
    end = start + frames_in(plan.end_s + plan.first_pass_s / 2 * move.in_turn)
    frames = np.arange(max(start, 0), min(end, len(motion)))
    if len(frames) < 2:
        return end
    seconds = (frames - start) / RATE
    swing = _swing(move, move.swing, plan, seconds, rng) if move.swing else np.zeros((1, 2, 3))
    sides = [0, 1] if rng.random() < move.both else [int(rng.integers(2))]
    elbow_hint = rng.uniform(*move.elbow)
    points = motion.points[frames]
    for side in sides:
        lag_s = side * plan.first_pass_s / 2 if move.in_turn else 0.0
        own_seconds = (seconds - lag_s).clip(0, plan.end_s)
        _move_arm(points, side, plan, own_seconds, swing, elbow_hint, rng)
    _twist(points, motion.points[frames], np.radians(rng.uniform(*move.twist)))
    motion.points[frames] = points
    _label(motion, move, plan, start)
    return end


def _plan(move: ArmMove, rng: Generator) -> Plan:
    durations: list[float] = []
    places: list[np.ndarray] = []
    one_pass = [_place(key, rng) for key in move.keys]
    for _ in range(rng.integers(move.passes[0], move.passes[1] + 1)):
        places += [_place(key, rng) for key in move.keys] if move.varies else one_pass
        durations += [rng.uniform(*key.seconds) for key in move.keys]
    durations[0] = max(durations[0], BLEND_S)
    times = np.cumsum(durations).tolist()
    hertz = _log_uniform(move.swing.hertz, rng) if move.swing else 0.0
    hold_s = _log_uniform(np.add(move.hold, 0.02), rng)
    if hertz and move.label:
        hold_s = max(hold_s, 1.6 / hertz)
    first_pass_s = times[len(move.keys) - 1]
    return Plan(times, places, first_pass_s, hold_s, rng.uniform(*RETURN_S), hertz)


def _log_uniform(bounds: tuple[float, float] | np.ndarray, rng: Generator) -> float:
    return float(np.exp(rng.uniform(*np.log(bounds))))


def _place(key: ArmKey, rng: Generator) -> np.ndarray:
    place = rng.uniform(*key.wrist)
    return unit(place) * rng.uniform(*key.reach) if key.reach else place


def _swing(
    move: ArmMove, swing: Swing, plan: Plan, seconds: np.ndarray, rng: Generator
) -> np.ndarray:
    """(frames, 2, 3): what the swing adds to the elbow and to the wrist."""
    held_s = seconds - plan.times[-1]
    cycles = plan.hertz * held_s + rng.random() + 0.05 * drift(rng, len(seconds), 0.5)
    beat = np.sin(2 * np.pi * cycles) * (1 + 0.15 * drift(rng, len(seconds), 0.5))
    if move.label == "clap":  # the hands meet at the key, and cannot pass each other
        beat += 1
    during = ease(1 + held_s / 0.2) * ease(1 + (plan.hold_s - held_s) / 0.2)
    way = unit(rng.uniform(*swing.way)) * _log_uniform(swing.size, rng)
    shares = np.array([[rng.uniform(*swing.elbow)], [1.0]])
    return (beat * during)[:, None, None] * shares * way


def _move_arm(
    points: np.ndarray,
    side: int,
    plan: Plan,
    seconds: np.ndarray,
    swing: np.ndarray,
    elbow_hint: np.ndarray,
    rng: Generator,
) -> None:
    axes = trunk_axes(points) * OUTWARDS[side][:, None]
    joints = [ELBOWS[side], WRISTS[side]]
    shoulder = points[:, [SHOULDERS[side]]]
    own = (points[:, joints] - shoulder) @ axes.swapaxes(1, 2)

    wrist = _path(plan, own[0, 1], own[-1, 1], seconds, rng)
    wrist += rng.uniform(0, UNSTEADY_M) * drift(rng, len(seconds), 0.6, 3)
    elbow, wrist = _reach(wrist, elbow_hint)
    swung_elbow = UPPER_ARM_M * unit(elbow + swing[:, 0])
    swung_wrist = swung_elbow + FOREARM_M * unit(wrist + swing[:, 1] - swung_elbow)
    arm = np.stack([swung_elbow, swung_wrist], axis=1)

    share = ease(seconds / BLEND_S) * ease((plan.end_s - seconds) / BLEND_S)
    arm = own + share[:, None, None] * (arm - own)
    shoulder = shoulder + rng.uniform(0, SHOULDER_SHARE) * (arm - own)[:, 1:] @ axes
    points[:, [SHOULDERS[side]]] = shoulder
    points[:, joints] = shoulder + arm @ axes


def _twist(points: np.ndarray, before: np.ndarray, radians: float) -> None:
    """The trunk turns after a hand that goes forwards or back, and the hips turn half as far."""
    forwards = trunk_axes(before)[:, 2:]
    reach = ((points - before)[:, WRISTS] * forwards).sum(axis=2)
    angle = radians * smoothed(reach[:, 1] - reach[:, 0], 0.08) / FULL_TWIST_M
    for pair, share, carried in ((SHOULDERS, 1.0, (ELBOWS, WRISTS)), (HIPS, 0.5, ())):
        offsets = points[:, pair] - points[:, pair].mean(axis=1, keepdims=True)
        shift = turned(yaw(share * angle), offsets) - offsets
        for joints in (pair, *carried):
            points[:, joints] += shift


def _path(
    plan: Plan, first: np.ndarray, last: np.ndarray, seconds: np.ndarray, rng: Generator
) -> np.ndarray:
    """The wrist, from where it was, through the plan's places, to where it will be."""
    places = list(plan.places + rng.normal(0, SECOND_ARM_M / 2, 3))
    times = [0.0, *plan.times, plan.hold_end_s, plan.end_s]
    places = [first, *places, places[-1], last]
    path = PchipInterpolator(times, places)(seconds)
    rising = (seconds / times[1]).clip(0, 1)
    falling = ((seconds - plan.hold_end_s) / plan.return_s).clip(0, 1)
    for share, climb in ((rising, places[1] - first), (falling, last - places[-2])):
        path += (4 * share * (1 - share) * abs(climb[1]))[:, None] * IN_FRONT
    return path


def _reach(aim: np.ndarray, elbow_hint: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The elbow and wrist of an arm that gets as near to `aim` as it can."""
    direction = unit(aim)
    reach = length(aim)[:, None].clip(0.1, UPPER_ARM_M + FOREARM_M - 0.002)
    along = (UPPER_ARM_M**2 - FOREARM_M**2 + reach**2) / (2 * reach)
    aside = unit(elbow_hint - direction * (direction @ elbow_hint)[:, None])
    elbow = direction * along + aside * np.sqrt(UPPER_ARM_M**2 - along**2)
    return elbow, direction * reach


def _label(motion: Motion, move: ArmMove, plan: Plan, start: int) -> None:
    if not move.label:
        return
    swing_s = 1 / plan.hertz if plan.hertz else 0.0
    wait_s = move.evident_after_s + swing_s
    first = start + frames_in(plan.first_pass_s + wait_s)
    # Somebody who is already at it when they appear must be watched for as long.
    first = max(first, frames_in(wait_s))
    last = max(start + frames_in(plan.hold_end_s + 0.2), first + frames_in(SHOWN_S))
    brief = move.evident_after_s < 0
    motion.require(move.label, first, last, max(0.1, 0.35 * wait_s), 0.15 if brief else 0.5)
