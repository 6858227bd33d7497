import json
import shutil

import numpy as np
import pytest
from support import ROOT, needs, refused, run

from skeleton_action_core.backends.choice import open_backend
from skeleton_action_core.backends.onnx_runtime import OnnxGraph
from skeleton_action_core.model.folder import SHIPPED, load_model

FIXTURE = ROOT / "test/fixtures/model-format-1"


@pytest.mark.parametrize("backend", ["onnxruntime", "torch"])
def test_a_model_stored_in_format_1_opens_and_gives_the_logits_that_it_gave_then(backend):
    needs(backend)
    stored = np.load(FIXTURE.with_suffix(".npz"))
    assert open_backend(load_model(FIXTURE), backend).run(stored["joints"], stored["weights"]) == pytest.approx(
        stored["logits"], abs=1e-3
    )


def test_a_recording_and_labels_stored_with_it_still_score_the_same():
    result = run("evaluate", FIXTURE.with_name("recording-1.csv"), "--model", FIXTURE, "--json")
    assert json.loads(result.stdout)["per_class"]["wave"]["event_f1"] == 1


@pytest.mark.parametrize("name", ["everyday-3d", "everyday-2d"])
def test_a_shipped_model_is_small_and_has_the_promised_labels(name):
    facts = json.loads(run("inspect", name, "--json").stdout)
    assert facts["bytes"] < 2_000_000 and facts["dimensions"] == int(name[-2])
    assert sorted(facts["labels"]) == [
        "bend",
        "clap",
        "drink",
        "idle",
        "kick",
        "phone_call",
        "punch",
        "sit_down",
        "stand_up",
        "throw",
        "walk",
        "wave",
    ]


def edit(old, new):
    return lambda folder: (folder / "model.yaml").write_text((folder / "model.yaml").read_text().replace(old, new))


def link_out(folder):
    (folder / "model.onnx").unlink()
    (folder / "model.onnx").symlink_to(SHIPPED / "everyday-3d/model.onnx")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda folder: (folder / "weights.safetensors").unlink(), "weights.safetensors is missing"),
        (lambda folder: (folder / "model.onnx").write_bytes(b"junk"), "corrupt"),
        (lambda folder: (folder / "model.yaml").write_text(""), "corrupt"),
        (edit("format_version: 1", "format_version: 2\nnew: 1"), "upgrade"),
        (edit("- wave\n", ""), "does not fit"),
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
    onnx.save(onnx.load(SHIPPED / "everyday-3d/model.onnx"), "model.onnx", save_as_external_data=True, location="other")
    with pytest.raises(Exception, match=r"/dev/null|other"):
        OnnxGraph((tmp_path / "model.onnx").read_bytes())
