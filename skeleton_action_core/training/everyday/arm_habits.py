"""Synthetic arm movements that are no action. Each moves a puppet from `start`, and returns when it is over."""

import numpy as np
from numpy.random import Generator

from .arm_actions import hold_arm, rhythm, sides
from .puppet import RATE, Puppet, drift, ease, unit
from .stances import resting_arms


def reach(puppet: Puppet, rng: Generator, start: float) -> float:
    """Pointing, pushing, taking something, raising a hand, stretching."""
    times = (rng.uniform(0.45, 1.3), rng.uniform(0, 2), rng.uniform(0.5, 1.3))
    aim = unit(rng.uniform([-0.5, -0.8, 0], [1, 1, 1])) * rng.uniform(0.35, 0.6)
    wander = rng.uniform(0, 0.06) * drift(rng, puppet.seconds, 0.5, 3)
    for side in sides(rng, 0.3):
        end = hold_arm(puppet, side, start, times, aim + wander, np.array([0.6, -1, -0.2]))
    puppet.trunk[:, 0] += rng.uniform(-0.05, 0.25) * puppet.swell(start, *times)
    return end


def push(puppet: Puppet, rng: Generator, start: float) -> float:
    """A hand that goes out and back like a punch, but slowly."""
    times = (rng.uniform(0.4, 0.9), rng.uniform(1.5, 3.5), rng.uniform(0.4, 0.9))
    near, far = rng.uniform([[-0.1, -0.25, 0.1], [-0.12, -0.2, 0.45]], [[0.12, 0.05, 0.25], [0.2, 0.12, 0.55]])
    share = ease(0.5 + np.sin(rhythm(puppet, rng, start + 3 * rng.random(), rng.uniform(0.2, 0.7))) * 0.7)[:, None]
    for side in sides(rng, 0.3):
        end = hold_arm(puppet, side, start, times, near + share * (far - near), np.array([0.5, -1, -0.2]))
    return end


def trace(puppet: Puppet, rng: Generator, start: float) -> float:
    """Signs that the model is not taught: a hand that swipes, or draws a shape in the air, without repeating itself."""
    corners, depth = int(rng.integers(2, 6)), rng.uniform(0.22, 0.48)
    size, first = rng.uniform(0.12, 0.35, 2), rng.uniform(0, 2 * np.pi)
    angles = first + rng.choice([-1, 1]) * np.arange(corners) * (np.pi if corners == 2 else rng.uniform(1.2, 2.2))
    flat = rng.uniform([-0.12, -0.2], [0.2, 0.1]) + size * np.stack([np.cos(angles), np.sin(angles)], 1)
    pace, lift, drop = rng.uniform([0.2, 0.3, 0.3], [0.7, 0.8, 0.8])
    moves = [(pace if index else lift, [*point, depth]) for index, point in enumerate(flat)]
    for side in sides(rng, 0.2):
        end = puppet.steer(puppet.wrists[:, side], start, [*moves, (drop, None)])
        puppet.steer(puppet.elbows[:, side], start, [(lift, [0.5, -1, 0]), (end - start - lift, None)])
    return end


def gesture(puppet: Puppet, rng: Generator, start: float) -> float:
    """Hands that move while their owner talks or works."""
    times = (rng.uniform(0.4, 0.9), rng.uniform(0.5, 4), rng.uniform(0.4, 0.9))
    home, size, hertz = (
        rng.uniform([-0.1, -0.42, 0.15], [0.15, -0.12, 0.38]),
        rng.uniform(0.005, 0.07),
        rng.uniform(0.4, 1.4),
    )
    for side in sides(rng, 0.6):
        end = hold_arm(
            puppet, side, start, times, home + size * drift(rng, puppet.seconds, hertz, 3), np.array([0.5, -1, -0.4])
        )
    return end


def groom(puppet: Puppet, rng: Generator, start: float) -> float:
    """A brief touch of the face, the hair or the other arm."""
    times = (rng.uniform(0.4, 0.9), rng.uniform(0.05, 0.7), rng.uniform(0.4, 0.9))
    spot = rng.uniform([-0.33, -0.2, 0.03], [0, 0.35, 0.16]) + 0.012 * drift(rng, puppet.seconds, 2, 3)
    for side in sides(rng, 0.2):
        end = hold_arm(puppet, side, start, times, spot, rng.uniform([0.2, -1, 0], [1, -0.2, 0.8]))
    return end


def rearrange(puppet: Puppet, rng: Generator, start: float) -> float:
    """Arms that are folded, clasped, put on the hips or let go, one way after another."""
    for _ in range(rng.integers(1, 4)):
        seconds, arms = rng.uniform(0.4, 1.1), resting_arms(rng, puppet.seated, 0.85)
        between = (puppet.wrists[round(start * RATE)] + arms[:, 0]) / 2 + rng.uniform([-0.05, 0, 0], [0.15, 0.12, 0.15])
        puppet.steer(puppet.wrists, start, [(seconds / 2, between), (seconds / 2, arms[:, 0])])
        start = puppet.steer(puppet.elbows, start, [(seconds, arms[:, 1])]) + rng.uniform(0.1, 1.2)
    return start


def swing(puppet: Puppet, rng: Generator, start: float) -> float:
    """Arms that swing idly, below the waist."""
    times = (0.5, rng.uniform(1, 4), 0.5)
    beat, way = (
        np.sin(rhythm(puppet, rng, start, rng.uniform(0.5, 1.5)))[:, None],
        rng.uniform([0, 0, -0.2], [0.2, 0.06, 0.2]),
    )
    for side in (0, 1):
        wrist = rng.uniform([0, -0.5, 0], [0.08, -0.4, 0.18]) + beat * way * (-1 if side and rng.random() < 0.3 else 1)
        end = hold_arm(puppet, side, start, times, wrist, np.array([0.5, 0, -1]))
    return end


def talk(puppet: Puppet, rng: Generator, start: float) -> float:
    """Hands that open and close together, as in a clap, but slowly or without meeting."""
    times, slow = (rng.uniform(0.4, 0.9), rng.uniform(1, 4), rng.uniform(0.4, 0.9)), rng.random() < 0.5
    opening = (1 + np.cos(rhythm(puppet, rng, start + rng.random(), rng.uniform(0.3, 0.65 if slow else 1.8))))[
        :, None
    ] / 2
    home = rng.uniform([-0.14 if slow else -0.04, -0.4, 0.15], [0.02, -0.15, 0.35])
    for side in (0, 1):
        way = rng.uniform([0.02, -0.06, -0.03], [0.2, 0.08, 0.06])
        wrist = home + opening * way + 0.015 * drift(rng, puppet.seconds, 1.2, 3)
        end = hold_arm(puppet, side, start, times, wrist, np.array([0.5, -1, -0.3]))
    return end


def ponder(puppet: Puppet, rng: Generator, start: float) -> float:
    """A hand that goes to the chin, the mouth or the neck, and stays there."""
    times = (rng.uniform(0.5, 1.1), rng.uniform(1, 4), rng.uniform(0.5, 1.1))
    spot = rng.uniform([-0.2, -0.08, 0.08], [-0.07, 0.07, 0.19]) + 0.006 * drift(rng, puppet.seconds, 1, 3)
    return hold_arm(puppet, int(rng.integers(2)), start, times, spot, rng.uniform([-0.1, -1, 0.1], [0.4, -0.8, 0.6]))
