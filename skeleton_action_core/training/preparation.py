"""Reads and checks the training data, and works out from it what kind of model it needs."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from tqdm import tqdm

from .. import limits
from ..errors import InputError
from ..model.spec import IDLE, IGNORE, ModelSpec
from ..skeleton.anatomy import is_leg
from ..skeleton.layout import Layout, load_layout
from ..skeleton.mapping import sources_of
from ..skeleton.resampling import unpack
from ..sources.datasets.dataset import Dataset, Example
from ..streaming.census import Census
from ..streaming.performances import Performance, actors, performances
from ..streaming.posture import upright_share
from .config import TrainingConfig
from .corpus import IGNORED, Corpus, Take
from .sampling import Sampler

MAX_FINGERPRINTS = 10_000

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    spec: ModelSpec
    corpus: Corpus


def prepare(dataset: Dataset, config: TrainingConfig, base: ModelSpec | None = None) -> Prepared:
    """With a `base` model to fine-tune, its joints and network are kept."""
    labels = _labels(dataset)
    layout, dimensions = (base.layout, base.dimensions) if base else _joints(dataset, config)
    network = base.network if base else replace(config.network, bodies=_bodies(dataset, config, layout, dimensions))
    spec = ModelSpec(
        labels=labels,
        joints=layout.tree,
        dimensions=dimensions,  # type: ignore[arg-type]
        window_s=1.0,
        network=network,
        whole_clips=dataset.is_clips,
        generated_idle=dataset.is_clips and all(example.label != IDLE for example in dataset.examples),
        trained_on=" ".join(example.recording.fingerprint() for example in dataset.examples[:MAX_FINGERPRINTS]).strip(),
    )
    corpus = Corpus(_takes(dataset, spec, config))
    found = np.bincount(corpus.targets[corpus.targets != IGNORED], minlength=len(labels))
    if empty := [label for label, count in zip(labels, found) if not count and label != IDLE]:
        raise InputError(f"nobody is seen in any example of {', '.join(empty)}")
    spec = replace(spec, window_s=config.window_s or _window(dataset, corpus))
    return Prepared(_with_habits(spec, corpus, config, dataset.up_known), corpus)


def _labels(dataset: Dataset) -> tuple[str, ...]:
    """Spellings that differ only in letter case are one label."""
    names: dict[str, str] = {}
    for example in dataset.examples:
        for label in example.labels:
            names.setdefault(label.casefold(), label)
    actions = sorted(label for label in names.values() if label not in (IDLE, IGNORE))
    if not 0 < len(actions) < limits.LABELS:
        raise InputError(f"{dataset.name} has {len(actions)} actions; a model needs 1 to {limits.LABELS - 1}")
    return (IDLE, *actions)


def _joints(dataset: Dataset, config: TrainingConfig) -> tuple[Layout, int]:
    """As much of the common body as the data has; its own joints if it is no body, or if they are asked for."""
    frame = next((frame for example in dataset.examples for frame in example.recording.frames() if frame.ids), None)
    if frame is None:
        raise InputError(f"nobody is seen in {dataset.name}")
    tree: dict[str, str | None] = {}
    for joint, parent in load_layout("body").tree.items():
        if sources_of(joint, frame.layout.joints) is not None and (parent is None or parent in tree):
            tree[joint] = parent
    return (Layout.from_tree(tree) if config.joints == "body" and len(tree) > 4 else frame.layout), frame.dimensions


def _bodies(dataset: Dataset, config: TrainingConfig, layout: Layout, dimensions: int) -> int:
    """Unless the configuration says, 2 for clips that mostly show a pair."""
    if config.partner or config.network.bodies == 2:
        return 2
    if config.partner is False or not dataset.is_clips:
        return 1
    sample = dataset.examples[:: max(1, len(dataset.examples) // 20)]
    counts = [len(actors(performances(example.recording.frames(), layout, dimensions))) for example in sample]
    return 2 if counts.count(2) > len(counts) / 2 else 1


def _takes(dataset: Dataset, spec: ModelSpec, config: TrainingConfig) -> Iterator[Take]:
    numbers = {label.casefold(): index for index, label in enumerate(spec.labels)} | {IGNORE: IGNORED}
    layout = spec.layout
    for index, example in enumerate(tqdm(dataset.examples, "reading", delay=2, leave=False, disable=None)):
        census = Census()
        with example.recording.blamed():
            people = performances(example.recording.frames(), layout, spec.dimensions, dataset.mirrored, census)
        if example.label:
            people = actors(people)
        else:
            census.check(example)
        if not people:
            log.warning("nobody is seen in %s, so it is left out", example.recording.path)
        for person in people:
            yield Take(
                person.times,
                person.beside(people, spec.network.bodies),
                _targets(example, person, numbers, config),
                index,
            )


def _targets(example: Example, person: Performance, numbers: dict[str, int], config: TrainingConfig) -> np.ndarray:
    """Actions look alike as they begin, so naming them then would be guessing. They are plainest just as they end."""
    targets = np.full(len(person.times), numbers[example.label.casefold() or IDLE])
    for segment in sorted(example.segments, key=lambda segment: segment.start):
        if segment.person in ("", person.person):
            start, end = segment.start, segment.end
            if segment.label not in (IDLE, IGNORE):
                start, end = start + config.onset * min(end - start, 4.0), end + config.overrun_s
            inside = (person.arrivals >= start - 1e-6) & (person.arrivals < end - 1e-6)
            targets[inside] = numbers[segment.label.casefold()]
    return targets


def _window(dataset: Dataset, corpus: Corpus) -> float:
    """About as long as a typical clip. A stream's also takes in what comes just before an action."""
    if dataset.is_clips:
        return round(float(np.median(corpus.last - corpus.first).clip(0.5, 4.0)), 1)
    lengths = [s.end - s.start for e in dataset.examples for s in e.segments if s.label not in (IDLE, IGNORE)]
    return round(float(np.clip(1.5 * np.median(lengths), 1.0, 3.0)), 1)


def _with_habits(spec: ModelSpec, corpus: Corpus, config: TrainingConfig, up_known: bool) -> ModelSpec:
    """Finds whether these people start upright, and which actions are done with the legs."""
    names = spec.layout.joints
    if not {"mid_shoulder", "mid_hip"} <= set(names):
        return replace(spec, upright=False)
    hip, top = names.index("mid_hip"), names.index("mid_shoulder")
    upright = upright_share(corpus.rows[np.searchsorted(corpus.times, corpus.first[:2000]), 0], spec.layout)
    if upright < 0.1 and not up_known:
        raise InputError(
            "hardly anybody is upright at first; set --up to the axis that points up, even if they lie down"
        )
    sampler = Sampler(corpus, np.ones(len(corpus.first), bool), spec, config.augmentation)
    windows = sampler.draw(min(3000, 60 * len(spec.labels)), np.random.default_rng(0))
    points, weights = unpack(windows.rows[:, 0])
    legs = np.array(list(map(is_leg, names)))
    anchors = np.where(legs, hip, top)
    seen = (weights > 0) & (weights[..., anchors] > 0)
    travel = np.linalg.norm((points - points[:, :, anchors]).std(1), axis=-1) * seen.all(1)
    led_by_legs = (travel * legs).max(1) > 0.85 * (travel * ~legs).max(1)
    leg_labels = [
        label
        for index, label in enumerate(spec.labels)
        if label != IDLE and 2 * led_by_legs[windows.targets == index].sum() > (windows.targets == index).sum()
    ]
    return replace(spec, upright=upright > 0.95, leg_labels=tuple(leg_labels))
