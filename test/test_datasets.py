import json
import tracemalloc

import numpy as np
import pytest
from support import needs, real, refused, scene

from skeleton_action_core.datasets.catalogue import public_dataset
from skeleton_action_core.datasets.folder import own_dataset
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.skeleton.layout import load_layout
from skeleton_action_core.sources.options import InputOptions

needs("scipy")


@pytest.mark.parametrize(
    ("name", "training", "test", "classes"),
    [
        ("utd-mhad", 431, 430, 27),
        ("penn-action", 1258, 1068, 15),
        ("kard", 270, 270, 18),
        ("precog", 36, 34, 8),
        ("utkinect", 10, 10, 10),
    ],
)
def test_public_sets_have_their_published_sizes_and_people_the_right_way_round(
    name, training, test, classes
):
    data = public_dataset(name, real(name))
    assert [len(data.part(side).examples) for side in (False, True)] == [training, test]
    assert len({label for example in data.examples for label in example.labels}) == classes
    frame = next(data.examples[0].recording.frames())
    body = dict(zip(frame.layout.joints, frame.points[0]))
    assert (body["head"][1] > body["left_ankle"][1]) == (frame.dimensions == 3)
    assert frame.dimensions == 2 or body["left_shoulder"][0] < body["right_shoulder"][0]


def test_sbus_folds_test_each_clip_once_and_utkinect_has_199_segments():
    data = public_dataset("sbu", real("sbu"))
    assert (
        sum(len(data.part(True, fold).examples) for fold in data.protocols)
        == len(data.examples)
        == 282
    )
    assert (
        sum(
            len(example.segments)
            for example in public_dataset("utkinect", real("utkinect")).examples
        )
        == 199
    )


def write_ntu(path, frames=40):
    """Synthetic, in NTU's format, with an empty frame first."""
    pose = dict(zip(scene(0)[0].layout.joints, scene(0)[0].points[0]))
    lines = [
        "{:.4f} {:.4f} {:.4f} 0 0 0 0 0 0 0 0 2".format(*pose.get(joint, pose["left_hip"]))
        for joint in load_layout("kinect_v2").joints
    ]
    path.write_text(
        f"{frames + 1}\n0\n"
        + ("1\n72057594037931101 0 1 1 1 1 0 0.1 0.1 2\n25\n" + "\n".join(lines) + "\n") * frames
    )


def test_ntus_protocols_follow_from_its_file_names(tmp_path):
    for name in ("S001C001P001R001A001", "S002C002P003R001A002", "S018C003P045R001A061"):
        write_ntu(tmp_path / f"{name}.skeleton")

    def tested(name, protocol):
        return [
            example.label
            for example in public_dataset(name, tmp_path).part(True, protocol).examples
        ]

    assert (tested("ntu60", "cross-subject"), tested("ntu60", "cross-view")) == (["A002"], ["A001"])
    assert (tested("ntu120", "cross-subject"), tested("ntu120", "cross-setup")) == (
        ["A002"],
        ["A001"],
    )
    frames = list(public_dataset("ntu120", tmp_path).examples[2].recording.frames())
    assert [frame.points.shape for frame in frames[:2]] == [(0, 25, 3), (1, 25, 3)]
    listed = "Please ignore these samples:\n\nS002C002P003R001A002\n"
    (tmp_path / "NTU_RGBD_samples_with_missing_skeletons.txt").write_text(listed)
    assert [example.label for example in public_dataset("ntu60", tmp_path).examples] == ["A001"]


def test_training_poses_are_kept_on_disk_not_in_memory():
    from skeleton_action_core.training.corpus import Corpus, LabelledTrack

    tracemalloc.start()
    corpus = Corpus(
        LabelledTrack(np.arange(80) / 30, np.ones((80, 2, 25, 5), "f4"), np.zeros(80, int))
        for _ in range(1000)
    )
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert corpus.rows.nbytes == 80_000_000 and peak < corpus.rows.nbytes / 15


def test_kinetics_motion_is_a_subset_of_kinetics(tmp_path):
    clip = {"data": [{"frame_index": 1, "skeleton": [{"pose": [0.5] * 36, "score": [0.9] * 18}]}]}
    for part in ("kinetics_train", "kinetics_val"):
        entries = {"a": ("tai chi", True), "b": ("knitting", True), "c": ("squat", False)}
        (tmp_path / part).mkdir()
        (tmp_path / part / "a.json").write_text(json.dumps(clip))
        index = {
            name: {"label": label, "has_skeleton": has} for name, (label, has) in entries.items()
        }
        (tmp_path / f"{part}_label.json").write_text(json.dumps(index))
    assert [
        example.label for example in public_dataset("kinetics", tmp_path).part(False).examples
    ] == [
        "tai chi",
        "knitting",
    ]
    (example,) = public_dataset("kinetics-motion", tmp_path).part(True).examples
    assert next(example.recording.frames()).points[0, 0].tolist() == [170, 128]


def test_a_folder_of_clips_gives_labels_and_subjects(tmp_path):
    for name in ("wave/a.csv", "wave/b.csv", "clap/a.csv"):
        write_csv(tmp_path / name, scene(0)[:3])
    (tmp_path / "wave/._a.csv").write_bytes(b"\0\5")
    (tmp_path / "subjects.csv").write_text("Recording;Subject\nwave\\a.csv;1\nclap/a;2\n")
    assert "does not list wave/b.csv" in refused("evaluate", tmp_path)
    (tmp_path / "subjects.csv").write_text("Recording;Subject\nwave\\a.csv;1\nclap/a;2\nb;3\n")
    examples = own_dataset([tmp_path], InputOptions()).examples
    assert [(example.label, example.subject) for example in examples] == [
        ("clap", "2"),
        ("wave", "1"),
        ("wave", "3"),
    ]
