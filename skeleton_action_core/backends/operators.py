"""What an exported graph may contain: only what TensorRT 10.3 accepts."""

from typing import Any

from ..errors import ModelError

OPSET = 18
FP32_PART = (  # the nodes whose names start so hold the geometry, and are never converted to FP16
    "features/"
)
_NAMES = """
Abs Add Asin AveragePool Clip Concat Conv Div Expand Gather Gemm MatMul MaxPool Mul Pad
ReduceMax ReduceMean ReduceMin ReduceSum Relu Reshape Resize Shape Sigmoid Sign Slice Softmax
Split Sqrt Squeeze Sub Tanh Transpose Unsqueeze
"""
OPERATORS = frozenset(_NAMES.split())
ATTRIBUTES = {
    ("Resize", "mode"): (b"linear", b"nearest"),
    ("Resize", "antialias"): (0,),
    ("Resize", "coordinate_transformation_mode"): (
        b"half_pixel",
        b"pytorch_half_pixel",
        b"asymmetric",
    ),
    ("Pad", "mode"): (b"constant",),
}


def check_operators(model: Any) -> None:
    """`model` is an `onnx.ModelProto`."""
    faults = [
        f"opset {item.version}"
        for item in model.opset_import
        if not item.domain and item.version != OPSET
    ]
    faults += [
        f"weights in another file ({item.name})"
        for item in model.graph.initializer
        if item.data_location
    ]
    for node in model.graph.node:
        if node.domain or node.op_type not in OPERATORS:
            faults.append(f"the operator {node.op_type} ({node.name})")
        for attribute in node.attribute:
            allowed = ATTRIBUTES.get((node.op_type, attribute.name))
            if allowed and (attribute.s or attribute.i) not in allowed:
                faults.append(f"this {attribute.name} of {node.op_type} ({node.name})")
    if faults:
        raise ModelError(f"the ONNX graph uses what a model may not: {'; '.join(faults[:5])}")
