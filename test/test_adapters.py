import math
from functools import cache

import drivers
import numpy as np
import pytest
from drivers import FLAT, OLD_NAMES, SOLID, as_options, sent, without_repeats, write_bag
from support import (
    GREETER,
    VISITOR,
    actions,
    assert_same,
    flat,
    labels,
    moved,
    recognized,
    refused,
    run,
    scene,
    utkinect,
)

from skeleton_action_core.errors import InputError
from skeleton_action_core.messages.types import header, serialize
from skeleton_action_core.sources.adapters.topic_reader import TopicReader
from skeleton_action_core.sources.options import InputOptions


@cache
def performance():
    return without_repeats(utkinect().recording.frames())


def frames_from(driver, frames, **options):
    feed, result = None, []
    for stamp_ns, messages in sent(driver, frames):
        for topic, kind, data in messages:
            feed = feed or TopicReader(topic, kind, InputOptions(**options))
            result += feed.frames(topic, data, stamp_ns)
    return result


@pytest.mark.parametrize("name", SOLID | OLD_NAMES | FLAT)
def test_a_real_recording_gives_the_same_events_from_each_trackers_bag(tmp_path, name):
    driver, settings = (SOLID | OLD_NAMES | FLAT)[name]
    expected = (
        actions(flat(performance()), "everyday-2d") if name in FLAT else actions(performance())
    )
    assert_same(
        recognized(write_bag(tmp_path / "bag", driver, performance()), *as_options(settings)),
        expected,
        0.15,
    )


@pytest.mark.parametrize("name", SOLID | FLAT)
def test_each_tracker_keeps_two_people_apart_and_their_sides_right(name):
    driver, settings = (SOLID | FLAT)[name]
    frames = frames_from(driver, scene(), **settings)
    found = actions(frames, "everyday-2d" if name in FLAT else "everyday-3d")
    assert sorted(labels(found, person) for person in {action.person for action in found}) == [
        VISITOR,
        GREETER,
    ]
    waving = dict(zip(frames[90].layout.joints, frames[90].upright()[0]))
    assert (waving["right_wrist"][1] > waving["left_wrist"][1]) == (
        name in SOLID
    )  # pixels count downwards


def test_yolos_3d_joints_are_in_their_own_frame_not_the_headers():
    assert frames_from(drivers.yolo(True), scene()[:1])[0].frame_id == "base_link"


def test_a_2d_model_takes_the_zeds_2d_joints(tmp_path):
    assert (
        labels(
            recognized(
                write_bag(tmp_path / "bag", drivers.zed(2), scene(0)), "--model", "everyday-2d"
            )
        )
        == GREETER
    )


def test_a_person_whom_the_zed_only_searches_for_is_not_there():
    assert frames_from(drivers.zed(2, state=2), scene()[:1])[0].ids == ()


def test_ros4hri_follows_bodies_that_come_and_go():
    frames = [*scene(0)[:5], *scene()[5:10], *scene(1)[10:15], scene()[15].emptied()]
    counts = [
        len(frame.ids) for frame in frames_from(drivers.ros4hri, frames, image_size="640x480")
    ]
    assert counts == [1] * 6 + [2] * 4 + [1] * 5 + [0]


def test_ros4hri_works_when_the_id_list_follows_the_skeletons_as_hri_body_detect_sends_it():
    def list_last(people, stamp_ns):
        ids, *skeletons = drivers.ros4hri(people, stamp_ns)
        return [*skeletons, ids] if stamp_ns > drivers.EPOCH_NS else [ids]

    assert [
        len(frame.ids) for frame in frames_from(list_last, scene()[:9], image_size="640x480")
    ] == [2] * 8


@pytest.mark.parametrize(
    ("driver", "options", "cause"),
    [
        (lambda *args: drivers.kinect(*args, count=26), {}, "26 markers, but 32 are needed"),
        (drivers.ros4hri, {}, "image_size"),
        (drivers.pose_array, {}, "set `layout`"),
        (drivers.pose_array, {"layout": "openni"}, "34 points, not a multiple of the layout's 15"),
        (drivers.kinect, {"tracker": "zed"}, "one of these types is needed: zed_msgs"),
    ],
)
def test_unusable_messages_name_their_cause(driver, options, cause):
    with pytest.raises(InputError, match=cause):
        frames_from(driver, scene()[:2], **options)


def test_a_big_endian_cloud_of_padded_rows_is_read():
    rows = np.zeros((2, 18, 4), ">f4")
    rows[:, :17, 1:] = np.arange(1, 103).reshape(2, 17, 3)
    fields = [(name, 4 + 4 * index, 7, 1) for index, name in enumerate("xyz")]
    values = {
        "height": 2,
        "width": 17,
        "fields": fields,
        "is_bigendian": True,
        "point_step": 16,
        "row_step": 18 * 16,
    }
    kind = "sensor_msgs/msg/PointCloud2"
    data = serialize(kind, values | {"data": rows.view(np.uint8).ravel()})
    (frame,) = TopicReader("/s", kind, InputOptions(layout="coco_17")).frames("/s", data, 1)
    assert frame.stamp_ns is None and frame.points.ravel().tolist() == list(range(1, 103))


def test_up_comes_from_tf_for_a_tilted_camera(tmp_path):
    def transforms(stamp_ns):
        """base_link -> mount turns y up to z up; mount -> camera tips it by 70 degrees."""
        links = [("base_link", "mount", 90), ("mount", "camera", 70)]
        halves = [(parent, child, math.radians(angle / 2)) for parent, child, angle in links]
        values = [
            (header(stamp_ns, parent), child, ((), (math.sin(a), 0, 0, math.cos(a))))
            for parent, child, a in halves
        ]
        return [
            (
                "/tf",
                "tf2_msgs/msg/TFMessage",
                serialize("tf2_msgs/msg/TFMessage", {"transforms": values}),
            )
        ]

    sine, cosine = math.sin(math.radians(70)), math.cos(math.radians(70))
    tilted = moved(
        scene(0), lambda points, _: points @ [[1, 0, 0], [0, cosine, -sine], [0, sine, cosine]]
    )
    arguments = (
        write_bag(tmp_path / "bag", drivers.pose_array, tilted, transforms),
        "--topic",
        "/poses",
        "--layout",
        "coco_17",
    )
    assert "--up" in run("recognize", *arguments).stderr
    assert "TF does not link odom to camera" in refused(
        "recognize", *arguments, "--up-frame", "odom"
    )
    assert_same(recognized(*arguments, "--up-frame", "base_link"), actions(scene(0)), 0.1)
