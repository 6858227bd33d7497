"""Synthetic actions of the arms. Each moves a puppet from `start`, labels it, and returns when it is over."""

import numpy as np
from numpy.random import Generator

from .puppet import FOREARM, UPPER_ARM, Puppet, drift, unit


def sides(rng: Generator, both: float) -> list[int]:
    return [0, 1] if rng.random() < both else [int(rng.integers(2))]


def rhythm(puppet: Puppet, rng: Generator, start: float, hertz: float) -> np.ndarray:
    """The phase of a rhythm that is not quite steady."""
    return 2 * np.pi * hertz * (puppet.seconds - start) + 0.35 * drift(rng, puppet.seconds, 0.5)


def hold_arm(
    puppet: Puppet, side: int, start: float, times: tuple[float, float, float], wrist: np.ndarray, elbow: np.ndarray
) -> float:
    """Brings an arm to a pose, which may itself move, keeps it there, and brings it back."""
    rise, hold, fall = times
    share = puppet.swell(start, rise, hold, fall)[:, None]
    way = wrist - puppet.wrists[:, side]
    bulge = np.array([0.1, 0, 0.3]) * np.abs(way[:, 1:2])  # a hand passes in front of its shoulder, not through it
    puppet.wrists[:, side] += share * way + 4 * share * (1 - share) * bulge
    puppet.elbows[:, side] += share * (unit(elbow) - puppet.elbows[:, side])
    return start + rise + hold + fall


def wave(puppet: Puppet, rng: Generator, start: float) -> float:
    whole_arm, broad = rng.random() < 0.3, rng.random() < 0.35
    hertz = 0.45 * 4 ** rng.random() if whole_arm or broad else rng.uniform(1.1, 4.0)
    times = (rng.uniform(0.25, 0.8), max(0.5 + 3 * rng.random() ** 1.5, 1.3 / hertz), rng.uniform(0.35, 0.8))
    raised = rng.uniform(1.7, 2.6) if whole_arm else rng.uniform(0.35, 1.9)
    forwards, lean = rng.uniform(0.1, 0.9 - 0.4 * whole_arm), rng.normal(0.1, 0.2)
    phase, swing = rhythm(puppet, rng, start + rng.random(), hertz), rng.uniform(0.17, 0.8)
    if broad and not whole_arm:  # forearms, from far out to across the face
        swing, raised, forwards = rng.uniform(0.7, 1.6), rng.uniform(1.0, 2.0), rng.uniform(0.3, 1.3)
    elif broad:  # straight arms, from overhead to far down
        swing = rng.uniform(0.7, 1.6)
        raised = rng.uniform(2.5, 3.2) - 0.7 * swing
        lean = np.pi - raised - rng.uniform(0.1, 0.7)
    for side in sides(rng, 0.6 if whole_arm or broad else 0.2):
        beat = swing * np.sin(phase + np.pi * side * (rng.random() < 0.2))
        upper, fore = raised - beat * (0.7 if whole_arm else rng.uniform(-0.3, 0.3)), lean + beat
        ahead = forwards * (1 - broad * rng.random() * beat / swing)  # elbows come forwards as the hands close
        elbow = UPPER_ARM * unit(np.stack([np.sin(upper), -np.cos(upper), ahead], 1))
        wrist = elbow + FOREARM * unit(np.stack([np.sin(fore), np.cos(fore), rng.uniform(0, 0.6) + 0 * fore], 1))
        end = hold_arm(puppet, side, start, times, wrist, elbow - wrist / 2)
    puppet.label("wave", start + times[0] + min(0.2, 0.2 / hertz), end)
    return end


def clap(puppet: Puppet, rng: Generator, start: float) -> float:
    """In applause the hands do most of the moving, and the wrists as little as a centimetre."""
    applause = rng.random() < 0.55
    width = 0.012 * 6 ** rng.random() if applause else 0.06 * 8 ** rng.random()
    hertz = rng.uniform(2, 4.5) if applause else rng.uniform(0.55, 1.35) / width**0.4  # the wider, the slower
    height = rng.uniform(-0.32, 0.1 - 0.4 * width)
    doubt_s = float(np.interp(height, [-0.2, -0.05], [1.0, 0.35])) if applause else 0.7 / hertz  # low hands may fidget
    hold = max(doubt_s + 0.2, 1.7 / hertz) + (
        rng.uniform(1.5, 5.5) if applause and rng.random() < 0.75 else 2.5 * rng.random() ** 2
    )
    times = (rng.uniform(0.25, 0.7), hold, rng.uniform(0.25, 0.7))
    opening = (1 + np.cos(rhythm(puppet, rng, start + times[0], hertz))) / 2
    opening *= 1 + rng.uniform(0, 0.25) * drift(rng, puppet.seconds, 0.5)
    meeting = rng.uniform([-0.05, height, 0.18], [0.05, height, 0.45]) + 0.006 * drift(rng, puppet.seconds, 0.6, 3)
    gap = rng.uniform(0.02, 0.11)
    axis, elbow = unit(rng.normal([1, 0, 0], [0.1, 0.35, 0.2])), rng.uniform([0.2, -1, -0.5], [1, -0.6, 0.2])
    for side, sign in enumerate((1, -1)):
        stroke = width * rng.uniform(0.6, 1.2) * unit(axis + rng.normal(0, [0, 0.5, 0.2]) * applause)
        apart = (gap * axis + opening[:, None] * stroke) * [1, sign, sign]
        apart[:, 2] -= rng.random() * (opening * width) ** 2  # wide arms swing round, not straight out
        end = hold_arm(puppet, side, start, times, meeting * [sign, 1, 1] + apart - [0.175, 0, 0], elbow)
    puppet.label("clap", start + times[0] + doubt_s, end)
    return end


def throw(puppet: Puppet, rng: Generator, start: float) -> float:
    side = int(rng.integers(2))
    wind, hurl, follow, back = rng.uniform([0.3, 0.13, 0.12, 0.3], [0.9, 0.4, 0.45, 0.9])
    pause = 0.03 + 2 * rng.random() ** 3
    cocked = rng.uniform([-0.03, 0.0, -0.25], [0.3, 0.4, 0.15])
    release, finish = rng.uniform([[-0.1, -0.05, 0.32], [-0.25, -0.5, 0.15]], [[0.2, 0.35, 0.55], [0.1, 0, 0.5]])
    if rng.random() < 0.45:  # a light toss, from in front of the shoulder
        cocked, release = rng.uniform([[0, -0.1, 0.03], [0, -0.15, 0.33]], [[0.3, 0.2, 0.25], [0.35, 0.2, 0.5]])
        finish = rng.uniform([-0.05, -0.5, 0.1], [0.25, -0.2, 0.4])
    if rng.random() < 0.2:  # the arm stays out for a moment
        finish = release + rng.uniform([-0.05, -0.15, 0], [0.05, 0, 0.1])
    aiming = cocked + rng.normal([0, 0, 0.04], 0.03)
    lift = [(wind / 2, np.array([0.15, -0.1, 0.25])), (wind / 2, aiming), (pause, cocked)]
    end = puppet.steer(puppet.wrists[:, side], start, [*lift, (hurl, release), (follow, finish), (back, None)])
    elbow = rng.uniform([0.2, -1, 0], [1, -0.1, 1])
    puppet.steer(puppet.elbows[:, side], start, [(wind, elbow), (pause + hurl + follow, [0.6, -1, 0]), (back, None)])
    effort = rng.random() ** 1.5 * np.array([1, 1, 1 - 2 * side])
    body = [(wind + pause, effort * [-0.12, 0, 0.6]), (hurl + follow, effort * [0.35, 0, -0.5]), (back, None)]
    puppet.steer(puppet.trunk, start, body)
    if not puppet.seated and rng.random() < 0.4:
        puppet.steer(
            puppet.legs[:, 1 - side], start, [(wind + pause + hurl, [0.45, 0.08, 0.35]), (follow + 2 * back, None)]
        )
    puppet.label("throw", start + wind + pause + 0.5 * hurl, end)
    return end


def punch(puppet: Puppet, rng: Generator, start: float) -> float:
    count, side, guard_up = int(rng.integers(1, 5)), int(rng.integers(2)), rng.uniform(0.3, 0.7)
    out, back, pause = rng.uniform([0.12, 0.15, 0], [0.3, 0.35, 0.2])
    guard = rng.uniform([-0.1, -0.22, 0.12], [0.04, 0.06, 0.28])
    times = (guard_up, count * (out + back + pause), rng.uniform(0.3, 0.7))
    for arm in (0, 1) if count > 1 or rng.random() < 0.6 else (side,):
        end = hold_arm(puppet, arm, start, times, guard + rng.normal(0, 0.02, 3), np.array([0.4, -1, 0]))
    for index in range(count):
        moment = start + guard_up + index * (out + back + pause)
        puppet.steer(
            puppet.wrists[:, side], moment, [(out, rng.uniform([-0.2, -0.12, 0.5], [0.05, 0.15, 0.6])), (back, None)]
        )
        puppet.steer(
            puppet.trunk, moment, [(out, rng.uniform(0.1, 1) * np.array([0.15, 0, 1.4 * side - 0.7])), (back, None)]
        )
        side = 1 - side if rng.random() < 0.8 else side
    puppet.label("punch", start + guard_up + 0.5 * out, end - 0.7 * times[2])
    return end


def drink(puppet: Puppet, rng: Generator, start: float) -> float:
    times = (rng.uniform(0.6, 1.3), rng.uniform(0.7, 3), rng.uniform(0.6, 1.2))
    tip = rng.uniform(0.4, 1.2) * puppet.swell(start + 0.8 * times[0], 0.7 * times[1], 0.3 * times[1], 0.5 * times[2])
    wrist = rng.uniform([-0.15, 0.06, 0.15], [-0.05, 0.14, 0.25]) + tip[:, None] * [0, 0.13, 0.01]
    elbow = rng.uniform([0.1, -1, 0.2], [0.9, -0.6, 0.8]) + tip[:, None] * [0.2, 0.4, 0.2]
    end = hold_arm(puppet, int(rng.integers(2)), start, times, wrist, elbow)
    puppet.nod -= 0.45 * tip
    puppet.label("drink", start + times[0] + 0.5, end - 0.6 * times[2])
    return end


def phone_call(puppet: Puppet, rng: Generator, start: float) -> float:
    times = (rng.uniform(0.5, 1.2), rng.uniform(2.0, 4.5), rng.uniform(0.5, 1.1))
    wrist = rng.uniform([-0.07, 0.04, 0.0], [0.02, 0.17, 0.11]) + 0.005 * drift(rng, puppet.seconds, 0.5, 3)
    end = hold_arm(puppet, int(rng.integers(2)), start, times, wrist, rng.uniform([0, -1, 0.3], [0.8, -0.6, 1]))
    puppet.label("phone_call", start + times[0] + 1.0, end - 0.6 * times[2])
    return end
