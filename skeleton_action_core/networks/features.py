"""From joints to a skeleton image: the part of every network that has no learnt weights and stays
FP32.

TSSI is from Yang, Li, Yang and Luo, "Action Recognition with Spatio-Temporal Visual Attention on
Skeleton Image Sequences". Edge motion is our reading of Wang, Yu, Xia, Li and Zuo, "Skeleton edge
motion networks for human action recognition". Normalisation is ours. Tensors are (batch, bodies,
channels, steps, joints) unless a docstring says otherwise: with joints last, differences between
them are matrix products, which every runtime does quickly.
"""

from typing import get_args

import torch
from torch import Tensor, nn

from ..model.spec import MotionPart, NetworkSettings
from ..skeleton.layout import Layout

TINY = 1e-12
BRIGHTEST = 255
STAND_IN_WEIGHT = 1e-5  # of every joint in the root's place, so that they stand in if it is missing
MAX_SPREADS = 8  # values that are further from their mean are cut off


def _places(indices: list[int], joints: int) -> Tensor:
    """A (joints, indices) matrix that picks joints."""
    return torch.eye(joints)[:, indices]


def _positive(divisor: Tensor) -> Tensor:
    """Not `+ TINY`, which the ONNX exporter removes as if it were zero."""
    return divisor.clamp(min=TINY)


def _length(vectors: Tensor) -> Tensor:
    return (vectors * vectors).sum(2, keepdim=True).sqrt()


class Edges(nn.Module):
    """The vector from each joint's parent to it, and whether both ends are seen.

    The root's is zero.
    """

    parent: Tensor
    difference: Tensor

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        parents = list(layout.parents)
        has_parent = torch.tensor(layout.parents) >= 0
        self.register_buffer(
            "parent", _places(parents, len(parents)) * has_parent, persistent=False
        )
        self.register_buffer(
            "difference", torch.diag(has_parent.float()) - self.parent, persistent=False
        )

    def forward(self, points: Tensor, seen: Tensor) -> tuple[Tensor, Tensor]:
        whole = seen @ self.parent * seen
        return points @ self.difference * whole, whole


class Normalise(nn.Module):
    """Removes the unit, the person's size and place and, in 3D, the way that they face.

    Each joint is measured from the root joint of the same step, which hides where the person goes.
    The root itself would then always be zero, so it is measured from its mean place in the window
    instead. A moving camera therefore disturbs only that one joint, and is easy to ignore.
    """

    typical: Tensor
    anchor: Tensor
    is_root: Tensor
    across: Tensor
    turn: Tensor
    vertical: Tensor

    def __init__(self, layout: Layout, dimensions: int) -> None:
        super().__init__()
        joints = layout.joints
        # Takes a joint's twin: + for a left joint, - for a right one.
        across = torch.zeros(len(joints), len(joints))
        for left, right in (("left_shoulder", "right_shoulder"), ("left_hip", "right_hip")):
            if left in joints and right in joints:
                across[joints.index(right), joints.index(left)] = 1
        self.faces = dimensions == 3 and bool(across.any())
        self.root = layout.root
        is_root = torch.eye(len(joints))[layout.root]
        # Measured on the training data: each edge's length against the mean edge.
        self.register_buffer("typical", torch.ones(len(joints)))
        # A turn about y is `cosine * along + sine * aside + vertical`, and the body's left
        # direction (x, y, z) holds that cosine in x and that sine in z.
        along = torch.diag(torch.tensor([1.0, 0.0, 1.0]))
        aside = torch.tensor([[0.0, 0.0, 1.0], [0.0, 0.0, 0.0], [-1.0, 0.0, 0.0]])
        vertical = torch.diag(torch.tensor([0.0, 1.0, 0.0]))
        constants = {
            "is_root": is_root,
            "anchor": (is_root + STAND_IN_WEIGHT)[:, None],
            "across": across - across.T,
            "turn": torch.stack([along, torch.zeros(3, 3), aside]).flatten(1),
            "vertical": vertical.flatten(),
        }
        for name, value in constants.items():
            self.register_buffer(name, value, persistent=False)

    def forward(self, points: Tensor, seen: Tensor, lengths: Tensor, whole: Tensor) -> Tensor:
        """`points` are zero where not `seen`; `lengths` and `whole` describe the edges."""
        sums = points @ self.anchor
        counts = _positive(seen @ self.anchor)
        origin = _first(sums).sum(3, keepdim=True) / _first(counts).sum(3, keepdim=True)
        reference = torch.cat([sums / counts, origin.expand(-1, *sums.shape[1:])], 4)
        centred = (points - reference @ torch.stack([1 - self.is_root, self.is_root])) * seen
        expected = (_first(whole) @ self.typical[:, None]).sum(3, keepdim=True)
        shrink = expected / _positive(_first(lengths).sum((3, 4), keepdim=True))
        if not self.faces:
            return centred * shrink
        rotation = self._rotation(_first(points), _first(seen)) * shrink
        _, bodies, _, steps, joints = centred.shape
        return (rotation @ centred.reshape(-1, bodies, 1, 3, steps * joints)).reshape(
            -1, bodies, 3, steps, joints
        )

    def _rotation(self, points: Tensor, seen: Tensor) -> Tensor:
        """(batch, 1, 1, 3, 3): about y, so that the body's left lies along x on average."""
        left = (seen @ self.across * points).sum((3, 4))
        turn = left @ self.turn
        # The cosine and the sine each stand twice among the nine numbers.
        halves = torch.full((9, 1), 0.5, device=turn.device)
        length = ((turn * turn) @ halves).sqrt()
        turn = turn / _positive(length)
        return (turn + self.vertical).reshape(-1, 1, 1, 3, 3)


def scale_to_clip(points: Tensor, seen: Tensor) -> Tensor:
    """Each axis from 0 to 1 over the whole window, which keeps where a person goes.

    A pair share one range, which tells going towards the other from going away.
    """
    everything = (1, 3, 4)
    count = _positive(seen.sum(everything, keepdim=True))
    centred = (points - points.sum(everything, keepdim=True) / count) * seen
    low = centred.amin(everything, keepdim=True)
    high = centred.amax(everything, keepdim=True)
    return (centred - low) / _positive(high - low) * seen


def _first(bodies: Tensor) -> Tensor:
    return bodies if bodies.shape[1] == 1 else bodies[:, :1]


class EdgeMotion(nn.Module):
    """Between consecutive steps: each edge's turn in radians, and the distance and vector that its
    joint moves.

    An edge's other joint is the neighbouring TSSI column. All are zero in the first step, for an
    edge of no length, and beside a missing joint.
    """

    before: Tensor

    def __init__(self, steps: int, parts: tuple[MotionPart, ...] = get_args(MotionPart)) -> None:
        super().__init__()
        self.parts = parts
        self.register_buffer("before", (torch.arange(steps) - 1).clamp(min=0), persistent=False)

    def forward(self, points: Tensor, seen: Tensor, edges: Tensor, lengths: Tensor) -> list[Tensor]:
        moved = (points - self._earlier(points)) * (seen * self._earlier(seen))
        make = {
            "angle": lambda: self._angle(edges, lengths),
            "distance": lambda: _length(moved),
            "vector": lambda: moved,
        }
        return [make[part]() for part in self.parts]

    def _angle(self, edges: Tensor, lengths: Tensor) -> Tensor:
        """From the chord, as acos of a dot product is imprecise for small angles."""
        directions = edges / _positive(lengths)
        solid = lengths.sign()
        chord = _length(directions - self._earlier(directions)) * solid * self._earlier(solid)
        return 2 * (chord * 0.499999).asin()

    def _earlier(self, values: Tensor) -> Tensor:
        return values.index_select(3, self.before)


class SkeletonImage(nn.Module):
    """joints (batch, bodies, steps, joints, 2 or 3) and weights -> image (batch, channels, steps,
    columns).
    """

    columns: Tensor
    gain: Tensor
    offset: Tensor

    def __init__(self, layout: Layout, dimensions: int, settings: NetworkSettings) -> None:
        super().__init__()
        self.settings = settings
        self.edges = Edges(layout)
        self.normalise = Normalise(layout, dimensions)
        self.motion = EdgeMotion(settings.steps, settings.motion) if settings.edge_motion else None
        self.order = layout.tour() if settings.image == "tssi" else list(range(len(layout.joints)))
        moving = (
            sum(dimensions if part == "vector" else 1 for part in settings.motion)
            * settings.edge_motion
        )
        self.bodies = 1 if settings.hide_partner else settings.bodies  # in the image
        self.channels = self.bodies * (dimensions + 1 + moving)
        self.register_buffer("columns", _places(self.order, len(layout.joints)), persistent=False)
        self.register_buffer("gain", torch.ones(self.channels, 1, len(layout.joints)))
        self.register_buffer("offset", torch.zeros(self.channels, 1, len(layout.joints)))

    def forward(self, joints: Tensor, weights: Tensor) -> Tensor:
        values = self._channels(joints, weights)
        if self.settings.scaling == "clip":
            return values * BRIGHTEST @ self.columns
        if self.settings.scaling == "stretched":
            low = values.amin((2, 3), keepdim=True)
            span = values.amax((2, 3), keepdim=True) - low + 1e-3
            return (values - low) / span * BRIGHTEST @ self.columns
        # Written out over the steps, as ONNX Runtime is ten times slower at repeating short rows.
        gain, offset = (part.expand(values.shape[1:]) for part in (self.gain, self.offset))
        return (values * gain + offset).clamp(-MAX_SPREADS, MAX_SPREADS) @ self.columns

    def _points(self, joints: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
        seen = weights.unsqueeze(2).sign()
        return joints.permute(0, 1, 4, 2, 3).contiguous() * seen, seen

    def _channels(self, joints: Tensor, weights: Tensor) -> Tensor:
        points, seen = self._points(joints, weights)
        edges, whole = self.edges(points, seen)
        lengths = _length(edges)
        if self.settings.scaling == "clip":
            points = scale_to_clip(points, seen)
        else:
            points = self.normalise(points, seen, lengths, whole)
        channels = [points, weights.unsqueeze(2) if self.settings.scores else seen]
        if self.motion:
            channels += self.motion(points, seen, edges, lengths)
        values = torch.cat(channels, 2)
        if self.settings.hide_partner:
            values = _first(values)
        return values.flatten(1, 2)

    @torch.no_grad()
    def measure(self, joints: Tensor, weights: Tensor) -> None:
        """Learns typical edge lengths, and each joint's own standardisation, from a sample of
        training windows.
        """
        edges, whole = self.edges(*self._points(joints, weights))
        lengths = _length(edges)
        relative = lengths / (
            lengths.sum((3, 4), keepdim=True) / (whole.sum((3, 4), keepdim=True) + TINY) + TINY
        )
        self.normalise.typical.copy_(relative.sum((0, 1, 2, 3)) / (whole.sum((0, 1, 2, 3)) + TINY))
        values = self._channels(joints, weights)
        spread = values.std((0, 2))
        # The floors keep a joint that hardly moves from having its noise blown up.
        spread = spread + 0.5 * spread.mean(1, keepdim=True) + 0.01
        spread.view(self.bodies, -1, spread.shape[1])[:, joints.shape[-1]] = 1
        self.gain.copy_(1.5 / spread[:, None])
        self.offset.copy_(-values.mean((0, 2))[:, None] * self.gain)
