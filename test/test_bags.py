import json
import shutil
import sqlite3
from contextlib import closing

import drivers
import numpy as np
import pytest
from drivers import EPOCH_NS, sent, write_bag
from rosbags.highlevel import AnyReader
from rosbags.rosbag2 import CompressionFormat, CompressionMode, StoragePlugin, Writer
from support import (
    GREETER,
    actions,
    assert_same,
    evaluated,
    flat,
    labels,
    recognized,
    refused,
    run,
    scene,
)

from skeleton_action_core.messages.types import serialize, typestore
from skeleton_action_core.outputs.bag_writer import bag_writer
from skeleton_action_core.outputs.csv_writer import write_csv

MARKERS, STRING = "visualization_msgs/msg/MarkerArray", "std_msgs/msg/String"
ZED = drivers.zed(2)


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("name", ["zed_38", "yolo_2d", "ros4hri"])
def test_a_humble_bag_without_definitions_is_read(tmp_path, name):
    driver, settings = (drivers.SOLID | drivers.FLAT)[name]
    path = write_bag(tmp_path / "bag.db3", driver, scene(0))
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            "DROP TABLE message_definitions; UPDATE schema SET schema_version = 3"
        )
    assert labels(recognized(path, *drivers.as_options(settings))) == GREETER


@pytest.mark.parametrize("mode", [CompressionMode.FILE, CompressionMode.MESSAGE])
@pytest.mark.parametrize("plugin", [StoragePlugin.MCAP, StoragePlugin.SQLITE3])
def test_a_compressed_bag_gives_the_same_events(tmp_path, plugin, mode):
    writer = Writer(tmp_path / "bag", version=8, storage_plugin=plugin)
    writer.set_compression(mode, CompressionFormat.ZSTD)
    with writer:
        connection = None
        for stamp_ns, ((topic, kind, data),) in sent(ZED, scene(0)):
            connection = connection or writer.add_connection(topic, kind, typestore=typestore(kind))
            writer.write(connection, stamp_ns, data)
    assert_same(recognized(tmp_path / "bag"), actions(scene(0)), 0.1)


@pytest.mark.parametrize("suffix", [".mcap", ".db3"])
def test_a_split_bag_is_read_in_order_whatever_its_metadata(tmp_path, suffix):
    for part in range(12):
        write_bag(tmp_path / f"bag/bag_{part}{suffix}", ZED, scene(0)[40 * part : 40 * part + 40])
    assert_same(recognized(tmp_path / "bag"), actions(scene(0)), 0.1)
    (tmp_path / "bag/metadata.yaml").write_text(
        "rosbag2_bagfile_information:\n  storage_identifier: ''\n"
    )
    assert_same(recognized(tmp_path / "bag"), actions(scene(0)), 0.1)


@pytest.mark.parametrize("suffix", [".mcap", ".db3"])
def test_what_survives_a_power_loss_is_read_and_the_loss_is_stated(tmp_path, suffix):
    path = write_bag(tmp_path / f"cut{suffix}", drivers.kinect, scene(0))
    path.write_bytes(path.read_bytes()[: int(0.7 * path.stat().st_size)])
    before, result = snapshot(tmp_path), run("recognize", path)
    assert "wave" in result.stdout and "bend" not in result.stdout
    assert "lost" in result.stderr and snapshot(tmp_path) == before


def clutter(stamp_ns):
    """Images, waypoints, particles and a depth cloud. The junk shows that it is never decoded."""
    waypoints = [{"id": index, "type": 2, "pose": ((index, index % 3, 0),)} for index in range(32)]
    return [
        ("/image", "sensor_msgs/msg/Image", b"junk"),
        ("/waypoints", MARKERS, serialize(MARKERS, {"markers": waypoints})),
        (
            "/particles",
            "geometry_msgs/msg/PoseArray",
            serialize("geometry_msgs/msg/PoseArray", {"poses": [()] * 17}),
        ),
        ("/depth", "sensor_msgs/msg/PointCloud2", b"junk"),
    ]


def test_the_skeleton_topic_is_found_among_others(tmp_path):
    assert labels(recognized(write_bag(tmp_path / "bag", ZED, scene(0)[:150], clutter))) == ["wave"]


def test_several_skeleton_topics_are_listed_and_none_is_an_error(tmp_path):
    both = write_bag(
        tmp_path / "both", lambda *args: drivers.kinect(*args) + ZED(*args), scene()[:9]
    )
    assert "/body_tracking_data, /zed/zed_node/body_trk/skeletons" in refused("recognize", both)
    assert recognized(both, "--topic", "body_tracking_data") == []
    none = write_bag(tmp_path / "none", lambda *_: [], scene()[:9], clutter)
    assert "no topic carries skeletons" in refused("recognize", none)
    assert "/particles" in run("inspect", none, status=2).stdout


def test_a_bags_own_definitions_win(tmp_path):
    """The ZED's arrays once held 34 keypoints, not 70."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    kind, old = "zed_interfaces/msg/ObjectsStamped", get_typestore(Stores.ROS2_HUMBLE)
    old.register(
        get_types_from_msg(
            typestore(kind).generate_msgdef(kind, ros_version=2)[0].replace("[70]", "[34]"), kind
        )
    )
    with Writer(tmp_path / "bag", version=8) as writer:
        connection = writer.add_connection("/skeletons", kind, typestore=old)
        for stamp_ns, ((_, _, data),) in sent(drivers.zed(1, "zed_interfaces"), scene(0)[:150]):
            message = typestore(kind).deserialize_cdr(data, kind)
            del (
                message.objects[0].skeleton_2d.keypoints[34:],
                message.objects[0].skeleton_3d.keypoints[34:],
            )
            writer.write(connection, stamp_ns, old.serialize_cdr(message, kind))
    assert labels(recognized(tmp_path / "bag")) == ["wave"]


def test_labels_come_from_a_topic_and_count_from_the_first_message_on_any_topic(tmp_path):
    def extra(stamp_ns):
        label = {0: "idle", 45: "wave", 153: ""}.get(round((stamp_ns - EPOCH_NS) * 30e-9))
        return [] if label is None else [("/truth", STRING, serialize(STRING, {"data": label}))]

    bag = write_bag(
        tmp_path / "bag",
        lambda people, ns: ZED(people, ns) * (ns > EPOCH_NS + 9e8),
        scene(0)[:190],
        extra,
    )
    assert_same(recognized(bag), actions(scene(0))[:1])
    assert evaluated(bag, "--labels-topic", "/truth")["event_f1"] == 1
    assert "bag.labels.csv" in refused("evaluate", bag)


@pytest.mark.parametrize("view", [list, flat])
@pytest.mark.parametrize("name", ["bag", "out.mcap", "out.db3"])
def test_converting_there_and_back_keeps_events_and_labels(scene_csv, view, name):
    source, bag, back = (scene_csv.with_name(file) for file in ("source.csv", name, "back.csv"))
    write_csv(source, view(scene()))
    shutil.copy(scene_csv.with_name("scene.labels.csv"), source.with_name("source.labels.csv"))
    run("convert", source, bag)
    run("convert", bag, back)
    assert_same(recognized(back), recognized(source), 0.04)
    assert evaluated(bag)["event_f1"] == evaluated(back)["event_f1"] == 1
    assert "already exists" in refused("convert", source, bag)


def test_the_written_bag_holds_the_nodes_topics(scene_csv, tmp_path):
    expected = recognized(scene_csv, "--out-bag", tmp_path / "out")
    topics = {}
    with AnyReader([tmp_path / "out"]) as reader:
        for connection, _, data in reader.messages():
            topics.setdefault(connection.topic, []).append(
                reader.deserialize(data, connection.msgtype)
            )
    assert len(topics["/action"]) == len(topics["/action/markers"]) == len(scene()) + 1
    assert [
        message.detections[0].results[0].hypothesis.class_id
        for message in topics["/action/started"]
    ] == labels(expected)
    assert len(topics["/action/ended"]) == len(expected) and topics["/action"][-1].detections == []
    assert (
        topics["/action/label"][-1].data == "unknown"
        and len(topics["/action/classes"][0].class_map) == 19
    )
    height = np.ptp(scene(0)[0].points[..., 1])
    box = topics["/action"][0].detections[0].bbox
    assert np.allclose(
        [box.center.position.x, box.center.position.z, box.size.y], [-0.8, 3, height], atol=0.05
    )


def test_inspect_says_what_a_bag_holds(tmp_path):
    facts = json.loads(
        run("inspect", write_bag(tmp_path / "bag", ZED, scene()[:90]), "--json", "--up", "x").stdout
    )
    assert (facts["rate_hz"], facts["ids"], facts["dimensions"]) == (30, ["7", "8"], 3)
    assert "zed" in facts["kind"] and 0 < facts["missing_joints"]["left_ear"] < 0.1
    assert facts["problems"] == ["people walk about lying down; set `up` (--up) to z"]


def test_a_bag_cannot_lead_outside_itself(tmp_path):
    (tmp_path / "bag").mkdir()
    (tmp_path / "bag/bag_0.mcap").symlink_to(write_bag(tmp_path / "other.mcap", ZED, scene()[:3]))
    assert "outside the bag" in refused("recognize", tmp_path / "bag")


def test_markers_as_foxy_and_galactic_wrote_them_are_read(tmp_path):
    """Their bags hold no definitions, and their marker has fewer fields."""
    from rosbags.typesys import Stores, get_typestore

    foxy = get_typestore(Stores.ROS2_FOXY)
    with bag_writer(tmp_path / "old.db3") as write:
        for frame in scene(0)[:150]:
            body = dict(zip(frame.layout.joints, frame.points[0]))
            ((topic, kind, values),) = drivers.kinect([(7, body)], frame.stamp_ns + EPOCH_NS)
            write(topic, kind, frame.stamp_ns, serialize(kind, values, foxy))
    with closing(sqlite3.connect(tmp_path / "old.db3")) as database:
        database.executescript("DELETE FROM message_definitions")
    assert labels(recognized(tmp_path / "old.db3")) == ["wave"]
