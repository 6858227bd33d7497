"""Frames in, labels and events out. The node, `recognize` and `evaluate` all run this."""

import logging
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import numpy as np

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..backends.scoring import WindowScorer
from ..errors import BackendError, InputError
from ..model.folder import Model, load_model, shipped_name
from ..skeleton.frame import Frame
from ..tracking.clock import SILENCE_S
from ..tracking.problems import Problem, Tally
from .decider import Decider
from .observations import Observation, Scored
from .observer import Observer
from .results import Result

OFFLINE_BATCH = 12  # windows: larger batches no longer fit a CPU's cache
CHECK_EVERY = 30  # frames, between looks for problems to log

log = logging.getLogger(__name__)


class Recognizer:
    """Follows the people in one stream of frames. Use one for each stream, from one thread."""

    def __init__(
        self,
        model: Model | str | Path | None = None,
        backend: Backend | str | None = None,
        mirrored: bool = False,
    ) -> None:
        """`model` is a name or a folder. Without one, the first person chooses a shipped model.

        `backend` is `auto`, `onnxruntime`, `tensorrt` or `torch`. `mirrored` says that the picture
        was flipped left to right before tracking.
        """
        self._requested_backend = backend or "auto"
        self._mirrored = mirrored
        self._chooses_model = model is None
        self._frames = 0
        self._logged: set[str] = set()
        self._use(model if isinstance(model, Model) else load_model(model or shipped_name(3)))

    def _use(self, model: Model) -> None:
        backend = self._requested_backend
        self.model = model
        self.backend = open_backend(model, backend) if isinstance(backend, str) else backend
        self._observer = Observer(model.spec, self._mirrored)
        self._scorer = WindowScorer(model, self.backend)
        self._decider = Decider(model.spec, model.spec.decision)

    def update(self, frame: Frame, score: bool = True) -> Result:
        """What everybody is doing now.

        Without `score` the frame only enters their windows, which is quick when input is waiting.
        """
        observation = self._observe(frame, score)
        try:
            (scored,) = self._score([observation])
        except BackendError:
            self._decider.postpone_ends(observation.ended)
            raise
        result = self._decider.decide(scored)
        self._log_new_problems()
        return result

    def run(self, frames: Iterable[Frame]) -> Iterator[Result]:
        """What `update` on each frame and then `finish` would give, but faster."""
        return (self._decider.decide(scored) for scored in self.scored(frames))

    def finish(self, silence_s: float = SILENCE_S) -> Result:
        """The input has ended, or has been silent for that long: open actions end."""
        observation = self._observer.lose_everyone(silence_s)
        try:
            (scored,) = self._score([observation])
        except BackendError:  # they must end all the same
            scored = Scored(observation, [])
        return self._decider.decide(scored)

    def scored(self, frames: Iterable[Frame]) -> Iterator[Scored]:
        """`run` without its last step, for trying several `Decider`s on one recording."""
        batch: list[Observation] = []
        people = 0
        for frame in frames:
            batch.append(self._observe(frame, True))
            people += len(batch[-1].people) or 1
            if people >= OFFLINE_BATCH:
                yield from self._score(batch)
                batch = []
                people = 0
        yield from self._score([*batch, self._observer.lose_everyone(SILENCE_S)])

    def set_threshold(self, threshold: float) -> None:
        self.model = self.model.with_threshold(threshold)
        self._decider.settings = self.model.spec.decision

    def problems(self) -> list[Problem]:
        """What has been wrong with the input, worst first, since the start or `forget_problems`."""
        return self._observer.tracks.problems()

    def forget_problems(self) -> None:
        self._observer.tracks.tally = Tally()

    def _observe(self, frame: Frame, cut_windows: bool) -> Observation:
        if not isinstance(frame, Frame):
            raise InputError(f"expected a Frame, not {type(frame).__name__}; see Frame.from_array")
        if self._chooses_model and frame.ids:
            self._chooses_model = False
            if frame.dimensions != self.model.spec.dimensions:
                self._use(load_model(shipped_name(frame.dimensions)))
        return self._observer.observe(frame, cut_windows)

    def _score(self, observations: list[Observation]) -> list[Scored]:
        """All their windows go through the network as one batch."""
        windows = [seen.windows for seen in observations if seen.windows is not None]
        rows = []
        if windows:
            rows = self._scorer(windows[0] if len(windows) == 1 else np.concatenate(windows))
        logits = iter(rows)
        return [
            Scored(seen, [] if seen.windows is None else list(islice(logits, len(seen.windows))))
            for seen in observations
        ]

    def _log_new_problems(self) -> None:
        self._frames += 1
        if self._frames % CHECK_EVERY:
            return
        for problem in self.problems():
            if problem.kind not in self._logged:
                self._logged.add(problem.kind)
                log.warning("%s", problem.text)
