"""Builds an engine in a process of its own, since TensorRT can crash while it builds."""

import atexit
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from ...errors import BackendError
from ..batches import SIZES
from .library import load_tensorrt, recording_logger

CHILD = [sys.executable, "-m", __name__]
REFUSED = 3


def build_plan(graph: bytes) -> bytes:
    """An ONNX graph as a serialised engine for every batch size that the runtime uses."""
    with tempfile.TemporaryDirectory() as folder:
        source, plan, output = (
            Path(folder) / name for name in ("model.onnx", "model.engine", "output.txt")
        )
        source.write_bytes(graph)
        with output.open("wb") as sink:
            status = _wait(
                subprocess.Popen([*CHILD, str(source), str(plan)], stdout=sink, stderr=sink)
            )
        said = " ".join(output.read_text(errors="replace").split())[-1500:]
        if status == REFUSED:
            raise BackendError(said)
        if status or not plan.exists():
            ending = f"signal {-status}" if status < 0 else f"status {status}"
            raise BackendError(
                f"TensorRT's builder crashed ({ending}); try another precision or version. {said}"
            )
        return plan.read_bytes()


def _wait(child: "subprocess.Popen[bytes]") -> int:
    from tqdm import tqdm

    atexit.register(child.kill)  # the node builds in a thread that is simply abandoned at exit
    try:
        with tqdm(
            desc="building the engine",
            bar_format="{desc}: {elapsed}",
            mininterval=1 if sys.stderr.isatty() else 30,
        ) as bar:
            while child.poll() is None:
                with suppress(subprocess.TimeoutExpired):
                    child.wait(0.5)
                bar.update()
        return child.returncode
    finally:
        child.kill()
        atexit.unregister(child.kill)


def _build(graph: bytes) -> bytes:
    trt = load_tensorrt()
    logger = recording_logger(trt)
    builder = trt.Builder(logger)
    network = builder.create_network(1 << int(trt.NetworkDefinitionCreationFlag.STRONGLY_TYPED))
    parser = trt.OnnxParser(network, logger)
    if not parser.parse(graph):
        errors = [parser.get_error(index) for index in range(parser.num_errors)]
        reasons = [
            f"{error.desc()} (node {error.node_name()}, {error.node_operator()})"
            for error in errors
        ]
        raise BackendError(
            f"TensorRT cannot parse the ONNX graph: {'; '.join(reasons[:3] + logger.lines[-1:])}"
        )
    config = builder.create_builder_config()
    profile = builder.create_optimization_profile()
    config.clear_flag(trt.BuilderFlag.TF32)
    for port in map(network.get_input, range(network.num_inputs)):
        profile.set_shape(
            port.name, *((batch, *tuple(port.shape)[1:]) for batch in (1, 1, SIZES[-1]))
        )
    if not profile or config.add_optimization_profile(profile) < 0:
        raise BackendError(
            f"TensorRT refused the batch sizes 1 to {SIZES[-1]}: {'; '.join(logger.lines)}"
        )
    plan = builder.build_serialized_network(network, config)
    # A graph whose batch size is frozen can build, with only this warning.
    if plan is None or any("not self-consistent" in line for line in logger.lines):
        raise BackendError(f"TensorRT could not build the engine: {'; '.join(logger.lines)}")
    return bytes(plan)


if __name__ == "__main__":
    try:
        Path(sys.argv[2]).write_bytes(_build(Path(sys.argv[1]).read_bytes()))
    except BackendError as refusal:
        print(refusal)
        sys.exit(REFUSED)
