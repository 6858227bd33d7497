import gc
import json
import sys
import threading
from importlib.util import find_spec

import numpy as np
import pytest
from fake_gpu import CopyingTensorRT, FakeCuda, FakeTensorRT
from support import actions, assert_same, needs, refused, run, scene

from skeleton_action_core.backends.choice import open_backend
from skeleton_action_core.backends.comparison import disagreement
from skeleton_action_core.backends.probes import probe_windows
from skeleton_action_core.backends.trt import builder, engines, library
from skeleton_action_core.backends.trt.engines import Engine
from skeleton_action_core.backends.trt.runtime import TensorRTBackend
from skeleton_action_core.errors import BackendError
from skeleton_action_core.live.session import LiveSession
from skeleton_action_core.model.folder import load_model
from skeleton_action_core.settings import RecognizerSettings

onnx = needs("onnx")
MODEL = load_model("everyday-3d")


def gpu_problem():
    try:
        return library.gpu_name() and ""
    except BackendError as error:
        return str(error)


on_a_gpu = pytest.mark.skipif(bool(gpu_problem()), reason="needs an NVIDIA GPU and its driver")
without_a_gpu = pytest.mark.skipif(
    not gpu_problem(), reason="needs a machine without an NVIDIA driver"
)


class TestTheRealBuilder:
    @pytest.fixture(autouse=True)
    def installed(self):
        needs("tensorrt_rtx")

    def test_the_command_builds_once_and_then_uses_the_cache(self, tmp_path):
        first = run("engine", "everyday-3d", "--precision", "fp16", "--out", tmp_path / "a.engine")
        again = run("engine", "everyday-3d", "--precision", "fp16")
        assert "building" in first.stderr and "building" not in again.stderr
        assert (tmp_path / "a.engine").read_bytes() == Engine(MODEL, "fp16").path.read_bytes()
        assert "already exists" in refused("engine", "everyday-3d", "--out", tmp_path / "a.engine")

    def test_a_damaged_engine_is_said_to_be_so_and_rebuilt(self):
        run("engine", "everyday-3d")
        Engine(MODEL, "fp32").path.write_bytes(b"junk")
        assert (
            "damaged" in run("engine", "everyday-3d").stderr
            and Engine(MODEL, "fp32").path.stat().st_size > 10_000
        )

    @pytest.mark.parametrize(
        ("body", "reason"),
        [
            ("y = Nonsense(x)", "cannot parse.*Nonsense"),
            (
                "s = Constant<value = int64[2] {1, 4}>() y = Reshape(x, s)",
                "could not build.*eshape",
            ),
        ],
    )
    def test_a_bad_graph_gives_tensorrts_own_reason(self, body, reason):
        graph = onnx.parser.parse_model(
            '<ir_version: 8, opset_import: ["": 18]> g (float[N, 4] x) => (float[N, 4] y) {'
            f" {body} }}"
        )
        with pytest.raises(BackendError, match=reason):
            builder.build_plan(graph.SerializeToString())

    def test_junk_is_not_parsed(self):
        with pytest.raises(BackendError, match="cannot parse"):
            builder.build_plan(b"junk")

    def test_a_crashing_builder_leaves_nothing_behind(self, monkeypatch, tmp_path):
        monkeypatch.setattr(
            builder, "CHILD", [sys.executable, "-c", "import os; os.kill(os.getpid(), 11)"]
        )
        assert "crashed (signal 11)" in refused(
            "engine", "everyday-3d", "--out", tmp_path / "a.engine"
        )
        assert not any(tmp_path.iterdir())

    @without_a_gpu
    def test_without_a_driver_tensorrt_is_an_error_and_auto_and_bench_go_on(self, scene_csv):
        assert "no NVIDIA GPU" in refused("recognize", scene_csv, "--backend", "tensorrt")
        assert (
            "not checked" in run("engine", "everyday-3d").stderr
            and open_backend(MODEL).name == "onnxruntime"
        )
        results = json.loads(run("bench", "--json").stdout)
        assert (
            "no NVIDIA GPU" in results["tensorrt fp16"]["unavailable"]
            and results["torch"]["disagreement"] < 1e-4
        )


class TestTheRuntimeAgainstAFake:
    @pytest.fixture(autouse=True)
    def fake(self, monkeypatch):
        self.cuda = FakeCuda()
        self.trt = FakeTensorRT(self.cuda)
        self.speed_up = 2.0
        monkeypatch.setattr(library, "load_cuda", lambda: self.cuda)
        monkeypatch.setattr(library, "load_tensorrt", lambda: self.trt)
        monkeypatch.setattr(engines, "build_plan", lambda graph: self.trt.build_plan(graph))
        monkeypatch.setattr(
            engines,
            "latency_s",
            lambda backend, *_: 1 / self.speed_up if backend.name == "tensorrt" else 1,
        )

    def test_any_batch_is_one_graph_launch_with_no_allocation_and_results_are_kept(self):
        backend, reference = open_backend(MODEL, "tensorrt"), open_backend(MODEL, "onnxruntime")
        self.cuda.calls.clear()
        results = {
            batch: backend.run(*probe_windows(MODEL.spec, batch)) for batch in (1, 5, 32, 3, 40)
        }
        assert self.cuda.calls == ["cudaGraphLaunch", "cudaStreamSynchronize"] * 6
        assert all(
            np.allclose(results[batch], reference.run(*probe_windows(MODEL.spec, batch)), atol=1e-4)
            for batch in results
        )

    def test_it_gives_the_same_events_and_frees_everything(self):
        assert_same(actions(scene(), backend=open_backend(MODEL, "tensorrt")), actions(scene()), 0)
        gc.collect()
        assert self.cuda.live == {}

    @pytest.mark.parametrize(
        "name",
        [
            "GetDeviceCount",
            "StreamCreateWithFlags",
            "Malloc",
            "MallocHost",
            "MemcpyAsync",
            "GraphLaunch",
        ],
    )
    def test_a_failing_call_is_named(self, name):
        self.cuda.failing = {f"cuda{name}"}
        with pytest.raises(BackendError, match=f"cuda{name} failed"):
            open_backend(MODEL, "tensorrt")

    def test_a_failing_run_is_an_error(self):
        self.trt.runs = False
        with pytest.raises(BackendError, match="could not run the engine"):
            open_backend(MODEL, "tensorrt")

    def test_it_runs_without_graphs_where_capture_fails(self, caplog):
        self.cuda.failing = {"cudaGraphInstantiate"}
        assert (
            disagreement(
                open_backend(MODEL, "tensorrt"), open_backend(MODEL, "onnxruntime"), MODEL.spec, 3
            )
            < 1e-4
        )
        assert "without a CUDA graph" in caplog.text

    @pytest.mark.parametrize(
        "distort",
        [lambda x: x * np.nan, lambda x: x + (len(x) == 8)],
        ids=["nan", "at one batch size"],
    )
    def test_an_engine_that_disagrees_is_refused(self, distort):
        self.trt.distort = distort
        with pytest.raises(BackendError, match="refused"):
            open_backend(MODEL, "tensorrt")
        assert open_backend(MODEL).name == "onnxruntime"

    @pytest.mark.parametrize(("speed_up", "chosen"), [(2.0, "tensorrt"), (0.5, "onnxruntime")])
    def test_auto_takes_only_a_checked_engine_that_was_faster(self, speed_up, chosen):
        assert open_backend(MODEL).name == "onnxruntime" and self.trt.builds == 0
        self.speed_up = speed_up
        run("engine", "everyday-3d")
        assert open_backend(MODEL).name == chosen and self.trt.builds == 1

    def test_another_gpu_or_an_unloadable_plan_means_a_new_build(self, caplog):
        open_backend(MODEL, "tensorrt")
        self.cuda.gpu = b"Other GPU"
        assert open_backend(MODEL).name == "onnxruntime" and "another GPU" in caplog.text
        open_backend(MODEL, "tensorrt")
        self.trt.tag = b"newer:"
        assert (
            open_backend(MODEL, "tensorrt").name == "tensorrt" and "another version" in caplog.text
        )
        assert self.trt.builds == 3

    def test_diagnostics_go_on_while_it_builds_and_a_failure_is_not_hidden(self):
        finish = threading.Event()

        def slow_failure(graph):
            finish.wait(30)
            raise BackendError("out of memory")

        self.trt.build_plan = slow_failure
        settings = RecognizerSettings(backend="tensorrt", model="everyday-3d")
        session = LiveSession(settings, lambda _: None, 0)
        assert "being prepared" in session.status(1)[1]
        finish.set()
        while session.status(2).level != 2:
            session.tick(dict, 2)
        assert session.status(3)[:2] == (2, "out of memory")


@on_a_gpu
@pytest.mark.parametrize("precision", ["fp32", "fp16"])
def test_a_real_engine_gives_the_same_events(precision):
    if not (find_spec("tensorrt") or find_spec("tensorrt_rtx")):
        pytest.skip("needs TensorRT")
    assert_same(actions(scene(), backend=Engine(MODEL, precision).open()), actions(scene()), 0.1)


@on_a_gpu
def test_real_streams_buffers_and_graphs_carry_a_fake_engines_results(monkeypatch, caplog):
    fake = CopyingTensorRT(library.load_cuda(), MODEL.spec.outputs)
    monkeypatch.setattr(library, "load_tensorrt", lambda: fake)
    backend = TensorRTBackend(b"", MODEL.spec)
    prepared = fake.runs
    for batch in (1, 5, 32, 3, 40):
        joints, weights = probe_windows(MODEL.spec, batch)
        rows = joints.reshape(batch, -1)
        expected = np.hstack([rows[:, :length] for length in MODEL.spec.outputs.values()])
        assert np.array_equal(backend.run(joints, weights), expected)
    assert fake.runs == prepared and "without a CUDA graph" not in caplog.text
    backend.close()
