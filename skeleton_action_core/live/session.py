"""Everything that the node does between bytes in and bytes out. It reads no clock."""

import logging
import math
from collections.abc import Callable, Collection, Iterable, Mapping
from concurrent.futures import Future
from threading import Thread

from msgspec import structs

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..errors import InputError, UserError
from ..messages.types import DefinitionSource, no_definitions
from ..outputs.ros4hri import BodyTopics
from ..outputs.topics import ActionTopics, Output
from ..settings import AUTO, RecognizerSettings
from ..skeleton.frame import Frame
from ..sources.adapters.topic_reader import TopicReader
from ..streaming.recognizer import Recognizer
from ..streaming.results import Result
from ..tracking.clock import SILENCE_S
from ..tracking.problems import Problem, Severity
from .health import Health, Status
from .intake import LiveInput

PAUSED_SILENCE_S = 5.0  # while simulated time stands still
CATCH_UP_S = 0.08  # of waiting frames, only as many are scored as take this long
SURVEY_EVERY_S = 1.0  # the graph, while frames come
PROBLEMS_KEPT_S = 4.0
SLOW_TO_OPEN = ("tensorrt", "torch")

log = logging.getLogger(__name__)


class LiveSession:
    """The node tells it the time: `now` in seconds on a steady clock, and the robot's `time_ns`."""

    def __init__(
        self,
        settings: RecognizerSettings,
        publish: Callable[[Output], None],
        now: float,
        definitions: DefinitionSource = no_definitions,
    ) -> None:
        self.settings = settings.for_input()
        self.input = LiveInput(self.settings, now, definitions)
        self.health = Health(now)
        self.listened_to: Collection[str] = ()  # among the topics that are built on demand
        self._publish = publish
        self._definitions = definitions
        self._recognizer: Recognizer | None = None
        self._opening: Future[Backend] | None = None
        self._backend_problem: Problem | None = None
        self._reader: TopicReader | None = None
        self._body_topics: BodyTopics | None = None
        self._heard: float | None = None  # when the last new frame came, until silence is announced
        self._heard_ns = 0
        self._surveyed = -math.inf
        self._earlier_problems: list[Problem] = []
        self._problems_since = now
        self._model = settings.load_model()
        self._topics = ActionTopics(self._model.spec)
        if settings.model != AUTO or settings.dimensions or settings.backend not in SLOW_TO_OPEN:
            self._open_backend()

    def greet(self, time_ns: int) -> None:
        self._send(self._topics.greeting(self._model.spec.decision.threshold, time_ns))

    def set_threshold(self, threshold: float, time_ns: int) -> None:
        self.settings = structs.replace(self.settings, threshold=threshold)
        self._model = self.settings.load_model(self._model.spec.dimensions)
        if self._recognizer:
            self._recognizer.set_threshold(self._model.spec.decision.threshold)
        self.greet(time_ns)

    def receive(self, topic: str, messages: list[bytes], time_ns: int, now: float) -> None:
        """The messages that were waiting on a topic, oldest first. No message can raise."""
        frames = []
        for data in messages:
            try:
                frames += self.input.frames(topic, data, time_ns, now)
            except Exception as error:
                self.health.fault(error, now)
        self._recognize(frames, now)

    def tick(
        self, graph: Callable[[], Mapping[str, str]], now: float, time_ns: int | None = None
    ) -> None:
        """Call it a few times a second."""
        if self._heard is not None:
            paused = time_ns is not None and abs(time_ns - self._heard_ns) < SILENCE_S * 1e9 / 2
            if now - self._heard > (PAUSED_SILENCE_S if paused else SILENCE_S):
                self.finish(now)
        flowing = self._heard is not None and now - self._heard < SURVEY_EVERY_S
        if not flowing or now - self._surveyed >= SURVEY_EVERY_S:
            self._surveyed = now
            try:
                self._recognize(self.input.refresh(graph(), now), now)
            except UserError as error:
                self.health.fault(error, now)
        if self._opening and self._opening.done():
            self._take_backend(self._opening)

    def finish(self, now: float) -> None:
        """Ends every open action, and says that nobody is there."""
        if self._recognizer and self._heard is not None:
            self._announce(self._recognizer.finish(now - self._heard))
        self._heard = None
        self.health.newest = None

    def status(self, now: float) -> Status:
        reader = self.input.reader
        facts = {
            "input": f"{reader.adapter.topic} ({reader.tracker})" if reader else "",
            "model": self._model.name,
            "backend": self._recognizer.backend.name if self._recognizer else self.settings.backend,
            "threshold": f"{self._model.spec.decision.threshold:g}",
        }
        problems = [self._backend_problem] if self._backend_problem else []
        of_the_stream = self._stream_problems(now)
        waiting = self.input.problem
        if reader and self._heard is None and self._recognizer and not waiting:
            waiting = f"no skeletons are arriving on {reader.adapter.topic}"
            of_the_stream = [p for p in of_the_stream if p.kind in ("stuck", "apart")]
        for kind, text in (("waiting", waiting), ("rivals", self.input.rivals)):
            if text:
                problems.append(Problem(kind, Severity.WARNING, text))
        return self.health.report(problems + of_the_stream, facts, now)

    def _stream_problems(self, now: float) -> list[Problem]:
        """Those of the last few seconds, so that one that has passed is no longer shown."""
        if not self._recognizer:
            return []
        current = self._recognizer.problems()
        shown = {problem.kind: problem for problem in (*self._earlier_problems, *current)}
        if now - self._problems_since > PROBLEMS_KEPT_S:
            self._problems_since = now
            self._earlier_problems = [p for p in current if p.kind not in ("lying", "wrong up")]
            self._recognizer.forget_problems()
        return list(shown.values())

    def _open_backend(self) -> None:
        """One that is slow to open does so in a thread, so that diagnostics go on."""
        model = self._model
        name = self.settings.backend
        self._recognizer = None
        if name not in SLOW_TO_OPEN:
            self._start(open_backend(model, name))
            return
        text = f"the {name} back end is being prepared; building an engine takes minutes"
        self._backend_problem = Problem("backend", Severity.WARNING, text)
        future = self._opening = Future()

        def work() -> None:
            try:
                future.set_result(open_backend(model, name))
            except Exception as error:
                future.set_exception(error)

        Thread(target=work, daemon=True).start()

    def _take_backend(self, opened: "Future[Backend]") -> None:
        self._opening = None
        error = opened.exception()
        if error:
            text = str(error) if isinstance(error, UserError) else repr(error)
            self._backend_problem = Problem("backend", Severity.ERROR, text)
        else:
            self._start(opened.result())

    def _start(self, backend: Backend) -> None:
        self._backend_problem = None
        self._recognizer = Recognizer(self._model, backend, self.settings.mirrored)
        log.info("%s runs on %s", self._model.name, backend.name)

    def _recognize(self, frames: list[Frame], now: float) -> None:
        """Every frame enters its windows.

        If there is no time for all, evenly spaced ones are scored.
        """
        if self.input.reader is not self._reader:
            self._adopt_reader(now)
        stride = max(1, math.ceil(len(frames) * self.health.frame_cost_s / CATCH_UP_S))
        for index, frame in enumerate(frames, 1 - len(frames)):
            try:
                if frame.ids and self.settings.model == AUTO:
                    self._suit_model_to(frame, now)
                if self._recognizer:
                    self._step(self._recognizer, frame, now, score=index % stride == 0)
            except Exception as error:
                self.health.fault(error, now)

    def _adopt_reader(self, now: float) -> None:
        self.finish(now)
        self._reader = self.input.reader
        self._body_topics = None
        if self._reader:
            adapter = self._reader.adapter
            self._body_topics = BodyTopics.beside(
                adapter.topic, adapter.typename, self._definitions
            )

    def _suit_model_to(self, frame: Frame, now: float) -> None:
        if frame.dimensions == self._model.spec.dimensions:
            if not self._recognizer and not self._backend_problem:
                self._open_backend()
            return
        if self.settings.dimensions:
            raise InputError(
                f"the input is {frame.dimensions}D, "
                f"but `dimensions` asks for {self.settings.dimensions}D"
            )
        self.finish(now)
        self._model = self.settings.load_model(frame.dimensions)
        self._topics = ActionTopics(self._model.spec)
        self._open_backend()
        self.greet(frame.arrival_ns)

    def _step(self, recognizer: Recognizer, frame: Frame, now: float, score: bool) -> None:
        health = self.health
        health.frames += 1
        result = recognizer.update(frame, score)
        if not result:
            health.dropped += 1
            return
        self._heard = now
        self._heard_ns = frame.arrival_ns
        if score:
            self._announce(result)
            health.scored += 1
            health.newest = result
        else:
            health.skipped += 1
            self._send(self._topics.events(result))

    def _announce(self, result: Result) -> None:
        self._send(self._topics.everything(result, self.listened_to))
        if self._body_topics:
            self._send(self._body_topics.outputs(result))

    def _send(self, outputs: Iterable[Output]) -> None:
        for output in outputs:
            self._publish(output)
