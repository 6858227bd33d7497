"""The node's logic, with the test as its clock."""

import drivers
import pytest
from drivers import sent
from support import scene

from skeleton_action_core.live.session import LiveSession
from skeleton_action_core.messages.types import typestore
from skeleton_action_core.outputs.topics import ACTION, ENDED, STARTED, TYPES
from skeleton_action_core.settings import RecognizerSettings

TOPIC, KIND = "/body_tracking_data", "visualization_msgs/msg/MarkerArray"
WAVING = [messages[0][2] for _, messages in sent(drivers.kinect, scene(0)[:120])]


def start(graph, **settings):
    heard = {topic: [] for topic in TYPES}

    def publish(output):
        topic, typename, data = output
        heard.setdefault(topic, []).append(typestore(typename).deserialize_cdr(data, typename))

    session = LiveSession(RecognizerSettings(**settings), publish, -5)
    session.tick(lambda: graph, 0)
    return session, heard


def test_when_behind_every_frame_enters_its_window_but_only_the_newest_is_scored():
    session, heard = start({TOPIC: KIND}, input_topic=TOPIC)
    session.health.frame_cost_s = 0.1
    for first in range(0, 120, 6):
        session.receive(TOPIC, WAVING[first : first + 6], 0, first / 30)
    values = session.status(4)[2]
    assert (len(heard[ACTION]), values["frames"], values["skipped"], len(heard[STARTED])) == (
        20,
        "120",
        "100",
        1,
    )


@pytest.mark.parametrize("step", [1, 6])
def test_diagnostics_show_the_rate_and_silence_ends_the_action(step):
    session, heard = start({TOPIC: KIND})
    session.status(0)
    for index in range(0, 120, step):
        session.receive(TOPIC, [WAVING[index]], 0, index / 30)
    level, message, values = session.status(4)
    assert (level, message, float(values["rate_hz"])) == (
        0,
        "recognising",
        30 / step,
    ) and not heard[ENDED]
    session.tick(lambda: {TOPIC: KIND}, 6)
    assert len(heard[ENDED]) == 1 and heard[ACTION][-1].detections == []


def test_frames_that_come_while_a_rival_topic_is_checked_are_not_lost():
    session, heard = start({TOPIC: KIND, "/silent": KIND})
    for index, data in enumerate(WAVING):
        session.receive(TOPIC, [data], 0, index / 30)
    assert len(heard[ACTION]) == 120


def test_2d_input_for_a_named_3d_model_is_one_diagnostic():
    ((topic, kind, data),) = next(sent(drivers.yolo(False), scene()))[1]
    session, _ = start({topic: kind}, model="everyday-3d")
    session.receive(topic, [data], 0, 0)
    assert session.status(1)[:2] == (
        2,
        "the input is 2D, but the model needs 3D; use a 2D model, such as everyday-2d",
    )


def test_our_own_markers_and_unnamed_generic_topics_are_never_taken():
    graph = {
        "/robot/action/markers": KIND,
        "/poses": "geometry_msgs/msg/PoseArray",
        "/cloud": "sensor_msgs/msg/PointCloud2",
    }
    session, _ = start(graph)
    assert session.input.topics == {} and "/poses, /cloud" in session.status(1)[1]
