"""A training run's state in one safetensors file, so that resuming loads no pickle."""

from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from ..errors import InputError
from ..storage import atomic_output


def save_checkpoint(
    path: Path, step: int, module: nn.Module, optimizers: list[torch.optim.Optimizer]
) -> None:
    tensors = {f"module/{name}": value for name, value in module.state_dict().items()} | {
        "step/": torch.tensor(step)
    }
    for number, optimizer in enumerate(optimizers):
        for index, state in optimizer.state_dict()["state"].items():
            tensors |= {f"{number}.{index}/{name}": value for name, value in state.items()}
    with atomic_output(path, overwrite=True) as draft:
        safetensors.torch.save_file(
            {name: value.cpu().contiguous() for name, value in tensors.items()}, draft
        )


def load_checkpoint(path: Path, module: nn.Module, optimizers: list[torch.optim.Optimizer]) -> int:
    """Returns the number of steps done."""
    groups: dict[str, dict[str, torch.Tensor]] = {}
    try:
        for key, value in safetensors.torch.load(path.read_bytes()).items():
            group, _, name = key.partition("/")
            groups.setdefault(group, {})[name] = value
        module.load_state_dict(groups.pop("module"))
    except (safetensors.SafetensorError, KeyError, RuntimeError) as error:
        raise InputError(f"{path} cannot be resumed from; remove it to start afresh") from error
    step = int(groups.pop("step")[""])
    for number, optimizer in enumerate(optimizers):
        state = {
            int(key.partition(".")[2]): values
            for key, values in groups.items()
            if key.startswith(f"{number}.")
        }
        optimizer.load_state_dict(optimizer.state_dict() | {"state": state})
    return step
