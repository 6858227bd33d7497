"""Feeds timed messages to the node's logic, with the test as its clock, and to a bag."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from drivers import EPOCH_NS, as_options, sent
from support import recognized, run

from skeleton_action_core.live.session import LiveSession
from skeleton_action_core.messages.types import typestore
from skeleton_action_core.outputs.bag_writer import bag_writer
from skeleton_action_core.outputs.topics import ENDED, LABEL, ON_DEMAND, STARTED
from skeleton_action_core.settings import RecognizerSettings

TICK_S = 0.25


def timed(driver, frames, epoch_ns=EPOCH_NS):
    """(arrival in seconds, topic, type, bytes) for each message."""
    return [
        (frame.arrival_ns / 1e9, *message)
        for frame, (_, messages) in zip(frames, sent(driver, frames, epoch_ns))
        for message in messages
    ]


def stamp_s(message):
    return (message.header.stamp.sec * 10**9 + message.header.stamp.nanosec - EPOCH_NS) / 1e9


@dataclass
class Heard:
    topics: dict
    diagnostics: str
    worst_level: int

    @property
    def events(self):
        found = [message.detections[0] for message in self.topics[STARTED]]
        assert len(found) == len(self.topics[ENDED])
        return [(detection.id, detection.results[0].hypothesis.class_id) for detection in found]

    @property
    def labels(self):
        return [message.data for message in self.topics[LABEL]]


def live(messages, clock=lambda now: now, tail_s=6, **settings):
    """A topic is in the graph from its first message until its last."""
    topics = defaultdict(list)
    diagnostics = []
    spans = {}
    for now, topic, kind, _ in messages:
        spans[topic, kind] = (spans.get((topic, kind), [now])[0], now)

    def publish(output):
        topic, typename, data = output
        topics[topic].append(typestore(typename).deserialize_cdr(data, typename))

    def tick(now):
        graph = dict(key for key, (first, last) in spans.items() if first - 0.3 <= now <= last + 1)
        session.tick(lambda: graph, now, EPOCH_NS + round(clock(now) * 1e9))
        if now % 1 == 0:
            diagnostics.append(session.status(now)[:2])

    session = LiveSession(RecognizerSettings(**settings), publish, -5)
    session.listened_to = tuple(ON_DEMAND)
    ticks = [(TICK_S * n, None) for n in range(-1, int((messages[-1][0] + tail_s) / TICK_S))]
    everything = sorted([*ticks, *messages], key=lambda item: item[0])
    for (now, topic), group in groupby(everything, key=lambda item: item[:2]):
        if topic is None:
            tick(now)
        elif topic in session.input.topics:
            time_ns = EPOCH_NS + round(clock(now) * 1e9)
            session.receive(topic, [item[3] for item in group], time_ns, now)
    levels, texts = zip(*diagnostics)
    return Heard(topics, "\n".join(texts), max(levels))


def write(path, messages):
    with bag_writer(path) as add:
        for now, topic, kind, data in messages:
            add(topic, kind, EPOCH_NS + round(now * 1e9), data)
    return path


def events(messages, folder, **settings):
    """(person, label) of each action, which must be the same live and from a bag."""
    bag = write(folder / f"{len(list(folder.iterdir()))}.mcap", messages)
    actions = sorted(recognized(bag, *as_options(settings)), key=lambda action: action.reported)
    found = live(messages, **settings).events
    assert sorted(found) == sorted((action.person, action.label) for action in actions)
    return found


def assert_named_everywhere(cause, messages, folder, **settings):
    bag = write(folder / "problem.mcap", messages)
    assert cause in live(messages, **settings).diagnostics
    assert cause in run("recognize", bag, *as_options(settings)).stderr
    assert cause in run("inspect", bag, *as_options(settings)).stdout
