"""What the node would have published for a recording, as a bag."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from ..messages.types import no_definitions
from ..model.spec import ModelSpec
from ..sources.recording import Recording
from ..streaming.results import Result
from ..tracking.clock import SILENCE_S
from .bag_writer import bag_writer
from .ros4hri import BodyTopics
from .topics import LATCHED, ON_DEMAND, ActionTopics, Output


def written_to_bag(
    results: Iterable[Result], path: Path, spec: ModelSpec, recording: Recording
) -> Iterator[Result]:
    """Passes the results on, and writes them on the recording's own time line."""
    topics = ActionTopics(spec)
    body_topics = BodyTopics.beside(recording.topic, recording.typename, no_definitions)
    with bag_writer(path, latched=tuple(f"/{topic}" for topic in LATCHED)) as write:

        def send(outputs: Iterable[Output], arrival_ns: int) -> None:
            for topic, typename, data in outputs:
                write("/" + topic.lstrip("/"), typename, recording.start_ns + arrival_ns, data)

        def announce(result: Result) -> None:
            send(topics.everything(result, ON_DEMAND), result.moment.arrival_ns)
            if body_topics:
                send(body_topics.outputs(result), result.moment.arrival_ns)

        send(topics.greeting(spec.decision.threshold, recording.start_ns), 0)
        last = None
        for result in results:
            if last and result.people and result.moment.time - last.moment.time > SILENCE_S:
                announce(Result(last.moment.after_silence(SILENCE_S), last.frame, [], []))
            if result:
                announce(result)
                last = result
            yield result
