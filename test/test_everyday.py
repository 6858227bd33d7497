"""The rules that label the shipped models' synthetic scenes."""

import numpy as np
import pytest
from support import scene

from skeleton_action_core.labels import LYING
from skeleton_action_core.skeleton.resampling import unpack
from skeleton_action_core.tracking.performances import performances
from skeleton_action_core.training.everyday import arms, evidence, falls, legs, lost_bodies
from skeleton_action_core.training.everyday.figure import (
    BODY,
    CHEST,
    KNEES,
    RATE,
    SHOULDERS,
    WRISTS,
    facing_ahead,
    smoothed,
)
from skeleton_action_core.training.everyday.motion import Motion, actions, postures
from skeleton_action_core.training.everyday.tables import ARM_MOVES, BODY_MOVES

SEEDS = range(5)


def standing():
    (person,) = performances(scene(2)[:2], BODY, 3)
    pose = facing_ahead(unpack(person.rows)[0][:1])
    return Motion.idle(np.repeat(pose, 6 * RATE, axis=0))


def performed(move, seed):
    motion = standing()
    arms.perform(motion, ARM_MOVES[move], 0, np.random.default_rng(seed))
    return motion


def required(motion, label):
    return motion.actions == actions(label)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_wave_is_required_only_if_the_tracker_follows_its_swing(seed):
    followed = performed("wave with the forearm", seed)
    blurred = followed[:]
    frames = required(followed, "wave").sum()
    true = followed.points
    noise = np.random.default_rng(seed).normal(0, 0.2, true.shape)
    evidence.excuse_faint_rhythm(followed, true, true)
    evidence.excuse_faint_rhythm(blurred, true, smoothed(true, 0.5) + noise)
    assert required(followed, "wave").sum() > 0.8 * frames > 0
    assert not required(blurred, "wave").any()


@pytest.mark.parametrize("seed", SEEDS)
def test_the_throwing_shoulder_goes_back_and_then_forwards(seed):
    points = performed("throw hard", seed).points
    side = np.ptp(points[:, WRISTS, 1], axis=0).argmax()
    lead = points[:, SHOULDERS[side], 2] - points[:, SHOULDERS[1 - side], 2]
    assert lead.min() < -0.02 and lead.max() > 0.05 and lead.argmin() < lead.argmax()


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("move", ["lie forwards on the floor", "lie back on the floor"])
def test_lying_down_within_a_second_is_a_fall(move, seed):
    rng = np.random.default_rng(seed)
    slow = legs.body_move(BODY_MOVES.moves[move], standing().points, rng)
    fall = falls.hastened(slow, rng)
    height = fall.points[:, CHEST, 1]
    on_the_way = (height < height[0] - 0.2) & (height > height[-1] + 0.2)
    assert not slow.may_be("fall").any() and not fall.may_be("lie_down").any()
    assert required(fall, "fall").any() and on_the_way.sum() < RATE
    assert fall.postures[-1] == postures(LYING)


def test_somebody_who_never_lies_down_gives_no_fall():
    assert falls.hastened(standing(), np.random.default_rng(0)) is None


def test_a_cropped_picture_requires_nothing_of_legs_that_it_hides():
    hidden = []
    for seed in range(20):
        seen = standing()
        seen.points = 500 - 200 * seen.points[..., :2]
        seen.require("kick", 0, len(seen))
        lost_bodies.crop(seen, np.random.default_rng(seed))
        hidden.append(np.isnan(seen.points[:, KNEES]).all())
        assert required(seen, "kick").any() != hidden[-1]
    assert any(hidden) and not all(hidden)
