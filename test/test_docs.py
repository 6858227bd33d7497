"""The manual's examples run, and its tables and links are current."""

import re
import runpy
import shlex
import subprocess
import sys
from types import SimpleNamespace

import drivers
import numpy as np
import pytest
from support import ROOT, actions, flat, labels, needs, pixels, python, run, scene

from skeleton_action_core.settings import RecognizerSettings, describe
from skeleton_action_core.skeleton.layout import load_layout
from skeleton_action_core.sources.adapters.topic_reader import TopicReader
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.training.config import make_config

PAGES = [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
MANUAL = "\n".join(page.read_text() for page in PAGES)


def first_block(page, language):
    return re.search(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)[1]


@pytest.mark.parametrize("example", sorted(ROOT.glob("examples/*.py")), ids=lambda path: path.name)
def test_the_manual_shows_each_example_as_it_is(example):
    assert f"```python\n{example.read_text()}```" in MANUAL


def test_links_lead_somewhere():
    links = [
        (page, link)
        for page in PAGES
        for link in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    ]
    assert links and [link for page, link in links if not (page.parent / link).exists()] == []


def test_every_parameter_is_described():
    assert all(
        f"| `{s.name}` |" in MANUAL and s.description in MANUAL
        for s in describe(RecognizerSettings)
        if s.name != "rate"
    )


def test_the_recipe_shown_is_the_default_and_the_layout_shown_loads(tmp_path):
    (tmp_path / "recipe.yaml").write_text(first_block("training.md", "yaml"))
    (tmp_path / "layout.yaml").write_text(first_block("trackers.md", "yaml"))
    assert (
        make_config(tmp_path / "recipe.yaml") == make_config()
        and len(load_layout(str(tmp_path / "layout.yaml")).joints) == 4
    )


def test_the_commands_shown_run(scene_csv, monkeypatch):
    needs("jinja2")
    monkeypatch.chdir(scene_csv.parent)
    for line in first_block("evaluation.md", "sh").splitlines():
        run(*shlex.split(line)[1:])
    assert {"actions", "report.html", "scene.mcap"} <= {
        path.name for path in scene_csv.parent.iterdir()
    }


def test_the_core_runs_without_ros(scene_csv):
    assert " 1 wave" in python((ROOT / "examples/without_ros.py").read_text(), scene_csv)


def test_arrays_are_recognised(tmp_path):
    bodies = [dict(zip(frame.layout.joints, frame.points[0])) for frame in scene(0)[:150]]
    np.save(tmp_path / "in.npy", [[pixels(drivers.arrange(b, drivers.COCO))] for b in bodies])
    printed = python((ROOT / "examples/from_arrays.py").read_text(), tmp_path / "in.npy")
    assert re.search(r"p1 wave [\d.]+ standing", printed)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("subscriber", "person 7 started to wave"),
        ("who_waves", r"7 waves at 0.[6-9], .* in depth_camera_link"),
    ],
)
def test_a_subscriber_hears_who_waves(robot, name, expected):
    command = [
        sys.executable,
        ROOT / f"examples/{name}.py",
        "--ros-args",
        "-r",
        f"__ns:={robot.namespace}",
    ]
    robot.processes.append(example := subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    robot.until(
        lambda: (
            sum(
                robot.node.count_subscribers(f"{robot.namespace}/{topic}")
                for topic in ("action", "action/started")
            )
            == 3
        )
    )
    robot.start_recognizer()
    robot.play(drivers.sent(drivers.kinect, scene()[:130]))
    robot.idle(1)
    example.terminate()
    assert re.search(expected, example.communicate(timeout=20)[0])


def test_mediapipe_is_fed_through_a_cloud():
    needs("rclpy")
    from rclpy.serialization import serialize_message
    from std_msgs.msg import Header

    skeleton_cloud, frames = (
        runpy.run_path(str(ROOT / "examples/any_tracker.py"))["skeleton_cloud"],
        [],
    )
    feed = TopicReader(
        "/s",
        "sensor_msgs/msg/PointCloud2",
        InputOptions(layout="mediapipe_33", image_size="640x480"),
    )
    for frame in flat(scene(0)):
        body = dict(zip(frame.layout.joints, frame.points[0] / [640, 480]))
        points = [body.get(joint, body["head"]) for joint in load_layout("mediapipe_33").joints]
        cloud = skeleton_cloud(
            Header(), [[SimpleNamespace(x=x, y=y, visibility=0.9) for x, y in points]]
        )
        frames += feed.frames("/s", serialize_message(cloud), frame.arrival_ns)
    assert labels(actions(frames, "everyday-2d")) == ["wave", "clap", "bend"]
    assert feed.frames("/s", serialize_message(skeleton_cloud(Header(), [])), 0)[0].ids == ()
