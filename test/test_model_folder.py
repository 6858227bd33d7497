import json
import shutil

import numpy as np
import pytest
from support import ROOT, needs, refused, run

from skeleton_action_core.backends.choice import open_backend
from skeleton_action_core.backends.onnx_runtime import OnnxGraph
from skeleton_action_core.backends.probes import probe_windows
from skeleton_action_core.model.folder import SHIPPED, load_model
from skeleton_action_core.model.spec import FORMAT_VERSION

STORED = pytest.mark.parametrize(
    "folder",
    [ROOT / f"test/fixtures/model-format-{number + 1}" for number in range(FORMAT_VERSION)],
    ids=lambda p: p.name,
)


@STORED
@pytest.mark.parametrize("backend", ["onnxruntime", "torch"])
def test_a_stored_model_opens_and_gives_the_logits_that_it_gave_then(folder, backend):
    needs(backend)
    stored = np.load(folder.with_suffix(".npz"))
    assert open_backend(load_model(folder), backend).run(
        stored["joints"], stored["weights"]
    ) == pytest.approx(stored["logits"], abs=1e-3)


@STORED
def test_a_recording_and_labels_stored_with_it_still_score_the_same(folder):
    result = run("evaluate", folder.with_name("recording-1.csv"), "--model", folder, "--json")
    assert json.loads(result.stdout)["per_class"]["wave"]["event_f1"] == 1


def test_logits_are_not_changed_by_later_runs_of_any_size():
    model = load_model("everyday-3d")
    backend, (joints, weights) = open_backend(model), probe_windows(model.spec, 12)
    together = backend.run(joints, weights)
    alone = [
        backend.run(joints[index : index + 1], weights[index : index + 1]) for index in range(12)
    ]
    for size in range(1, 13):
        assert backend.run(joints[-size:], weights[-size:]) == pytest.approx(
            together[-size:], abs=1e-4
        )
    assert np.concatenate(alone) == pytest.approx(together, abs=1e-4)


@pytest.mark.parametrize("name", ["everyday-3d", "everyday-2d"])
def test_a_shipped_model_is_small_and_has_the_promised_labels(name):
    facts = json.loads(run("inspect", name, "--json").stdout)
    assert facts["bytes"] < 5_000_000 and facts["dimensions"] == int(name[-2])
    released = "bend clap drink idle kick phone_call punch sit_down stand_up throw walk wave"
    added = "fall lie_down raise_hand point beckon run jump"
    assert sorted(facts["labels"]) == sorted(f"{released} {added}".split())
    assert facts["postures"] == ["standing", "sitting", "crouching", "lying"]


def test_a_model_whose_files_are_all_links_opens_as_after_a_symlink_install(scene_csv, tmp_path):
    (tmp_path / "linked").mkdir()
    for file in (ROOT / "test/fixtures/model-format-2").iterdir():
        (tmp_path / "linked" / file.name).symlink_to(file)
    assert "wave" in run("recognize", scene_csv, "--model", tmp_path / "linked").stdout


def edit(old, new):
    return lambda folder: (folder / "model.yaml").write_text(
        (folder / "model.yaml").read_text().replace(old, new)
    )


def link_out(folder):
    (folder / "model.onnx").unlink()
    (folder / "model.onnx").symlink_to(SHIPPED / "everyday-3d/model.onnx")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda folder: (folder / "weights.safetensors").unlink(),
            "weights.safetensors is missing",
        ),
        (lambda folder: (folder / "model.onnx").write_bytes(b"junk"), "corrupt"),
        (lambda folder: (folder / "model.yaml").write_text(""), "corrupt"),
        (edit("format_version: 3", "format_version: 4\nnew: 1"), "upgrade"),
        (edit("- clap\n", ""), "does not fit"),
        (edit("    walk: ", "    stroll: "), "pause_s"),
        (edit("window_s: ", "window_s: 900"), "window_s"),
        (link_out, "outside the model's folder"),
    ],
)
def test_a_damaged_model_gives_a_clear_error(scene_csv, tmp_path, damage, cause):
    damage(shutil.copytree(SHIPPED / "everyday-3d", tmp_path / "model"))
    assert cause in refused("recognize", scene_csv, "--model", tmp_path / "model")


def test_a_graph_cannot_take_its_weights_from_another_file(tmp_path, monkeypatch):
    onnx = needs("onnx")
    monkeypatch.chdir(tmp_path)
    onnx.save(
        onnx.load(SHIPPED / "everyday-3d/model.onnx"),
        "model.onnx",
        save_as_external_data=True,
        location="other",
    )
    with pytest.raises(Exception, match=r"/dev/null|other"):
        OnnxGraph((tmp_path / "model.onnx").read_bytes())


def test_an_onnx_runtime_that_would_abort_on_a_jetson_is_a_message(monkeypatch, tmp_path):
    """The machine is a fake, and so is the abort."""
    from skeleton_action_core.backends import loading
    from skeleton_action_core.errors import BackendError

    (tmp_path / "offline").write_text("8-11\n")
    monkeypatch.setattr(loading.platform, "machine", lambda: "aarch64")
    monkeypatch.setattr(loading, "OFFLINE_CORES", tmp_path / "offline")
    assert loading.load_onnxruntime.__wrapped__().InferenceSession
    monkeypatch.setattr(loading, "TRIAL", "import os; os.kill(os.getpid(), 9)")
    with pytest.raises(BackendError, match=r"8-11.*onnxruntime==1\.18\.1"):
        loading.load_onnxruntime.__wrapped__()


def test_a_paper_preset_of_an_older_format_keeps_the_scaling_that_it_was_trained_with(tmp_path):
    folder = shutil.copytree(ROOT / "test/fixtures/model-format-2", tmp_path / "model")
    edit("preset: compact", "preset: paper")(folder)
    edit("name: semn", "name: resnet")(folder)
    assert load_model(folder).spec.network.scaling == "stretched"
