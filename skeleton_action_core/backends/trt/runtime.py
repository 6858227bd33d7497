"""Runs an engine without torch: pinned buffers allocated once, its own stream, and a CUDA graph a
batch size.
"""

import ctypes
import logging
import math
import weakref
from contextlib import ExitStack
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...errors import BackendError
from ...model.spec import ModelSpec
from ..batches import SIZES, padded_size, run_in_parts
from . import library
from .library import call

INPUTS = ("joints", "weights")

log = logging.getLogger(__name__)


class StaleEngine(BackendError):
    """It was built by another TensorRT or for another GPU, or is damaged."""


@dataclass(frozen=True)
class _Buffer:
    host: np.ndarray  # pinned, for the largest batch
    device: int


class TensorRTBackend:
    name = "tensorrt"

    def __init__(self, plan: bytes, spec: ModelSpec) -> None:
        library.gpu_name()
        trt = library.load_tensorrt()
        self._cuda = library.load_cuda()
        self._logger = library.recording_logger(trt)
        self._runtime = trt.Runtime(self._logger)  # must outlive the engine
        self._engine = self._runtime.deserialize_cuda_engine(plan)
        if self._engine is None:
            raise StaleEngine(f"TensorRT cannot load the engine: {'; '.join(self._logger.lines)}")
        self._resources = ExitStack()
        self.close = weakref.finalize(self, self._resources.close)
        self.close.atexit = (
            False  # CUDA may be gone by then, and the process's memory goes with it anyway
        )
        self._stream = call(self._cuda.cudaStreamCreateWithFlags, self._cuda.cudaStreamNonBlocking)
        self._resources.callback(call, self._cuda.cudaStreamDestroy, self._stream)
        self._outputs = spec.outputs
        shapes = dict(zip(INPUTS, spec.input_shapes(SIZES[-1])))
        shapes |= {name: (SIZES[-1], length) for name, length in self._outputs.items()}
        self._buffers = {name: self._allocate(shape) for name, shape in shapes.items()}
        self._resources.callback(
            call, self._cuda.cudaStreamSynchronize, self._stream
        )  # before the buffers are freed
        self._prepared = {size: self._prepare(size) for size in SIZES}

    def run(self, joints: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return run_in_parts(self._run, joints, weights)

    def _run(self, *arrays: np.ndarray) -> np.ndarray:
        """Rows of padding keep whatever they held; no row's result depends on another's."""
        count = len(arrays[0])
        for name, array in zip(INPUTS, arrays):
            self._buffers[name].host[:count] = array
        size = padded_size(count)
        context, graph = self._prepared[size]
        if graph is None:
            self._enqueue(context, size)
        else:
            call(self._cuda.cudaGraphLaunch, graph, self._stream)
        call(self._cuda.cudaStreamSynchronize, self._stream)
        return np.concatenate([self._buffers[name].host[:count] for name in self._outputs], 1)

    def _allocate(self, shape: tuple[int, ...]) -> _Buffer:
        cuda = self._cuda
        count = math.prod(shape)
        pinned = int(call(cuda.cudaMallocHost, 4 * count))
        self._resources.callback(call, cuda.cudaFreeHost, pinned)
        device = int(call(cuda.cudaMalloc, 4 * count))
        self._resources.callback(call, cuda.cudaFree, device)
        host = np.ctypeslib.as_array((ctypes.c_float * count).from_address(pinned)).reshape(shape)
        host[:] = 0
        return _Buffer(host, device)

    def _prepare(self, size: int) -> tuple[Any, Any]:
        """A graph freezes its context's shapes and addresses, so each size has a context of its
        own.
        """
        context = self._engine.create_execution_context()
        self._require(context is not None, "create an execution context")
        for name, buffer in self._buffers.items():
            if name in INPUTS:
                self._require(
                    context.set_input_shape(name, buffer.host[:size].shape),
                    f"set the shape of {name}",
                )
            self._require(
                context.set_tensor_address(name, buffer.device), f"set the address of {name}"
            )
        self._enqueue(context, size)  # the first run finishes set-up that cannot be captured
        call(self._cuda.cudaStreamSynchronize, self._stream)
        try:
            return context, self._capture(context, size)
        except BackendError as error:
            self._cuda.cudaGetLastError()  # clears the failed capture's error, which is its result
            log.warning("batches of %d run without a CUDA graph: %s", size, error)
            return context, None

    def _capture(self, context: Any, size: int) -> Any:
        cuda = self._cuda
        call(
            cuda.cudaStreamBeginCapture,
            self._stream,
            cuda.cudaStreamCaptureMode.cudaStreamCaptureModeThreadLocal,
        )
        with ExitStack() as temporary:
            try:
                self._enqueue(context, size)
            finally:
                graph = call(cuda.cudaStreamEndCapture, self._stream)
                temporary.callback(call, cuda.cudaGraphDestroy, graph)
            runnable = call(cuda.cudaGraphInstantiate, graph, 0)
        self._resources.callback(call, cuda.cudaGraphExecDestroy, runnable)
        return runnable

    def _enqueue(self, context: Any, size: int) -> None:
        copy = self._cuda.cudaMemcpyAsync
        to_device = self._cuda.cudaMemcpyKind.cudaMemcpyHostToDevice
        to_host = self._cuda.cudaMemcpyKind.cudaMemcpyDeviceToHost
        for name in INPUTS:
            buffer = self._buffers[name]
            host = buffer.host[:size]
            call(copy, buffer.device, host.ctypes.data, host.nbytes, to_device, self._stream)
        self._require(context.execute_async_v3(int(self._stream)), "run the engine")
        for name in self._outputs:
            buffer = self._buffers[name]
            host = buffer.host[:size]
            call(copy, host.ctypes.data, buffer.device, host.nbytes, to_host, self._stream)

    def _require(self, succeeded: bool, what: str) -> None:
        if not succeeded:
            raise BackendError(f"TensorRT could not {what}: {'; '.join(self._logger.lines)}")
