"""Turns a file's poses into frames, by what the file, the options and the poses themselves say."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.axes import Y_DOWN, Vector, is_normalised, parse_image_size
from ...skeleton.frame import Frame
from ...skeleton.layout import Layout, load_layout
from ..options import InputOptions
from . import guessing
from .poses import Poses

SAME_MOMENT_S = 0.00099  # people who are stamped closer together than this are in one frame
NEW_PASS_S = 0.5
ROWS_A_PASS = 20  # with fewer between steps back in time, the rows are just out of order
PERCENT_ABOVE = 10  # scores that are mostly above this run to 100

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Interpreted:
    """Rows in order of time."""

    times_ns: np.ndarray
    ids: list[str]
    points: np.ndarray
    scores: np.ndarray | None
    layout: Layout
    up: Vector
    notes: list[str]

    def frames(self) -> Iterator[Frame]:
        for note in self.notes:
            log.info("%s", note)
        has_person = np.isfinite(self.points).all(axis=2).any(axis=1).tolist()
        times_ns = self.times_ns.tolist()
        for rows in self._moments(times_ns):
            stamp_ns = times_ns[rows[0]]
            people = [row for row in rows if has_person[row]]
            ids = tuple(self.ids[row] for row in people)
            points = self.points.take(people, 0).astype(float)
            scores = None if self.scores is None else self.scores.take(people, 0)
            arrival_ns = stamp_ns - times_ns[0]
            yield Frame(stamp_ns, arrival_ns, ids, points, scores, self.layout, self.up)

    def _moments(self, times_ns: list[int]) -> Iterator[range]:
        """The rows of each frame. Nobody is in one twice."""
        first = 0
        there: set[str] = set()
        for row, person in enumerate(self.ids):
            step_ns = abs(times_ns[row] - times_ns[row - 1]) if row else 0
            if step_ns > SAME_MOMENT_S * 1e9 or (person and person in there):
                yield range(first, row)
                first = row
                there = set()
            there.add(person)
        yield range(first, len(self.ids))


class _Questions:
    """What the user must still say, so that it can be asked all at once."""

    def __init__(self, poses: Poses) -> None:
        self._path = poses.path
        self._reasons: list[str] = []
        self._options: list[str] = []

    def ask(self, reason: str, option: str, example: str) -> None:
        self._reasons.append(reason)
        self._options += [option, example]

    def settle(self) -> None:
        if self._reasons:
            error = InputError(
                f"{self._path}: {'; '.join(self._reasons)}. "
                f"Add {' '.join(self._options)}, with your own values"
            )
            error.options = tuple(self._options)
            raise error


def interpret(poses: Poses, options: InputOptions) -> Interpreted:
    if not len(poses.ids):
        raise InputError(f"{poses.path} has no frames")
    if not poses.values.shape[1]:  # nobody is in it, so any joints will do
        poses.layout = load_layout("body")
        poses.values = np.full((len(poses.ids), len(poses.layout.joints), 3), np.nan)
        poses.scores = None
    notes = list(poses.notes)
    questions = _Questions(poses)
    sample = guessing.sample_of(poses.values, poses.scores)
    layout = _layout(poses, sample, options, questions, notes)
    points, scores = _coordinates(poses, sample, layout, options, notes)
    if points.shape[2] == 2 and is_normalised(sample[..., :2]):
        size = options.image_size or poses.image_size
        if size:
            points = points * np.array(parse_image_size(size), np.float32)
        else:
            questions.ask("its 2D coordinates run from 0 to 1", "--image-size", "640x480")
    seconds = _seconds(poses, options, questions, notes)
    questions.settle()
    assert layout

    up = Y_DOWN if points.shape[2] == 2 else poses.up
    if up != Y_DOWN and not options.up and guessing.is_centred_with_y_down(sample, layout):
        notes.append("the joints are centred on the hips with y down, so up is taken as -y")
        up = Y_DOWN
    order = _time_order(seconds, poses)
    return Interpreted(
        times_ns=np.round(seconds[order] * 1e6).astype(np.int64) * 1000,
        ids=list(np.array(poses.ids, object)[order]),
        # `take` would copy the whole of any other array, for each frame.
        points=np.ascontiguousarray(points[order]),
        scores=None if scores is None else np.ascontiguousarray(scores[order]),
        layout=layout,
        up=options.up_or(up),
        notes=[f"{poses.path}: {note}" for note in notes],
    )


def _layout(
    poses: Poses, sample: np.ndarray, options: InputOptions, questions: _Questions, notes: list[str]
) -> Layout | None:
    joints = poses.values.shape[1]
    if poses.layout:
        return poses.layout
    name = options.layout or guessing.fitting_layout(sample)
    if not name:
        possible = guessing.layouts_with(joints)
        hint = f"they could be {' or '.join(possible)}" if possible else "describe them in YAML"
        example = possible[0] if possible else "my-layout.yaml"
        questions.ask(f"it does not name its {joints} joints ({hint})", "--layout", example)
        return None
    layout = load_layout(name)
    if len(layout.joints) != joints:
        raise InputError(
            f"{poses.path} has {joints} joints, but the layout has {len(layout.joints)}"
        )
    if not options.layout:
        notes.append(f"its {joints} joints are taken as {name}, the one layout that fits the body")
    return layout


def _coordinates(
    poses: Poses, sample: np.ndarray, layout: Layout | None, options: InputOptions, notes: list[str]
) -> tuple[np.ndarray, np.ndarray | None]:
    """The points and the scores."""
    points = poses.values
    scores = poses.scores
    if points.shape[2] == 3 and options.dimensions != 3:
        meaning = guessing.third_value(sample, layout)
        if meaning == "score" and scores is None:
            scores = points[..., 2]
            notes.append("its third values are scores, not depths, so it is read as 2D")
        elif meaning != "depth":
            notes.append("its z is no depth, so it is read as 2D")
        if meaning != "depth" or options.dimensions == 2:
            points = points[..., :2]
    if scores is not None:
        if np.mean(scores > PERCENT_ABOVE) > np.mean(scores <= PERCENT_ABOVE):
            scores = scores / 100
        scores = np.fmin(scores, 1)  # a blank score counts as sure
    return points, scores


def _seconds(
    poses: Poses, options: InputOptions, questions: _Questions, notes: list[str]
) -> np.ndarray:
    rate = options.rate or poses.rate
    reason = "it has no times"
    numbers = poses.frame_numbers
    if poses.times is not None:
        step = _usual_step(poses.times, poses)
        unit = poses.seconds_a_unit or guessing.time_unit(step, poses.times.min(), rate)
        if unit and step * unit < 1:
            if unit != 1 and not poses.seconds_a_unit:
                notes.append(f"its times are taken as {1 / unit:,.0f} to the second")
            return _within_limits(poses.times * unit, poses)
        reason = f"its times step by {step:g}, which is too coarse, or in no plain unit"
        repeats = len(np.unique(poses.times)) * max(1, len(set(poses.ids))) < len(poses.ids) / 2
        if numbers is None and not repeats:
            numbers = poses.times / step
    if not rate:
        questions.ask(reason, "--rate", "30")
        return np.zeros(len(poses.ids))
    if not options.rate:
        notes.append(f"it has no times, so {rate:g} frames a second are assumed; see --rate")
    return _within_limits((_count_frames(poses) if numbers is None else numbers) / rate, poses)


def _within_limits(seconds: np.ndarray, poses: Poses) -> np.ndarray:
    """A clock that began long ago, as Windows's did, is counted from the file's start."""
    if not np.abs(seconds).max() < limits.TIME_S:
        seconds = seconds - seconds.min()
    if not seconds.max() < limits.TIME_S:
        raise InputError(f"{poses.path}: its times span centuries; they must be seconds")
    return seconds


def _by_person(values: np.ndarray, poses: Poses) -> list[np.ndarray]:
    """The values of each id's rows, in the file's order."""
    _, people, counts = np.unique(poses.ids, return_inverse=True, return_counts=True)
    return np.split(values[np.argsort(people, kind="stable")], np.cumsum(counts)[:-1])


def _usual_step(times: np.ndarray, poses: Poses) -> float:
    """From one of a person's frames to the next; 0 if there is only one."""
    steps = np.concatenate([np.diff(np.unique(own)) for own in _by_person(times, poses)])
    if not len(steps):
        return 0.0
    # People without ids who are stamped one after another make most of the steps tiny.
    return float(np.median(steps[steps > np.percentile(steps, 90) / 20]))


def _count_frames(poses: Poses) -> np.ndarray:
    """For rows that have neither times nor frame numbers."""
    rows = np.arange(len(poses.ids))
    if "" in poses.ids:
        return rows
    numbers = np.zeros(len(rows))
    in_blocks = np.count_nonzero(np.array(poses.ids[1:]) != poses.ids[:-1]) < len(set(poses.ids))
    if in_blocks:  # one person after another, as when an id changes
        return rows
    there: set[str] = set()
    frame = 0
    for row, person in enumerate(poses.ids):
        if person in there:
            frame += 1
            there = set()
        there.add(person)
        numbers[row] = frame
    return numbers


def _time_order(seconds: np.ndarray, poses: Poses) -> np.ndarray | slice:
    """Rows are sorted, unless they are several passes over the same times, as of joined files."""
    if (np.diff(seconds) >= 0).all():
        return slice(None)
    for own in _by_person(seconds, poses):
        steps_back = np.count_nonzero(np.diff(own) < -NEW_PASS_S)
        travelled_s = np.diff(own).clip(min=0).sum()
        if 0 < steps_back < len(own) / ROWS_A_PASS and travelled_s > 1.3 * np.ptp(own):
            return slice(None)
    return np.argsort(seconds, kind="stable")
