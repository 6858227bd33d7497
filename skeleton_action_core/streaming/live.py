"""Everything that the node does between bytes in and bytes out. It reads no clock: the node tells it the time."""

import logging
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Future
from threading import Thread

from msgspec import structs

from ..backends.base import Backend
from ..backends.choice import open_backend
from ..errors import InputError, UserError
from ..model.folder import Model
from ..skeleton.frame import Frame
from ..sources.adapters.intake import Intake
from .health import Health
from .markers import encode_markers
from .recognizer import Recognizer
from .results import Result
from .settings import AUTO, RecognizerSettings
from .topics import MARKERS, ActionTopics, Output

SILENCE_S = 1.2
MAX_BACKLOG = 4  # with more frames waiting than this, only the newest is scored

log = logging.getLogger(__name__)


class LiveSession:
    """`now` is seconds on a steady clock, and `time_ns` the robot's own time."""

    def __init__(self, settings: RecognizerSettings, publish: Callable[[str, bytes], None], now: float) -> None:
        self.settings, self._publish = settings.for_input(), publish
        self.intake, self.health = Intake(self.settings, now), Health(now)
        self.wants_markers = False
        self.recognizer: Recognizer | None = None
        self._heard: float | None = None  # when the last frame came, unless the silence since has been announced
        self.model: Model
        self._topics: ActionTopics
        self._opening: Future[Backend] | None
        self._load(settings.load_model())

    def greet(self, time_ns: int) -> None:
        self._send(self._topics.greeting(self.model.spec.decision.threshold, time_ns))

    def set_threshold(self, threshold: float, time_ns: int) -> None:
        self.settings = structs.replace(self.settings, threshold=threshold)
        self.model = (
            self.settings.load_model(self.model.spec.dimensions)
            if not threshold
            else self.model.with_threshold(threshold)
        )
        if self.recognizer:
            self.recognizer.decider.settings = self.model.spec.decision
        self.greet(time_ns)

    def receive(self, topic: str, messages: list[bytes], time_ns: int, now: float) -> None:
        """The messages that were waiting on a topic, oldest first. No message can raise."""
        frames, choosing = [], self.intake.feed is None
        for data in messages:
            try:
                frames += self.intake.frames(topic, data, time_ns, now)
            except Exception as error:
                self.health.fault(error, now)
        self._recognize(frames, now, hurry=len(frames) > MAX_BACKLOG and not choosing)

    def tick(self, graph: Callable[[], Mapping[str, str]], now: float) -> None:
        """Call it a few times a second. `graph` is only asked while no frames come."""
        if self._heard is not None and now - self._heard > SILENCE_S:
            self.finish(now)
        if self._heard is None:
            self._recognize(self.intake.refresh(graph(), now), now, hurry=False)
        self._check_backend()

    def finish(self, now: float) -> None:
        """Ends every open action, and says that nobody is there."""
        if self.recognizer and self._heard is not None:
            result = self.recognizer.finish()
            self._announce(structs.replace(result, moment=result.moment.later(now - self._heard)))
        self._heard = None
        self.health.look(None)

    def status(self, now: float) -> tuple[int, str, dict[str, str]]:
        """A diagnostic's level, message and values."""
        source = self.intake.feed and self.intake.feed.adapter
        facts = {"input": f"{source.topic} ({source.name})" if source else "", "model": self.model.name}
        facts["backend"] = self.recognizer.backend.name if self.recognizer else self.settings.backend
        facts["threshold"] = f"{self.model.spec.decision.threshold:g}"
        waiting = self.intake.problem or (
            "" if self._heard is not None or not source else f"no skeletons are arriving on {source.topic}"
        )
        if not self.recognizer:
            waiting = f"the {self.settings.backend} back end is being prepared; building an engine takes minutes"
        return self.health.report(waiting, facts, self.recognizer.tracks.clock if self.recognizer else None, now)

    def _load(self, model: Model) -> None:
        """A back end that is slow to open does so in a thread, so that diagnostics go on."""
        self.model, self.recognizer, self._topics = model, None, ActionTopics(model.spec)
        self._opening = None
        if self.settings.backend not in ("tensorrt", "torch"):
            self._start(open_backend(model, self.settings.backend))
            return
        future = self._opening = Future()

        def work() -> None:
            try:
                future.set_result(open_backend(model, self.settings.backend))
            except Exception as error:
                future.set_exception(error)

        Thread(target=work, daemon=True).start()

    def _check_backend(self) -> None:
        if self._opening and self._opening.done():
            opened, self._opening = self._opening, None
            if error := opened.exception():
                self.health.fatal = str(error) if isinstance(error, UserError) else repr(error)
            else:
                self._start(opened.result())

    def _start(self, backend: Backend) -> None:
        self.recognizer = Recognizer(self.model, backend, self.settings.mirrored)
        log.info("%s runs on %s", self.model.name, backend.name)

    def _recognize(self, frames: list[Frame], now: float, hurry: bool) -> None:
        for frame in frames:
            try:
                if frame.ids and frame.dimensions != self.model.spec.dimensions and self.settings.model == AUTO:
                    self._switch_model(frame, now)
                if self.recognizer:
                    self._step(self.recognizer, frame, skip=hurry and frame is not frames[-1])
                    self._heard = now
            except Exception as error:
                self.health.fault(error, now)

    def _switch_model(self, frame: Frame, now: float) -> None:
        if self.settings.dimensions:
            raise InputError(f"the input is {frame.dimensions}D, but `dimensions` asks for {self.settings.dimensions}D")
        self.finish(now)
        self._load(self.settings.load_model(frame.dimensions))
        self.greet(frame.arrival_ns)

    def _step(self, recognizer: Recognizer, frame: Frame, skip: bool) -> None:
        self.health.frames += 1
        if (observation := recognizer.ingest(frame)) is None:
            return
        logits = None
        try:
            logits = None if skip else recognizer.score(recognizer.windows())
        finally:  # even if the back end fails, the actions of those who left must end
            result = recognizer.decider.decide(observation, logits)
            if logits is None:
                self.health.skipped += 1
                self._send(self._topics.events(result))
        if logits is not None:
            self._announce(result)
            self.health.look(observation, result)

    def _announce(self, result: Result) -> None:
        self._send(self._topics.state(result))
        if result.events:
            self._send(self._topics.events(result))
        if self.wants_markers and self.recognizer:
            self._publish(MARKERS, encode_markers(result, self.recognizer.tracks.mapping.bones))

    def _send(self, outputs: Iterable[Output]) -> None:
        for topic, data in outputs:
            self._publish(topic, data)
