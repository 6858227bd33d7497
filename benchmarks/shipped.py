"""The shipped models, untouched and streamed, on people and trackers that they have never seen."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from math import dist

import click
import numpy as np

from skeleton_action_core import Frame, Recognizer, Result
from skeleton_action_core.skeleton.geometry import unit
from skeleton_action_core.streaming.actions import Action, actions_in

from .changes import at_uneven_7_hz, seated, tilted_45_degrees, walking, without_legs
from .common import ROOT, publish, table
from .field_data import Clip, clips

CARDS = ROOT / "docs/models.md"
FALL_WITHIN_S = 2.5
FALL_TAKES_S = 1.5  # GMDCSA24 only gives each fall's start
WARM_UP_S = 0.3
UTD = {
    "wave": "wave",
    "clap": "clap",
    "throw": "throw",
    "boxing": "punch",
    "stand_to_sit": "sit_down",
    "sit_to_stand": "stand_up",
}
# Kinder-Gator's classes, by how their names begin.
KINDER_GATOR = {
    "wave": ("wave_",),
    "raise_hand": ("raise_your_hand", "raise_your_other_hand"),
    "point": ("point_",),
    "beckon": ("signal_someone_to_come",),
    "jump": ("jump",),
    "run": ("run_",),
    "kick": ("kick_",),
    "throw": ("throw_",),
    "punch": ("punch",),
    "bend": ("touch_your_toes", "bow"),
}
UNRELATED = ("draw_", "make_the", "swipe_", "put_your", "push_", "swim", "fly_like_an_airplane")
NOT_QUIET = ("talking_on_the_phone", "drinking_water", "rinsing_mouth_with_water", "random")
SEATED = ("relaxing_on_couch", "talking_on_couch", "working_on_computer")
KTH = {"handwaving": "wave", "handclapping": "clap", "boxing": "punch", "walking": "walk"}

Change = Callable[[list[Frame]], list[Frame]]


@dataclass(frozen=True)
class Run:
    clip: Clip
    results: list[Result]
    actions: list[Action]

    @property
    def longest(self) -> str:
        longest = max(self.actions, key=lambda action: action.end - action.start, default=None)
        return longest.label if longest else "nothing"


@cache
def _opened(model: str) -> Recognizer:
    return Recognizer(model)


@cache
def stream(model: str, clip: Clip, change: Change = list) -> Run:
    opened = _opened(model)
    results = list(Recognizer(opened.model, opened.backend).run(change(clip.frames())))
    return Run(clip, results, actions_in(results))


def percent(flags: Iterable[bool]) -> str:
    flags = list(flags)
    return f"{100 * np.mean(flags):.0f} % of {len(flags)}"


def counted(labels: Iterable[str]) -> str:
    return ", ".join(f"{label} {count}" for label, count in Counter(labels).most_common())


def alarms(runs: list[Run], allowed: tuple[str, ...] = ()) -> list[str]:
    labels = [action.label for run in runs for action in run.actions if action.label not in allowed]
    minutes = sum(run.clip.minutes for run in runs)
    return [f"{len(labels) / minutes:.2f} a minute, in {minutes:.1f} minutes", counted(labels)]


def false_falls(runs: list[Run]) -> list[str]:
    falls = [run.clip.label for run in runs for action in run.actions if action.label == "fall"]
    minutes = sum(run.clip.minutes for run in runs)
    return [f"{len(falls)} in {minutes:.1f} minutes", counted(falls)]


def postures(truths: Iterable[tuple[Run, str, float]]) -> list[str]:
    """Each run, its true posture, and from when that holds. `unknown` counts as wrong."""
    shown = [
        (true, person.posture)
        for run, true, start_s in truths
        for result in run.results
        for person in sorted(result.people, key=lambda person: -person.body.metre)[:1]
        if result.moment.arrival_ns / 1e9 >= start_s
    ]
    mistakes = Counter(f"{true} as {said}" for true, said in shown if true != said)
    worst = (f"{text} {100 * count / len(shown):.0f} %" for text, count in mistakes.most_common(3))
    return [f"{100 - 100 * mistakes.total() / len(shown):.0f} % of the time", ", ".join(worst)]


def per_class(title: str, classes: dict[str, list[Run]]) -> tuple[str, list[list[str]]]:
    """The mean share of clips whose longest event is right, and a row for each class."""
    shares = []
    rows = []
    for label, runs in classes.items():
        wrong = [run.longest for run in runs if run.longest != label]
        shares.append(1 - len(wrong) / len(runs))
        rows.append(
            [f"{title}: {label}", f"{len(runs) - len(wrong)} of {len(runs)}", counted(wrong)]
        )
    return f"{100 * np.mean(shares):.0f} %", rows


def kinder_gator(model: str, develop: bool, change: Change = list) -> dict[str, list[Run]]:
    everything = clips("kinder-gator", develop)
    return {
        label: [stream(model, clip, change) for clip in everything if clip.label.startswith(names)]
        for label, names in KINDER_GATOR.items()
    }


def by_label(
    model: str, name: str, develop: bool, labels: dict[str, str], change: Change = list
) -> dict[str, list[Run]]:
    return {
        ours: [stream(model, clip, change) for clip in clips(name, develop) if clip.label == theirs]
        for theirs, ours in labels.items()
    }


def ray_error(run: Run, origin: str) -> float:
    """Degrees between the camera, at (0, 0, 0), and the ray from a joint through the wrist."""
    rays = []
    wrists = []
    for result in run.results:
        for person in (person for person in result.people if person.pointing):
            joints = dict(zip(result.frame.layout.joints, result.frame.points[person.body.index]))
            wrist = person.pointing.origin
            side = min(("left", "right"), key=lambda side: dist(joints[f"{side}_wrist"], wrist))
            rays.append(unit(wrist - joints.get(origin, joints.get(f"{side}_{origin}"))))
            wrists.append(wrist)
    cosine = unit(np.mean(rays, axis=0)) @ unit(-np.median(wrists, axis=0))
    return float(np.degrees(np.arccos(cosine)))


def pointing_error(runs: list[Run]) -> list[str]:
    """The published ray is the shoulder's. The head stands in for the eyes."""
    runs = [run for run in runs if any(action.direction for action in run.actions)]
    shoulder, head, elbow = (
        np.median([ray_error(run, origin) for run in runs])
        for origin in ("shoulder", "head", "elbow")
    )
    others = f"from the head {head:.0f}, from the elbow {elbow:.0f}"
    return [f"median error {shoulder:.0f} degrees, in {len(runs)} clips", others]


def changed_waves(model: str, waves: list[Run], change: Change) -> list[str]:
    """Any `wave` counts, as `walk` is right before and after it."""
    runs = [stream(model, run.clip, change) for run in waves]
    found = [any(action.label == "wave" for action in run.actions) for run in runs]
    return [percent(found), counted(run.longest for run, wave in zip(runs, found) if not wave)]


def three_d(model: str, develop: bool) -> list[list[str]]:
    daily, moves, captures = (
        [stream(model, clip) for clip in clips(name, develop)]
        for name in ("cad-60", "kinder-gator", "hdm05")
    )
    unrelated = []
    for run in (run for run in moves if run.clip.label.startswith(UNRELATED)):
        allowed = ("raise_hand", "point") if run.clip.label.startswith("make_the") else ()
        unrelated.append([action.label for action in run.actions if action.label not in allowed])
    gator = kinder_gator(model, develop)
    gator_mean, gator_rows = per_class("Kinder-Gator", gator)
    utd_mean, utd_rows = per_class("UTD-MHAD", by_label(model, "utd-mhad", develop, UTD))
    slow_mean, _ = per_class("", kinder_gator(model, develop, at_uneven_7_hz))
    tilted_mean, _ = per_class("", by_label(model, "utd-mhad", develop, UTD, tilted_45_degrees))
    steady = [run for run in daily if run.clip.label != "random"]
    truths = [(r, "sitting" if r.clip.label in SEATED else "standing", WARM_UP_S) for r in steady]
    lying_down = [run.longest for run in captures if run.clip.label == "lieDownFloor"]
    return [
        ["False falls: CAD-60, Kinder-Gator, HDM05", *false_falls(daily + moves + captures)],
        ["False alarms: CAD-60", *alarms([r for r in daily if r.clip.label not in NOT_QUIET])],
        [
            "Any event: Kinder-Gator's unrelated movements",
            percent(map(bool, unrelated)),
            counted(label for labels in unrelated for label in labels),
        ],
        ["Posture right: CAD-60", *postures(truths)],
        ["Kinder-Gator, mean of ten classes", gator_mean, ""],
        ["The same at an uneven 7 Hz", slow_mean, ""],
        ["Its waves without legs", *changed_waves(model, gator["wave"], without_legs)],
        ["Its waves on seated legs", *changed_waves(model, gator["wave"], seated)],
        ["Its waves on walking legs", *changed_waves(model, gator["wave"], walking)],
        ["Its pointing at the camera", *pointing_error(gator["point"])],
        ["UTD-MHAD, mean of six classes", utd_mean, ""],
        ["The same from a camera tilted by 45 degrees", tilted_mean, ""],
        [
            "HDM05: lie_down",
            percent(label == "lie_down" for label in lying_down),
            counted(lying_down),
        ],
        *gator_rows,
        *utd_rows,
    ]


def landing_s(clip: Clip) -> float:
    return float(clip.row.get("fall_end") or float(clip.row["fall_start"]) + FALL_TAKES_S)


def found_once(run: Run) -> bool:
    falls = [action for action in run.actions if action.label == "fall"]
    return len(falls) == 1 and falls[0].reported <= landing_s(run.clip) + FALL_WITHIN_S


def two_d(model: str, develop: bool) -> list[list[str]]:
    urfd, home, mall, video = (
        [stream(model, clip) for clip in clips(name, develop)]
        for name in ("urfd", "gmdcsa24", "mall", "video-2d")
    )
    falls = {"URFD": urfd, "GMDCSA24": [run for run in home if run.clip.label == "fall"]}
    daily = [run for run in home if run.clip.label != "fall"]
    resting = [run for run in mall if run.clip.label.startswith(("standing", "sitting"))]
    still = [run for run in video if run.clip.label in ("standing", "sitting")]
    labels = {"clap": "clap", "walk": "walk"}
    video_mean, video_rows = per_class("video-2d", by_label(model, "video-2d", develop, labels))
    _, kth_rows = per_class("KTH", by_label(model, "kth", develop, KTH))
    shoppers = [
        (run, "sitting" if run.clip.label.startswith("sitting") else "standing", WARM_UP_S)
        for run in mall
    ]
    fallen = [(run, "lying", landing_s(run.clip) + 0.5) for runs in falls.values() for run in runs]
    return [
        *(
            [f"Falls reported once, in time: {name}", percent(map(found_once, runs)), ""]
            for name, runs in falls.items()
        ),
        ["False falls: shoppers", *false_falls(mall)],
        ["False falls: GMDCSA24's daily clips", *false_falls(daily)],
        ["False alarms: shoppers who stand or sit", *alarms(resting, ("walk", "phone_call"))],
        ["False alarms: video-2d's standing and sitting", *alarms(still)],
        ["Posture right: shoppers", *postures(shoppers)],
        ["Posture right: video-2d", *postures((run, run.clip.label, WARM_UP_S) for run in still)],
        ["Posture right: after falls", *postures(fallen)],
        ["video-2d, mean of clapping and walking", video_mean, ""],
        *video_rows,
        *kth_rows,
    ]


@click.command(help=__doc__)
@click.option("--model", "models", multiple=True, default=["everyday-3d", "everyday-2d"])
@click.option("--develop", is_flag=True, help="Use the halves that are for making choices.")
@click.option("--write", is_flag=True, help="Update docs/models.md.")
def main(models: tuple[str, ...], develop: bool, write: bool) -> None:
    for model in models:
        dimensions = _opened(model).model.spec.dimensions
        rows = (three_d if dimensions == 3 else two_d)(model, develop)
        publish(
            f"everyday-{dimensions}d", table(["Test", "Result", "Otherwise"], rows), write, CARDS
        )


if __name__ == "__main__":
    main()
