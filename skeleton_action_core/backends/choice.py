from .onnx_runtime import OnnxRuntimeBackend
def open_backend(model, name="auto"):
    return OnnxRuntimeBackend(model)
