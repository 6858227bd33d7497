"""The `/action` topics of a recording, as a bag."""

from collections.abc import Generator, Iterable
from pathlib import Path

from msgspec.structs import replace

from ..sources.files.bag_writer import bag_writer
from .live import SILENCE_S
from .markers import encode_markers
from .recognizer import Recognizer
from .results import Result
from .topics import LATCHED, MARKERS, TYPES, ActionTopics, Output


def written_to_bag(
    results: Iterable[Result], path: Path, recognizer: Recognizer, start_ns: int
) -> Generator[Result, None, None]:
    """Passes the results on, and writes what the node would have published, on the input's own time line."""
    spec = recognizer.model.spec
    topics, last = ActionTopics(spec), None
    with bag_writer(path, latched=tuple(f"/{topic}" for topic in LATCHED)) as write:

        def send(outputs: list[Output], arrival_ns: int) -> None:
            for topic, data in outputs:
                write(f"/{topic}", TYPES[topic], start_ns + arrival_ns, data)

        def announce(result: Result) -> None:
            figures = MARKERS, encode_markers(result, recognizer.tracks.mapping.bones)
            send([*topics.state(result), *topics.events(result), figures], result.moment.arrival_ns)

        send(topics.greeting(spec.decision.threshold, start_ns), 0)
        for result in results:
            if last and result.moment.arrival_ns - last.moment.arrival_ns > SILENCE_S * 1e9:
                announce(replace(last, moment=last.moment.later(SILENCE_S), people=[], events=[]))
            if last and result.moment is last.moment:  # the input's end
                result = replace(result, moment=result.moment.later(SILENCE_S))
            announce(last := result)
            yield result
