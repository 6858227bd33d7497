import numpy as np
import pytest
from support import at, joints, moved, scene

from skeleton_action_core import load_model
from skeleton_action_core.skeleton.layout import load_layout
from skeleton_action_core.skeleton.resampling import resample, unpack
from skeleton_action_core.streaming.observer import Observer
from skeleton_action_core.tracking.performances import performances

BODY = load_layout("body")


def test_resampling_goes_by_time_holds_the_ends_and_ignores_a_missing_neighbour():
    rows = np.array([[0, 0, 1, 1], [1, 10, 1, 1], [0, 0, 0, 0]], np.float32)
    points, weights = unpack(resample(np.array([0, 0.1, 1]), rows, np.array([-1, 0.05, 0.55, 2])))
    assert points[:3] == pytest.approx(np.array([[0, 0], [0.5, 5], [1, 10]]))
    assert list(weights > 0) == [True, True, True, False]


@pytest.mark.parametrize(("gap_s", "bridged"), [(0.8, True), (1.5, False)])
def test_a_joint_that_returns_within_a_second_is_joined_up(gap_s, bridged):
    def slide(points, seconds):
        points[..., 0] += 0.1 * seconds
        if 1 < seconds < 1 + gap_s:
            points[0, joints("left_wrist")] = np.nan

    (person,) = performances(moved([at(scene(0)[0], i / 30) for i in range(100)], slide), BODY, 3)
    points, weights = unpack(person.rows[:, BODY.joints.index("left_wrist")])
    assert bool(weights.all()) == bridged
    assert bool(np.allclose(points[:, 0] - points[0, 0], 0.1 * person.times, atol=1e-5)) == bridged


def test_training_cuts_the_window_that_the_robot_sees():
    spec, frames = load_model("everyday-3d").spec, scene(0)[:400]
    observer = Observer(spec, mirrored=False)
    windows = [observer.observe(frame).windows for frame in frames][-1]
    (person,) = performances(frames, BODY, 3, levels_camera=True)
    expected = resample(person.times, person.rows, person.times[-1] + spec.window_offsets)
    assert windows[0][0] == pytest.approx(expected, abs=1e-5)
