import shutil

import pytest
from support import LABELS, evaluated, needs, real, refused, run, scene

from skeleton_action_core.evaluation.calibration import Calibration
from skeleton_action_core.evaluation.matching import Truth
from skeleton_action_core.labels import Segment
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.streaming.actions import Action

TRUTH = Truth([Segment(2, 4, "wave", "a"), Segment(10, 12, "ignore")])


def reported(time, label="wave", person="a"):
    return Action(person, label, 0.9, time, time + 1, time)


@pytest.mark.parametrize(
    ("actions", "counts"),
    [
        ([reported(2)], (1, 0, 0)),
        ([reported(4.5)], (1, 0, 0)),
        ([reported(1.9)], (0, 1, 1)),
        ([reported(4.6)], (0, 1, 1)),
        ([reported(2), reported(3)], (1, 1, 0)),
        ([reported(3, "clap")], (0, 1, 1)),
        ([reported(3, person="b")], (0, 1, 1)),
        ([reported(11)], (0, 0, 1)),
    ],
)
def test_hits_false_alarms_and_misses_follow_the_rule(actions, counts):
    matches = TRUTH.match(actions)
    assert (len(matches.hits), len(matches.false_alarms), len(matches.misses)) == counts


def test_overlap_is_intersection_over_union():
    assert [len(TRUTH.match([reported(3.5)], overlap).hits) for overlap in (0.19, 0.21)] == [1, 0]


def test_calibration_error_weighs_each_bins_gap():
    assert Calibration([(0.95, True), (0.95, False), (0.55, True)]).error == pytest.approx(
        (0.9 + 0.45) / 3
    )


def test_figures_count_a_miss_and_a_false_alarm_and_can_fail_a_build(scene_csv):
    scene_csv.with_name("scene.labels.csv").write_text(LABELS.replace("bend", "Kick"))
    figures = evaluated(scene_csv)
    assert figures["event_f1"] == pytest.approx(5 / 6)
    assert figures["false_alarms_per_minute"] == pytest.approx(60 / 15.47, rel=0.01)
    assert (
        figures["per_class"]["kick"]["event_recall"] == 0 and 0.2 < figures["median_delay_s"] < 1.5
    )
    run("evaluate", scene_csv, "--fail-under", 0.9, status=1)
    run("evaluate", scene_csv, "--fail-under", 1, "--map", "kick=bend")


def test_whole_clips_are_scored_by_top_1(tmp_path):
    for name, first, last in (
        ("wave/1", 30, 170),
        ("clap/1", 190, 320),
        ("idle/1", 0, 40),
        ("kick/1", 340, 440),
    ):
        write_csv(tmp_path / f"clips/{name}.csv", scene(0)[first:last])
    figures = evaluated(tmp_path / "clips")
    assert figures["accuracy"] == 0.75 and figures["confusion"]["kick"] == {"bend": 1}
    assert "--up" in refused("evaluate", tmp_path / "clips", "--up", "z")


@pytest.fixture
def two_recordings(scene_csv):
    for suffix in (".csv", ".labels.csv"):
        shutil.copy(scene_csv.with_name(f"scene{suffix}"), scene_csv.with_name(f"again{suffix}"))
    scene_csv.with_name("subjects.csv").write_text("recording,subject\nscene,s1\nagain.csv,s2\n")
    return scene_csv.parent


def test_several_processes_give_the_same_figures(two_recordings):
    figures = evaluated(two_recordings, "--jobs", 2)
    assert figures == evaluated(two_recordings) and list(figures["per_subject"]) == ["s1", "s2"]


def test_a_local_dask_cluster_gives_the_same_figures(two_recordings):
    local = {
        "host": "127.0.0.1",
        "dashboard_address": "127.0.0.1:0",
        "worker_dashboard_address": "127.0.0.1:0",
    }
    with needs("distributed").LocalCluster(n_workers=1, threads_per_worker=1, **local) as cluster:
        assert evaluated(two_recordings, "--cluster", cluster.scheduler_address) == evaluated(
            two_recordings
        )


def test_training_data_is_recognised_as_such():
    result = run(
        "evaluate",
        real("precog"),
        "--dataset",
        "precog",
        *(f"--map={name}=ignore" for name in FIGHTS),
    )
    assert "in the model's training data" in result.stderr


FIGHTS = [
    "back_fist",
    "elbow_strike",
    *(f"{s}_{move}" for s in ("left", "right") for move in ("punch", "front_kick", "side_kick")),
]


def test_the_report_stands_alone_and_is_not_overwritten_unasked(scene_csv, tmp_path):
    needs("jinja2")
    scene_csv.with_name("scene.labels.csv").write_text(LABELS.replace("bend", "kick"))
    run("evaluate", scene_csv, "--report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text()
    assert all(
        part in page
        for part in (
            "Truth and prediction",
            "Confusion",
            "Threshold and",
            "kick",
            "<line x1",
        )
    )
    assert not any(part in page for part in ("http:", "https:", "src="))
    assert "already exists" in refused("evaluate", scene_csv, "--report", tmp_path / "report.html")
    run("evaluate", scene_csv, "--report", tmp_path / "report.html", "--overwrite")
