"""Finds TensorRT and the GPU, and checks CUDA's return codes."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from ...errors import BackendError

OLDEST = (10, 3)


def load_tensorrt() -> Any:
    """Standard TensorRT if it is installed, or else TensorRT-RTX."""
    name = next((name for name in ("tensorrt", "tensorrt_rtx") if find_spec(name)), None)
    if name is None:
        raise BackendError(
            "TensorRT is not installed: a Jetson has it from JetPack; elsewhere, pip install"
            " tensorrt"
        )
    try:
        module = import_module(name)
    except (ImportError, OSError) as error:
        raise BackendError(f"{name} is installed but does not load: {error}") from error
    if name == "tensorrt" and tuple(map(int, module.__version__.split(".")[:2])) < OLDEST:
        raise BackendError(
            f"TensorRT {module.__version__} is too old: 10.3 or later is needed (JetPack 6.1 or"
            " later)"
        )
    return module


def load_cuda() -> Any:
    try:
        return import_module("cuda.bindings.runtime")
    except ImportError as error:
        raise BackendError(
            "cuda.bindings is not installed; pip install cuda-bindings, in your CUDA's major"
            " version"
        ) from error


def call(function: Any, *arguments: Any) -> Any:
    """A `cuda.bindings` function's result, if its return code is success."""
    code, *results = function(*arguments)
    if int(code):
        raise BackendError(f"{function.__name__} failed with {getattr(code, 'name', code)}")
    return results[0] if results else None


def gpu_name() -> str:
    """Ask this before creating any TensorRT runtime, which can crash the process where there is no
    driver.
    """
    cuda = load_cuda()
    try:
        call(cuda.cudaGetDeviceCount)
        properties = call(cuda.cudaGetDeviceProperties, call(cuda.cudaGetDevice))
    except (BackendError, RuntimeError) as error:
        raise BackendError(
            f"no NVIDIA GPU with a working driver was found ({error}); check nvidia-smi"
        ) from error
    return f"{properties.name.decode().strip(chr(0))} sm_{properties.major}{properties.minor}"


def recording_logger(trt: Any) -> Any:
    """Keeps warnings and errors in `lines`: TensorRT gives its reasons nowhere else."""

    class Logger(trt.ILogger):
        def __init__(self) -> None:
            trt.ILogger.__init__(self)
            self.lines: list[str] = []

        def log(self, severity: Any, message: str) -> None:
            if int(severity) <= int(trt.ILogger.WARNING):
                self.lines = [*self.lines[-4:], message.strip()]

    return Logger()
