"""A user's recordings as embeddings: distorted windows of each action, and of everything else."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...backends.base import Backend
from ...backends.batches import run_in_parts
from ...datasets.dataset import Dataset
from ...datasets.tracked import track_example
from ...errors import InputError
from ...labels import IDLE, IGNORE, Segment
from ...model.spec import ModelSpec
from ...skeleton.activity import movement_span
from ...skeleton.resampling import resample
from ...tracking.performances import Performance
from ..augmentation import Augmenter
from ..config import Augmentation
from ..sampling import Windows

WINDOWS_A_LABEL = 320
OTHER_WINDOWS = 1600
# An action is learnt from when this share of it, or this much time, has gone by, until just after.
EVIDENT_SHARE = 0.6
EVIDENT_S = 1.8
AFTER_S = 0.25
# Before this share, and this long after it, the same person is an example of not doing it.
EARLY_SHARE = 0.3
LATE_S = 0.9
SPEED = 1.45
WARP = 0.35
OTHER_PAST = 0.5  # the share of windows in which something else came before the action
LEAD_IN_S = 0.3
BLEND_S = 0.4
RESTED_S = 0.15
SHORTEST_S = 0.1
STRANGERS = Augmentation(
    posture=0.11,
    proportions=0.1,
    tilt_degrees=10,
    jitter_m=0.01,
    hidden=0.1,
    glitches=0.05,
    low_rate=0.1,
    moving_camera=0.05,
)


@dataclass(frozen=True)
class Instance:
    """One person doing an action once, or, with the label `idle`, a stretch of anything else."""

    person: Performance
    label: str
    start: float  # by the person's own times
    end: float
    stated: bool = True  # for idle: the user said so, and did not just leave it unlabelled


@dataclass(frozen=True)
class Embedded:
    embeddings: np.ndarray  # (windows, length)
    logits: np.ndarray  # (windows, the network's own labels)
    instances: np.ndarray  # (windows,): which of the instances each is of
    mirrored: np.ndarray


def find_instances(dataset: Dataset, spec: ModelSpec) -> list[Instance]:
    instances: list[Instance] = []
    for example in dataset.examples:
        tracked = track_example(example, spec, dataset.mirrored)
        only_idle = not set(example.labels) - {IDLE, IGNORE}
        for person in tracked.people[: 1 if example.label else None]:
            segments = tracked.segments_of(person)
            if example.label and example.label != IDLE:
                segments = [_action_in_clip(person, example.label, spec)]
            instances += _instances_of(person, segments, only_idle)
    seen = {instance.label for instance in instances}
    labels = {label for example in dataset.examples for label in example.labels}
    unseen = sorted(labels - seen - {IDLE, IGNORE})
    if unseen or not instances:
        raise InputError(f"nobody is seen in any example of {', '.join(unseen) or dataset.name}")
    return instances


def _action_in_clip(person: Performance, label: str, spec: ModelSpec) -> Segment:
    first, last = movement_span(person.poses_m(spec.layout.root), person.arrivals)
    return Segment(person.arrivals[first], person.arrivals[last], label)


def _instances_of(
    person: Performance, segments: list[Segment], only_idle: bool
) -> Iterator[Instance]:
    def own_time(arrival: float) -> float:
        return float(np.interp(arrival, person.arrivals, person.times))

    free_from = person.times[0]
    for segment in segments:
        start = own_time(segment.start)
        end = own_time(segment.end)
        if end - start < SHORTEST_S:
            continue
        is_action = segment.label not in (IDLE, IGNORE)
        free_until = start + EARLY_SHARE * min(end - start, EVIDENT_S) if is_action else start
        # An action that is under way from the first frame shows no beginning.
        if free_until > free_from and start > person.times[0]:
            yield Instance(person, IDLE, free_from, free_until, only_idle)
        if segment.label != IGNORE:
            yield Instance(person, segment.label, start, end)
        free_from = end + LATE_S if segment.label != IDLE else end
    # The last pose is held, so that a clip also shows what follows its action.
    last = person.times[-1] + (LATE_S + 1.0 if free_from > person.times[-1] else 0.0)
    at_rest = not segments or own_time(segments[-1].end) < person.times[-1] - RESTED_S
    if last > free_from and at_rest:
        yield Instance(person, IDLE, free_from, last, only_idle)


def embed(
    instances: list[Instance], spec: ModelSpec, backend: Backend, rng: np.random.Generator
) -> Embedded:
    chosen = _choose(instances, rng)
    rows = np.array([_window(instances[index], instances, spec, rng) for index in chosen])
    nothing = np.zeros(len(rows), int)
    batch = Augmenter(spec, STRANGERS)(Windows(rows, nothing, nothing, nothing > 0), rng)
    outputs = run_in_parts(backend.run, batch.joints, batch.weights)
    logits = outputs[:, : spec.outputs["logits"]]
    return Embedded(outputs[:, -spec.embedding :], logits, chosen, batch.mirrored)


def _choose(instances: list[Instance], rng: np.random.Generator) -> np.ndarray:
    """Each action gets as many windows as any other. Idle time is drawn by its length."""
    labels = np.array([instance.label for instance in instances])
    chosen = []
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        if label == IDLE:
            lengths = np.array([instances[index].end - instances[index].start for index in own])
            chosen.append(rng.choice(own, OTHER_WINDOWS, p=lengths / lengths.sum()))
        else:
            chosen.append(np.resize(own, max(WINDOWS_A_LABEL, len(own))))
    return np.concatenate(chosen)


def _window(
    instance: Instance, instances: list[Instance], spec: ModelSpec, rng: np.random.Generator
) -> np.ndarray:
    """Rows (bodies, steps, joints, channels), at another and uneven pace."""
    person = instance.person
    first = instance.start
    last = instance.end
    if instance.label != IDLE:
        first += min(EVIDENT_SHARE * (last - first), EVIDENT_S)
        last += AFTER_S
    offsets = spec.window_offsets
    pace = SPEED ** rng.uniform(-1, 1) * (
        1 + WARP * np.sin(rng.uniform(1, 4) * offsets + 7 * rng.random())
    )
    steps = np.diff(offsets, append=0) * pace
    times = rng.uniform(first, last) - np.cumsum(steps[::-1])[::-1]
    rows = resample(person.times, person.rows, times)
    if instance.label != IDLE and rng.random() < OTHER_PAST:
        earlier = instances[rng.integers(len(instances))]
        rows = _after(earlier, rows, times - instance.start + LEAD_IN_S, person, spec)
    return np.stack([rows, np.zeros_like(rows)][: spec.network.bodies])


def _after(
    earlier: Instance, rows: np.ndarray, seconds: np.ndarray, person: Performance, spec: ModelSpec
) -> np.ndarray:
    """With the steps whose `seconds` are negative taken from the end of another instance."""
    past = resample(earlier.person.times, earlier.person.rows, earlier.end + LEAD_IN_S + seconds)
    past[..., :-2] *= person.metre / earlier.person.metre
    joint = min(int(np.searchsorted(seconds, 0)), len(rows) - 1), spec.layout.root
    if past[joint][-1] < 1 or rows[joint][-1] < 1:
        return rows
    past[..., :-2] += (rows[joint] - past[joint])[:-2] * past[..., -1:]
    share = (-seconds / BLEND_S).clip(0, 1).astype(np.float32)[:, None, None]
    return rows + share * (past - rows)
