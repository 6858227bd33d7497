"""The training loop: repeatable for a seed, resumable, and at home on a CPU, a GPU or under torchrun."""

import logging
import math
import os
import time
from pathlib import Path

import numpy as np
import torch
from torch import distributed, nn
from tqdm import tqdm

from ..model.spec import ModelSpec
from ..networks.network import ActionNetwork
from .augmentation import Augmenter, Batch
from .checkpoint import load_checkpoint, save_checkpoint
from .config import TrainingConfig
from .losses import Objective
from .optimizers import make_optimizers
from .sampling import Sampler

CHECKPOINT_S = 20.0
SELF_PACED_START = 0.5

log = logging.getLogger(__name__)


def join_process_group() -> tuple[int, int]:
    """This process's rank and the number of them: (0, 1) unless started by torchrun."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return 0, 1
    if not distributed.is_initialized():
        if torch.cuda.is_available():
            torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))
        distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    return distributed.get_rank(), distributed.get_world_size()


def pace_threshold(progress: float) -> float:
    """Self-paced training: the least mean joint score to train on. It falls in five steps, to 0 at half time."""
    return SELF_PACED_START * max(0, 5 - math.floor(10 * progress)) / 5


def rate_factor(progress: float) -> float:
    """A short warm-up, then a cosine to zero."""
    return min(1.0, 0.02 + progress / 0.05) * (1 + math.cos(math.pi * progress)) / 2


class Learner(nn.Module):
    """A network with its objective: batch in, loss out."""

    def __init__(self, network: ActionNetwork, spec: ModelSpec, config: TrainingConfig) -> None:
        super().__init__()
        self.network = network
        self.objective = Objective(spec, config)

    def forward(self, batch: Batch) -> torch.Tensor:
        device = self.objective.mirror.device
        joints, weights, *truth = (torch.as_tensor(values, device=device) for values in vars(batch).values())
        with torch.autocast(
            device.type, torch.bfloat16, enabled=device.type == "cuda" and torch.cuda.is_bf16_supported()
        ):
            logits = self.network(joints, weights, prefixes=True)
        return self.objective(logits, *truth)


def fit(
    network: ActionNetwork,
    spec: ModelSpec,
    sampler: Sampler,
    config: TrainingConfig,
    steps: int,
    checkpoint: Path | None,
    title: str,
) -> None:
    """Trains `network` in place. Each step's randomness follows from the seed and its number, so resuming is exact."""
    rank, processes = join_process_group()
    learner = Learner(network, spec, config).to("cuda" if torch.cuda.is_available() else "cpu").train()
    optimizers, augment = (
        make_optimizers(network, learner.objective.mirror, config),
        Augmenter(spec, config.augmentation),
    )
    done = load_checkpoint(checkpoint, learner, optimizers) if checkpoint and checkpoint.exists() else 0
    if done and rank == 0:
        log.info("%s: resuming after step %d of %d", title, done, steps)
    runner = nn.parallel.DistributedDataParallel(learner) if processes > 1 else learner
    saved = time.monotonic()
    bar = tqdm(
        range(done, steps), title, steps, initial=done, disable=rank > 0, mininterval=0.2 if os.isatty(2) else 15
    )
    for step in bar:
        rng = np.random.default_rng([config.seed, step, rank])
        torch.manual_seed(int(rng.integers(2**62)))
        for group in (group for optimizer in optimizers for group in optimizer.param_groups):
            group["lr"] = config.learning_rate * group["scale"] * rate_factor(step / steps)
        confidence = pace_threshold(step / steps) if config.self_paced else 0.0
        windows = sampler.draw(max(2, config.batch_size // processes), rng, confidence, learner.objective.views)
        loss = runner(augment(windows, rng))
        learner.zero_grad()
        loss.backward()
        for optimizer in optimizers:
            optimizer.step()
        if step % 20 == 0:
            bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        if checkpoint and rank == 0 and (time.monotonic() - saved > CHECKPOINT_S or step == steps - 1):
            save_checkpoint(checkpoint, step + 1, learner, optimizers)
            saved = time.monotonic()
    network.cpu().eval()
