"""What the benchmarks share."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from statistics import median

from skeleton_action_core.sources.datasets.catalogue import public_dataset
from skeleton_action_core.sources.datasets.dataset import Dataset

ROOT = Path(__file__).parents[1]
DATA = ROOT / "data"
RESULTS = ROOT / "docs/benchmarks.md"


def dataset(name: str) -> Dataset:
    return public_dataset(name, DATA / name)


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    return "\n".join("| " + " | ".join(map(str, row)) + " |" for row in (header, ["---"] * len(header), *rows))


def publish(name: str, text: str, write: bool, page: Path = RESULTS) -> None:
    """Prints a table. With `write`, it also replaces what stands between the page's two `<!-- name -->` marks."""
    print(text, end="\n\n", flush=True)
    if write:
        mark = f"<!-- {name} -->"
        page.write_text(re.sub(f"{mark}.*?{mark}", lambda _: f"{mark}\n{text}\n{mark}", page.read_text(), flags=re.S))


def medians(calls: dict[str, Callable[[], object]], seconds: float = 0.1, rounds: int = 7) -> dict[str, float]:
    """Seconds a call. The calls take turns, so that a busy moment on the machine falls on them all."""
    times: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(rounds):
        for name, call in calls.items():
            call()
            stop = time.perf_counter() + seconds
            while (start := time.perf_counter()) < stop:
                call()
                times[name].append(time.perf_counter() - start)
    return {name: median(values) for name, values in times.items()}
