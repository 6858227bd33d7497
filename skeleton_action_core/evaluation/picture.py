"""A picture of a clip's skeleton image, and of the attention that a network pays to it."""

from pathlib import Path

import numpy as np
import torch
from matplotlib.figure import Figure

from ..errors import InputError
from ..model.folder import Model
from ..networks.attention import Mask
from ..networks.network import ActionNetwork, load_network
from ..networks.ssan import StateAttention, subsequences
from ..skeleton.resampling import resample, unpack
from ..sources.recording import Recording
from ..tracking.performances import actors, performances

Overlay = tuple[str, np.ndarray]  # title and mask


def draw_picture(recording: Recording, model: Model, out: Path, mirrored: bool = False) -> None:
    spec = model.spec
    network = load_network(model)
    people = actors(performances(recording.frames(), spec.layout, spec.dimensions, mirrored))
    if not people:
        raise InputError(f"nobody is seen in {recording.path}")
    times = np.linspace(people[0].times[0], people[0].times[-1], spec.network.steps)
    rows = resample(people[0].times, people[0].beside(people, spec.network.bodies), times).swapaxes(
        0, 1
    )[None]
    inputs = tuple(map(torch.from_numpy, unpack(rows)))
    with torch.no_grad():
        image = network.features(*inputs)[0, :3].permute(1, 2, 0).numpy()
        overlays, logits = _attention(network, inputs)
    best = int(logits[0, : spec.outputs["logits"]].argmax())
    image = (image - image.min((0, 1))) / (np.ptp(image, axis=(0, 1)) + 1e-6)
    seconds = times[-1] - times[0]
    columns = image.shape[1]
    figure = Figure((max(8, 0.22 * columns), 2.5 + 1.4 * (1 + len(overlays))), layout="constrained")
    panels = figure.subplots(1 + len(overlays), sharex=True, squeeze=False)[:, 0]
    extent = (0, columns, seconds, 0)
    for panel, overlay in zip(panels, [None, *overlays]):
        panel.imshow(image.mean(2) if overlay else image, "gray", extent=extent, aspect="auto")
        title = overlay[0] if overlay else f"Skeleton image, recognised as {spec.labels[best]}"
        panel.set_title(title, parse_math=False)
        if overlay:
            panel.imshow(
                overlay[1],
                "inferno",
                extent=extent,
                aspect="auto",
                alpha=0.65,
                interpolation="bilinear",
            )
        panel.set(ylim=(seconds, 0), ylabel="seconds")
    names = [spec.layout.joints[joint] for joint in network.features.order]
    panels[-1].set_xticks(
        np.arange(columns) + 0.5, names, rotation=90, fontsize=8, parse_math=False
    )
    figure.savefig(out, dpi=80)


def _attention(
    network: ActionNetwork, inputs: tuple[torch.Tensor, ...]
) -> tuple[list[Overlay], torch.Tensor]:
    """Each mask as a mean over its channels."""
    blocks: list[np.ndarray] = []
    states: list[np.ndarray] = []
    for module in network.modules():
        if isinstance(module, Mask | StateAttention):
            found = blocks if isinstance(module, Mask) else states
            module.register_forward_hook(
                lambda _, __, mask, found=found: found.append(mask.mean(1).numpy())
            )
    logits = network(*inputs)
    settings = network.features.settings
    spans = subsequences(settings.subsequences, settings.overlap) if states else [(0.0, 1.0)]
    overlays = [
        (f"Attention block {number}", _merged(masks, spans))
        for number, masks in enumerate(blocks, 1)
    ]
    across = 7 if settings.preset == "paper" else 8 if settings.fine_map else 2
    if states:
        overlays.append(
            (
                "SSAN, over its sub-sequences",
                _merged(np.reshape(states, (len(spans), -1, across)), spans),
            )
        )
    return overlays, logits


def _merged(masks: np.ndarray, spans: list[tuple[float, float]]) -> np.ndarray:
    """(sub-sequences, rows, columns) masks on the whole clip's time axis, averaged where they
    overlap.
    """
    shares = (np.arange(96) + 0.5) / 96
    total = np.zeros((len(shares), masks.shape[2]))
    count = np.zeros((len(shares), 1))
    for mask, (start, end) in zip(masks, spans):
        inside = (shares >= start) & (shares < end)
        total[inside] += mask[((shares[inside] - start) / (end - start) * len(mask)).astype(int)]
        count[inside] += 1
    return total / np.maximum(count, 1)
