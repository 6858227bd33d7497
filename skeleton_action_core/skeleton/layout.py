"""A layout: the names of a tracker's joints, in its order, and the tree that joins them."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

import msgspec

from .. import limits
from ..errors import InputError
from ..storage import checked, read_yaml
from .anatomy import SIDES, opposite

FOLDER = Path(__file__).parent / "layouts"


def plain_name(text: str) -> str:
    """`Left Shoulder` as `left_shoulder`."""
    return re.sub(r"[\s-]+", "_", text.strip().lower())


@dataclass(frozen=True)
class Layout:
    joints: tuple[str, ...]
    parents: tuple[int, ...]  # -1 for the root

    @classmethod
    def from_tree(cls, tree: Mapping[str, str | None], origin: object = "layout") -> "Layout":
        """From each joint's parent, by name."""
        joints = tuple(map(plain_name, tree))
        if not 2 <= len(joints) <= limits.JOINTS or len(set(joints)) < len(joints):
            raise InputError(
                f"{origin}: needs 2 to {limits.JOINTS} joints, each named once; "
                f"it has {len(joints)}"
            )
        parents = []
        for joint, parent in tree.items():
            if parent and plain_name(parent) not in joints:
                raise InputError(f"{origin}: the parent of {joint}, '{parent}', is not a joint")
            parents.append(joints.index(plain_name(parent)) if parent else -1)
        layout = cls(joints, tuple(parents))
        if parents.count(-1) != 1 or len(layout.tour()) != 2 * len(joints) - 1:
            raise InputError(
                f"{origin}: the joints must form one tree, in which only the root has no parent"
            )
        return layout

    @classmethod
    def from_names(cls, joints: Sequence[str], origin: object = "layout") -> "Layout":
        """For joints that come without a tree: a known layout's if they are its joints, else all
        hang on the first.
        """
        for name in layout_names():
            known = load_layout(name)
            if set(known.joints) == set(joints):
                return cls.from_tree({joint: known.tree[joint] for joint in joints})
        return cls.from_tree(
            {joint: joints[0] if index else None for index, joint in enumerate(joints)}, origin
        )

    @property
    def tree(self) -> dict[str, str | None]:
        return {
            joint: self.joints[parent] if parent >= 0 else None
            for joint, parent in zip(self.joints, self.parents)
        }

    def unmirrored(self, mirrored: bool) -> "Layout":
        """With true names: a tracker that saw a flipped picture has its sides wrong."""
        return Layout(tuple(map(opposite, self.joints)), self.parents) if mirrored else self

    @property
    def root(self) -> int:
        return self.parents.index(-1)

    @property
    def edges(self) -> list[tuple[int, int]]:
        """(joint, parent) pairs."""
        return [(joint, parent) for joint, parent in enumerate(self.parents) if parent >= 0]

    def tour(self) -> list[int]:
        """The depth-first walk that gives TSSI its 2J - 1 columns: head first, then arms, then
        legs.
        """

        def visit(joint: int) -> list[int]:
            branches = [
                visit(child) for child, parent in enumerate(self.parents) if parent == joint
            ]
            branches.sort(
                key=lambda branch: all(
                    self.joints[index] not in ("head", "nose") for index in branch
                )
            )
            return [joint, *(index for branch in branches for index in (*branch, joint))]

        return visit(self.root)


class _File(msgspec.Struct, forbid_unknown_fields=True):
    joints: dict[str, str | None]


def layout_names() -> list[str]:
    return sorted(path.stem for path in FOLDER.glob("*.yaml"))


@cache
def _built_in(name: str) -> Layout:
    return _read(FOLDER / f"{name}.yaml")


def _read(path: Path) -> Layout:
    return Layout.from_tree(checked(read_yaml(path), _File, path).joints, path)


def load_layout(name: str | Path) -> Layout:
    """A built-in layout by name, or a user's by the path of its YAML file."""
    name = str(name)
    if name in _NAMES:
        return _built_in(name)
    if not os.path.isfile(name):
        known = ", ".join(layout_names())
        raise InputError(f"layout '{name[:200]}' is neither a YAML file nor one of: {known}")
    return _read_users(Path(name).absolute(), Path(name).stat().st_mtime_ns)


@lru_cache(maxsize=8)
def _read_users(path: Path, modified_ns: int) -> Layout:
    """`Frame.from_array` may be given the path for every frame."""
    return _read(path)


def standard_name(joint: str) -> str:
    """`ShoulderLeft`, `l_shoulder` and the like as `left_shoulder`.

    Other names stay as they are.
    """
    return _spellings().get(_letters(joint), joint)


def is_known_joint(joint: str) -> bool:
    return _letters(joint) in _spellings()


def _letters(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@cache
def _spellings() -> dict[str, str]:
    """The built-in layouts' joints, by the letters of each way to write them."""
    spellings: dict[str, str] = {}
    for joint in {joint for name in _NAMES for joint in _built_in(name).joints}:
        side, _, part = joint.partition("_")
        forms = [joint]
        if side in SIDES:
            forms += [part + side, side[0] + part, part + side[0]]
        spellings |= {form.replace("_", ""): joint for form in sorted(forms)}
    return spellings


_NAMES = frozenset(layout_names())
