"""Reads, checks and writes a model folder. Nothing in it is executed, and no file outside it is read."""

import hashlib
from dataclasses import dataclass
from pathlib import Path

import msgspec
import yaml

from ..errors import InputError, ModelError
from ..storage import atomic_output, checked, read_yaml
from .spec import FORMAT_VERSION, ModelSpec

SHIPPED = Path(__file__).parent / "shipped"
SPEC, ONNX, WEIGHTS = "model.yaml", "model.onnx", "weights.safetensors"


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    spec: ModelSpec

    def with_threshold(self, threshold: float) -> "Model":
        decision = msgspec.structs.replace(self.spec.decision, threshold=threshold)
        return Model(self.name, self.folder, msgspec.structs.replace(self.spec, decision=decision))

    def read(self, file: str) -> bytes:
        """`ONNX` or `WEIGHTS`, checked against its recorded hash."""
        data = _inside(self.folder, file).read_bytes()
        if hashlib.sha256(data).hexdigest() != self.spec.sha256.get(file):
            raise ModelError(f"{self.folder / file} is corrupt, or does not belong to {SPEC}; copy the model again")
        return data


def shipped_name(dimensions: int) -> str:
    return f"everyday-{dimensions}d"


def load_model(name: str | Path) -> Model:
    """A shipped model by name, or any model by its folder."""
    shipped = [shipped_name(3), shipped_name(2)]
    folder = SHIPPED / name if name in shipped else Path(name).expanduser()
    if not folder.is_dir():
        raise ModelError(f"model '{name}' is neither a folder nor one of: {', '.join(shipped)}")
    path, *_ = (_inside(folder, file) for file in (SPEC, ONNX, WEIGHTS))
    try:
        values = read_yaml(path)
        version = values.get("format_version") if isinstance(values, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise ModelError(f"{path} has format {version}, newer than {FORMAT_VERSION}; upgrade skeleton_action_ros")
        if version not in range(1, FORMAT_VERSION + 1):
            raise ModelError(f"{path} is corrupt: it has no valid format_version")
        spec = checked(values, ModelSpec, path)
        _ = spec.layout
    except InputError as error:
        raise ModelError(str(error)) from error
    return Model(str(name), folder, spec)


def save_model(folder: Path, spec: ModelSpec, onnx: bytes, weights: bytes) -> Model:
    files = {ONNX: onnx, WEIGHTS: weights}
    spec = msgspec.structs.replace(spec, sha256={name: hashlib.sha256(files[name]).hexdigest() for name in files})
    values = msgspec.json.decode(msgspec.json.encode(spec))
    files[SPEC] = yaml.safe_dump(values, sort_keys=False, allow_unicode=True, encoding="utf-8")
    with atomic_output(folder) as draft:
        draft.mkdir()
        for name, data in files.items():
            (draft / name).write_bytes(data)
    return load_model(folder)


def _inside(folder: Path, file: str) -> Path:
    path = folder / file
    if not path.is_file():
        raise ModelError(f"{folder} is not a whole model: {file} is missing")
    # `colcon build --symlink-install` may link the shipped files.
    if path.resolve().parent != folder.resolve() and folder.parent != SHIPPED:
        raise ModelError(f"{path} links to a file outside the model's folder; copy the file in")
    return path
