"""The YAML tables beside this file, as typed values. Each table explains its own entries."""

from pathlib import Path
from typing import TypeVar

from ...model.spec import Settings
from ...storage import checked, read_yaml

T = TypeVar("T")
Range = tuple[float, float]
Box = tuple[tuple[float, float, float], tuple[float, float, float]]  # two opposite corners


class Descriptions(Settings, frozen=True, kw_only=True):
    left_out: str
    seat: str
    kinds: dict[str, str]
    expected: dict[str, str]
    possible: dict[str, str]
    labels: dict[str, str]
    evident_after_s: dict[str, float]


class ArmKey(Settings, frozen=True, kw_only=True):
    wrist: Box
    seconds: Range = (0.3, 0.9)
    reach: Range | None = None


class Swing(Settings, frozen=True, kw_only=True):
    way: Box
    hertz: Range
    size: Range = (1.0, 1.0)
    elbow: Range = (0.0, 0.2)


class ArmMove(Settings, frozen=True, kw_only=True):
    odds: float
    keys: list[ArmKey]
    label: str = ""
    both: float = 0.0
    in_turn: bool = False
    elbow: Box = ((0.2, -1.0, -0.4), (1.0, -0.5, 0.3))
    passes: tuple[int, int] = (1, 1)
    varies: bool = False
    hold: Range = (0.0, 0.1)
    swing: Swing | None = None
    twist: Range = (0.0, 10.0)
    evident_after_s: float = 0.0


class BodyKey(Settings, frozen=True, kw_only=True):
    seconds: Range = (0.4, 1.0)
    lean: Range = (-4.0, 8.0)
    thigh: Range = (0.0, 6.0)
    knee: Range = (0.0, 10.0)
    spread: Range = (0.0, 8.0)
    other_thigh: Range | None = None
    other_knee: Range | None = None
    roll: Range = (0.0, 0.0)
    rise: Range = (0.0, 0.0)
    hold: Range = (0.0, 0.0)


class BodyMove(Settings, frozen=True, kw_only=True):
    odds: float
    keys: list[str]
    label: str = ""
    shown: Range = (0.0, 0.0)
    after_s: float = 0.0
    passes: tuple[int, int] = (1, 1)
    alternates: bool = False
    seat: bool = False
    on_bed: bool = False


class BodyMoves(Settings, frozen=True, kw_only=True):
    poses: dict[str, BodyKey]
    moves: dict[str, BodyMove]


def _read(name: str, kind: type[T]) -> T:
    path = Path(__file__).with_name(name)
    return checked(read_yaml(path), kind, path)


DESCRIPTIONS = _read("descriptions.yaml", Descriptions)
ARM_MOVES = _read("arm_moves.yaml", dict[str, ArmMove])
BODY_MOVES = _read("body_moves.yaml", BodyMoves)
