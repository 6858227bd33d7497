"""The Sub-Sequence Attention Network of Yang, Li, Yang and Luo (section III-D).

The paper gives no first state. Ours comes from the mean of all the feature maps.
"""

import torch
from torch import Tensor, nn


def subsequences(count: int, overlap: float) -> list[tuple[float, float]]:
    """Equation 7: where each sub-sequence starts and ends, as shares of the whole."""
    length = 1 / (1 + (1 - overlap) * (count - 1))
    starts = [index * (1 - overlap) * length for index in range(count)]
    return [(start, start + length) for start in starts]


class StateAttention(nn.Module):
    """The LSTM's state -> a mask (batch, 1 or channels, places), by equation 4 or 5."""

    def __init__(self, state: int, channels: int, places: int, kind: str) -> None:
        super().__init__()
        self.shape = (channels if kind == "channel" else 1, places)
        self.linear = nn.Linear(state, self.shape[0] * places)

    def forward(self, state: Tensor) -> Tensor:
        logits = self.linear(state).reshape(-1, *self.shape)
        return logits.softmax(2) if self.shape[0] == 1 else logits.sigmoid()


class SequenceAttention(nn.Module):
    """Feature maps (batch, sub-sequences, channels, places) -> the last step's output (batch,
    state).
    """

    def __init__(self, state: int, channels: int, places: int, kind: str) -> None:
        super().__init__()
        self.start = nn.Linear(channels, 2 * state)
        self.mask = StateAttention(state, channels, places, kind)
        self.gates = nn.Linear(state + channels, 4 * state)
        self.output = nn.Linear(state, state)
        # Equation 5's mask does not sum to one, and a sum over 49 places would saturate the gates.
        self.scale = 2 / places if kind == "channel" else 1.0

    def forward(self, maps: Tensor) -> Tensor:
        state, memory = self.start(maps.mean((1, 3))).tanh().chunk(2, 1)
        for features in maps.unbind(1):
            attended = (features * self.mask(state)).sum(2) * self.scale
            admit, keep, emit, candidate = self.gates(torch.cat([state, attended], 1)).chunk(4, 1)
            memory = keep.sigmoid() * memory + admit.sigmoid() * candidate.tanh()
            state = emit.sigmoid() * memory.tanh()
        return self.output(state).tanh()
