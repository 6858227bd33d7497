"""`teach`, and the labels that `record` makes for it. The people are synthetic."""

from dataclasses import replace

import numpy as np
import pytest
from support import (
    GREETER,
    VISITOR,
    actions,
    flat,
    hands_on_hips,
    held,
    labels,
    moved,
    needs,
    python,
    refused,
    run,
    scene,
)

from skeleton_action_core import Recognizer, load_model
from skeleton_action_core.backends.choice import open_backend
from skeleton_action_core.backends.comparison import disagreement
from skeleton_action_core.datasets.prompted import label_round, script
from skeleton_action_core.outputs.csv_writer import write_csv


def takes(folder, label="halt", count=2, view=list):
    for take in range(count):
        write_csv(folder / f"{take}.csv", view(hands_on_hips(8, 2 + take / 2, seed=take)))
        row = f"{2 + take / 2},{4.4 + take / 2},{label}"
        (folder / f"{take}.labels.csv").write_text(f"start,end,label\n{row}\n")
    return folder


@pytest.mark.parametrize(("view", "count"), [(list, 1), (list, 3), (flat, 3)])
def test_a_gesture_is_added_and_nothing_is_forgotten(tmp_path, view, count):
    model = tmp_path / "model"
    said = run("teach", takes(tmp_path / "data", "halt", count, view), "--out", model).stdout
    stranger = moved(hands_on_hips(seed=9, hold=2.5), lambda points, _: 0.9 * points + [0.5, 0, 1])
    found = actions(view(scene()), model)
    assert "halt" in said.splitlines()[-1] and labels(actions(view(stranger), model)) == ["halt"]
    assert (labels(found, "1"), labels(found, "2")) == (GREETER, VISITOR)
    assert actions(view(held(scene(0)[0], 10)), model) == []
    assert list(Recognizer(model).run(view(scene(1)[:290])))[-2].people[0].posture == "sitting"


def test_a_taught_model_can_be_taught_again_and_runs_alike_on_torch(tmp_path):
    needs("torch")
    run("teach", takes(tmp_path / "data"), "--out", tmp_path / "first")
    write_csv(tmp_path / "clips/=bow/0.csv", scene(0)[340:430])
    said = run(
        "teach", tmp_path / "clips", "--out", tmp_path / "second", "--from", tmp_path / "first"
    )
    model = load_model(tmp_path / "second")
    assert model.spec.labels[-2:] == ("halt", "=bow") and "bend" in said.stdout.splitlines()[-1]
    assert labels(actions(hands_on_hips(seed=9), model)) == ["halt"]
    assert {"wave", "clap", "=bow"} <= set(labels(actions(scene(0), model)))
    backends = [open_backend(model, name) for name in ("onnxruntime", "torch")]
    assert disagreement(*backends, model.spec, 5) < 0.01


def test_a_shipped_label_is_adapted_and_idle_time_is_learnt_from(tmp_path):
    data = takes(tmp_path / "data", "beckon")
    write_csv(data / "not-a-clap.csv", scene(0)[170:330])
    (data / "not-a-clap.labels.csv").write_text("start,end,label\n")
    run("teach", data, "--out", tmp_path / "model")
    assert load_model(tmp_path / "model").spec.labels == load_model("everyday-3d").spec.labels
    assert labels(actions(hands_on_hips(seed=9), tmp_path / "model")) == ["beckon"]
    assert labels(actions(scene(0), tmp_path / "model")) == ["wave", "bend"]


def test_teaching_needs_no_torch_and_overwrites_nothing(tmp_path):
    code = """
import sys
sys.modules["torch"] = None
from skeleton_action_core.cli.main import main
main(["teach", sys.argv[1], "--out", sys.argv[2]], standalone_mode=False)"""
    assert "Saved" in python(code, takes(tmp_path / "data"), tmp_path / "model")
    assert "already exists" in refused("teach", tmp_path / "data", "--out", tmp_path / "model")


def test_a_model_of_an_older_format_says_how_to_go_on(tmp_path):
    from support import ROOT

    old = ROOT / "test/fixtures/model-format-2"
    message = refused("teach", takes(tmp_path / "data"), "--out", tmp_path / "m", "--from", old)
    assert "train" in message


PROMPTS = script(["halt"], 3, 3, 0)  # the action is asked for from 4.5 s to 7.5 s


def only_attempt(frames):
    (attempt,) = label_round(frames, PROMPTS)
    return attempt


def assert_whole(attempt, start, end, person="1"):
    segment = attempt.segment
    assert (segment.label, segment.person, attempt.doubt) == ("halt", person, "")
    assert (segment.start, segment.end) == pytest.approx((start, end), abs=0.25)


def test_a_gesture_begun_before_the_prompt_is_labelled_whole():
    assert_whole(only_attempt(hands_on_hips(15, 4.1, 2.5)), 4.1, 7.4)


def test_a_passer_by_does_not_get_the_label():
    walking = moved(scene(1)[:130], lambda points, _: points + np.array([0, 0, 3]))
    frames = hands_on_hips(15, 5)
    for index, other in enumerate(walking, 110):
        both = np.concatenate([other.points, frames[index].points])
        frames[index] = replace(frames[index], ids=("2", "1"), points=both)
    assert_whole(only_attempt(frames), 5, 7.4)


def test_a_new_id_in_the_middle_of_the_gesture_leaves_it_whole():
    frames = hands_on_hips(15, 5)
    frames[170:] = [replace(frame, ids=("9",)) for frame in frames[170:]]
    assert_whole(only_attempt(frames), 5, 7.4)


@pytest.mark.parametrize(
    ("frames", "doubt"),
    [
        (held(scene(0)[0], 15), "no movement"),
        (hands_on_hips(15, 5, 9), "not at rest"),
        (hands_on_hips(15, 5)[:165], "lost you"),
    ],
    ids=["nothing", "never relaxed", "lost"],
)
def test_a_doubtful_take_is_ignored_and_says_why(frames, doubt):
    attempt = only_attempt(frames)
    assert attempt.segment.label == "ignore" and doubt in attempt.doubt
