"""The installed executables, over real DDS."""

import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from itertools import cycle
from pathlib import Path

import drivers
import pytest
import yaml
from drivers import EPOCH_NS, FLAT, SOLID, sent, without_repeats
from ros_support import label_of, stamp_ns
from support import (
    GREETER,
    ROOT,
    VISITOR,
    actions,
    assert_same,
    at,
    flat,
    hands_on_hips,
    labels,
    recognized,
    run,
    scene,
    utkinect,
)
from test_bags import clutter

from skeleton_action_core.datasets.label_files import read_labels
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.outputs.topics import ACTION, CLASSES, ENDED, LABEL, MARKERS, STARTED
from skeleton_action_ros.parameters import SETTINGS

WAVING = list(sent(drivers.kinect, scene(0)[:110]))


def by_start(found):
    return [replace(action, reported=action.start) for action in found]


def installed(driver):
    pytest.importorskip(driver([], 0)[0][1].partition("/")[0])
    return driver


def test_a_replayed_real_recording_gives_the_right_labels_and_the_events_of_its_file(
    robot, tmp_path
):
    example = utkinect()
    write_csv(tmp_path / "real.csv", example.recording.frames())
    node = robot.start_recognizer("--params-file", ROOT / "config/recognizer.yaml")
    replay = robot.start("replay", tmp_path / "real.csv", "--speed", 2)
    robot.until(lambda: replay.poll() is not None, 90)
    epoch_ns = stamp_ns(robot.heard[ACTION][0])
    assert replay.returncode == 0
    assert_same(robot.events(epoch_ns), by_start(recognized(tmp_path / "real.csv")))
    # The clip's own `walk` is too short to be reported in time. Its `carry` is a longer one.
    expected = {label: label for label in ("sit_down", "stand_up", "throw", "clap")}
    expected["carry"] = "walk"
    for segment in example.segments:
        during = [
            m
            for m in robot.heard[ACTION]
            if segment.start <= (stamp_ns(m) - epoch_ns) / 1e9 <= segment.end + 0.5
        ]
        if segment.label in expected:
            assert expected[segment.label] in {
                label_of(detection) for message in during for detection in message.detections
            }
    assert (
        "libtorch" not in (libraries := Path(f"/proc/{node.pid}/maps").read_text())
        and "onnxruntime" in libraries
    )


@pytest.mark.parametrize("name", [name for name in SOLID | FLAT if "untracked" not in name])
def test_a_real_recording_gives_the_same_events_from_each_tracker(robot, name):
    driver, settings = (SOLID | FLAT)[name]
    frames = without_repeats(utkinect().recording.frames())
    robot.start_recognizer(**settings)
    robot.play(sent(installed(driver), frames))
    expected = actions(flat(frames), "everyday-2d") if name in FLAT else actions(frames)
    assert_same(robot.events(EPOCH_NS), by_start(expected))


def test_every_topic_carries_what_the_manual_says(robot):
    robot.listen(MARKERS)
    robot.start_recognizer()
    steps = list(sent(drivers.kinect, scene()))
    robot.play(steps)
    found = robot.events(EPOCH_NS)
    assert (labels(found, "7"), labels(found, "8")) == (GREETER, VISITOR)
    assert [stamp_ns(message) for message in robot.heard[ACTION][:-1]] == [
        stamp for stamp, _ in steps
    ]
    message = robot.heard[ACTION][110]
    first = message.detections[0]
    assert (message.header.frame_id, first.id, label_of(first), len(first.results)) == (
        "depth_camera_link",
        "7",
        "wave",
        3,
    )
    assert first.bbox.center.position.z == pytest.approx(
        3, abs=0.2
    ) and first.bbox.size.y == pytest.approx(1.6, abs=0.2)
    robot.until(lambda: robot.heard[LABEL][-1].data == "unknown")
    assert "wave" in [label.data for label in robot.heard[LABEL]]
    assert robot.heard[CLASSES][0].class_map[0].class_name == "idle"
    assert any(
        "7: wave" in marker.text for message in robot.heard[MARKERS] for marker in message.markers
    )
    values = robot.values()
    assert (values["backend"], values["people"], values["skipped"]) == ("onnxruntime", "0", "0")


def test_a_late_best_effort_tracker_is_found_in_a_crowded_graph(robot):
    from rclpy.qos import qos_profile_sensor_data

    robot.start_recognizer()
    robot.says("markers on /waypoints", meanwhile=lambda: robot.send(clutter(0)[1:3]))
    robot.send(WAVING[0][1], qos_profile_sensor_data)
    robot.play(WAVING)
    assert labels(robot.events(EPOCH_NS)) == ["wave"]


def test_several_trackers_are_listed_until_one_is_named(robot):
    twice = [*WAVING[0][1], ("/second_camera", *WAVING[0][1][0][1:])]
    robot.send(twice)
    robot.start_recognizer()
    robot.says("/body_tracking_data, /second_camera", meanwhile=lambda: robot.send(twice))
    assert robot.heard[ACTION] == []
    assert robot.set("input_topic", "/body_tracking_data").successful
    robot.play(WAVING[:3])


def test_each_reason_for_silence_has_its_own_diagnostic(robot):
    from skeleton_action_core.messages.types import serialize

    robot.start_recognizer(input_topic="/words", up="y")
    robot.says("nobody publishes on /words")
    robot.send([("/words", "std_msgs/msg/String", serialize("std_msgs/msg/String", {}))])
    robot.says("/words is a std_msgs/msg/String")
    robot.set("input_topic", "/body_tracking_data")
    upside_down = iter(sent(drivers.kinect, scene(0)))
    robot.says("set `up`", meanwhile=lambda: robot.send(next(upside_down)[1]))
    robot.says("no skeletons are arriving")
    installed(drivers.yolo(False))
    boxes = [
        (
            "/boxes",
            "yolo_msgs/msg/DetectionArray",
            serialize("yolo_msgs/msg/DetectionArray", {"detections": [{}]}),
        )
    ]
    robot.set("input_topic", "/boxes")
    robot.says("pose model", meanwhile=lambda: robot.send(boxes))


def test_it_outlives_bad_messages(robot):
    robot.start_recognizer(input_topic="/body_tracking_data")
    ((topic, kind, data),) = WAVING[0][1]
    old_sdk = next(sent(lambda *args: drivers.kinect(*args, count=26), scene(0)))[1]
    robot.says("26 markers", meanwhile=lambda: robot.send(old_sdk))
    robot.says("damaged", meanwhile=lambda: robot.send([(topic, kind, data[:900])]))
    robot.play(WAVING)
    assert labels(robot.events(EPOCH_NS)) == ["wave"]


def test_the_threshold_changes_at_run_time_and_bad_values_are_refused(robot):
    robot.start_recognizer()
    assert (
        "threshold" in robot.set("threshold", 1.5).reason
        and "neither a folder" in robot.set("model", "/nowhere").reason
    )
    assert robot.set("threshold", 1).successful
    robot.play(WAVING)
    assert robot.events(EPOCH_NS) == [] and robot.heard[CLASSES][-1].threshold == 1
    assert robot.set("threshold", 0.6).successful
    robot.play(WAVING)
    assert labels(robot.events(EPOCH_NS)) == ["wave"]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_stopping_it_ends_open_actions(robot, number):
    node = robot.start_recognizer(use_sim_time=True)
    robot.play(WAVING)
    assert not robot.heard[ENDED]
    node.send_signal(number)
    assert labels(robot.events(EPOCH_NS)) == ["wave"] and node.wait(10) == 0


def test_the_lifecycle_gates_it(robot):
    robot.start_recognizer(autostart=False)
    robot.says("not active", meanwhile=lambda: robot.send(WAVING[0][1]))
    assert (
        robot.heard[ACTION] == [] and robot.transition("configure") and robot.transition("activate")
    )
    robot.play(WAVING)
    assert robot.transition("deactivate") and labels(robot.events(EPOCH_NS)) == ["wave"]
    robot.until(lambda: robot.node.count_subscribers("/body_tracking_data") == 0)
    robot.ask_for_an_impossible_transition()
    assert (
        robot.transition("cleanup")
        and robot.transition("configure")
        and robot.transition("activate")
    )
    robot.play(WAVING)
    assert len(robot.heard[STARTED]) == 2


def test_a_bad_setting_stops_it_with_one_message(robot):
    node = robot.start(
        "recognizer", ros=["-p", "model:=nonesuch"], stderr=subprocess.PIPE, text=True
    )
    message = node.communicate(timeout=30)[1]
    assert node.returncode == 2 and "neither a folder" in message and "Traceback" not in message


def test_the_parameter_file_lists_every_parameter_at_its_default():
    values = yaml.safe_load((ROOT / "config/recognizer.yaml").read_text())["/**"]["ros__parameters"]
    assert values == {name: setting.default for name, setting in SETTINGS.items()} | {
        "autostart": True
    }


@pytest.mark.parametrize("name", ["recognizer", "demo"])
def test_the_launch_files_load(name):
    import runpy

    pytest.importorskip("launch_ros", reason="the ROS wheels have no launch packages")
    assert runpy.run_path(str(ROOT / f"launch/{name}.launch.py"))[
        "generate_launch_description"
    ]().get_launch_arguments()


def test_the_demo_prints_each_action():
    output = subprocess.run(
        [sys.executable, "-m", "skeleton_action_ros.demo"],
        capture_output=True,
        text=True,
        check=True,
    ).stdout
    assert all(label in output for label in ("synthetic", *GREETER, *VISITOR))


def test_the_tutorial_leads_from_record_to_the_new_label_and_still_wave(robot, tmp_path):
    """The person is synthetic, misses the first prompt, and then does as they are told."""
    options = ("--rounds", 2, "--seconds", 3, "--rest", 2, "--subject", "s1")
    recorder = robot.start("record", tmp_path / "data", "halt", *options, stderr=subprocess.PIPE)
    os.set_blocking(recorder.stderr.fileno(), False)
    poses = []
    said = b""
    resting = cycle(scene(0)[:30])
    began = time.monotonic()
    while recorder.poll() is None:
        assert time.monotonic() - began < 120
        text = recorder.stderr.read() or b""
        said += text
        if b"NOW" in text and said.count(b"NOW") > 1:
            poses = hands_on_hips(2.8, 0.2)[::2]
        stamp_ns = round((time.monotonic() - began) * 1e9)
        frame = replace(poses.pop(0) if poses else next(resting), stamp_ns=stamp_ns)
        robot.send(next(sent(drivers.kinect, [frame]))[1])
        time.sleep(0.06)
    recorder.stderr.close()
    files = sorted((tmp_path / "data").glob("*.labels.csv"))
    found = [(segment.label, segment.person) for file in files for segment in read_labels(file)]
    assert recorder.returncode == 0 and b"no movement" in said
    assert found == [("ignore", ""), ("halt", "7"), ("halt", "7")]

    run("teach", tmp_path / "data", "--out", tmp_path / "model")
    robot.start_recognizer(model=tmp_path / "model")
    poses = hands_on_hips(seed=5) + scene(0)[:160]
    robot.play(sent(drivers.kinect, [at(pose, index / 30) for index, pose in enumerate(poses)]))
    assert {label_of(d) for m in robot.heard[ACTION] for d in m.detections} >= {"halt", "wave"}
    assert labels(robot.events(EPOCH_NS)) == ["halt", "wave"]


def test_an_installed_definition_with_one_more_field_is_read():
    from skeleton_action_core.messages.types import serialize, store_of
    from skeleton_action_core.sources.adapters.topic_reader import TopicReader
    from skeleton_action_core.sources.options import InputOptions
    from skeleton_action_ros.definitions import installed_definitions

    person = dict(zip(scene(0)[0].layout.joints, scene(0)[0].points[0]))
    ((topic, kind, values),) = installed(drivers.yolo(False))([(7, person)], EPOCH_NS)
    newer = dict(installed_definitions(kind))
    constants, fields = newer["yolo_msgs/msg/Detection"]
    newer["yolo_msgs/msg/Detection"] = (constants, [("note", fields[1][1]), *fields])
    data = serialize(kind, values, store_of(kind, newer))
    (frame,) = TopicReader(topic, kind, InputOptions(), lambda _: newer).frames(topic, data, 0)
    assert frame.ids == ("7",) and frame.points.shape == (1, 17, 2)
