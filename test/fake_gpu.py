"""A strict FAKE of the CUDA runtime and of TensorRT's, which computes with ONNX Runtime.

It proves logic, not hardware. Work only happens when the stream is synchronised, fresh memory holds
NaN, and anything that the real libraries forbid is an assertion. A second, plainer fake of TensorRT
runs on the real CUDA runtime.
"""

import ctypes
from types import SimpleNamespace

import numpy as np

from skeleton_action_core.backends.onnx_runtime import OnnxGraph
from skeleton_action_core.backends.trt.library import call


def floats(address, count):
    return np.ctypeslib.as_array((ctypes.c_float * count).from_address(address))


class FakeCuda:
    cudaStreamNonBlocking = 1
    cudaMemcpyKind = SimpleNamespace(cudaMemcpyHostToDevice="in", cudaMemcpyDeviceToHost="out")
    cudaStreamCaptureMode = SimpleNamespace(cudaStreamCaptureModeThreadLocal="thread")

    def __init__(self):
        self.gpu, self.failing, self.calls = b"Fake GPU", set(), []
        self.live, self.queue, self.captured = {}, [], None

    def __getattr__(self, name):
        work = object.__getattribute__(self, "_" + name.removeprefix("cuda"))

        def function(*arguments):
            self.calls.append(name)
            return (999, None) if name in self.failing else (0, work(*arguments))

        function.__name__ = name
        return function

    def _new(self, kind, content=None):
        handle = content.ctypes.data if isinstance(content, np.ndarray) else len(self.calls)
        self.live[handle] = kind, content
        return handle

    def _delete(self, kind, handle):
        assert self.live.pop(handle)[0] == kind and not self.queue

    def holds(self, kind, address, size):
        return self.live[address][0] == kind and size <= self.live[address][1].nbytes

    def submit(self, stream, work):
        assert self.live[stream][0] == "stream"
        (self.queue if self.captured is None else self.captured).append(work)

    def _GetDeviceCount(self):
        return 1

    def _GetDevice(self):
        return 0

    _GetLastError = _GetDevice

    def _GetDeviceProperties(self, device):
        return SimpleNamespace(name=self.gpu, major=8, minor=7)

    def _Malloc(self, size):
        return self._new("device", np.full(size // 4, np.nan, "f4"))

    def _MallocHost(self, size):
        return self._new("pinned", np.full(size // 4, np.nan, "f4"))

    def _StreamCreateWithFlags(self, flags):
        return self._new("stream")

    def _Free(self, address):
        self._delete("device", address)

    def _FreeHost(self, address):
        self._delete("pinned", address)

    def _StreamDestroy(self, stream):
        self._delete("stream", stream)

    def _GraphDestroy(self, graph):
        self._delete("graph", graph)

    def _GraphExecDestroy(self, graph):
        self._delete("runnable", graph)

    def _MemcpyAsync(self, target, source, size, kind, stream):
        host, device = (source, target) if kind == "in" else (target, source)
        assert self.holds("pinned", host, size) and self.holds("device", device, size)
        self.submit(stream, lambda: ctypes.memmove(target, source, size))

    def _StreamSynchronize(self, stream):
        assert self.captured is None
        while self.queue:
            self.queue.pop(0)()

    def _StreamBeginCapture(self, stream, mode):
        assert self.captured is None
        self.captured = []

    def _StreamEndCapture(self, stream):
        work, self.captured = self.captured, None
        return self._new("graph", work)

    def _GraphInstantiate(self, graph, flags):
        return self._new("runnable", self.live[graph][1])

    def _GraphLaunch(self, graph, stream):
        assert self.live[graph][0] == "runnable"
        for work in self.live[graph][1]:
            self.submit(stream, work)


class FakeContext:
    def __init__(self, trt, graph):
        self.trt, self.graph, self.shapes, self.addresses, self.has_run = trt, graph, {}, {}, False
        self.ports = {port.name: tuple(port.shape[1:]) for port in graph.session.get_inputs()}
        self.outputs = {port.name: port.shape[1] for port in graph.session.get_outputs()}

    def set_input_shape(self, name, shape):
        assert not self.has_run, "a captured graph would not see this"
        self.shapes[name] = shape
        return 1 <= shape[0] <= 32 and shape[1:] == self.ports[name]

    def set_tensor_address(self, name, address):
        self.addresses[name] = address
        return True

    def execute_async_v3(self, stream):
        cuda = self.trt.cuda
        assert self.shapes.keys() == self.ports.keys() and self.addresses.keys() == {
            *self.ports,
            *self.outputs,
        }
        assert all(
            cuda.holds("device", self.addresses[name], 4 * np.prod(shape))
            for name, shape in self.shapes.items()
        )
        assert self.has_run or cuda.captured is None, "the first run cannot be captured"
        self.has_run = True
        cuda.submit(stream, self._compute)
        return self.trt.runs

    def _compute(self):
        inputs = [
            floats(self.addresses[name], np.prod(shape)).reshape(shape)
            for name, shape in self.shapes.items()
        ]
        rows = self.trt.distort(self.graph.run(*inputs))
        for name, values in zip(
            self.outputs, np.split(rows, np.cumsum(list(self.outputs.values())), 1)
        ):
            assert self.trt.cuda.holds("device", self.addresses[name], values.nbytes)
            floats(self.addresses[name], values.size)[:] = values.ravel()


class FakeTensorRT:
    """Its plans are ONNX graphs behind its version."""

    __name__, __version__ = "tensorrt", "10.3.0"
    ILogger = type("ILogger", (), {"WARNING": 2})

    def __init__(self, cuda):
        self.cuda, self.builds, self.runs, self.distort = cuda, 0, True, lambda logits: logits
        self.tag = b"plan:"

    def build_plan(self, graph):
        self.builds += 1
        return self.tag + graph

    def Runtime(self, logger):
        assert "cudaGetDeviceCount" in self.cuda.calls, "without a driver, this would crash"

        def deserialize(plan):
            if not plan.startswith(self.tag):
                return logger.log(1, "the plan was made by another version")
            graph = OnnxGraph(plan.removeprefix(self.tag))
            return SimpleNamespace(create_execution_context=lambda: FakeContext(self, graph))

        return SimpleNamespace(deserialize_cuda_engine=deserialize)


class CopyingTensorRT:
    """For the real CUDA runtime. Its engine copies the start of each window into each output."""

    ILogger = FakeTensorRT.ILogger

    def __init__(self, cuda, outputs):
        self.cuda = cuda
        self.outputs = outputs
        self.runs = 0

    def Runtime(self, logger):
        engine = SimpleNamespace(create_execution_context=lambda: CopyingContext(self))
        return SimpleNamespace(deserialize_cuda_engine=lambda plan: engine)


class CopyingContext:
    def __init__(self, trt):
        self.trt = trt
        self.shapes = {}
        self.addresses = {}

    def set_input_shape(self, name, shape):
        self.shapes[name] = shape
        return True

    set_tensor_address = FakeContext.set_tensor_address

    def execute_async_v3(self, stream):
        self.trt.runs += 1
        cuda = self.trt.cuda
        batch, *window = self.shapes["joints"]
        source = self.addresses["joints"], 4 * int(np.prod(window))
        on_device = cuda.cudaMemcpyKind.cudaMemcpyDeviceToDevice
        for name, length in self.trt.outputs.items():
            width = 4 * length
            target = self.addresses[name], width
            call(cuda.cudaMemcpy2DAsync, *target, *source, width, batch, on_device, stream)
        return True
