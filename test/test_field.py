"""Floors under the shipped models, on the halves of the real sets that are for development."""

import numpy as np
import pytest
from support import real

from benchmarks import shipped, teaching
from benchmarks.field_data import clips


def runs(model, name):
    real(name)
    return [shipped.stream.__wrapped__(model, clip) for clip in clips(name, develop=True)]


def count(found, *labels):
    return sum(action.label in labels for run in found for action in run.actions)


def test_real_falls_are_reported_once_and_never_as_a_bend():
    falls = runs("everyday-2d", "urfd")
    assert np.mean(list(map(shipped.found_once, falls))) >= 0.8 and count(falls, "bend") == 0


def test_real_shoppers_seldom_fall_or_call():
    shoppers = runs("everyday-2d", "mall")
    assert count(shoppers, "fall") <= 2
    assert count(shoppers, "wave", "raise_hand", "beckon", "point") <= 4


def test_real_daily_life_is_quiet():
    daily = [
        run for run in runs("everyday-3d", "cad-60") if run.clip.label not in shipped.NOT_QUIET
    ]
    alarms = sum(len(run.actions) for run in daily)
    assert count(daily, "fall") == 0 and alarms / sum(run.clip.minutes for run in daily) <= 0.3


def test_real_people_who_lie_down_or_squat_do_not_fall():
    assert count(runs("everyday-3d", "hdm05"), "fall") == 0


@pytest.mark.parametrize(("label", "floor"), [("wave", 0.7), ("jump", 0.9), ("kick", 0.8)])
def test_real_adults_and_children_are_recognised(label, floor):
    real("kinder-gator")
    found = shipped.kinder_gator("everyday-3d", develop=True)[label]
    assert np.mean([run.longest == label for run in found]) >= floor


def test_a_taught_signal_that_is_like_a_wave_is_recognised_in_strangers():
    real("uav-gesture")
    outcome = teaching.trial("uav-gesture", "everyday-2d", 5, 0, develop=True, side_effects=False)
    assert outcome.f1 >= 0.6
