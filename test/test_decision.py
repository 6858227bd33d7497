from math import log
from types import SimpleNamespace

import pytest
from support import scene

from skeleton_action_core import Recognizer
from skeleton_action_core.model.spec import DecisionSettings
from skeleton_action_core.streaming.decider import Decider
from skeleton_action_core.streaming.decision import Decision
from skeleton_action_core.streaming.observations import Scored
from skeleton_action_core.tracking.clock import Moment

IDLE, WAVE, CLAP, WEAK, TORN = (
    [1, 0, 0],
    [0.05, 0.95, 0],
    [0, 0, 1],
    [0.5, 0.4, 0.1],
    [0.2, 0.4, 0.4],
)


def decide(*spells, rate=30, **settings):
    """The labels shown, without repeats, and each action's start and end."""
    decision, shown, events, step = Decision(("idle", "wave", "clap")), [], [], 0

    def note(episode, end):
        if episode:
            events.append(SimpleNamespace(**vars(episode), confidence=episode.peak, end=end))

    for scores, seconds in spells:
        for _ in range(round(seconds * rate)):
            step += 1
            before = decision.episode
            ended = decision.update(Moment(step / rate, 0, 0), scores, DecisionSettings(**settings))
            note(ended, ended and ended.supported)
            note(decision.episode is not before and decision.episode, None)
            shown += [decision.label] * (shown[-1:] != [decision.label])
    ended = decision.close()
    note(ended, ended and ended.supported)
    return shown, events


def test_a_brief_action_is_counted_each_time_and_an_overriding_one_is_not_interrupted():
    thrice = [(WAVE, 0.4), (IDLE, 0.3)] * 3
    assert len(decide(*thrice)[1]) == 2 and len(decide(*thrice, brief=("wave",))[1]) == 6
    disturbed = (WAVE, 1), (CLAP, 0.4), (WAVE, 1)
    assert len(decide(*disturbed)[1]) == 6 and len(decide(*disturbed, overriding=("wave",))[1]) == 2


def test_an_action_outlasts_weak_scores_and_a_short_dip():
    shown, (start, end) = decide((IDLE, 1), (WAVE, 1), (WEAK, 2), (IDLE, 0.3), (WAVE, 1), (IDLE, 2))
    assert shown == ["idle", "wave", "idle"]
    assert (
        start.end is None
        and start.start.time == pytest.approx(1, abs=0.05)
        and start.confidence < 0.8
    )
    assert end.end.time == pytest.approx(5.45, abs=0.1) and end.confidence == pytest.approx(
        0.95, abs=0.01
    )


def test_an_action_that_may_pause_shows_as_idle_meanwhile_but_is_one_event():
    spells = (WAVE, 1), (IDLE, 1.5), (WAVE, 1), (IDLE, 3), (CLAP, 1), (IDLE, 1.5), (CLAP, 1)
    shown, events = decide(*spells, pause_s={"wave": 2})
    assert shown[-7:] == ["wave", "idle", "wave", "idle", "clap", "idle", "clap"]
    ended = [event for event in events if event.end]
    assert [event.label for event in ended] == ["wave", "clap", "clap"]
    assert ended[0].end.time == pytest.approx(3.65, abs=0.1)


def test_one_doubtful_frame_does_not_move_the_start():
    start, _ = decide((IDLE, 1), ([0.4, 0.6, 0], 1), (WEAK, 1 / 30), (WAVE, 1))[1]
    assert start.start.time == pytest.approx(1, abs=0.05) and start.reported.time > 2


def test_weak_scores_and_single_frames_start_nothing():
    assert decide((IDLE, 1), (WEAK, 2), (IDLE, 1), (CLAP, 1 / 30), (IDLE, 1))[1] == []


def test_no_convincing_class_is_unknown():
    assert decide((IDLE, 1), (TORN, 2)) == (["idle", "unknown"], [])


def test_one_action_ends_before_the_next_starts():
    events = decide((WAVE, 1), (CLAP, 1))[1]
    assert [(event.label, bool(event.end)) for event in events] == [
        ("wave", False),
        ("wave", True),
        ("clap", False),
        ("clap", True),
    ]


def test_smoothing_is_in_seconds():
    slow, fast = (decide((IDLE, 1), (WAVE, 1), rate=rate)[1][0].reported.time for rate in (15, 60))
    assert slow == pytest.approx(fast, abs=0.07)


def test_long_smoothing_takes_no_longer_at_5_hz_and_one_frame_still_starts_nothing():
    slow, fast = (
        decide((IDLE, 1), (WAVE, 1), rate=rate, smoothing_s=0.2)[1][0].reported.time
        for rate in (5, 30)
    )
    assert slow == pytest.approx(fast, abs=0.19)
    assert decide((IDLE, 3), (CLAP, 1), (IDLE, 3), rate=1, smoothing_s=0.2)[1] == []


@pytest.mark.parametrize(("confidence", "reported"), [(0.85, []), (0.95, ["fall", "fall"])])
def test_a_fall_that_only_shows_once_its_person_is_gone_needs_more_confidence(confidence, reported):
    recognizer = Recognizer("everyday-3d")
    spec = recognizer.model.spec
    scored = list(recognizer.scored(scene(2)[:30]))
    assert scored[-1].observation.vanished
    logits = [-20.0] * (len(spec.labels) + len(spec.postures))
    logits[spec.labels.index("idle")] = log(1 - confidence)
    logits[spec.labels.index("fall")] = log(confidence)
    scored[-1] = Scored(scored[-1].observation, [logits])
    decider = Decider(spec, spec.decision)
    events = [event for step in scored for event in decider.decide(step).events]
    assert [event.label for event in events if event.label == "fall"] == reported
