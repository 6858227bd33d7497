"""Posture, facing, pointing and frames, down to the manual's robots. The people are synthetic."""

import json
import math
import subprocess
import sys
from dataclasses import replace

import drivers
import numpy as np
import pytest
from drivers import EPOCH_NS
from rough import events, live, timed, write
from support import GREETER, ROOT, at, held, joints, moved, refused, run, scene, yaw

from skeleton_action_core import Recognizer
from skeleton_action_core.messages.types import header, serialize
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.outputs.topics import ACTION, MARKERS, POINTING, POSTURE

TF = "tf2_msgs/msg/TFMessage"
CAMERA_HEIGHT_M = 1.0
ZED = drivers.zed(2)  # x forward, y left, z up


def x_axis(pose):
    q = pose.orientation
    return [1 - 2 * (q.y**2 + q.z**2), 2 * (q.x * q.y + q.z * q.w), 2 * (q.x * q.z - q.y * q.w)]


def place(pose):
    return [pose.position.x, pose.position.y, pose.position.z]


def transform(stamp_ns, parent, rotation=(0, 0, 0, 1)):
    link = (header(stamp_ns, parent), "zed_left_camera_frame", ((0, 0, CAMERA_HEIGHT_M), rotation))
    return "/tf", TF, serialize(TF, {"transforms": [link]})


def through_a_turning_head(frames, axis):
    """The head swings 35 degrees each way. Each transform comes just after its skeleton."""

    def angle(seconds):
        return 0.6 * math.sin(2 * seconds)

    def seen(points, seconds):
        sine, cosine = math.sin(angle(seconds)), math.cos(angle(seconds))
        pan = [[cosine, 0, sine], [0, 1, 0], [-sine, 0, cosine]]
        tilt = [[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]]
        return points @ np.array(pan if axis == "z" else tilt)

    transforms = []
    for frame in [*frames, at(frames[0], len(frames) / 30)]:
        seconds = frame.stamp_ns / 1e9
        rotation = [math.sin(angle(seconds) / 2) * (name == axis) for name in "xyz"]
        rotation.append(math.cos(angle(seconds) / 2))
        transforms.append((seconds + 0.02, *transform(EPOCH_NS + frame.stamp_ns, "odom", rotation)))
    return sorted(timed(ZED, moved(frames, seen)) + transforms, key=lambda message: message[0])


def test_posture_is_steady_and_changes_with_sitting_and_falling(tmp_path):
    for person, expected in ((1, ["standing", "sitting", "standing"]), (2, ["standing", "lying"])):
        write_csv(tmp_path / f"{person}.csv", scene(person))
        lines = run("recognize", tmp_path / f"{person}.csv", "--postures", "--json").stdout
        spans = list(map(json.loads, lines.splitlines()))
        assert [span["label"] for span in spans if span["end"] - span["start"] > 1] == expected
        assert len(spans) <= len(expected) + 2


@pytest.mark.parametrize("degrees", [0, 70, 180])
def test_facing_follows_the_body(degrees):
    turn = yaw(math.radians(degrees))
    frames = moved(held(scene(0)[0], 1), lambda points, _: (points - [0, 0, 3]) @ turn + [0, 0, 3])
    (person,) = list(Recognizer().run(frames))[-2].people
    assert person.facing == pytest.approx(np.array([0, 0, -1]) @ turn, abs=0.12)
    assert person.pointing is None


def test_a_point_has_the_same_ray_in_json_and_on_its_topic(tmp_path):
    messages = timed(ZED, scene(2))
    lines = run("recognize", write(tmp_path / "in.mcap", messages), "--json").stdout.splitlines()
    found = {event["label"]: event for event in map(json.loads, lines)}
    shoulder, wrist = scene(2)[240].points[0, joints("left_shoulder", "left_wrist")][:, [2, 0, 1]]
    arm = (wrist - shoulder) / np.linalg.norm(wrist - shoulder)
    assert list(found) == ["raise_hand", "point", "fall"] and "direction" not in found["fall"]
    assert found["point"]["direction"] == pytest.approx(arm, abs=0.1)
    heard = live(messages)
    rays = [d.results[0].pose.pose for m in heard.topics[POINTING] for d in m.detections]
    assert len(rays) > 20 and place(rays[len(rays) // 2]) == pytest.approx(wrist, abs=0.1)
    assert min(x_axis(ray) @ arm for ray in rays) > math.cos(math.radians(30))
    captions = {marker.text for message in heard.topics[MARKERS] for marker in message.markers}
    assert any("lying" in caption for caption in captions)


@pytest.mark.parametrize("axis", ["z", "y"])
def test_results_stand_still_in_the_target_frame_while_the_head_turns(tmp_path, axis):
    messages = through_a_turning_head(scene(0), axis)
    assert [label for _, label in events(messages, tmp_path, target_frame="odom")] == GREETER
    results = [m for m in live(messages, target_frame="odom").topics[ACTION] if m.detections]
    poses = [message.detections[0].results[0].pose.pose for message in results[:300]]
    assert {message.header.frame_id for message in results} == {"odom"}
    assert np.ptp(list(map(place, poses)), axis=0).max() < 0.08
    assert np.mean(list(map(x_axis, poses)), axis=0) == pytest.approx([-1, 0, 0], abs=0.05)


def test_up_frame_uses_the_transform_of_each_moment(tmp_path):
    messages = through_a_turning_head(scene(0), "y")
    assert [label for _, label in events(messages, tmp_path, up_frame="odom")] == GREETER
    found = [m.detections for m in live(messages, up_frame="odom").topics[POSTURE][30:330]]
    assert {people[0].results[0].hypothesis.class_id for people in found} == {"standing"}


def test_a_missing_transform_is_a_diagnostic_and_never_a_result(tmp_path):
    messages = through_a_turning_head(scene(0)[:150], "z")
    heard = live(messages, target_frame="map")
    assert "to map" in heard.diagnostics
    assert not any(message.detections for message in heard.topics[ACTION])
    bag = write(tmp_path / "in.mcap", messages)
    assert "to map" in refused("recognize", bag, "--target-frame", "map")


def test_ros4hri_bodies_get_their_posture_and_gesture():
    heard = live(timed(drivers.ros4hri, scene(0)[:200]), image_size="640x480").topics
    gestures = [message.gesture for message in heard["/humans/bodies/hhhhh/gesture"]]
    postures = [message.posture for message in heard["/humans/bodies/hhhhh/posture"]]
    assert (gestures[0], set(gestures[1:-1]), gestures[-1], postures[-1]) == (0, {6}, 0, 1)


def start_example(robot, name, topic, typename, *ros):
    """With the real node, which reports in `map`. Returns what the example publishes."""
    from skeleton_action_ros.definitions import message_class

    heard = []
    robot.node.create_subscription(message_class(typename), topic, heard.append, 100)
    arguments = ["--ros-args", "-r", f"__ns:={robot.namespace}", *ros]
    robot.processes.append(
        subprocess.Popen([sys.executable, ROOT / f"examples/{name}.py", *arguments])
    )
    robot.start_recognizer(target_frame="map")
    robot.until(lambda: robot.node.count_publishers(f"{robot.namespace}/{topic}"))
    robot.idle(1.5)
    return heard


def play_in_map(robot, frames):
    from skeleton_action_ros.transport import LATCHED

    robot.send([("/tf_static", *transform(0, "map")[1:])], LATCHED)
    robot.play(drivers.sent(ZED, frames))


def test_the_robot_is_sent_a_metre_in_front_of_whoever_waves_at_it(robot):
    goals = start_example(robot, "approach", "goal_pose", "geometry_msgs/msg/PoseStamped")

    def with_a_twin_who_faces_away(frame):
        twin = (frame.points - [0, 0, 3]) @ yaw(math.pi) + [1, 0, 3]
        return replace(frame, ids=("1", "2"), points=np.concatenate([frame.points, twin]))

    play_in_map(robot, list(map(with_a_twin_who_faces_away, scene(0)[:130])))
    robot.until(lambda: goals)
    robot.idle(0.5)
    (goal,) = goals
    assert len(robot.events(EPOCH_NS)) == 2 and goal.header.frame_id == "map"
    assert place(goal.pose) == pytest.approx([2, -0.8, 0], abs=0.15)
    assert x_axis(goal.pose) == pytest.approx([1, 0, 0], abs=0.15)


def test_the_spot_on_the_floor_lies_along_the_pointing_arm(robot):
    spots = start_example(robot, "floor_spot", "pointed_at", "geometry_msgs/msg/PointStamped")
    play_in_map(robot, scene(2)[150:270])
    robot.until(lambda: spots)
    arm = scene(2)[240].points[0, joints("left_shoulder", "left_wrist")][:, [2, 0, 1]]
    shoulder, wrist = arm + np.array([0, 0, CAMERA_HEIGHT_M])
    expected = wrist + (wrist - shoulder) * wrist[2] / (shoulder - wrist)[2]
    found = np.median([[spot.point.x, spot.point.y, spot.point.z] for spot in spots], axis=0)
    assert found == pytest.approx(expected, abs=0.5)


@pytest.mark.parametrize(
    ("afterwards", "expected"),
    [(-1, "not up again (lying)"), (None, "can no longer be seen"), (0, None)],
    ids=["lying", "vanished", "standing"],
)
def test_the_alarm_sounds_unless_whoever_fell_is_up_again(robot, afterwards, expected):
    alarms = start_example(robot, "fall_alarm", "alarm", "std_msgs/msg/String", "-p", "wait_s:=4")
    fall = scene(2)[290:400]
    poses = fall + (fall[::-1] if afterwards == 0 else [])
    play_in_map(robot, [at(pose, index / 30) for index, pose in enumerate(poses)])
    for index in range(len(poses), len(poses) + 60):
        if afterwards is not None:
            robot.send(next(drivers.sent(ZED, [at(fall[afterwards], index / 30)]))[1])
        robot.idle(0.09)
    assert [expected in alarm.data for alarm in alarms] == ([True] if expected else [])
