"""Reads one recording in the background: first its frames, then what the model makes of them."""

import logging
from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import replace
from threading import Event, Thread

from ..backends.choice import open_backend
from ..datasets.presence import Presence
from ..datasets.suggestions import as_segments
from ..errors import UserError
from ..evaluation.playback import Lanes, Plain, bones_of, plain_frame
from ..labels import IDLE, UNKNOWN
from ..model.folder import Model
from ..settings import RecognizerSettings
from ..skeleton.axes import upright_axes
from ..skeleton.frame import Frame
from ..skeleton.mapping import JointMap
from ..sources.recording import Recording
from ..streaming.actions import Action, actions_in
from ..streaming.decider import Decider
from ..streaming.recognizer import Recognizer
from ..streaming.results import Result
from ..tracking.body import read_bodies

DOUBTFUL_SCORE = 0.35  # of an action that is not reported
LEAST_DOUBT_S = 0.25
JOINED_S = 0.5

log = logging.getLogger(__name__)


class Reading:
    """Its lists only ever grow, so the server's threads read them without a lock."""

    def __init__(self, recording: Recording, settings: RecognizerSettings) -> None:
        self.presence = Presence(recording.duration_s)
        self.problem = ""
        self.done = False
        self.model: Model | None = None
        self._recording = recording
        self._settings = settings
        self._frames: list[Frame] = []
        self._times: list[float] = []
        self._all_read = False
        self._names: list[dict[int, str]] = []  # for each frame: by the body's place in it
        self._tracker_lanes = Lanes()  # by the tracker's ids, until the model has been there
        self._lanes = Lanes()
        self._actions: list[Action] = []
        self._doubts: list[Plain] = []
        self._last_doubt: dict[str, Plain] = {}
        self._mapping: JointMap | None = None
        self._metre = 0.0
        self._stopping = Event()
        Thread(target=self._work, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    @property
    def duration_s(self) -> float:
        return max(self._recording.duration_s, self._times[-1] if self._times else 0.0)

    def state(self) -> Plain:
        lanes = {} if self.done else {lane["person"]: lane for lane in self._tracker_lanes.plain()}
        for lane in self._lanes.plain():
            lanes[lane["person"]] = lane | {"end": lanes.get(lane["person"], lane)["end"]}
        suggestions = as_segments(list(self._actions))
        return {
            "duration": self.duration_s,
            "progress": self._progress(),
            "bones": bones_of(self._mapping) if self._mapping else [],
            "labels": self.model.spec.labels if self.model else [],
            "lanes": list(lanes.values()),
            "suggestions": [vars(segment) for segment in suggestions],
            "doubts": [d for d in list(self._doubts) if d["end"] - d["start"] >= LEAST_DOUBT_S],
        }

    def frames(self, start: float, end: float) -> Plain:
        """`frames` is None until they have been read, and `final` once their names are known."""
        first = bisect_left(self._times, start)
        last = bisect_left(self._times, end)
        if not self._all_read and last == len(self._times):
            return {"frames": None, "final": False}
        final = self.done or last < len(self._names)
        return {"frames": [self._plain(index) for index in range(first, last)], "final": final}

    def _plain(self, index: int) -> Plain:
        frame = self._frames[index]
        bodies = []
        if frame.ids and self._mapping and len(frame.layout.joints) > self._mapping.used.max():
            axes = upright_axes(frame.up, frame.dimensions, self._settings.mirrored)
            bodies = read_bodies(frame, self._mapping, axes)
        names = self._names[index] if index < len(self._names) else {}
        self._metre = self._metre or max((body.metre for body in bodies), default=0.0)
        people = [(names.get(body.index, body.id), body) for body in bodies]
        return plain_frame(self._times[index], people, self._metre or 1.0)

    def _progress(self) -> str:
        if self.done:
            return ""
        if not self._all_read:
            return "Reading the recording…"
        return f"Looking for actions: {100 * len(self._names) // max(1, len(self._frames))} %"

    def _work(self) -> None:
        self._guarded(self._read)
        self._all_read = True
        self.presence.end_s = self.duration_s
        if self.model and not self.problem:
            self._guarded(self._recognize)
        self.done = True

    def _guarded(self, work: Callable[[], None]) -> None:
        try:
            with self._recording.blamed():
                work()
        except UserError as error:
            self.problem = str(error)
            log.warning("%s", error)

    def _read(self) -> None:
        self._keep(iter(self._recording.preview()))
        self._keep(self._recording.frames())

    def _keep(self, frames: Iterator[Frame]) -> None:
        """In place of those that were kept before, and then after them."""
        time = 0.0
        for index, frame in enumerate(self._until_stopped(frames)):
            if frame.ids and not self._mapping:
                self.model = self._settings.load_model(frame.dimensions)
                layout = self.model.spec.layout
                self._mapping = JointMap(frame.layout, layout, self._settings.mirrored)
            time = max(time, frame.arrival_ns / 1e9)
            self._frames[index : index + 1] = [replace(frame, points=frame.points.astype("f"))]
            self._times[index : index + 1] = [time]
            self._tracker_lanes.note(time, filter(None, frame.ids))

    def _until_stopped(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        for frame in frames:
            if self._stopping.is_set():
                return
            yield frame

    def _recognize(self) -> None:
        assert self.model
        spec = self.model.spec
        backend = open_backend(self.model, self._settings.backend)
        recognizer = Recognizer(self.model, backend, self._settings.mirrored)
        decider = Decider(spec, spec.decision)
        for scored in recognizer.scored(self._until_stopped(iter(self._frames))):
            result = decider.decide(scored)
            if result.events:
                self._actions += actions_in([result])
            if scored.observation.final:
                break
            people = scored.observation.people
            time = self._times[len(self._names)]
            self.presence.count(result.moment, {seen.name: seen.body.id for seen in people})
            self._lanes.note(time, (seen.name for seen in people))
            self._note_doubts(result, time, spec.labels.index(IDLE))
            self._names.append({seen.body.index: seen.name for seen in people})
        self.problem = "; ".join(p.text for p in recognizer.problems() if p.severity)

    def _note_doubts(self, result: Result, time: float, idle: int) -> None:
        for person in result.people:
            unreported = person.label in (IDLE, UNKNOWN) and not person.doubt
            if not unreported or 1 - person.scores[idle] < DOUBTFUL_SCORE:
                continue
            doubt = self._last_doubt.get(person.id)
            if doubt and time - doubt["end"] < JOINED_S:
                doubt["end"] = time
            else:
                self._last_doubt[person.id] = {"person": person.id, "start": time, "end": time}
                self._doubts.append(self._last_doubt[person.id])
