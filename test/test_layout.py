import numpy as np
import pytest

from skeleton_action_core.errors import InputError
from skeleton_action_core.skeleton.axes import parse_up, upright_axes
from skeleton_action_core.skeleton.layout import Layout, layout_names, load_layout
from skeleton_action_core.skeleton.mapping import JointMap

PAPER = "2 21 3 4 3 21 5 6 7 8 22 23 22 8 7 6 5 21 9 10 11 12 24 25 24 12 11 10 9 21 2 1 13 14 15 16 15 14 13 1 17 18 19 20 19 18 17 1 2"  # noqa: E501


def test_the_tour_of_the_ntu_tree_is_the_papers_49_columns():
    assert [joint + 1 for joint in load_layout("kinect_v2").tour()] == list(map(int, PAPER.split()))


@pytest.mark.parametrize("name", layout_names())
def test_every_layout_tours_along_its_edges_and_serves_the_shipped_joints(name):
    layout = load_layout(name)
    tour = layout.tour()
    assert len(tour) == 2 * len(layout.joints) - 1
    assert all((a, b) in layout.edges or (b, a) in layout.edges for a, b in zip(tour, tour[1:]))  # noqa: RUF007
    assert JointMap(layout, load_layout("body")).matrix.sum(1) == pytest.approx(1)


def test_a_trackers_own_neck_is_not_used():
    layout = load_layout("azure_kinect")
    assert layout.joints.index("neck") not in JointMap(layout, load_layout("body")).used


def test_lacking_joints_are_named_with_those_found():
    with pytest.raises(
        InputError, match=r"needs the joints .*left_wrist.* only left_shoulder, right_shoulder"
    ):
        JointMap(Layout.from_names(["left_shoulder", "right_shoulder"]), load_layout("body"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("joints: {a: b, b: a, c: }", "one tree"),
        ("joints: {a: , b: }", "one tree"),
        ("joints: {a: , b: z}", "'z', is not a joint"),
        ("joints: {a: , b: a, b: a}", "given 2 times"),
        ("joint: {a: , b: a}", "unknown field"),
        ("joints: " + "[" * 5000, "nesting"),
        ("joints: !!python/object/apply:os.getcwd []", "cannot be read as YAML"),
        ("a: &a [1]\nb: [" + "*a," * 50 + "]", "aliases"),
    ],
    ids=range(8),
)
def test_a_bad_layout_file_names_its_fault(tmp_path, text, cause):
    (tmp_path / "own.yaml").write_text(text)
    with pytest.raises(InputError, match=cause):
        load_layout(str(tmp_path / "own.yaml"))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_layout_as_windows_saves_it_is_read(tmp_path, encoding):
    (tmp_path / "own.yaml").write_text(
        "joints:\r\n  Neck:\r\n  Left Wrist: neck\r\n", encoding=encoding
    )
    assert load_layout(str(tmp_path / "own.yaml")).tree == {"neck": None, "left_wrist": "neck"}


@pytest.mark.parametrize("text", ["x", "-y", "+Z", "0, -0.9, 0.4"])
def test_any_up_axis_becomes_y_without_a_reflection(text):
    axes, up = np.array(upright_axes(parse_up(text), 3)), parse_up(text)
    assert axes @ up == pytest.approx([0, np.linalg.norm(up), 0])
    assert np.linalg.det(axes) == pytest.approx(1)
