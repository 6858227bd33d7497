"""The training loop: repeatable for a seed, resumable, and at home on a CPU, a GPU or under
torchrun.
"""

import logging
import math
import os
import time
from pathlib import Path

import numpy as np
import torch
from torch import distributed, nn
from tqdm import tqdm

from ..errors import InputError
from ..model.spec import ModelSpec
from ..networks.network import ActionNetwork
from .augmentation import Augmenter
from .checkpoint import load_checkpoint, save_checkpoint
from .config import TrainingConfig
from .losses import Objective
from .optimizers import make_optimizers
from .sampling import Sampler, Windows

CHECKPOINT_S = 20.0
REHEARSED_SHARE = 0.2  # of a batch, when fine-tuning

log = logging.getLogger(__name__)


def join_process_group() -> tuple[int, int]:
    """This process's rank and the number of them: (0, 1) unless started by torchrun."""
    if int(os.environ.get("WORLD_SIZE", "1")) == 1:
        return 0, 1
    if not distributed.is_initialized():
        if torch.cuda.is_available():
            _take_own_gpu()
        distributed.init_process_group("nccl" if torch.cuda.is_available() else "gloo")
    return distributed.get_rank(), distributed.get_world_size()


def _take_own_gpu() -> None:
    gpus = torch.cuda.device_count()
    if int(os.environ.get("LOCAL_WORLD_SIZE", "1")) > gpus:
        raise InputError(
            f"each process needs a GPU of its own, and this machine has {gpus}; give torchrun"
            f" --nproc-per-node {gpus}, or set CUDA_VISIBLE_DEVICES= to train on the CPU"
        )
    torch.cuda.set_device(int(os.environ["LOCAL_RANK"]))


def pace_threshold(first_score: float, progress: float) -> float:
    """Self-paced training: the least mean joint score to train on.

    It falls in five steps, to 0 at half time.
    """
    return first_score * max(0, 5 - math.floor(10 * progress)) / 5


def rate_factor(progress: float) -> float:
    """A short warm-up, then a cosine to zero."""
    return min(1.0, 0.02 + progress / 0.05) * (1 + math.cos(math.pi * progress)) / 2


class Learner(nn.Module):
    """A network with its data and its objective. Calling it draws a batch, and gives the loss."""

    network: ActionNetwork

    def forward(self, size: int, rng: np.random.Generator, progress: float) -> torch.Tensor:
        raise NotImplementedError

    def on_device(self, values: np.ndarray) -> torch.Tensor:
        return torch.as_tensor(values, device=self.network.features.gain.device)


class Classifying(Learner):
    """Learns one label for each window: the recipe of `train`."""

    def __init__(
        self,
        network: ActionNetwork,
        spec: ModelSpec,
        sampler: Sampler,
        config: TrainingConfig,
        rehearsal: Windows | None = None,
    ) -> None:
        super().__init__()
        self.network = network
        self.objective = Objective(spec, config)
        self._sampler = sampler
        self._rehearsal = rehearsal
        self._augment = Augmenter(spec, config.augmentation)
        self._first_score = config.first_score if config.self_paced else 0.0

    def forward(self, size: int, rng: np.random.Generator, progress: float) -> torch.Tensor:
        confidence = pace_threshold(self._first_score, progress)
        windows = self._sampler.draw(size, rng, confidence, self.objective.views)
        if self._rehearsal:
            views = self.objective.views
            windows = windows.with_some_of(self._rehearsal, REHEARSED_SHARE, views, rng)
        batch = self._augment(windows, rng)
        joints, weights, *truth = map(self.on_device, vars(batch).values())
        half_precision = joints.is_cuda and torch.cuda.is_bf16_supported()
        with torch.autocast(joints.device.type, torch.bfloat16, enabled=half_precision):
            logits = self.network.prefixes(joints, weights)
        return self.objective(logits, *truth)


def fit(
    learner: Learner, config: TrainingConfig, steps: int, checkpoint: Path | None, title: str
) -> None:
    """Trains in place. Each step's randomness follows from the seed and its number."""
    rank, processes = join_process_group()
    learner.to("cuda" if torch.cuda.is_available() else "cpu").train()
    optimizers = make_optimizers(learner, config)
    done = 0
    if checkpoint and checkpoint.exists():
        done = load_checkpoint(checkpoint, learner, optimizers)
    if done and rank == 0:
        log.info("%s: resuming after step %d of %d", title, done, steps)
    groups = [group for optimizer in optimizers for group in optimizer.param_groups]
    runner = nn.parallel.DistributedDataParallel(learner) if processes > 1 else learner
    batch_size = max(2, config.batch_size // processes)
    saved = time.monotonic()
    interval_s = 0.2 if os.isatty(2) else 15
    bar = tqdm(
        range(done, steps), title, steps, initial=done, disable=rank > 0, mininterval=interval_s
    )
    for step in bar:
        rng = np.random.default_rng([config.seed, step, rank])
        torch.manual_seed(int(rng.integers(2**62)))
        for group in groups:
            group["lr"] = config.learning_rate * group["scale"] * rate_factor(step / steps)
        loss = runner(batch_size, rng, step / steps)
        learner.zero_grad()
        loss.backward()
        for optimizer in optimizers:
            optimizer.step()
        if step % 20 == 0:
            bar.set_postfix(loss=f"{loss.item():.3f}", refresh=False)
        due = time.monotonic() - saved > CHECKPOINT_S or step == steps - 1
        if checkpoint and rank == 0 and due:
            save_checkpoint(checkpoint, step + 1, learner, optimizers)
            saved = time.monotonic()
    learner.cpu().eval()
