"""ONNX Runtime on one CPU thread: the default, as the tracker needs the GPU and the other cores."""

from functools import lru_cache, partial
from threading import Lock
from typing import Any

import numpy as np
import onnxruntime

from ..errors import BackendError, ModelError
from ..model.folder import ONNX, Model

BINDINGS_KEPT = 8  # batch sizes


def _bind(session: onnxruntime.InferenceSession, batch: int) -> tuple[Any, np.ndarray, np.ndarray, np.ndarray]:
    """Arrays that the session reads and writes in place, which saves it converting them for every frame."""
    ports = {port.name: port.shape[1:] for port in session.get_inputs() + session.get_outputs()}
    joints, weights, logits = (np.zeros((batch, *ports[name]), np.float32) for name in ("joints", "weights", "logits"))
    binding = session.io_binding()
    binding.bind_cpu_input("joints", joints)
    binding.bind_cpu_input("weights", weights)
    binding.bind_output("logits", "cpu", 0, np.float32, logits.shape, logits.ctypes.data)
    return binding, joints, weights, logits


class OnnxGraph:
    name = "onnxruntime"

    def __init__(self, graph: bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1  # no pool, so nothing spins
        options.log_severity_level = 4
        # A graph can name files to take weights from. Ours never do, and none can be found below a device file.
        options.add_session_config_entry("session.model_external_initializers_file_folder_path", "/dev/null")
        self.session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"], enable_fallback=0)
        self._bound = lru_cache(BINDINGS_KEPT)(partial(_bind, self.session))
        self._lock = Lock()

    def run(self, joints: np.ndarray, weights: np.ndarray) -> np.ndarray:
        try:
            with self._lock:
                binding, joints_in, weights_in, logits = self._bound(len(joints))
                joints_in[...], weights_in[...] = joints, weights
                self.session.run_with_iobinding(binding)
                return logits.copy()
        except Exception as error:  # its exceptions share no other parent
            raise BackendError(f"ONNX Runtime failed: {error}") from error


class OnnxRuntimeBackend(OnnxGraph):
    def __init__(self, model: Model) -> None:
        graph = model.read(ONNX)
        try:
            super().__init__(graph)
        except Exception as error:
            raise ModelError(f"{model.folder / ONNX} cannot be loaded: {error}") from error
        joints, weights = model.spec.input_shapes(1)
        found = {port.name: tuple(port.shape[1:]) for port in self.session.get_inputs() + self.session.get_outputs()}
        if found != {"joints": joints[1:], "weights": weights[1:], "logits": (len(model.spec.labels),)}:
            raise ModelError(f"{model.folder / ONNX} does not fit the labels, joints and steps in its model.yaml")
