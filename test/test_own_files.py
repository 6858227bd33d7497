"""Files as other people's tools write them."""

import json
import os
import random
import shlex
import signal
import subprocess
import time
from dataclasses import replace
from datetime import datetime, timedelta

import drivers
import numpy as np
import pytest
from support import (
    COMMAND,
    GREETER,
    LABELS,
    VISITOR,
    evaluated,
    flat,
    labels,
    moved,
    pixels,
    real,
    recognized,
    refused,
    run,
    scene,
)

from skeleton_action_core import open_recording
from skeleton_action_core.datasets.label_files import read_labels
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.sources.options import InputOptions

RATE = ("--rate", 30)
PICTURE = ("--image-size", "640x480")
NAMES = scene()[0].layout.joints


def table(path, first_columns, cells, order=list, separator=","):
    """`cells(frame number, person number)` fills the `first_columns`."""
    head = [*first_columns, *(f"{name}_{axis}" for name in NAMES for axis in "xyz")]
    rows = [
        [*cells(number, person), *body.ravel().round(4)]
        for number, frame in enumerate(scene())
        for person, body in enumerate(frame.points)
    ]
    path.write_text("\n".join(separator.join(map(str, row)) for row in [head, *order(rows)]))
    return path


def assert_the_scene(*arguments):
    found = recognized(*arguments)
    assert (labels(found, "0"), labels(found, "1")) == (GREETER, VISITOR)
    assert 13 < max(action.end for action in found) < 15.5


@pytest.mark.parametrize(
    ("file", "options", "expected"),
    [
        ("csv-frame-column-several-people/in.csv", RATE, ["wave"]),
        ("csv-timestamp-column-ignored/in.csv", (), ["wave", "wave"]),
        ("csv-visibility-ignored/visibility.csv", PICTURE, []),
        ("csv-long-form/in.csv", RATE + PICTURE, ["wave"]),
        ("csv-numbered-prefix-L/in.csv", RATE + PICTURE, ["wave"]),
        ("csv-numbered-prefix-pose/in.csv", RATE + PICTURE, ["wave"]),
        ("csv-extra-xy-column/in.csv", RATE + PICTURE, ["wave"]),
        ("csv-kinect-joint-names/in.csv", (), ["wave"]),
        ("csv-absent-joint-columns/absent.csv", (), ["wave"]),
        ("mediapipe-picture-xyz-as-3d/in.csv", PICTURE, GREETER),
        ("confidence-in-z/in.csv", (), GREETER),
        ("json-alphapose/in.json", RATE, ["wave"]),
        ("json-mmpose/in.json", RATE, ["wave"]),
        ("json-azure-offline-processor/in.json", (), ["wave"]),
        ("openpose-folder-other-names/frames", (), ["wave"]),
        ("other-containers/in.npy", RATE, ["wave"]),
        ("other-containers/labels", RATE + PICTURE, ["wave"]),
    ],
)
def test_a_file_is_read_or_asks_once_for_all_that_it_cannot_say(file, options, expected):
    path = real("input-cases") / file
    assert labels(recognized(path, *options)) == expected
    if options:
        message = refused("recognize", path)
        pasted = shlex.split(message.splitlines()[-1])
        assert pasted[0] == "skeleton-action" and "--up" not in message
        assert labels(recognized(*pasted[2:])) == expected


@pytest.mark.parametrize(
    ("file", "advice"),
    [
        ("csv-no-header/in.csv", "no header"),
        ("csv-xyz-in-one-cell/in.csv", "in one cell"),
        ("ros1-bag/in.bag", "rosbags-convert"),
        ("unknown-type-in-bag/in.db3", "my_msgs/msg/Bodies"),
        ("json-zed-timestamp-list/in.json", "field `timestamp`"),
    ],
)
def test_what_cannot_be_read_is_named(file, advice):
    assert advice in refused("recognize", real("input-cases") / file)


def test_a_video_is_sent_to_a_tracker(tmp_path):
    (tmp_path / "film.mp4").write_bytes(bytes(100))
    assert "video" in refused("recognize", tmp_path / "film.mp4")


@pytest.mark.parametrize(
    "clock",
    [
        lambda seconds: f"{1.7e9 + seconds:.4f}",
        lambda seconds: round(1000 * seconds),
        lambda seconds: 1_700_000_000_000 + round(1000 * seconds),
        lambda seconds: drivers.EPOCH_NS + round(1e9 * seconds),
        lambda seconds: datetime(2024, 5, 1, 23, 59, 55) + timedelta(seconds=seconds),
    ],
    ids=["s", "ms", "epoch ms", "ns", "date"],
)
def test_a_timestamp_in_any_unit_is_the_time(tmp_path, clock):
    assert_the_scene(
        table(tmp_path / "a.csv", ["timestamp", "id"], lambda n, p: (clock(n / 30), p))
    )


@pytest.mark.parametrize(
    "order",
    [
        lambda rows: sorted(rows, key=lambda row: row[1]),
        lambda rows: random.Random(0).sample(rows, len(rows)),
    ],
    ids=["by person", "shuffled"],
)
def test_rows_in_any_order_and_stamped_apart_give_the_same_events(tmp_path, order):
    def cells(number, person):
        return round(number / 30 + 0.0005 * person, 4), person

    assert_the_scene(table(tmp_path / "a.tsv", ["time", "track_id"], cells, order, "\t"))


def test_gaps_in_frame_numbers_are_time(tmp_path):
    path = table(
        tmp_path / "a.csv",
        ["frame", "track_id"],
        lambda number, person: (number, person),
        lambda rows: [row for row in rows if row[0] % 3 == 0],
    )
    assert_the_scene(path, *RATE)


def test_label_times_may_be_minutes_and_seconds(tmp_path):
    (tmp_path / "a.labels.csv").write_text("start,end,label\n1:05.5,1:01:00,wave\n")
    (segment,) = read_labels(tmp_path / "a.labels.csv")
    assert (segment.start, segment.end) == (65.5, 3660)


@pytest.mark.parametrize("z", ["", "0"])
def test_pixels_with_an_empty_z_are_2d(tmp_path, z):
    head = ["time", *(f"{name}_{axis}" for name in NAMES for axis in "xyz")]
    rows = [
        [index / 30, *(value for point in frame.points[0] for value in (*point, z))]
        for index, frame in enumerate(flat(scene(0)))
    ]
    (tmp_path / "a.csv").write_text("\n".join(",".join(map(str, row)) for row in [head, *rows]))
    assert labels(recognized(tmp_path / "a.csv")) == GREETER


def test_pixels_centred_on_the_picture_are_not_masked(tmp_path):
    write_csv(tmp_path / "a.csv", moved(flat(scene(0)), lambda points, _: points - [320, 240]))
    assert labels(recognized(tmp_path / "a.csv")) == GREETER


@pytest.mark.parametrize("layout", ["coco_17", "h36m_17"])
def test_seventeen_joints_are_told_apart_by_the_bodys_shape(tmp_path, layout):
    def h36m(body):
        pelvis = (body["left_hip"] + body["right_hip"]) / 2
        thorax = (body["left_shoulder"] + body["right_shoulder"]) / 2
        spine = [(pelvis + thorax) / 2, thorax, (thorax + body["head"]) / 2, body["head"]]
        legs = drivers.order("R.hip R.knee R.ankle L.hip L.knee L.ankle")
        arms = drivers.order("L.shoulder L.elbow L.wrist R.shoulder R.elbow R.wrist")
        return [pelvis, *map(body.get, legs), *spine, *map(body.get, arms)]

    arrange = h36m if layout == "h36m_17" else lambda body: drivers.arrange(body, drivers.COCO)
    bodies = np.array([arrange(dict(zip(NAMES, frame.points[0]))) for frame in scene(0)])
    np.savez(tmp_path / "a.npz", keypoints=pixels(bodies))
    assert layout in run("recognize", tmp_path / "a.npz", *RATE).stderr
    assert labels(recognized(tmp_path / "a.npz", *RATE)) == GREETER


def test_a_pickled_array_is_never_loaded(tmp_path):
    np.save(tmp_path / "a.npy", np.array([{"keypoints": 1}]), allow_pickle=True)
    assert "pickle" in refused("recognize", tmp_path / "a.npy", *RATE)


def test_zed_json_from_the_cpp_sample(tmp_path):
    frames = {"1700000000000": {"timestamp": drivers.EPOCH_NS, "is_new": True}}
    for frame in scene(0)[1:180]:
        points = drivers.arrange(dict(zip(NAMES, frame.points[0])), drivers.OPENPOSE) * [-1, 1, -1]
        body = {"id": 0, "tracking_state": 1, "keypoint": points.tolist()}
        stamp = drivers.EPOCH_NS + frame.stamp_ns
        frames[str(stamp // 10**6)] = {"timestamp": stamp, "body_list": [body]}
    (tmp_path / "bodies.json").write_text(json.dumps(frames))
    assert labels(recognized(tmp_path / "bodies.json")) == ["wave"]


def test_a_folder_counts_each_recording_once_and_one_person_as_one_subject(scene_csv):
    folder = scene_csv.parent
    run("convert", scene_csv, folder / "scene.mcap")
    write_csv(folder / "day2/more.csv", scene()[:-1])
    (folder / "day2/more.labels.csv").write_text(LABELS)
    (folder / "subjects.csv").write_text("recording,subject\nscene,anna\nmore,Anna\n")
    result = run("evaluate", folder, "--json")
    (subject,) = json.loads(result.stdout)["per_subject"].values()
    assert subject["segments"] == 12 and "scene.mcap" in result.stderr


def test_a_conversion_that_renumbers_people_evaluates_the_same(tmp_path):
    write_csv(tmp_path / "a.csv", [replace(frame, ids=("bo", "al")) for frame in scene()])
    named = LABELS.replace(",1\n", ",bo\n").replace(",2\n", ",al\n")
    (tmp_path / "a.labels.csv").write_text(named)
    (tmp_path / "b.labels.csv").write_text("start,end,label\n1,2,kick\n")
    assert "not this recording's" in refused("convert", tmp_path / "a.csv", tmp_path / "b.mcap")
    run("convert", tmp_path / "a.csv", tmp_path / "c.mcap")
    assert (
        evaluated(tmp_path / "c.mcap")["event_f1"] == evaluated(tmp_path / "a.csv")["event_f1"] == 1
    )


@pytest.mark.parametrize("name", ["take #1?", "a%20b.db3", "a#b.mcap"])
def test_odd_output_names_give_that_very_file(scene_csv, tmp_path, name):
    run("convert", scene_csv, tmp_path / name)
    assert len(recognized(tmp_path / name)) == 6
    assert {path.name for path in tmp_path.iterdir() if "labels" not in path.name} == {"data", name}


@pytest.mark.parametrize("name", ["out.csv", "out.mcap", "out"])
def test_a_full_disk_leaves_nothing_behind(scene_csv, tmp_path, name):
    """A limit on the size of files stands in for the disk."""
    limited = ["sh", "-c", 'ulimit -f 40; exec "$@"', "sh", *COMMAND]
    done = subprocess.run([*limited, "convert", scene_csv, tmp_path / name], capture_output=True)
    assert done.returncode == 2 and b"Traceback" not in done.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["data"]


def test_one_bad_file_does_not_stop_the_others_and_labels_are_never_overwritten(scene_csv):
    folder = scene_csv.parent
    (folder / "bad.csv").write_text("time,left_wrist_x,left_wrist_y\n0,oops,1\n")
    write_csv(folder / "fresh.csv", scene(0))
    result = run("recognize", folder, "--write-labels", status=2)
    assert "bad.csv" in result.stderr and (folder / "scene.labels.csv").read_text() == LABELS
    assert evaluated(folder / "fresh.csv")["event_f1"] == 1


def descendants(pid):
    found = subprocess.run(["pgrep", "-g", str(pid)], capture_output=True, text=True).stdout
    return [int(line) for line in found.split() if int(line) != pid]


@pytest.mark.parametrize("stop", ["Ctrl-C", "SIGTERM", "a worker is killed"])
def test_a_parallel_run_stops_with_no_orphans(tmp_path, stop):
    write_csv(tmp_path / "0.csv", scene())
    for number in range(300):
        if number:
            os.link(tmp_path / "0.csv", tmp_path / f"{number}.csv")
        (tmp_path / f"{number}.labels.csv").write_text(LABELS)
    command = [*COMMAND, "evaluate", tmp_path, "--jobs", "2"]
    process = subprocess.Popen(command, start_new_session=True, stderr=subprocess.PIPE, text=True)
    while len(descendants(process.pid)) < 2:
        assert process.poll() is None
        time.sleep(0.05)
    time.sleep(1.5)
    if stop == "Ctrl-C":
        os.killpg(process.pid, signal.SIGINT)
    elif stop == "SIGTERM":
        process.terminate()
    else:
        os.kill(descendants(process.pid)[-1], signal.SIGKILL)
    # Which also waits for any orphan's end of the pipe.
    message = process.communicate(timeout=30)[1]
    assert process.returncode != 0 and "Traceback" not in message
    assert stop != "a worker is killed" or (process.returncode == 2 and "worker" in message)


def test_dropped_frames_are_counted(tmp_path):
    frames = [frame for frame in scene(0)[:150] for _ in range(2)]
    bag = drivers.write_bag(tmp_path / "a.mcap", drivers.kinect, frames)
    assert "150" in run("recognize", bag).stderr
    assert len(list(open_recording(bag, InputOptions()).frames())) == 300
