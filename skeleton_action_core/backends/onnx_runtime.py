"""ONNX Runtime on one CPU thread: the default, as the tracker needs the GPU and the other cores."""

from functools import lru_cache, partial
from threading import Lock
from typing import Any

import numpy as np

from ..errors import BackendError, ModelError
from ..model.folder import ONNX, Model
from .loading import load_onnxruntime

BINDINGS_KEPT = 8  # batch sizes


class _Binding:
    """Arrays that the session reads and writes in place, which saves converting them each time."""

    def __init__(self, session: Any, batch: int) -> None:
        def array_for(port: Any) -> np.ndarray:
            return np.zeros((batch, *port.shape[1:]), np.float32)

        self.joints, self.weights = map(array_for, session.get_inputs())
        self.outputs = list(map(array_for, session.get_outputs()))
        self.handle = session.io_binding()
        self.handle.bind_cpu_input("joints", self.joints)
        self.handle.bind_cpu_input("weights", self.weights)
        for port, array in zip(session.get_outputs(), self.outputs):
            self.handle.bind_output(port.name, "cpu", 0, np.float32, array.shape, array.ctypes.data)


class OnnxGraph:
    name = "onnxruntime"

    def __init__(self, graph: bytes) -> None:
        onnxruntime = load_onnxruntime()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # no pool, so nothing spins
        options.log_severity_level = 4
        # A graph can name files to take weights from. Ours never do, and none can be found below a
        # device file.
        options.add_session_config_entry(
            "session.model_external_initializers_file_folder_path", "/dev/null"
        )
        self.session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], enable_fallback=0
        )
        self._bound = lru_cache(BINDINGS_KEPT)(partial(_Binding, self.session))
        self._lock = Lock()

    def run(self, joints: np.ndarray, weights: np.ndarray) -> np.ndarray:
        try:
            with self._lock:
                binding = self._bound(len(joints))
                binding.joints[...] = joints
                binding.weights[...] = weights
                self.session.run_with_iobinding(binding.handle)
                return np.concatenate(binding.outputs, 1)
        except Exception as error:  # its exceptions share no other parent
            raise BackendError(f"ONNX Runtime failed: {error}") from error


class OnnxRuntimeBackend(OnnxGraph):
    def __init__(self, model: Model) -> None:
        graph = model.read(ONNX)
        try:
            super().__init__(graph)
        except BackendError:
            raise
        except Exception as error:
            raise ModelError(f"{model.folder / ONNX} cannot be loaded: {error}") from error
        joints, weights = model.spec.input_shapes(1)
        expected = [("joints", joints[1:]), ("weights", weights[1:])]
        expected += [(name, (length,)) for name, length in model.spec.outputs.items()]
        ports = self.session.get_inputs() + self.session.get_outputs()
        if [(port.name, tuple(port.shape[1:])) for port in ports] != expected:
            raise ModelError(
                f"{model.folder / ONNX} does not fit the labels, joints and steps in its model.yaml"
            )
