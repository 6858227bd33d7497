"""Streams as robots really get them, live and from a bag. The people are synthetic."""

from dataclasses import replace

import drivers
import numpy as np
import pytest
from drivers import EPOCH_NS, kinect, yolo
from rough import assert_named_everywhere, events, live, stamp_s, timed
from support import GREETER, at, held, joints, labels, moved, real, recognized, run, scene

from skeleton_action_core.outputs.topics import ACTION, ENDED, POSTURE
from skeleton_action_core.tracking.problems import Severity

WAVE = scene(0)[:180]
ONE_WAVE = [("7", "wave")]
BOTH = [
    ("7", "wave"),
    ("7", "clap"),
    ("7", "bend"),
    ("8", "walk"),
    ("8", "sit_down"),
    ("8", "stand_up"),
]


def names(found):
    return [label for _, label in found]


def nobody(frame):
    return replace(frame, ids=(), points=frame.points[:0])


def turned_about_x(degrees):
    sine, cosine = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
    return np.array([[1, 0, 0], [0, cosine, sine], [0, -sine, cosine]])


def test_a_tracker_that_freezes_ends_the_action_while_it_still_repeats_itself(tmp_path):
    frozen = [replace(WAVE[110], arrival_ns=round(index / 30 * 1e9)) for index in range(111, 300)]
    messages = timed(kinect, WAVE[:111] + frozen)
    heard = live(messages, tail_s=0)
    assert heard.events == events(messages, tmp_path) == ONE_WAVE
    assert heard.labels[-2:] == ["wave", "unknown"]


def test_stamps_that_step_back_an_hour_as_the_room_empties_end_the_action():
    empty = [nobody(frame) for frame in scene(0)[110:260]]
    messages = timed(yolo(False), WAVE[:110]) + timed(yolo(False), empty, EPOCH_NS - 3600 * 10**9)
    heard = live(messages, tail_s=0)
    assert heard.events == ONE_WAVE and heard.labels[-1] == "unknown"


@pytest.mark.parametrize("driver", [kinect, yolo(False)])
def test_a_missed_detection_is_no_departure(driver, tmp_path):
    frames = [nobody(frame) if index % 15 == 7 else frame for index, frame in enumerate(WAVE)]
    heard = live(timed(driver, frames))
    assert heard.labels[-4:] == ["idle", "wave", "idle", "unknown"] and len(heard.labels) <= 5
    assert events(timed(driver, frames), tmp_path) == ONE_WAVE


@pytest.mark.parametrize("person", [0, 1])
@pytest.mark.parametrize("every", [12, 100])
def test_a_body_whose_id_changes_keeps_its_actions(tmp_path, person, every):
    frames = [replace(f, ids=(str(1 + n // every),)) for n, f in enumerate(scene(person))]
    found = events(timed(kinect, frames), tmp_path)
    assert found[0][0] == "7" and names(found) == names(BOTH)[3 * person : 3 * person + 3]


def test_two_bodies_that_share_an_id_for_a_second_stay_apart(tmp_path):
    frames = [replace(f, ids=("1", "1")) if 90 < n < 120 else f for n, f in enumerate(scene())]
    assert sorted(events(timed(yolo(True), frames), tmp_path)) == sorted(BOTH)


def test_ids_that_are_places_in_a_list_are_not_believed(tmp_path):
    hopping = [
        replace(f, points=f.points[::-1]) if n // 7 % 2 else f for n, f in enumerate(scene())
    ]
    assert sorted(events(timed(kinect, hopping), tmp_path)) == sorted(BOTH)


@pytest.mark.parametrize("apart_s", [0, 0.0004, 0.01, 0.5, 2])
def test_everybody_is_recognised_when_each_has_their_own_message_and_clock(tmp_path, apart_s):
    late = [replace(frame, arrival_ns=frame.arrival_ns + 10**6) for frame in scene(1)]
    second = timed(yolo(True), late, EPOCH_NS + round(apart_s * 1e9))
    messages = sorted(timed(yolo(True), scene(0)) + second, key=lambda message: message[0])
    assert sorted(events(messages, tmp_path)) == sorted(BOTH)


def test_a_second_tracker_that_appears_later_is_named():
    rival = [(now + 0.01, "/rival", *rest) for now, _, *rest in timed(kinect, scene(1)[90:300])]
    heard = live(sorted(timed(kinect, scene(0)) + rival, key=lambda message: message[0]))
    assert names(heard.events) == GREETER and "/rival" in heard.diagnostics


@pytest.mark.parametrize("topic", ["/body_tracking_data", "/yolo/detections_3d"])
def test_a_tracker_that_comes_back_as_another_is_followed_within_three_seconds(topic):
    later = [at(frame, 8 + index / 30) for index, frame in enumerate(scene(0)[:30] * 2 + WAVE)]
    second = [(now, topic, *rest) for now, _, *rest in timed(yolo(True), later)]
    heard = live(timed(kinect, WAVE) + second)
    stamps = [stamp_s(message) for message in heard.topics[ACTION]]
    assert names(heard.events) == ["wave", "wave"] and min(s for s in stamps if s > 7) < 11


@pytest.mark.parametrize("burst_s", [0.5, 1.5])
def test_bursts_change_no_event_and_stamps_never_go_back(tmp_path, burst_s):
    messages = [
        ((now // burst_s + 1) * burst_s + 0.01, *rest) for now, *rest in timed(kinect, scene())
    ]
    stamps = [stamp_s(message) for message in live(messages).topics[ACTION]]
    assert sorted(events(messages, tmp_path)) == sorted(BOTH) and stamps == sorted(stamps)


def test_paused_simulated_time_does_not_cut_an_action_in_two():
    messages = [(now + 3 * (now > 3.5), *rest) for now, *rest in timed(kinect, WAVE)]
    heard = live(messages, clock=lambda now: now - np.clip(now - 3.5, 0, 3))
    stamps = [stamp_s(message) for message in heard.topics[ACTION]]
    assert heard.events == ONE_WAVE and stamps == sorted(stamps)


def test_three_bends_with_no_rest_between_are_three_events(tmp_path):
    poses = scene(0)[:30] * 2 + scene(0)[352:416] * 3 + scene(0)[:30]
    frames = [at(pose, index / 30) for index, pose in enumerate(poses)]
    assert names(events(timed(kinect, frames), tmp_path)) == ["bend"] * 3


@pytest.mark.parametrize("degrees", [-45, -25, 25, 45])
def test_a_tilted_camera_gives_the_same_events(tmp_path, degrees):
    frames = moved(scene(), lambda points, _: points @ turned_about_x(degrees))
    assert sorted(events(timed(drivers.zed(2), frames), tmp_path)) == sorted(BOTH)


def test_somebody_who_lies_from_the_first_frame_is_no_event_and_no_error(tmp_path):
    def lay_down(points, _):
        return (points - [0, 0, 3]) @ turned_about_x(90) + [0, -0.8, 3]

    messages = timed(kinect, moved(held(WAVE[0], 12), lay_down))
    heard = live(messages)
    assert events(messages, tmp_path) == [] and heard.worst_level < Severity.ERROR
    assert heard.topics[POSTURE][-2].detections[0].results[0].hypothesis.class_id == "lying"


def test_yolo_joints_without_depth_arrive_at_the_camera_and_are_masked(tmp_path):
    def lose_depth(points, seconds):
        if 2 < seconds % 3 < 2.6:
            points[:, joints("right_knee", "right_ankle")] = 0

    assert events(timed(yolo(True), moved(held(WAVE[0], 9), lose_depth)), tmp_path) == []


@pytest.mark.parametrize("driver", [kinect, yolo(False)])
def test_a_small_phantom_on_furniture_gives_no_event(tmp_path, driver):
    rng = np.random.default_rng(0)

    def shrink(points, _):
        return (points - [0, 0, 3]) * 0.2 + [0.5, -0.5, 3] + rng.normal(0, 0.025, points.shape)

    assert events(timed(driver, moved(held(WAVE[0], 12), shrink)), tmp_path) == []


@pytest.mark.parametrize("name", ["pose_array", "cloud_3d"])
@pytest.mark.parametrize("frame_id", ["base_link", "camera_color_optical_frame"])
def test_generic_messages_in_ros_axes_need_no_up(tmp_path, name, frame_id):
    send, settings = drivers.SOLID[name]

    def driver(people, stamp_ns):
        ((topic, kind, values),) = send(people, stamp_ns)
        return [(topic, kind, values | {"header": drivers.header(stamp_ns, frame_id)})]

    def to_ros_axes(points, _):
        return points * [-1, -1, 1] if "optical" in frame_id else points[..., [2, 0, 1]]

    found = events(timed(driver, moved(scene(0), to_ros_axes)), tmp_path, **settings)
    assert names(found) == GREETER


def test_slow_input_is_named(tmp_path):
    assert_named_everywhere("a second is slow", timed(kinect, scene(0)[::10]), tmp_path)


def test_a_body_in_millimetres_is_named(tmp_path):
    messages = timed(yolo(True), moved(WAVE, lambda points, _: points * 1000))
    assert_named_everywhere("1,000 times too large", messages, tmp_path)


def test_ros4hri_bodies_whose_skeletons_never_come_are_named(tmp_path):
    messages = [m for m in timed(drivers.ros4hri, scene(0)) if m[1].endswith("tracked")]
    assert_named_everywhere("no skeleton comes", messages, tmp_path, image_size="640x480")


def test_the_last_action_ends_with_a_stamp_inside_the_stream():
    (ended,) = live(timed(kinect, WAVE[:120])).topics[ENDED]
    assert 3 < stamp_s(ended) <= 4.01


@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("new-id-mid-action/in.mcap", ["wave"]),
        ("new-id-mid-action/churn.mcap", ["wave"]),
        ("new-id-mid-action/shared.mcap", ["wave"]),
        ("list-index-as-person/in.csv", ["wave"]),
        ("steep-2d-camera/in.csv", GREETER),
        ("fall-reported-as-bend/in.csv", ["fall"]),
    ],
)
def test_streams_that_once_fooled_it(file, expected):
    assert labels(recognized(real("input-cases") / file)) == expected


@pytest.mark.parametrize(
    ("case", "cause"),
    [
        ("slow-input-no-warning", "is slow"),
        ("body-size-1000x", "1,000 times"),
        ("hri-body-without-skeleton", "no skeleton comes"),
    ],
)
def test_inspect_names_the_cause(case, cause):
    assert cause in run("inspect", real("input-cases") / case / "in.mcap").stdout
