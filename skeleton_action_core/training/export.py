"""A network as one ONNX file for ONNX Runtime and TensorRT 10.3, checked against torch."""

import logging
import warnings
from typing import Any

import onnx
import torch
from torch import Tensor, nn

from ..backends.batches import run_in_parts
from ..backends.comparison import disagreement
from ..backends.onnx_runtime import OnnxGraph
from ..backends.operators import FP32_PART, OPSET, check_operators
from ..backends.probes import probe_windows
from ..backends.torch_runtime import TorchBackend
from ..errors import ModelError
from ..model.bank import Bank
from ..model.folder import BANK, ONNX, WEIGHTS, packed
from ..model.spec import ModelSpec
from ..networks.network import ActionNetwork, dump_weights
from ..networks.streamlined import streamlined
from .augmentation import Batch


class _WithImage(nn.Module):
    """Also returns the image, so that the nodes that lead to it can be found and named."""

    def __init__(self, network: ActionNetwork) -> None:
        super().__init__()
        self.network = network

    def forward(self, joints: Tensor, weights: Tensor) -> tuple[Tensor, ...]:
        image = self.network.features(joints, weights)
        return *self.network.classify(image), image


def model_files(network: ActionNetwork, spec: ModelSpec, sample: Batch) -> dict[str, bytes]:
    """What a model's folder holds beside its spec. `sample` shows what the model was trained on."""
    files = {ONNX: export_onnx(network, spec), WEIGHTS: dump_weights(network)}
    if spec.embedding:
        outputs = run_in_parts(OnnxGraph(files[ONNX]).run, sample.joints, sample.weights)
        files[BANK] = packed(**Bank(outputs[:, -spec.embedding :], sample.targets).arrays())
    return files


def export_onnx(network: ActionNetwork, spec: ModelSpec) -> bytes:
    example = tuple(map(torch.from_numpy, probe_windows(spec, 2)))
    for name in ("torch.onnx", "onnxscript", "onnx_ir"):
        logging.getLogger(name).setLevel(logging.ERROR)
    with warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        program = torch.onnx.export(
            _WithImage(streamlined(network)).eval(),
            example,
            input_names=["joints", "weights"],
            output_names=[*spec.outputs, "image"],
            dynamic_shapes=({0: "batch"}, {0: "batch"}),
            opset_version=OPSET,
            verbose=False,
        )
    assert program is not None
    model = program.model_proto
    _name_parts(model.graph)
    _strip(model)
    check_operators(model)
    graph = model.SerializeToString()
    _check_agreement(network, spec, graph)
    return graph


def _name_parts(graph: onnx.GraphProto) -> None:
    needed = {graph.output.pop().name}
    for index, node in reversed(list(enumerate(graph.node))):
        geometry = not needed.isdisjoint(node.output)
        if geometry:
            needed.update(node.input)
        node.name = f"{FP32_PART if geometry else 'classifier/'}{node.op_type}_{index}"


def _strip(model: onnx.ModelProto) -> None:
    """The exporter's notes hold stack traces with local paths."""
    graph = model.graph
    del graph.value_info[:]
    items: list[Any] = [model, graph, *graph.node, *graph.input, *graph.output, *graph.initializer]
    for item in items:
        del item.metadata_props[:]
        item.doc_string = ""


def _check_agreement(network: ActionNetwork, spec: ModelSpec, graph: bytes) -> None:
    exported = OnnxGraph(graph)
    original = TorchBackend(network, "cpu")
    for batch in (1, 7):
        if not disagreement(exported, original, spec, batch) <= 2e-3:
            raise ModelError(
                f"the exported network disagrees with torch at batch {batch}; did training diverge?"
            )
