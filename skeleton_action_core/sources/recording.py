"""A recording of any kind, and its labels."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from ..errors import InputError
from ..skeleton.frame import Frame


@dataclass(frozen=True)
class Recording:
    path: Path
    kind: str
    frames: Callable[[], Iterator[Frame]]  # reads it from the start; `arrival_ns` counts from there
    start_ns: int = 0  # a bag's first message
    duration_s: float = 0.0  # where it is known without reading the frames
    topic: str = ""  # a bag's skeleton topic
    typename: str = ""  # and its type
    # A quick look at the start, for a kind that gives no frame until it has been read whole.
    preview: Callable[[], Iterable[Frame]] = tuple

    def dimensions(self, default: int = 3) -> int:
        """2 or 3, by the first person."""
        with self.blamed():
            return next((frame.dimensions for frame in self.frames() if frame.ids), default)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Makes any error about the input, within the block, name this recording."""
        try:
            yield
        except (InputError, ValueError, OSError) as error:
            text = str(error) if str(self.path) in str(error) else f"{self.path}: {error}"
            named = InputError(text)
            named.options = getattr(error, "options", ())
            raise named from error

    def fingerprint(self) -> str:
        """The same for a copy under another name.

        Empty for a recording that is generated in memory.
        """
        if not self.path.exists():
            return ""
        path = self.path
        if path.is_dir():
            path = max(path.iterdir(), key=lambda file: file.stat().st_size)
        with path.open("rb") as file:
            return hashlib.sha256(b"%d" % path.stat().st_size + file.read(1 << 20)).hexdigest()[:12]
