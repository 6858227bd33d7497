"""The torch back end on a real GPU. On such a machine `test_training.py` trains on it too."""

import copy

import pytest
from support import actions, assert_same, needs, scene

from skeleton_action_core.backends.choice import open_backend
from skeleton_action_core.backends.comparison import disagreement
from skeleton_action_core.model.folder import load_model

torch = needs("torch")

from test_networks import FIVE, PAPER, build, windows

from skeleton_action_core.backends.torch_runtime import TorchBackend

pytestmark = pytest.mark.skipif(
    not torch.cuda.is_available(), reason="needs an NVIDIA GPU and a CUDA build of torch"
)
BATCHES = (1, 3, 40, 3)  # padded, split, and one that replays an earlier graph
TOLERANCE = 0.005  # as for an FP32 engine


@pytest.mark.parametrize("name", ["everyday-3d", "everyday-2d"])
def test_a_shipped_model_agrees_with_onnx_runtime(name):
    model = load_model(name)
    backend = open_backend(model, "torch")
    reference = open_backend(model, "onnxruntime")
    for batch in BATCHES:
        assert disagreement(backend, reference, model.spec, batch) < TOLERANCE


def test_the_demo_gives_the_same_events():
    backend = open_backend(load_model("everyday-3d"), "torch")
    assert_same(actions(scene(), backend=backend), actions(scene()), 0.04)


@pytest.mark.parametrize("name", FIVE)
@pytest.mark.parametrize(
    ("preset", "batches"), [({}, BATCHES), (PAPER, (1, 3))], ids=["compact", "paper"]
)
def test_each_of_the_first_papers_networks_agrees_with_the_cpu(name, preset, batches):
    network, spec = build(name=name, **preset)
    network.features.measure(*windows(spec, 8))
    reference = TorchBackend(copy.deepcopy(network), "cpu")
    backend = TorchBackend(network)
    for batch in batches:
        assert disagreement(backend, reference, spec, batch) < TOLERANCE
