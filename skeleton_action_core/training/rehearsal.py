"""A few of a shipped model's own training windows, which fine-tuning goes on practising.

Without them, a label that is tuned on a few people's way of doing it forgets every other way.
"""

import numpy as np

from ..model.folder import REHEARSAL, Model, packed
from ..model.spec import ModelSpec
from ..skeleton.resampling import resample
from .augmentation import Batch
from .sampling import Windows

WINDOWS_A_LABEL = 48
STEP_M = 0.004
PRESENT = np.array([1.0, 1.0], np.float32)  # the score and the last channel of a joint that is seen


def pack_rehearsal(sample: Batch) -> bytes:
    """Each step is stored as its change from the one before, which compresses well."""
    labels = np.unique(sample.targets)
    kept = np.concatenate([np.flatnonzero(sample.targets == n)[:WINDOWS_A_LABEL] for n in labels])
    seen = sample.weights[kept] > 0
    places = np.round(sample.joints[kept] * seen[..., None] / STEP_M).astype(np.int16)
    changes = np.diff(places, axis=2, prepend=np.int16(0))
    return packed(changes=changes, seen=seen, labels=sample.targets[kept].astype(np.int16))


def rehearsal_windows(base: Model, spec: ModelSpec) -> Windows | None:
    """Those of the base's labels that are among `spec`'s, and numbered as they are there."""
    if not base.has(REHEARSAL):
        return None
    labels = spec.labels
    changes, seen, old_numbers = base.arrays(REHEARSAL, "changes", "seen", "labels")
    names = [base.spec.labels[number] for number in old_numbers]
    shared = np.array([name in labels for name in names])
    joints = (np.cumsum(changes[shared], axis=2) * STEP_M).astype(np.float32)
    present = np.broadcast_to(PRESENT, (*joints.shape[:-1], 2))
    rows = np.concatenate([joints, present], axis=-1) * seen[shared][..., None]
    if spec.window_taper != base.spec.window_taper:
        old_steps = base.spec.window_offsets / base.spec.window_s
        new_steps = spec.window_offsets / spec.window_s
        rows = np.moveaxis(resample(old_steps, np.moveaxis(rows, 2, 0), new_steps), 0, 2)
    targets = np.array([labels.index(name) for name in names if name in labels])
    nothing = np.zeros(len(targets))
    return Windows(rows, targets, onsets=nothing, still=nothing > 0)
