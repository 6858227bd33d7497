"""Under strong typing the graph decides the precision, so FP16 means converting the graph."""

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

from ...errors import ModelError
from ..operators import FP32_PART


def to_half(model: onnx.ModelProto) -> onnx.ModelProto:
    """A copy whose classifier computes in FP16.

    Inputs, geometry, normalisation and the output stay FP32.
    """
    result = onnx.shape_inference.infer_shapes(model)
    graph = result.graph
    floats = {
        item.name
        for item in (*graph.value_info, *graph.input, *graph.output)
        if item.type.tensor_type.elem_type == TensorProto.FLOAT
    }
    constants = {
        item.name: item for item in graph.initializer if item.data_type == TensorProto.FLOAT
    }
    nodes = []
    halved = set()

    def half(name: str) -> str:
        if name not in halved and name in constants:
            graph.initializer.append(_half_weights(constants[name]))
        elif name not in halved:
            nodes.append(
                helper.make_node(
                    "Cast", [name], [f"{name}_half"], f"{name}_to_half", to=TensorProto.FLOAT16
                )
            )
        halved.add(name)
        return f"{name}_half"

    for node in graph.node:
        if not node.name.startswith(FP32_PART) and node.op_type != "Shape":
            inputs = node.input[:1] if node.op_type == "Resize" else node.input  # scales stay FP32
            for index, name in enumerate(inputs):
                node.input[index] = half(name) if name in floats or name in constants else name
            halved.update(floats.intersection(node.output))
            node.output[:] = [f"{name}_half" if name in floats else name for name in node.output]
        elif node.input[0] in halved and node.op_type == "Shape":
            node.input[0] = half(node.input[0])
        nodes.append(node)
    for name in (output.name for output in graph.output):
        nodes.append(
            helper.make_node(
                "Cast", [f"{name}_half"], [name], f"{name}_to_float", to=TensorProto.FLOAT
            )
        )
    used = {name for node in nodes for name in node.input}
    weights = [item for item in graph.initializer if item.name in used]
    converted = helper.make_graph(nodes, graph.name, graph.input, graph.output, weights)
    return helper.make_model(
        converted, opset_imports=model.opset_import, ir_version=model.ir_version
    )


def _half_weights(weights: TensorProto) -> TensorProto:
    values = numpy_helper.to_array(weights)
    if np.abs(values).max(initial=0) > np.finfo(np.float16).max:
        raise ModelError(f"the weights {weights.name} are too large for FP16; use --precision fp32")
    return numpy_helper.from_array(values.astype(np.float16), f"{weights.name}_half")
