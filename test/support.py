"""Helpers that many tests share."""

import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from skeleton_action_core.cli.main import main
from skeleton_action_core.datasets.catalogue import public_dataset
from skeleton_action_core.sources.demo_scene import ROLES, demo_frames
from skeleton_action_core.streaming.actions import actions_in
from skeleton_action_core.streaming.recognizer import Recognizer

ROOT = Path(__file__).parents[1]
COMMAND = [sys.executable, "-m", "skeleton_action_core.cli.main"]
GREETER, VISITOR = ["wave", "clap", "bend"], ["walk", "sit_down", "stand_up"]
CALLER = ["raise_hand", "point", "fall"]
LABELS = """start,end,label,person
0.8,4.4,walk,2
1.5,5.1,wave,1
5.9,7.4,sit_down,2
6.6,10.1,clap,1
10.8,12.2,stand_up,2
11.6,14,bend,1
"""


def needs(module):
    """`make test` installs every extra, so there a missing one is a failure.

    `colcon test` skips.
    """
    return (
        import_module(module) if os.environ.get("REQUIRE_EXTRAS") else pytest.importorskip(module)
    )


def real(name):
    if not (ROOT / "data" / name).exists():
        pytest.skip(f"the public data set {name} is not in data/")
    return ROOT / "data" / name


def utkinect(name="joints_s01_e01"):
    return next(
        e
        for e in public_dataset("utkinect", real("utkinect")).examples
        if e.recording.path.stem == name
    )


@cache
def scene(person=None):
    """The synthetic demo's first two people; or its greeter (0), visitor (1) or caller (2)."""
    if person == 2:
        return list(demo_frames(ROLES[2:]))
    frames = list(demo_frames(ROLES[:2]))
    return (
        frames
        if person is None
        else [replace(f, ids=(f.ids[person],), points=f.points[[person]]) for f in frames]
    )


def hands_on_hips(seconds=6.0, start=2.0, hold=1.6, seed=0, ramp=0.4):
    """A synthetic gesture that no shipped model knows: both hands go to the hips, elbows out."""
    out = np.array([[-1, 1, 1], [1, 1, 1]])
    changes = {"elbow": [0.2, 0.09, 0.05] * out, "wrist": [-0.03, 0.16, 0] * out}

    def akimbo(points, now):
        times = np.cumsum([start, ramp, hold, ramp])
        for name, change in changes.items():
            both = joints(f"left_{name}") + joints(f"right_{name}")
            points[:, both] += np.interp(now, times, [0, 1, 1, 0]) * change

    return moved(held(scene(0)[0], seconds, seed=seed), akimbo)


def moved(frames, change):
    """`change(points, seconds)` gets a copy of each frame's points, to alter or to replace."""

    def one(frame):
        points = frame.points.copy()
        result = change(points, frame.arrival_ns / 1e9)
        return replace(frame, points=points if result is None else result)

    return list(map(one, frames))


def at(frame, seconds):
    return replace(frame, stamp_ns=round(seconds * 1e9), arrival_ns=round(seconds * 1e9))


def held(frame, seconds, jitter=0.008, seed=0):
    rng = np.random.default_rng(seed)
    return moved(
        [at(frame, i / 30) for i in range(int(30 * seconds))],
        lambda p, _: p + rng.normal(0, jitter, p.shape),
    )


def joints(*names):
    return [index for index, joint in enumerate(scene()[0].layout.joints) if joint.endswith(names)]


def yaw(angle):
    return np.array(
        [[np.cos(angle), 0, np.sin(angle)], [0, 1, 0], [-np.sin(angle), 0, np.cos(angle)]]
    )


def pixels(points):
    """(..., 3) with y up, through a 640 x 480 camera at the origin."""
    return [320, 240] - 380 * points[..., :2] / points[..., 2:]


def flat(frames):
    return [replace(frame, points=pixels(frame.points), up=(0.0, -1.0, 0.0)) for frame in frames]


def actions(frames, model="everyday-3d", **options):
    return actions_in(Recognizer(model, **options).run(frames))


def labels(found, person=None):
    return [action.label for action in found if person in (None, action.person)]


def assert_same(found, expected, tolerance=0.35):
    assert expected and labels(found) == labels(expected)
    assert [a.reported for a in found] == pytest.approx(
        [a.reported for a in expected], abs=tolerance
    )


def run(*arguments, status=0):
    runner = (
        CliRunner(mix_stderr=False) if hasattr(CliRunner(), "mix_stderr") else CliRunner()
    )  # Ubuntu's click is older
    result = runner.invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def refused(*arguments):
    """The message of a command that must fail as a user's mistake."""
    message = run(*arguments, status=2).stderr
    assert "Traceback" not in message
    return message


def recognized(*arguments):
    from skeleton_action_core.streaming.actions import Action

    events = map(json.loads, run("recognize", "--json", *arguments).stdout.splitlines())
    return [
        Action(**{key: value for key, value in event.items() if key != "input"}) for event in events
    ]


def evaluated(*arguments):
    return json.loads(run("evaluate", "--json", *arguments).stdout)


def python(code, *arguments, **options):
    done = subprocess.run(
        [sys.executable, "-c", code, *map(str, arguments)],
        capture_output=True,
        text=True,
        **options,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    return done.stdout
