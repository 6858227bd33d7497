"""The cache of engines. Each is checked against ONNX Runtime, on this GPU, before it is used."""

import hashlib
import logging
import os
import platform
from contextlib import suppress
from pathlib import Path

import msgspec

from ...errors import BackendError, ModelError
from ...model.folder import ONNX, Model
from ...storage import atomic_output
from ..batches import SIZES
from ..comparison import disagreement, latency_s
from ..onnx_runtime import OnnxRuntimeBackend
from ..operators import check_operators
from . import library
from .builder import build_plan
from .runtime import StaleEngine, TensorRTBackend

TOLERANCE = {"fp32": 0.005, "fp16": 0.05}  # of a logit, against the largest

log = logging.getLogger(__name__)


class Record(msgspec.Struct):
    """Kept beside each engine."""

    sha256: str
    speed_up: float = 0.0  # over ONNX Runtime, for one person; 0 until it has passed its check


def cache_folder(model: Model) -> Path:
    base = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return base / "skeleton_action/engines" / _digest(model.spec.sha256.get(ONNX, "").encode())[:16]


def engine_graph(model: Model, precision: str) -> bytes:
    import onnx
    from google.protobuf.message import DecodeError

    from .half import to_half

    try:
        graph = onnx.load_from_string(model.read(ONNX))
    except DecodeError as error:
        raise ModelError(f"{model.folder / ONNX} is not an ONNX file") from error
    check_operators(graph)
    return (to_half(graph) if precision == "fp16" else graph).SerializeToString()


class Engine:
    """One model's engine, in one precision, for this TensorRT and this GPU."""

    def __init__(self, model: Model, precision: str) -> None:
        self.model = model
        self.precision = precision
        trt = library.load_tensorrt()
        try:
            self.gpu = library.gpu_name()
        except BackendError:
            if trt.__name__ != "tensorrt_rtx":  # which alone builds without a GPU
                raise
            self.gpu = ""
        key = f"{trt.__name__} {trt.__version__} {self.gpu} {platform.machine()} {SIZES}"
        self.path = cache_folder(model) / f"{precision}-{_digest(key.encode())[:16]}.engine"

    @property
    def record(self) -> Record | None:
        return read_record(self.path.with_suffix(".json"))

    def plan(self, build: bool = True) -> bytes:
        """From the cache, or else built now."""
        record = self.record
        plan = self.path.read_bytes() if self.path.is_file() else b""
        if record and record.sha256 == _digest(plan):
            return plan
        if not build:
            raise StaleEngine(
                f"{self.path} is damaged or missing; run `skeleton-action engine {self.model.name}`"
            )
        if plan or record:
            log.warning("%s is damaged, so it is built again", self.path)
        plan = build_plan(engine_graph(self.model, self.precision))
        with atomic_output(self.path, overwrite=True) as draft:
            draft.write_bytes(plan)
        self._note(Record(_digest(plan)))
        return plan

    @property
    def speed_up(self) -> float:
        """Against ONNX Runtime; 0 until it has been checked."""
        record = self.record
        return record.speed_up if record else 0.0

    def open(self, build: bool = True) -> TensorRTBackend:
        library.gpu_name()
        plan = self.plan(build)
        try:
            backend = TensorRTBackend(plan, self.model.spec)
        except StaleEngine as error:
            self._discard()
            if not build:
                raise
            log.warning("%s, so it is built again", error)
            plan = self.plan()
            backend = TensorRTBackend(plan, self.model.spec)
        if not self.speed_up:
            self._note(Record(_digest(plan), self._check(backend)))
        return backend

    def _check(self, backend: TensorRTBackend) -> float:
        """Returns the speed-up."""
        reference = OnnxRuntimeBackend(self.model)
        spec = self.model.spec
        for batch in (*SIZES, 3):
            gap = disagreement(backend, reference, spec, batch)
            if not gap <= TOLERANCE[self.precision]:
                self._discard()
                raise BackendError(
                    f"the {self.precision} engine is refused: at batch {batch} it differs from ONNX"
                    f" Runtime by {gap:.1%}; try the other precision or another TensorRT version,"
                    " or use onnxruntime"
                )
        return latency_s(reference, spec, 1) / latency_s(backend, spec, 1)

    def _note(self, record: Record) -> None:
        with atomic_output(self.path.with_suffix(".json"), overwrite=True) as draft:
            draft.write_bytes(msgspec.json.encode(record))

    def _discard(self) -> None:
        for path in (self.path.with_suffix(".json"), self.path):
            path.unlink(missing_ok=True)


def _digest(plan: bytes) -> str:
    return hashlib.sha256(plan).hexdigest()


def read_record(path: Path) -> Record | None:
    with suppress(OSError, msgspec.DecodeError):
        return msgspec.json.decode(path.read_bytes(), type=Record)
    return None


def fastest_engine(model: Model) -> Engine:
    """Of the checked engines, or else an FP32 one that is yet to be built."""
    engines = [Engine(model, precision) for precision in TOLERANCE]
    return max(engines, key=lambda engine: engine.speed_up)
