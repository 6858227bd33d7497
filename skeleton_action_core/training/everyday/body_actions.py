"""Synthetic actions of the whole body. Each moves a puppet from `start`, labels it, and returns when it is over."""

import numpy as np
from numpy.random import Generator

from .puppet import Puppet, drift, ease
from .stances import HOLDING, resting_arms, seated_legs, standing_legs

SETTING_OFF_S = 1.1  # a step or two is not yet walking


def walk(puppet: Puppet, rng: Generator, start: float) -> float:
    hold, hertz, stride = rng.uniform(0, 5.5), rng.uniform(0.45, 1.2), rng.uniform(0.16, 0.48)
    going = puppet.swell(start, 0.4, hold, 0.4)
    phase = 2 * np.pi * (hertz * puppet.seconds + rng.random()) + 0.15 * drift(rng, puppet.seconds, 0.4)
    knee, arm_swing = rng.uniform(0.45, 0.9) + 0.6 * stride, rng.uniform(0.05, 0.55) * stride
    for side in (0, 1):
        own = phase + np.pi * side
        lift = ((1 + np.cos(own + 0.45)) / 2) ** 3  # the knee bends as the leg swings forwards
        gait = np.stack([0.1 + stride * np.sin(own) + 0.15 * lift, 0.01 + 0 * own, 0.12 + knee * lift], 1)
        puppet.legs[:, side] += going[:, None] * (gait - puppet.legs[:, side])
        hanging = puppet.wrists[:, side, 1].mean() < -0.48
        puppet.wrists[:, side, 2] -= going * arm_swing * np.sin(own) * (1 if hanging else 0.1)
    puppet.trunk += going[:, None] * (
        np.sin(phase)[:, None] * rng.uniform(0, [0, 0.05, 0.14]) + [rng.uniform(0, 0.12), 0, 0]
    )
    puppet.speed = going * 3.4 * stride * hertz
    puppet.heading = puppet.heading + np.cumsum(going * drift(rng, puppet.seconds, 0.25)) * rng.uniform(0, 0.025)
    puppet.label("walk", start + SETTING_OFF_S, start + hold + 0.7)
    return start + hold + 0.8


def change_seat(puppet: Puppet, rng: Generator, start: float) -> float:
    """Sits down, or stands up."""
    seconds = rng.uniform(0.6, 1.9)
    puppet.seated = not puppet.seated
    puppet.steer(
        puppet.legs, start + 0.15 * seconds, [(0.75 * seconds, (seated_legs if puppet.seated else standing_legs)(rng))]
    )
    stoop, settled = rng.uniform(0.15, 0.85), rng.normal(0, 0.15 if puppet.seated else 0.04)
    middle = 0.55 if puppet.seated else 0.4
    puppet.steer(puppet.trunk[:, 0], start, [(middle * seconds, stoop), ((1.1 - middle) * seconds, settled)])
    arms, support = resting_arms(rng, puppet.seated, 0.2), rng.uniform([0, -0.52, -0.25], [0.15, -0.35, 0.25])
    puppet.steer(puppet.wrists, start, [(0.5 * seconds, support), (0.6 * seconds, arms[:, 0])])
    puppet.steer(puppet.elbows, start, [(seconds, arms[:, 1])])
    puppet.label(
        "sit_down" if puppet.seated else "stand_up",
        start + (0.85 if puppet.seated else 0.35) * seconds,
        start + 1.1 * seconds + 0.35,
    )
    return start + 1.1 * seconds + 0.35


def bend(puppet: Puppet, rng: Generator, start: float) -> float:
    down, hold, up = rng.uniform([0.45, 0, 0.45], [1.3, 1.1, 1.3])
    depth, crouch = puppet.swell(start, down, hold, up), rng.random() ** 0.7
    puppet.trunk[:, 0] += depth * rng.uniform(0.85 - 0.65 * crouch**2, 1.75 - 0.55 * crouch)
    puppet.trunk[:, 1:] += depth[:, None] * rng.normal(0, 0.15, 2)
    puppet.legs += depth[:, None, None] * (
        [0.2, 0, 0.1] + crouch * rng.normal([1.5, 0.2, 2.45], [0.35, 0.22, 0.2], (2, 3))
    )
    for side in (0, 1):
        aim = (
            rng.uniform([-0.12, -0.55, -0.05], [0.1, -0.45, 0.3]) if rng.random() < 0.75 else np.array([0, -0.3, -0.25])
        )
        puppet.wrists[:, side] += depth[:, None] * (aim - puppet.wrists[:, side])
    puppet.heading = puppet.heading + ease((puppet.seconds - start) / (down + hold + up)) * rng.normal(0, 0.6)
    if rng.random() < 0.4:  # and comes up holding something
        puppet.steer(puppet.wrists, start + down + hold, [(up, rng.normal(HOLDING[0], 0.05))])
    puppet.label("bend", start + 0.7 * down, start + down + hold + up + 0.1)
    return start + down + hold + up + 0.1


def kick(puppet: Puppet, rng: Generator, start: float) -> float:
    side, (lift, snap, drop) = int(rng.integers(2)), rng.uniform([0.15, 0.1, 0.25], [0.4, 0.3, 0.6])
    height, sideways = rng.uniform(0.65, 1.6), rng.random() < 0.3
    chamber = [rng.uniform(-0.3, 1) * height, 0.3 * sideways, rng.uniform(0.3, 1.7)]
    strike = [0.3 * height, 0.8 * height, 0.1] if sideways else [height, rng.normal(0, 0.1), 0.1]
    end = puppet.steer(puppet.legs[:, side], start, [(lift, chamber), (snap, strike), (drop, None)])
    balance = rng.random() * puppet.swell(start, lift + snap, 0, drop)[:, None]
    puppet.trunk += balance * ([0, 0.5 * (2 * side - 1), 0] if sideways else [-0.25, 0, 0])
    puppet.wrists += balance[..., None] * rng.uniform([0, 0, -0.2], [0.3, 0.3, 0.3], (2, 3))
    puppet.label("kick", start + lift + 0.5 * snap, end + 0.1)
    return end + 0.1


def shift(puppet: Puppet, rng: Generator, start: float) -> float:
    """Not an action: another posture, a lean, a turn on the spot, one small step."""
    seconds = rng.uniform(0.5, 1.6)
    lean = rng.normal([0.1, 0, 0], [0.25, 0.12, 0.3] if puppet.seated else [0.1, 0.08, 0.35])
    puppet.steer(puppet.trunk, start, [(seconds, lean), (seconds, lean if rng.random() < 0.5 else None)])
    side = int(rng.integers(2))
    moved = puppet.legs[0, side] + rng.normal(0, [0.15, 0.2, 0.4] if puppet.seated else [0.12, 0.08, 0.05])
    puppet.steer(
        puppet.legs[:, side],
        start,
        [(seconds / 2, moved + rng.random() * np.array([0.2, 0, 0.45])), (seconds / 2, moved)],
    )
    puppet.heading = puppet.heading + ease((puppet.seconds - start) / (2 * seconds)) * rng.normal(
        0, 0.15 if puppet.seated else 0.7
    )
    return start + 2 * seconds


def shuffle(puppet: Puppet, rng: Generator, start: float) -> float:
    """Not an action: a few small steps, to turn round or to make room."""
    seconds, hertz = rng.uniform(0.6, 1.8), rng.uniform(0.6, 1.1)
    going, step = puppet.swell(start, 0.3, seconds - 0.6, 0.3), rng.uniform([0.05, -0.05, 0.15], [0.3, 0.2, 0.6])
    for side in (0, 1):
        lift = np.sin(2 * np.pi * hertz * (puppet.seconds - start) + np.pi * side).clip(0, 1) ** 2
        puppet.legs[:, side] += (going * lift)[:, None] * step
    puppet.speed = going * rng.uniform(-0.3, 0.25)
    puppet.heading = puppet.heading + ease((puppet.seconds - start) / seconds) * rng.uniform(-1.5, 1.5) * seconds
    return start + seconds


def lunge(puppet: Puppet, rng: Generator, start: float) -> float:
    """Not an action: one long step or a leg left behind, as when reaching for something."""
    times, side = rng.uniform([0.4, 0.2, 0.4], [1.0, 2.0, 1.0]), int(rng.integers(2))
    share = puppet.swell(start, *times)[:, None]
    puppet.legs[:, side] += share * rng.uniform([-0.6, -0.15, 0], [0.45, 0.45, 0.5])
    puppet.legs[:, 1 - side] += share * rng.uniform([0, -0.2, 0], [0.4, 0.15, 0.4])
    puppet.trunk += share * rng.normal([0.15, 0, 0], [0.12, 0.15, 0.3])
    puppet.heading = puppet.heading + share[:, 0] * rng.normal(0, 0.6)
    return start + times.sum()


def stay(puppet: Puppet, rng: Generator, start: float) -> float:
    """Not an action: nothing at all."""
    return start + rng.uniform(1, 5)
