"""What the poses themselves show of what their file does not say."""

import numpy as np

from ...skeleton.anatomy import BONES_M
from ...skeleton.layout import Layout, layout_names, load_layout

SAMPLE_ROWS = 200
# No tracker's file is in the first, and the others have the same limbs as another layout.
NEVER_GUESSED = ("body", "ros4hri")
# How far the bones are from a typical adult's proportions: the mean of the log of each ratio.
MAX_MISFIT = 0.42
CLEAR_LEAD = 0.12
PIXEL_BODY = 10.0  # a body that is larger than this, with a z that is small, is in pixels
SMALL_Z = 5.0
NEAR_ZERO = 0.03  # of the body's size
# Seconds in each unit of time, and the range of today's dates in it.
UNITS = {"seconds": 1.0, "milliseconds": 1e-3, "microseconds": 1e-6, "nanoseconds": 1e-9}
TICKS = 1e-7  # Windows and the Kinect SDK count in these
EPOCH_S = (1e9, 4e9)
PERIOD_S = (0.004, 0.26)  # between the frames of any tracker that can be used


def sample_of(values: np.ndarray, scores: np.ndarray | None) -> np.ndarray:
    """Some of the (rows, joints, axes) that have a person, with NaN for missing joints."""
    rows = np.flatnonzero(np.nan_to_num(values[..., 0]).any(axis=1))
    rows = rows[:: 1 + len(rows) // SAMPLE_ROWS]
    sample = values[rows].astype(float)
    missing = ~sample[..., :2].any(axis=2) | ~np.isfinite(sample[..., :2]).all(axis=2)
    if scores is not None:
        missing |= scores[rows] <= 0
    sample[missing] = np.nan
    return sample


def layouts_with(joints: int) -> list[str]:
    names = [name for name in layout_names() if name not in NEVER_GUESSED]
    return [name for name in names if len(load_layout(name).joints) == joints]


def fitting_layout(sample: np.ndarray) -> str:
    """The one built-in layout with which these are human bodies, or else empty."""
    misfits = {name: _misfit(sample, load_layout(name)) for name in layouts_with(sample.shape[1])}
    best, second = sorted([*misfits.values(), np.inf, np.inf])[:2]
    if best > MAX_MISFIT or second < best + CLEAR_LEAD:
        return ""
    return min(misfits, key=misfits.__getitem__)


def _misfit(sample: np.ndarray, layout: Layout) -> float:
    """In 3D or in the picture, whichever is less, as the third value may be no coordinate."""
    place = {joint: index for index, joint in enumerate(layout.joints)}
    for side in ("left", "right"):
        place.setdefault(f"{side}_wrist", place.get(f"{side}_hand", 0))
        place.setdefault(f"{side}_ankle", place.get(f"{side}_foot", 0))
    bones = [(place[a], place[b], size) for a, b, size in BONES_M if a in place and b in place]
    uppers, lowers, typical = map(list, zip(*bones))
    misfits = []
    for axes in {2, sample.shape[2]}:
        vectors = sample[:, uppers, :axes] - sample[:, lowers, :axes]
        lengths = np.linalg.norm(vectors, axis=2)
        logs = np.ma.masked_invalid(np.log(np.maximum(lengths / typical, 1e-9)))
        logs -= np.ma.median(logs, axis=1, keepdims=True)
        per_bone = np.abs(np.ma.median(logs, axis=0)).clip(max=2)
        misfits.append(float(np.ma.filled(per_bone.mean(), np.inf)) if per_bone.count() else np.inf)
    return min(misfits)


def third_value(sample: np.ndarray, layout: Layout | None) -> str:
    """What z is: a `depth`, a `score`, or of `no use`."""
    seen = np.isfinite(sample[..., 0])
    z = sample[..., 2][seen]
    z = z[np.isfinite(z)]
    if not z.any():
        return "no use" if seen.any() else "depth"
    size = _size(sample)
    if size > PIXEL_BODY and np.abs(z).max() < SMALL_Z:
        return "score" if z.min() >= 0 and z.max() <= 1.5 else "no use"
    in_picture = np.mean(sample[..., :2][seen] > 0) > 0.9
    hips = _middle(sample, layout, "hip")
    trunk = _middle(sample, layout, "shoulder") - hips
    if in_picture and trunk[1] < 0 and abs(hips[2]) < NEAR_ZERO * size:
        return "no use"  # MediaPipe's, which counts from the hips and is no distance
    shares = in_picture and np.mean(sample[..., :2][seen] <= 1) > 0.9
    if shares and trunk[1] < 0 and z.min() >= 0 and z.max() <= 1:
        return "score"
    return "depth"


def is_centred_with_y_down(sample: np.ndarray, layout: Layout) -> bool:
    """As MediaPipe's world landmarks are."""
    hips = _middle(sample, layout, "hip")
    trunk = _middle(sample, layout, "shoulder") - hips
    centred = np.abs(hips).max() < NEAR_ZERO * _size(sample)
    return bool(centred and -trunk[1] > np.abs(trunk[[0, 2]]).max())


def _size(sample: np.ndarray) -> float:
    flat = np.ma.masked_invalid(sample[..., :2])
    return float(np.ma.filled(np.ma.median((flat.max(axis=1) - flat.min(axis=1)).max(axis=1)), 0))


def _middle(sample: np.ndarray, layout: Layout | None, joint: str) -> np.ndarray:
    """The usual place between the left one and the right one; NaN if that is not known."""
    names = f"left_{joint}", f"right_{joint}"
    if not layout or not set(names) <= set(layout.joints):
        return np.full(3, np.nan)
    middles = sample[:, [layout.joints.index(name) for name in names]].mean(axis=1)
    return np.ma.filled(np.ma.median(np.ma.masked_invalid(middles), axis=0), np.nan)


def time_unit(step: float, first: float, rate: float) -> float | None:
    """Seconds a unit, from the usual step between frames; None if it could be several."""
    if step < 1:
        return 1.0
    for unit in list(UNITS.values())[1:]:
        if EPOCH_S[0] < first * unit < EPOCH_S[1]:
            return unit
    units = [*UNITS.values(), TICKS]
    fitting = [unit for unit in units if PERIOD_S[0] < step * unit < PERIOD_S[1]]
    if rate:
        fitting = [unit for unit in units[1:] if 0.3 < step * unit * rate < 3 and step > 1]
    elif len(fitting) > 1 and step * fitting[0] < PERIOD_S[1] * 0.8:
        fitting = fitting[:1]  # ticks would make it faster than any body tracker
    return fitting[0] if len(fitting) == 1 else None
