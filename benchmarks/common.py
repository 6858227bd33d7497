"""What the benchmarks share."""

import re
import sys
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import median

import numpy as np

from skeleton_action_core.datasets.catalogue import public_dataset
from skeleton_action_core.datasets.dataset import Dataset
from skeleton_action_core.outputs.replay import FakeKinect
from skeleton_action_core.skeleton.frame import Frame
from skeleton_action_core.sources.demo_scene import demo_frames

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"
RESULTS = ROOT / "docs/benchmarks.md"
COMMAND = [sys.executable, "-m", "skeleton_action_core.cli.main"]


def dataset(name: str) -> Dataset:
    return public_dataset(name, DATA / name)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join(
        "| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows)
    )


def publish(name: str, text: str, write: bool, page: Path = RESULTS) -> None:
    """Prints a table.

    With `write`, it also replaces what stands between the page's two `<!-- name -->` marks.
    """
    print(text, end="\n\n", flush=True)
    if write:
        mark = f"<!-- {name} -->"
        page.write_text(
            re.sub(
                f"{mark}.*?{mark}",
                lambda _: f"{mark}\n{text}\n{mark}",
                page.read_text(),
                flags=re.S,
            )
        )


def medians(
    calls: dict[str, Callable[[], object]], seconds: float = 0.1, rounds: int = 7
) -> dict[str, float]:
    """Seconds a call.

    The calls take turns, so that a busy moment on the machine falls on them all.
    """
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            call()
            stop = time.perf_counter() + seconds
            while (start := time.perf_counter()) < stop:
                call()
                times[name].append(time.perf_counter() - start)
    return {name: median(values) for name, values in times.items()}


def crowd(people: int, step: int = 1) -> list[Frame]:
    """The synthetic demo's first two people, repeated side by side."""
    ids = tuple(map(str, range(people)))
    shift = np.arange(people)[:, None, None] // 2 * [3, 0, 0]
    return [
        replace(f, ids=ids, points=f.points[np.arange(people) % 2] + shift)
        for f in list(demo_frames())[::step]
    ]


class KinectScene:
    """A crowd as Kinect messages, whose stamps and ids are changed in place, so that sending costs
    next to nothing.
    """

    MARK = 0x1A2B3C4D

    def __init__(self, people: int, step: int = 1) -> None:
        tracker = FakeKinect()
        self.period_ns = step * 33_333_333
        self._messages = [tracker.encode(frame, self.MARK * 10**9) for frame in crowd(people, step)]
        first = self._messages[0]
        self._stamps = np.flatnonzero(np.frombuffer(first, "<i4", len(first) // 4) == self.MARK)

    def __len__(self) -> int:
        return len(self._messages)

    def message(self, index: int, stamp_ns: int, first_id: int = 0) -> bytes:
        data = bytearray(self._messages[index % len(self)])
        words = np.frombuffer(data, "<i4", len(data) // 4)
        words[self._stamps], words[self._stamps + 1] = divmod(stamp_ns, 10**9)
        words[self._stamps + 10] += (
            100 * first_id
        )  # past the stamp, the frame's name and an empty namespace
        return bytes(data)
