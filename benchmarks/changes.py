"""Real recordings, changed into what no test set has. The results are partly synthetic."""

from dataclasses import replace

import numpy as np

from skeleton_action_core import Frame
from skeleton_action_core.skeleton.anatomy import is_leg
from skeleton_action_core.skeleton.geometry import turns
from skeleton_action_core.skeleton.resampling import resample

from .field_data import clips

WALKING_M_S = 0.8


def at_uneven_7_hz(frames: list[Frame]) -> list[Frame]:
    times = _seconds(frames)
    wanted = np.cumsum(np.random.default_rng(0).uniform(0.5, 1.5, len(frames)) / 7)
    return [frames[i] for i in np.unique([0, *times.searchsorted(wanted[wanted < times[-1]])])]


def without_legs(frames: list[Frame]) -> list[Frame]:
    legs = _legs(frames[0])
    return [replace(f, points=np.where(legs[:, None], np.nan, f.points)) for f in frames]


def tilted_45_degrees(frames: list[Frame]) -> list[Frame]:
    return [replace(f, points=f.points @ turns(np.radians(45), 1, 2)) for f in frames]


def seated(frames: list[Frame]) -> list[Frame]:
    """On the legs of somebody in UTD-MHAD who has sat down. Both are from a Kinect v1."""
    return _on_legs_of(_utd_frames("stand_to_sit")[-1:], frames)


def walking(frames: list[Frame]) -> list[Frame]:
    """On the legs of somebody in UTD-MHAD who walks on the spot, and moved towards the camera."""
    stepping = _on_legs_of(_utd_frames("walk_in_place"), frames)
    distances = WALKING_M_S * (_seconds(frames)[-1] - _seconds(frames))
    shifts = np.outer(distances, [0, 0, 1])
    return [replace(f, points=f.points + shift) for f, shift in zip(stepping, shifts)]


def _seconds(frames: list[Frame]) -> np.ndarray:
    return np.array([frame.arrival_ns / 1e9 for frame in frames])


def _legs(frame: Frame) -> np.ndarray:
    return np.array([is_leg(joint) for joint in frame.layout.joints])


def _utd_frames(label: str) -> list[Frame]:
    return next(clip for clip in clips("utd-mhad", develop=True) if clip.label == label).frames()


def _on_legs_of(donor: list[Frame], frames: list[Frame]) -> list[Frame]:
    """The donor's legs, repeated as long as needed, and scaled to the person's own."""
    names = frames[0].layout.joints
    order = [donor[0].layout.joints.index(joint) for joint in names]
    hip, knee = names.index("left_hip"), names.index("left_knee")
    theirs = np.array([frame.points[0, order] for frame in donor])
    theirs -= theirs[:, [hip]]
    own = frames[0].points[0]
    theirs *= np.linalg.norm(own[knee] - own[hip]) / np.linalg.norm(theirs[0, knee])
    times = _seconds(donor)
    theirs = resample(times, theirs, _seconds(frames) % times[-1])
    legs = _legs(frames[0])[:, None]
    return [
        replace(frame, points=np.where(legs, pose + frame.points[:, [hip]], frame.points))
        for frame, pose in zip(frames, theirs)
    ]
