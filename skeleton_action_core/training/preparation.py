"""Reads and checks the training data, and works out from it what kind of model it needs."""

import logging
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from msgspec.structs import replace
from tqdm import tqdm

from .. import limits
from ..datasets.dataset import Dataset
from ..datasets.tracked import track_example
from ..errors import InputError
from ..labels import IDLE, IGNORE, Segment
from ..model.spec import ModelSpec
from ..networks.semn import embedding_length
from ..skeleton.anatomy import is_leg
from ..skeleton.geometry import unit
from ..skeleton.layout import Layout, load_layout
from ..skeleton.mapping import sources_of
from ..skeleton.resampling import unpack
from ..tracking.performances import Performance, actors, performances
from ..tracking.upright import upright_share
from .config import TrainingConfig
from .corpus import IGNORED, Corpus, LabelledTrack
from .sampling import Sampler

MAX_FINGERPRINTS = 10_000
LONGEST_ONSET_OF_S = 4.0  # a longer action is recognised as soon as one of this length
LEGS_LEAD = 0.85  # in an action of the legs, they move at least this share of what the rest does
TIPPED_OVER = 0.3  # the cosine of a trunk that is nearer to lying than any stoop to a seat

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Prepared:
    spec: ModelSpec
    corpus: Corpus


def prepare(dataset: Dataset, config: TrainingConfig, base: ModelSpec | None = None) -> Prepared:
    """With a `base` model to fine-tune, its joints and network are kept."""
    labels = _labels(dataset)
    layout, dimensions = (base.layout, base.dimensions) if base else _joints(dataset, config)
    if base:
        network = base.network
    else:
        network = replace(config.network, bodies=_bodies(dataset, config, layout, dimensions))
    recordings = [example.recording for example in dataset.examples[:MAX_FINGERPRINTS]]
    has_idle_clips = any(example.label == IDLE for example in dataset.examples)
    spec = ModelSpec(
        labels=labels,
        embedding=embedding_length(network.width) if network.name == "semn" else 0,
        joints=layout.tree,
        dimensions=dimensions,  # type: ignore[arg-type]
        window_s=1.0,
        network=network,
        whole_clips=dataset.is_clips,
        generated_idle=dataset.is_clips and not has_idle_clips,
        levels_camera=bool(base and base.levels_camera),
        trained_on=" ".join(recording.fingerprint() for recording in recordings).strip(),
    )
    corpus = Corpus(_labelled_tracks(dataset, spec, config))
    found = np.bincount(corpus.targets[corpus.targets != IGNORED], minlength=len(labels))
    empty = [label for label, count in zip(labels, found) if not count and label != IDLE]
    if empty:
        raise InputError(f"nobody is seen in any example of {', '.join(empty)}")
    spec = replace(spec, window_s=config.window_s or _window(dataset, corpus))
    if base and base.window_taper and not dataset.is_clips and not config.window_s:
        spec = replace(spec, window_s=base.window_s, window_taper=base.window_taper)
    spec = _with_habits(spec, corpus, config, dataset.up_known)
    return Prepared(_inheriting(spec, base) if base else spec, corpus)


def _inheriting(spec: ModelSpec, base: ModelSpec) -> ModelSpec:
    """A label that the base has too keeps its settings. No other is taken to need the legs."""

    def shared(labels: Iterable[str]) -> tuple[str, ...]:
        return tuple(label for label in labels if label in spec.labels)

    decision = replace(
        spec.decision,
        pause_s={label: base.decision.pause_s[label] for label in shared(base.decision.pause_s)},
        brief=shared(base.decision.brief),
        overriding=shared(base.decision.overriding),
    )
    return replace(spec, decision=decision, leg_labels=shared(base.leg_labels))


def _labels(dataset: Dataset) -> tuple[str, ...]:
    """Spellings that differ only in letter case are one label."""
    names: dict[str, str] = {}
    for example in dataset.examples:
        for label in example.labels:
            names.setdefault(label.casefold(), label)
    actions = sorted(label for label in names.values() if label not in (IDLE, IGNORE))
    if not 0 < len(actions) < limits.LABELS:
        raise InputError(
            f"{dataset.name} has {len(actions)} actions; a model needs 1 to {limits.LABELS - 1}"
        )
    return (IDLE, *actions)


def _joints(dataset: Dataset, config: TrainingConfig) -> tuple[Layout, int]:
    """As much of the common body as the data has; its own joints if it is no body, or if they are
    asked for.
    """
    frame = next(
        (
            frame
            for example in dataset.examples
            for frame in example.recording.frames()
            if frame.ids
        ),
        None,
    )
    if frame is None:
        raise InputError(f"nobody is seen in {dataset.name}")
    tree: dict[str, str | None] = {}
    for joint, parent in load_layout("body").tree.items():
        if sources_of(joint, frame.layout.joints) is not None and (
            parent is None or parent in tree
        ):
            tree[joint] = parent
    return (
        Layout.from_tree(tree) if config.joints == "body" and len(tree) > 4 else frame.layout
    ), frame.dimensions


def _bodies(dataset: Dataset, config: TrainingConfig, layout: Layout, dimensions: int) -> int:
    """Unless the configuration says, 2 for clips that mostly show a pair.

    A hidden partner adds no channels, so then any clip may have one.
    """
    if config.partner or config.network.bodies == 2:
        return 2
    if config.partner is False or not dataset.is_clips:
        return 1
    if config.network.hide_partner:
        return 2
    sample = dataset.examples[:: max(1, len(dataset.examples) // 20)]
    counts = [
        len(actors(performances(example.recording.frames(), layout, dimensions)))
        for example in sample
    ]
    return 2 if counts.count(2) > len(counts) / 2 else 1


def _labelled_tracks(
    dataset: Dataset, spec: ModelSpec, config: TrainingConfig
) -> Iterator[LabelledTrack]:
    numbers = {label.casefold(): index for index, label in enumerate(spec.labels)}
    numbers[IGNORE] = IGNORED
    examples = tqdm(dataset.examples, "reading", delay=2, leave=False, disable=None)
    for index, example in enumerate(examples):
        tracked = track_example(example, spec, dataset.mirrored)
        for person in tracked.people:
            targets = np.full(len(person.times), numbers[example.label.casefold() or IDLE])
            for segment in tracked.segments_of(person):
                targets[_learnt_as(segment, person, config)] = numbers[segment.label.casefold()]
            rows = person.beside(tracked.people, spec.network.bodies)
            yield LabelledTrack(person.times, rows, targets, index)


def _learnt_as(segment: Segment, person: Performance, config: TrainingConfig) -> np.ndarray:
    """Actions look alike as they begin, and are plainest just as they end."""
    start = segment.start
    end = segment.end
    if segment.label not in (IDLE, IGNORE):
        start += config.onset * min(end - start, LONGEST_ONSET_OF_S)
        end += config.overrun_s
    return (person.arrivals >= start - 1e-6) & (person.arrivals < end - 1e-6)


def _window(dataset: Dataset, corpus: Corpus) -> float:
    """About as long as a typical clip.

    A stream's also takes in what comes just before an action.
    """
    if dataset.is_clips:
        return round(float(np.median(corpus.last - corpus.first).clip(0.5, 4.0)), 1)
    lengths = [
        s.end - s.start
        for e in dataset.examples
        for s in e.segments
        if s.label not in (IDLE, IGNORE)
    ]
    return round(float(np.clip(1.5 * np.median(lengths), 1.0, 3.0)), 1)


def _with_habits(
    spec: ModelSpec, corpus: Corpus, config: TrainingConfig, up_known: bool
) -> ModelSpec:
    """Finds whether these people start upright, and which actions are done with the legs."""
    names = spec.layout.joints
    if not {"mid_shoulder", "mid_hip"} <= set(names):
        return replace(spec, upright=False)
    hip = names.index("mid_hip")
    top = names.index("mid_shoulder")
    upright = upright_share(
        corpus.rows[np.searchsorted(corpus.times, corpus.first[:2000]), 0], spec.layout
    )
    if upright < 0.1 and not up_known:
        raise InputError(
            "hardly anybody is upright at first; set --up to the axis that points up, even if they"
            " lie down"
        )
    sampler = Sampler(corpus, np.ones(len(corpus.first), bool), spec, config.augmentation)
    windows = sampler.draw(min(3000, 60 * len(spec.labels)), np.random.default_rng(0))
    points, weights = unpack(windows.rows[:, 0])
    legs = np.array(list(map(is_leg, names)))
    anchors = np.where(legs, hip, top)
    seen = (weights > 0) & (weights[..., anchors] > 0)
    travel = np.linalg.norm((points - points[:, :, anchors]).std(1), axis=-1) * seen.all(1)
    led_by_legs = (travel * legs).max(1) > LEGS_LEAD * (travel * ~legs).max(1)
    # A fall flings the legs about, but shows in the trunk as well.
    led_by_legs &= unit(points[:, :, top] - points[:, :, hip])[..., 1].min(1) > TIPPED_OVER
    leg_labels = [
        label
        for index, label in enumerate(spec.labels)
        if label != IDLE
        and 2 * led_by_legs[windows.targets == index].sum() > (windows.targets == index).sum()
    ]
    return replace(spec, upright=upright > 0.95, leg_labels=tuple(leg_labels))
