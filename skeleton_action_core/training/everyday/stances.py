"""Ways to stand and to sit."""

import numpy as np

from .puppet import RATE, Puppet, drift

LONGEST_S = 12

# Wrist and elbow directions of an arm at rest.
HANGING = ((0.05, -0.53, 0.04), (0.3, 0, -1))
ON_LAP = ((-0.03, -0.42, 0.25), (0.6, -0.3, -1))
HOLDING = ((-0.03, -0.25, 0.28), (0.4, -1, -0.4))
BOTH_ARMS = [
    ((0.03, -0.42, 0.03), (1, 0, -0.4)),  # on the hips
    ((-0.27, -0.22, 0.15), (0.5, -1, 0.3)),  # folded
    ((-0.11, -0.45, -0.16), (1, 0, -0.5)),  # behind the back
    ((-0.12, -0.45, 0.16), (1, -0.2, -0.4)),  # clasped
    ((-0.11, -0.22, 0.26), (0.5, -1, -0.3)),  # holding something small
    ((-0.02, -0.24, 0.40), (0.5, -1, 0)),  # on a table
    HOLDING,
]
ONE_ARM = [
    ((-0.13, 0.03, 0.15), (0, -1, 0.5)),  # on the chin
    ((-0.05, 0.08, 0.10), (0.3, -1, 0.6)),  # propping the head
    ((-0.04, 0.28, 0.03), (1, 0, 0.3)),  # on the head
    ((0.15, 0.35, 0.10), (1, -0.6, 0.3)),  # raised
    ((0.45, -0.10, 0.10), (0, -1, -0.3)),  # on a rail
    ((-0.10, -0.10, 0.20), (0.3, -1, 0)),  # on the chest
    *BOTH_ARMS,
]


def seated_legs(rng: np.random.Generator) -> np.ndarray:
    thigh = rng.uniform(1.0, 1.7)
    return np.array([thigh, rng.uniform(0, 0.4), thigh + rng.uniform(-0.5, 0.4)]) + rng.normal(0, 0.07, (2, 3))


def standing_legs(rng: np.random.Generator) -> np.ndarray:
    bend = rng.uniform(0, 0.15)
    return np.array([bend, rng.uniform(-0.02, 0.14), 2 * bend]) + rng.normal(0, 0.05, (2, 3))


def resting_arms(rng: np.random.Generator, seated: bool, variety: float) -> np.ndarray:
    """(2 sides, wrist and elbow, 3). `variety` is the chance of something other than the plainest pose."""
    arms = np.array([ON_LAP if seated else HANGING] * 2, float)
    if rng.random() < variety:
        if rng.random() < 0.75:
            arms[:] = BOTH_ARMS[rng.integers(len(BOTH_ARMS))]
        if rng.random() < 0.45:
            arms[rng.integers(2)] = ONE_ARM[rng.integers(len(ONE_ARM))]
    return arms + rng.normal(0, 1, (2, 2, 3)) * [[0.03], [0.15]]


def at_rest(rng: np.random.Generator, seated: bool, variety: float = 0.25) -> Puppet:
    """A figure that only sways a little."""
    seconds = np.arange(LONGEST_S * RATE) / RATE
    sway = rng.uniform(0, 1) ** 2

    def held(pose: np.ndarray, spread: float) -> np.ndarray:
        return pose + sway * spread * drift(rng, seconds, 0.6, *pose.shape)

    arms = resting_arms(rng, seated, variety)
    legs = seated_legs(rng) if seated else standing_legs(rng)
    if seated and rng.random() < 0.5 * variety:  # crossed, stretched out, or on the floor
        legs += rng.uniform([-0.2, -0.4, -1.2], [0.5, 0.5, 0.9], (rng.integers(1, 3), 3))
    trunk = rng.normal([0.03, 0, 0], [0.2, 0.06, 0.12] if seated else [0.05, 0.03, 0.08])
    return Puppet(
        seconds,
        seated,
        trunk=held(trunk, 0.03),
        nod=held(np.array(rng.normal(0.1, 0.15)), 0.12),
        legs=held(legs, 0.025),
        wrists=held(arms[:, 0], 0.015),
        elbows=held(arms[:, 1], 0.05),
        heading=held(np.array(0.0), 0.05),
        speed=np.zeros_like(seconds),
    )
