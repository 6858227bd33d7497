"""Every network, from torch to ONNX Runtime and to real TensorRT engines."""

import numpy as np
import pytest
from support import ROOT, needs, real, scene
from test_networks import FIVE, PAPER, build, windows

from skeleton_action_core import Recognizer
from skeleton_action_core.backends.onnx_runtime import OnnxGraph
from skeleton_action_core.backends.operators import FP32_PART, check_operators
from skeleton_action_core.backends.trt.builder import build_plan
from skeleton_action_core.backends.trt.engines import engine_graph
from skeleton_action_core.datasets.catalogue import public_dataset
from skeleton_action_core.errors import ModelError
from skeleton_action_core.model.folder import ONNX, WEIGHTS, load_model, save_model
from skeleton_action_core.skeleton.resampling import unpack
from skeleton_action_core.sources.files.opening import open_recording
from skeleton_action_core.streaming.observer import Observer

onnx, torch = needs("onnx"), needs("torch")
needs("tensorrt_rtx")

from onnx.reference import ReferenceEvaluator

from skeleton_action_core.networks.network import dump_weights
from skeleton_action_core.training.export import export_onnx

COMPACT = [
    {"name": "semn", "bodies": 2},
    {"name": "resnet", "image": "chain", "edge_motion": False},
    {"name": "attention", "mask": "softmax"},
    {"name": "glan", "scores": True, "motion": ("vector",)},
    {"name": "ssan", "ssan_attention": "channel"},
    {"name": "glan_ssan"},
]


def exported(folder, settings, batches=(1, 7)):
    network, spec = build(**settings)
    network.features.measure(*windows(spec, 8))
    files = {ONNX: export_onnx(network, spec), WEIGHTS: dump_weights(network)}
    model = save_model(folder / "model", spec, files)
    graph = OnnxGraph(model.read(ONNX))
    for batch in batches:
        joints, weights = windows(spec, batch)
        with torch.no_grad():
            assert graph.run(joints.numpy(), weights.numpy())[:, :3] == pytest.approx(
                network(joints, weights).numpy()[:, :3], abs=1e-3
            )
    assert str(ROOT).encode() not in model.read(ONNX) and b"site-packages" not in model.read(ONNX)
    return model


@pytest.mark.parametrize("settings", COMPACT, ids=lambda settings: settings["name"])
def test_a_compact_network_exports_streams_and_builds_in_both_precisions(tmp_path, settings):
    model = exported(tmp_path, settings)
    assert len(list(Recognizer(model).run(scene()[:20]))[-2].people) == 2
    full, half = (build_plan(engine_graph(model, precision)) for precision in ("fp32", "fp16"))
    assert len(full) > 10_000 and len(half) > 10_000 and full != half


@pytest.mark.parametrize("name", FIVE)
def test_a_paper_preset_exports_and_the_largest_builds(tmp_path, name):
    model = exported(
        tmp_path,
        {"name": name, **PAPER, "subsequences": 5 if name == "glan_ssan" else 2},
        batches=[1],
    )  # export_onnx compares 7
    if name == "glan_ssan":
        assert len(build_plan(engine_graph(model, "fp16"))) > 40_000_000


def test_what_tensorrt_might_refuse_is_refused_at_export():
    model = onnx.load_from_string(load_model("everyday-3d").read(ONNX))
    check_operators(model)
    model.graph.node[0].op_type, model.opset_import[0].version = "NonZero", 23
    with pytest.raises(ModelError, match="opset 23; the operator NonZero"):
        check_operators(model)


def real_windows(model):
    if model.spec.dimensions == 3:
        recordings = [
            example.recording
            for example in public_dataset("utkinect", real("utkinect")).examples[::4]
        ]
    else:
        recordings = [
            open_recording(path) for path in sorted(real("video-2d").glob("*/00[1-3].csv"))
        ]
    found = []
    for recording in recordings:
        observer = Observer(model.spec, mirrored=False)
        for index, frame in enumerate(recording.frames()):
            windows = observer.observe(frame, cut_windows=index % 6 == 0).windows
            found += [] if windows is None else list(windows)
    return unpack(np.array(found))


@pytest.mark.parametrize(
    ("name", "unit"), [("everyday-3d", 1000), ("everyday-2d", 1)], ids=["millimetres", "pixels"]
)
def test_fp16_keeps_the_label_on_real_windows_by_an_evaluator_that_computes_in_fp16(name, unit):
    model = load_model(name)
    joints, weights = real_windows(model)
    half = onnx.load_from_string(engine_graph(model, "fp16"))
    onnx.checker.check_model(half, full_check=True)
    values = ReferenceEvaluator(half).run(
        None, {"joints": joints * unit, "weights": weights}, intermediate=True
    )
    for node in half.graph.node:
        if node.op_type in ("Conv", "Gemm", "Sqrt", "Div"):
            assert values[node.output[0]].dtype == (
                np.float32 if node.name.startswith(FP32_PART) else np.float16
            )
    expected = OnnxGraph(model.read(ONNX)).run(joints, weights)
    assert len(joints) > 400 and np.isfinite(values["logits"]).all()
    assert (
        np.mean(values["logits"].argmax(1) == expected[:, : len(model.spec.labels)].argmax(1))
        >= 0.995
    )
