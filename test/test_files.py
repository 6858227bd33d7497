import json
import re
from dataclasses import replace

import numpy as np
import pytest
from support import LABELS, evaluated, flat, moved, real, recognized, refused, run, scene

from skeleton_action_core.datasets.label_files import read_labels, write_labels
from skeleton_action_core.labels import Segment
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.sources.files.opening import open_recording


def first_line(change):
    return lambda text: change(text.partition("\n")[0]) + "\n" + text.partition("\n")[2]


SAVED = {
    "semicolons and decimal commas": lambda text: re.sub(
        r"(\d)\.(\d)", r"\1,\2", text.replace(",", ";")
    ),
    "tabs": lambda text: text.replace(",", "\t"),
    "a BOM and CRLF": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "capitals and spaces": first_line(
        lambda line: line.title().replace("_", " ").replace(",", ", ")
    ),
    "empty rows": lambda text: text.replace("\n", "\n,,,\n\n", 3),
    "a title": lambda text: "Monday, in the lab\n\n" + text,
    "a trailing comma": lambda text: text.replace("\n", ",\n"),
    "quotes": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
}


@pytest.mark.parametrize("form", SAVED)
def test_files_as_spreadsheets_save_them_give_the_same_result(scene_csv, form):
    expected = evaluated(scene_csv)
    for path in scene_csv.parent.iterdir():
        path.write_bytes(SAVED[form](path.read_text()).encode())
    assert evaluated(scene_csv) == expected and expected["event_f1"] == 1


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda text: text.encode("utf-16"), "not UTF-8"),
        (lambda text: b"", "no header line"),
        (lambda text: text.partition("\n")[0].encode(), "no rows"),
        (lambda text: text.replace("\n0.033333,", "\nsoon,").encode(), "line 4: time is 'soon'"),
        (lambda text: text.replace("\n0.033333,", '\n"1,033",').encode(), "decimals or thousands"),
        (lambda text: text.replace("head_y", "head_x").encode(), "head_x twice"),
        (lambda text: text.replace("time,", "frame,").encode(), "--rate"),
        (
            lambda text: text.replace("left_knee", "left_cuff").encode(),
            "needs the joints left_knee",
        ),
        (lambda text: (text + "9" * 200_000).encode(), "line of over"),
    ],
)
def test_a_recording_that_cannot_be_read_names_the_cause(scene_csv, change, cause):
    scene_csv.write_bytes(change(scene_csv.read_text()))
    message = refused("recognize", scene_csv)
    assert cause in message and "scene.csv" in message


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("4,6,clap,1", "line 8: clap overlaps wave"),
        ("14.5,30,wave,1", "line 8: wave ends at 30 s"),
        ("14.5,15,juggle,1", "line 8: the model has no label 'juggle'"),
        ("15,14.5,wave,1", "line 8: it runs from 15 to 14.5"),
        ("14.5,15,wave,3", "line 8: person '3' is not in the recording"),
        ("14.5,15,wave,", "line 8: the recording has several people"),
    ],
)
def test_bad_labels_name_their_file_and_line(scene_csv, line, cause):
    scene_csv.with_name("scene.labels.csv").write_text(LABELS + line)
    assert f"scene.labels.csv, {cause}" in refused("evaluate", scene_csv)


def test_a_formula_stays_text_in_a_spreadsheet_and_is_read_back(tmp_path):
    write_labels(tmp_path / "a.labels.csv", [Segment(0, 1, "=1+1", "@me")])
    write_csv(tmp_path / "a.csv", [replace(scene(0)[0], ids=("@me",))])
    assert (
        "'=1+1,'@me" in (tmp_path / "a.labels.csv").read_text()
        and ",'@me," in (tmp_path / "a.csv").read_text()
    )
    assert read_labels(tmp_path / "a.labels.csv")[0].label == "=1+1"
    assert next(open_recording(tmp_path / "a.csv").frames()).ids == ("@me",)


def test_normalised_coordinates_need_the_image_size(tmp_path):
    write_csv(tmp_path / "a.csv", moved(flat(scene()), lambda points, _: points / [640, 480]))
    assert "--image-size" in refused("recognize", tmp_path / "a.csv")
    assert len(recognized(tmp_path / "a.csv", "--image-size", "640x480")) == 6


def test_a_wrong_up_axis_names_the_option(tmp_path):
    write_csv(tmp_path / "a.csv", moved(scene(), lambda points, _: points[..., [2, 0, 1]]))
    assert "--up" in refused("recognize", tmp_path / "a.csv")
    assert len(recognized(tmp_path / "a.csv", "--up", "z")) == 6


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        (
            "zed-sdk-json/bodies.json",
            "",
            {"dimensions": 3, "frames": 75, "people": 1, "ids_from": "the tracker"},
        ),
        ("openpose-json", "", {"dimensions": 2, "rate_hz": pytest.approx(22, abs=8)}),
        (
            "kinetics-skeleton/kinetics_test/open_pose_skeleton.json",
            "",
            {"dimensions": 2, "frames": 150},
        ),
        (
            "mediapipe-csv/C1S1A1T1.csv",
            "--layout mediapipe_33 --rate 18 --up -y --dimensions 3",
            {"dimensions": 3, "rate_hz": 18},
        ),
    ],
)
def test_files_as_trackers_write_them_are_read(name, options, expected):
    arguments = real("tracker-samples") / name, *options.split()
    facts = json.loads(run("inspect", "--json", *arguments).stdout)
    assert {key: facts[key] for key in expected} == expected
    assert not [problem for problem in facts["problems"] if "upright" in problem]
    run("recognize", *arguments)


def test_numbered_joints_that_fit_no_layout_need_one(tmp_path):
    np.save(tmp_path / "in.npy", np.random.default_rng(0).uniform(100, 400, (60, 17, 2)))
    assert "--layout" in refused("recognize", tmp_path / "in.npy", "--rate", 18)


def test_frames_with_nobody_keep_their_place_among_the_others(tmp_path):
    for number in range(90):
        people = [{"pose_keypoints_2d": [100 + number, 200, 0.9] * 25}] * (number % 10 != 3)
        (tmp_path / f"a_{number:012d}_keypoints.json").write_text(json.dumps({"people": people}))
    frames = list(open_recording(tmp_path).frames())
    assert [len(frame.ids) for frame in frames] == [number % 10 != 3 for number in range(90)]
