"""Reads, checks and writes a model folder. Nothing in it is run, and no file outside it is read."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import msgspec
import numpy as np
import yaml

from ..errors import InputError, ModelError
from ..storage import atomic_output, checked, read_yaml
from .spec import FORMAT_VERSION, ModelSpec

SHIPPED = Path(__file__).parent / "shipped"
SPEC = "model.yaml"
ONNX = "model.onnx"
WEIGHTS = "weights.safetensors"
BANK = "bank.npz"  # embeddings of other movement, for `teach`
REHEARSAL = "rehearsal.npz"  # a few windows of each label, for `train --from`
TAUGHT = "taught.npz"  # what `teach` has added


@dataclass(frozen=True)
class Model:
    name: str
    folder: Path
    spec: ModelSpec

    def with_threshold(self, threshold: float) -> "Model":
        decision = msgspec.structs.replace(self.spec.decision, threshold=threshold)
        return Model(self.name, self.folder, msgspec.structs.replace(self.spec, decision=decision))

    def has(self, file: str) -> bool:
        return file in self.spec.sha256

    def read(self, file: str) -> bytes:
        """One of the folder's files, checked against its recorded hash."""
        data = _inside(self.folder, file).read_bytes()
        if hashlib.sha256(data).hexdigest() != self.spec.sha256.get(file):
            raise ModelError(
                f"{self.folder / file} is corrupt, or does not belong to {SPEC}; "
                "copy the model again"
            )
        return data

    def arrays(self, file: str, *names: str) -> list[np.ndarray]:
        """Some of the arrays in one of the `.npz` files."""
        try:
            with np.load(io.BytesIO(self.read(file))) as arrays:
                return [arrays[name] for name in names]
        except (ValueError, KeyError, BadZipFile) as error:
            raise ModelError(f"{self.folder / file} is corrupt: {error}") from error


def packed(**arrays: np.ndarray) -> bytes:
    """As `Model.arrays` reads them."""
    file = io.BytesIO()
    np.savez_compressed(file, **arrays)  # type: ignore[arg-type]
    return file.getvalue()


def shipped_name(dimensions: int) -> str:
    return f"everyday-{dimensions}d"


def load_model(name: str | Path) -> Model:
    """A shipped model by name, or any model by its folder."""
    shipped = [shipped_name(3), shipped_name(2)]
    folder = SHIPPED / name if name in shipped else Path(name).expanduser()
    if not folder.is_dir():
        raise ModelError(f"model '{name}' is neither a folder nor one of: {', '.join(shipped)}")
    for file in (SPEC, ONNX, WEIGHTS):
        _inside(folder, file)
    try:
        return Model(str(name), folder, _read_spec(folder / SPEC))
    except InputError as error:
        raise ModelError(str(error)) from error


def _read_spec(path: Path) -> ModelSpec:
    values = read_yaml(path)
    version = values.get("format_version") if isinstance(values, dict) else None
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ModelError(
            f"{path} has format {version}, newer than {FORMAT_VERSION}; upgrade skeleton_action_ros"
        )
    if version not in range(1, FORMAT_VERSION + 1):
        raise ModelError(f"{path} is corrupt: it has no valid format_version")
    spec = checked(values, ModelSpec, path)
    _ = spec.layout  # checks the joints
    if spec.format_version < 3 and spec.network.preset == "paper":
        network = msgspec.structs.replace(spec.network, scaling="stretched")
        return msgspec.structs.replace(spec, network=network)
    return spec


def save_model(folder: Path, spec: ModelSpec, files: Mapping[str, bytes]) -> Model:
    """`files` are `ONNX`, `WEIGHTS` and any others, by name."""
    hashes = {name: hashlib.sha256(data).hexdigest() for name, data in files.items()}
    spec = msgspec.structs.replace(spec, sha256=hashes)
    values = msgspec.json.decode(msgspec.json.encode(spec))
    text = yaml.safe_dump(values, sort_keys=False, allow_unicode=True, encoding="utf-8")
    with atomic_output(folder) as draft:
        draft.mkdir()
        for name, data in {**files, SPEC: text}.items():
            (draft / name).write_bytes(data)
    return load_model(folder)


def _inside(folder: Path, file: str) -> Path:
    """`colcon build --symlink-install` links every file, so the model is where its spec leads."""
    path = folder / file
    if not path.is_file():
        raise ModelError(f"{folder} is not a whole model: {file} is missing")
    target = path.resolve()
    if target.name != file or target.parent != (folder / SPEC).resolve().parent:
        raise ModelError(f"{path} links to a file outside the model's folder; copy the file in")
    return path
