"""torch, on the CPU or on CUDA. On CUDA each padded batch size is replayed as a graph."""

import os

import numpy as np
import torch

from ..networks.network import ActionNetwork
from .batches import padded_size, run_in_parts


def use_one_thread() -> None:
    """Small networks gain little from more, and on a busy machine torch's threads spin waiting for
    each other.
    """
    if "OMP_NUM_THREADS" not in os.environ:
        torch.set_num_threads(1)


class TorchBackend:
    name = "torch"

    def __init__(self, network: ActionNetwork, device: str = "") -> None:
        self._device = torch.device(device or ("cuda" if torch.cuda.is_available() else "cpu"))
        self._network = network.eval().to(self._device)
        self._graphs: dict[int, tuple[torch.cuda.CUDAGraph, list[torch.Tensor], torch.Tensor]] = {}

    @torch.no_grad()
    def run(self, joints: np.ndarray, weights: np.ndarray) -> np.ndarray:
        if self._device.type == "cuda":
            return run_in_parts(self._replay, joints, weights)
        return self._network(torch.from_numpy(joints), torch.from_numpy(weights)).numpy()

    def _replay(self, *arrays: np.ndarray) -> np.ndarray:
        count = len(arrays[0])
        size = padded_size(count)
        if size not in self._graphs:
            self._capture(
                [torch.zeros(size, *array.shape[1:], device=self._device) for array in arrays]
            )
        graph, inputs, logits = self._graphs[size]
        for tensor, array in zip(inputs, arrays):
            tensor[:count].copy_(torch.from_numpy(array))
        graph.replay()
        return logits[:count].cpu().numpy()

    def _capture(self, inputs: list[torch.Tensor]) -> None:
        stream = torch.cuda.Stream()
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(
            stream
        ):  # libraries choose their kernels on the first runs, which cannot be captured
            for _ in range(3):
                self._network(*inputs)
        torch.cuda.current_stream().wait_stream(stream)
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            logits = self._network(*inputs)
        self._graphs[len(logits)] = graph, inputs, logits
