"""Opens a back end by name. One that is asked for by name never falls back to another."""

import logging
from typing import get_args

from ..errors import BackendError
from ..model.folder import Model
from .base import Backend, BackendName
from .onnx_runtime import OnnxRuntimeBackend
from .probes import probe_windows
from .trt.engines import cache_folder, fastest_engine, read_record

log = logging.getLogger(__name__)


def open_backend(model: Model, name: str = "auto") -> Backend:
    if name == "tensorrt":
        return fastest_engine(model).open()
    if name == "torch":
        return _torch(model)
    if name not in get_args(BackendName):
        raise BackendError(f"backend is '{name}'; give one of: {', '.join(get_args(BackendName))}")
    engine = _faster_engine(model) if name == "auto" else None
    return engine or OnnxRuntimeBackend(model)


def _torch(model: Model) -> Backend:
    try:
        from ..networks.network import load_network
        from .torch_runtime import TorchBackend, use_one_thread
    except ImportError as error:
        raise BackendError(
            f"the torch back end needs {error.name}; install this package's `train` extra"
        ) from error
    use_one_thread()
    backend = TorchBackend(load_network(model))
    # CUDA's libraries load on the first run, which would hold up the first person's frames.
    backend.run(*probe_windows(model.spec, 1))
    return backend


def _faster_engine(model: Model) -> Backend | None:
    """TensorRT is not even imported unless some engine has measured faster. Nothing is built."""
    if not any(
        record and record.speed_up > 1
        for record in map(read_record, cache_folder(model).glob("*.json"))
    ):
        return None
    try:
        engine = fastest_engine(model)
        speed_up = engine.speed_up
        if speed_up > 1:
            log.info(
                "using the %s engine, which measured %.1f times as fast as ONNX Runtime",
                engine.precision,
                speed_up,
            )
            return engine.open(build=False)
        log.warning(
            "using ONNX Runtime: the engine was for another GPU or TensorRT; run `skeleton-action"
            " engine %s`",
            model.name,
        )
    except BackendError as error:
        log.warning("using ONNX Runtime, as the engine cannot be used: %s", error)
    return None
