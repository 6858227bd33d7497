"""What real streams do, tried on the shipped model with the synthetic demo's people."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from support import (
    GREETER,
    VISITOR,
    actions,
    assert_same,
    at,
    flat,
    held,
    joints,
    labels,
    moved,
    real,
    scene,
    yaw,
)

from skeleton_action_core import load_model
from skeleton_action_core.datasets.catalogue import public_dataset
from skeleton_action_core.errors import InputError
from skeleton_action_core.skeleton.anatomy import opposite
from skeleton_action_core.sources.framing import array_frames
from skeleton_action_core.streaming.actions import actions_in
from skeleton_action_core.streaming.observer import Observer
from skeleton_action_core.streaming.recognizer import Recognizer

LAYOUT = scene()[0].layout
TWINS = [LAYOUT.joints.index(opposite(joint)) for joint in LAYOUT.joints]
STANDING, SITTING = scene(0)[0], scene(1)[270]


def same_for_each(change, tolerance=0.35):
    for person in (0, 1):
        assert_same(actions(change(scene(person))), actions(scene(person)), tolerance)


@pytest.mark.parametrize(("model", "view"), [("everyday-3d", list), ("everyday-2d", flat)])
def test_the_demo_people_are_recognised(model, view):
    found = actions(view(scene()), model)
    assert (labels(found, "1"), labels(found, "2")) == (GREETER, VISITOR)


def test_frame_by_frame_is_the_same_as_batched():
    recognizer = Recognizer("everyday-3d")
    assert_same(
        actions_in([*map(recognizer.update, scene()), recognizer.finish()]), actions(scene()), 0
    )


def test_the_same_events_at_60_hz():
    def double(frames):
        points = np.array([frame.points for frame in frames])
        twice = np.stack([points[:-1], (points[:-1] + points[1:]) / 2], 1).reshape(
            -1, *points.shape[1:]
        )
        return array_frames(np.arange(len(twice)) / 60, twice, LAYOUT)

    same_for_each(double)


def test_the_same_events_at_15_hz_and_at_an_uneven_5_hz():
    same_for_each(lambda frames: frames[::2])
    kept = np.cumsum(np.random.default_rng(0).integers(4, 9, 100))
    same_for_each(lambda frames: [frames[index] for index in kept if index < len(frames)], 0.7)


@pytest.mark.parametrize("scale", [1000, 0.001, 0.55])
def test_the_same_events_in_any_unit_and_size(scale):
    same_for_each(lambda frames: moved(frames, lambda points, _: points * scale), 0.04)


def test_the_same_events_turned_and_off_to_one_side():
    same_for_each(
        lambda frames: moved(frames, lambda points, _: points @ yaw(np.pi / 4) + [3, 0.5, 1]), 0.04
    )


def test_the_same_events_for_a_childs_proportions():
    def child(points, _):
        hips = points[:, joints("hip")].mean(1, keepdims=True)
        points[:, joints("knee", "ankle")] += 0.2 * (hips - points[:, joints("knee", "ankle")])
        return 0.7 * points

    same_for_each(lambda frames: moved(frames, child))


def test_a_mirrored_picture_is_put_right():
    mirrored = moved(scene(), lambda points, _: points[:, TWINS] * [-1, 1, 1])
    windows = []
    for frames, flag in ((scene(), False), (mirrored, True)):
        observer = Observer(load_model("everyday-3d").spec, flag)
        windows.append(observer.observe(frames[90]).windows[0])
    assert windows[1] == pytest.approx(windows[0])


@pytest.mark.parametrize("pose", [STANDING, SITTING], ids=["standing", "sitting"])
@pytest.mark.parametrize(("model", "view"), [("everyday-3d", list), ("everyday-2d", flat)])
def test_a_still_person_gives_no_event_even_from_a_driving_robot(pose, model, view):
    still = held(pose, 20, jitter=0.012)
    driving = moved(
        still,
        lambda p, t: (
            (p + np.array([np.sin(t), 0, 1.5 + 1.5 * np.sin(0.6 * t)]))
            @ yaw(0.25 * np.sin(1.5 * t))
        ),
    )
    assert actions(view(still), model) == actions(view(driving), model) == []


def test_a_strangers_movements_that_have_no_label_are_mostly_not_named():
    untaught = ("arm_cross", "arm_curl", "swipe_left", "draw_x", "push", "circle_clockwise")
    clips = [
        e
        for e in public_dataset("utd-mhad", real("utd-mhad")).part(test=False).examples
        if e.label in untaught
    ][::3]
    shown = [
        p.label
        for e in clips
        for result in Recognizer("everyday-3d").run(e.recording.frames())
        for p in result.people
    ]
    assert np.mean([label in ("idle", "unknown") for label in shown]) > 0.8


def test_people_go_by_id_whatever_their_order():
    shuffled = [
        replace(f, ids=f.ids[::-1], points=f.points[::-1]) if i % 2 else f
        for i, f in enumerate(scene())
    ]
    assert [(a.person, a.label, a.reported) for a in actions(shuffled)] == [
        (a.person, a.label, a.reported) for a in actions(scene())
    ]


def test_people_without_ids_are_followed_and_a_fragment_and_a_twin_are_not():
    def anonymous(index, frame):
        fragment = np.full_like(frame.points[:1], np.nan)
        fragment[0, :3] = frame.points[0, :3] + 0.4
        points = np.concatenate([frame.points, fragment, frame.points[:1] + 0.002])
        return replace(frame, ids=("",) * 4, points=np.roll(points, index, 0))

    results = list(Recognizer("everyday-3d").run(anonymous(*item) for item in enumerate(scene())))
    assert len({person.id for result in results for person in result.people}) == 2
    assert_same(actions_in(results), actions(scene()))


@pytest.mark.parametrize(
    ("first", "second"), [(STANDING, SITTING), (SITTING, STANDING)], ids=["down", "up"]
)
def test_an_id_that_jumps_to_another_body_gives_no_event(first, second):
    frames = held(first, 4) + [
        replace(at(f, 4 + f.stamp_ns / 1e9), ids=first.ids) for f in held(second, 4)
    ]
    assert actions(frames) == []


@pytest.mark.parametrize(
    "glitch",
    [lambda p: p[:, TWINS], lambda p: p + 2, lambda p: p * 0],
    ids=["sides", "leap", "zeros"],
)
def test_a_glitch_of_two_frames_changes_nothing(glitch):
    same_for_each(
        lambda frames: moved(
            frames, lambda p, t: glitch(p) if round(t * 30) % 40 in (20, 21) else p
        )
    )


@pytest.mark.parametrize(
    "bad",
    [np.nan, np.inf, 0.0, 1e30, (0.01, -0.02, 0.1)],
    ids=["nan", "inf", "zero", "huge", "at the camera"],
)
def test_bad_joints_are_masked_and_bridged(bad):
    rng = np.random.default_rng(1)

    def spoil(points, _):
        points[rng.random(points.shape[:2]) < 0.04] = bad

    same_for_each(lambda frames: moved(frames, spoil))


def test_negative_pixels_and_low_scores_are_masked():
    rng, frames = np.random.default_rng(2), []
    for frame in flat(scene(0)):
        luck = rng.random(frame.points.shape[:2])
        points = np.where(
            luck[..., None] < 0.03, -1, np.where(luck[..., None] > 0.97, 17, frame.points)
        )
        frames.append(replace(frame, points=points, scores=np.where(luck > 0.97, 0.02, 0.9)))
    assert_same(actions(frames, "everyday-2d"), actions(flat(scene(0)), "everyday-2d"))


def test_with_the_legs_hidden_arms_still_count_and_legs_do_not():
    def hide(points, _):
        points[:, joints("knee", "ankle")] = np.nan

    found = actions(moved(scene(), hide))
    assert labels(found, "1")[:2] == ["wave", "clap"]
    assert not {"walk", "kick", "sit_down", "stand_up"} & set(labels(found))


def test_a_body_of_zeros_is_nobody_and_three_joints_are_unknown():
    def three(points, _):
        points[:, 3:] = np.nan

    assert not any(
        result.people
        for result in Recognizer("everyday-3d").run(moved(scene(), lambda p, _: 0 * p))
    )
    assert {
        p.label
        for result in Recognizer("everyday-3d").run(moved(scene(), three))
        for p in result.people
    } == {"unknown"}


def test_leaving_ends_the_action_and_many_ids_leave_nothing_behind():
    recognizer = Recognizer("everyday-3d")
    events = [event for frame in scene(0)[:120] for event in recognizer.update(frame).events]
    for index in range(10_000):
        if index == 8000:
            tracemalloc.start()
        elif index == 9000:
            before = tracemalloc.get_traced_memory()[0]
        elsewhere = STANDING.points + np.array([3 * (index % 40), 0, 5])
        frame = replace(at(STANDING, 4 + index / 30), ids=(f"v{index}",), points=elsewhere)
        result = recognizer.update(frame)
        events += result.events
    grown = tracemalloc.get_traced_memory()[0] - before
    tracemalloc.stop()
    assert [(event.label, bool(event.end)) for event in events] == [("wave", False), ("wave", True)]
    assert grown < 30_000 and len(result.people) < 15


def test_without_stamps_arrival_time_is_used_and_that_is_said_once(caplog):
    recognizer = Recognizer()
    results = [recognizer.update(replace(frame, stamp_ns=None)) for frame in scene()]
    assert_same(actions_in([*results, recognizer.finish()]), actions(scene()), 0)
    assert caplog.text.count("arrival time") == 1


def test_old_stamps_played_five_times_as_fast_give_the_same_events():
    fast = actions(
        replace(f, stamp_ns=f.stamp_ns + 10**15, arrival_ns=f.arrival_ns // 5) for f in scene()
    )
    assert_same(
        [replace(action, reported=5 * action.reported) for action in fast], actions(scene()), 1e-6
    )


def test_each_pass_of_a_loop_is_the_same_and_odd_frames_are_counted():
    frames = list(scene(0))
    frames[100:100] = [frames[99], at(frames[99], 99 / 30 - 0.02)]
    recognizer = Recognizer("everyday-3d")
    assert labels(actions_in(recognizer.run(frames * 2))) == [
        label for label in GREETER for _ in range(2)
    ]
    assert "4 frames are late" in recognizer.problems()[0].text


def test_a_wrong_up_axis_gives_no_labels():
    results = Recognizer("everyday-3d").run(replace(frame, up=(0.0, 0.0, 1.0)) for frame in scene())
    assert {person.label for result in results for person in result.people} == {"unknown"}


def test_2d_input_for_a_3d_model_and_a_crowd_are_refused():
    with pytest.raises(InputError, match="input is 2D, but the model needs 3D"):
        actions(flat(scene()))
    with pytest.raises(InputError, match="101 people; the limit is 100"):
        replace(STANDING, ids=("",) * 101)
