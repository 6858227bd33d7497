"""Fake drivers: each tracker's messages, written from its driver's own conventions and not from the
adapters' tables.

A person is (id, {joint: point}), with y up, z away from the camera and x to the camera's left, in
metres.
"""

import math

import numpy as np
from support import pixels

from skeleton_action_core.messages.types import header, serialize
from skeleton_action_core.outputs.bag_writer import bag_writer

EPOCH_NS = 1_700_000_000_000_000_000
NAN = [math.nan] * 3


def order(text):
    return [name.replace("L.", "left_").replace("R.", "right_") for name in text.split()]


KINECT = order(
    """
- - - - - L.shoulder L.elbow L.wrist - - - - R.shoulder R.elbow R.wrist - - - L.hip L.knee
L.ankle - R.hip R.knee R.ankle - head nose L.eye L.ear R.eye R.ear
"""
)
LIMBS_18 = (
    "nose - R.shoulder R.elbow R.wrist L.shoulder L.elbow L.wrist R.hip R.knee R.ankle L.hip L.knee"
    " L.ankle"
)
OPENPOSE = order(LIMBS_18 + " R.eye L.eye R.ear L.ear")
HRI = order(LIMBS_18 + " L.eye R.eye L.ear R.ear")
ZED_38 = order(
    """
- - - - - nose L.eye R.eye L.ear R.ear - - L.shoulder R.shoulder L.elbow R.elbow L.wrist R.wrist
L.hip R.hip L.knee R.knee L.ankle R.ankle - - - - - - - - - - - - - -
"""
)
COCO = order(
    """
nose L.eye R.eye L.ear R.ear L.shoulder R.shoulder L.elbow R.elbow L.wrist R.wrist L.hip R.hip
L.knee R.knee L.ankle R.ankle
"""
)


def with_face(body):
    head = body["head"]
    face = {"nose": (0, 0, -0.04), "left_ear": (-0.06, 0, 0.02), "right_ear": (0.06, 0, 0.02)}
    face |= {"left_eye": (-0.03, 0.03, -0.03), "right_eye": (0.03, 0.03, -0.03)}
    return body | {name: head + offset for name, offset in face.items()}


def arrange(body, names):
    """Joints that the shipped models do not use are put between the hips."""
    body = with_face(body)
    return np.array([body.get(name, (body["left_hip"] + body["right_hip"]) / 2) for name in names])


def flickering(points, stamp_ns, missing, ear):
    """An ear is lost now and then, and is bridged."""
    if stamp_ns // 10**8 % 17 == 5:
        points[ear] = missing
    return points


def kinect(people, stamp_ns, count=32):
    sine, cosine = math.sin(math.radians(6)), math.cos(math.radians(6))
    markers = []
    for person, body in people:
        for joint, (x, y, z) in enumerate(arrange(body, KINECT)[:count].tolist()):
            optical = (-x, -y * cosine - z * sine, z * cosine - y * sine)
            head = header(stamp_ns, "depth_camera_link")
            markers.append(
                {
                    "header": head,
                    "id": person * 100 + joint,
                    "type": 2,
                    "pose": (optical, (0, 0, 0, 1)),
                }
            )
    return [("/body_tracking_data", "visualization_msgs/msg/MarkerArray", {"markers": markers})]


def zed(body_format, package="zed_msgs", state=1):
    names = [OPENPOSE, [*KINECT, "-", "-"], ZED_38][body_format]

    def driver(people, stamp_ns):
        objects = []
        for person, body in people:
            solid, flat, points = np.zeros((70, 3)), np.zeros((70, 2)), arrange(body, names)
            solid[: len(names)] = flickering(
                points[:, [2, 0, 1]], stamp_ns, NAN, names.index("left_ear")
            )
            flat[: len(names)] = flickering(pixels(points), stamp_ns, -1, names.index("left_ear"))
            objects.append(
                {
                    "label": f"Body_{person}",
                    "label_id": person if state else -1,
                    "confidence": 90.0,
                    "body_format": body_format,
                }
                | {
                    "tracking_available": bool(state),
                    "tracking_state": state,
                    "skeleton_available": True,
                }
                | {
                    "skeleton_2d": ([(point,) for point in flat],),
                    "skeleton_3d": ([(point,) for point in solid],),
                }
            )
        values = {"header": header(stamp_ns, "zed_left_camera_frame"), "objects": objects}
        return [("/zed/zed_node/body_trk/skeletons", f"{package}/msg/ObjectsStamped", values)]

    return driver


def yolo(depth, package="yolo_msgs", tracking=True):
    def keypoints(points):
        return [
            (index + 1, point, 0.9)
            for index, point in enumerate(points.tolist())
            if not math.isnan(point[0])
        ]

    def driver(people, stamp_ns):
        detections = []
        for person, body in people:
            points = flickering(arrange(body, COCO), stamp_ns, NAN, 3)
            detection = {
                "class_name": "person",
                "id": str(person) * tracking,
                "keypoints": (keypoints(pixels(points)),),
            }
            if depth:
                detection["keypoints3d"] = (
                    keypoints(points[:, [2, 0, 1]] + [0.1, 0, 1.1]),
                    "base_link",
                )
            detections.append(detection)
        values = {
            "header": header(stamp_ns, "camera_color_optical_frame"),
            "detections": detections,
        }
        return [
            (
                "/yolo/detections_3d" if depth else "/yolo/tracking",
                f"{package}/msg/DetectionArray",
                values,
            )
        ]

    return driver


def ros4hri(people, stamp_ns):
    head, names = (
        header(stamp_ns, "camera"),
        [chr(ord("a") + person % 26) * 5 for person, _ in people],
    )
    messages = [("/humans/bodies/tracked", "hri_msgs/msg/IdsList", {"header": head, "ids": names})]
    for name, (_, body) in zip(names, people):
        points = np.c_[pixels(arrange(body, HRI)) / [640, 480], np.full(18, 0.9)]
        values = {
            "header": head,
            "skeleton": flickering(points, stamp_ns, (0.9, 1.4, 0.02), 16).tolist(),
        }
        messages.append((f"/humans/bodies/{name}/skeleton2d", "hri_msgs/msg/Skeleton2D", values))
    return messages


def pose_array(people, stamp_ns):
    poses = [
        (point, (0, 0, 0, 1))
        for _, body in people
        for point in flickering(arrange(body, COCO), stamp_ns, NAN, 3).tolist()
    ]
    return [
        (
            "/poses",
            "geometry_msgs/msg/PoseArray",
            {"header": header(stamp_ns, "camera"), "poses": poses},
        )
    ]


def cloud(depth):
    """As `create_cloud` packs it: one row, fields at their offsets, not dense."""
    axes = "xyz" if depth else "xy"
    dtype = np.dtype(
        [*((axis, "<f4") for axis in axes), ("id", "<u2"), ("score", "<f8")], align=True
    )

    def driver(people, stamp_ns):
        rows = [
            (*(p if depth else pixels(p)), person, 0.9)
            for person, body in people
            for p in arrange(body, COCO)
        ]
        data = np.array(rows, dtype)
        fields = [
            (name, offset, {"f4": 7, "u2": 4, "f8": 8}[kind.str[1:]], 1)
            for name, (kind, offset) in dtype.fields.items()
        ]
        values = {
            "header": header(stamp_ns, "camera"),
            "height": 1,
            "width": len(data),
            "fields": fields,
        }
        values |= {
            "point_step": dtype.itemsize,
            "row_step": data.nbytes,
            "data": data.view(np.uint8),
        }
        return [("/skeletons", "sensor_msgs/msg/PointCloud2", values)]

    return driver


# Name: the driver, and the settings that its user must give.
SOLID = {
    "kinect": (kinect, {}),
    "zed_18": (zed(0), {}),
    "zed_34": (zed(1), {}),
    "zed_38": (zed(2), {}),
    "zed_untracked": (zed(2, state=0), {}),
    "yolo_3d": (yolo(True), {}),
    "pose_array": (pose_array, {"input_topic": "/poses", "layout": "coco_17"}),
    "cloud_3d": (cloud(True), {"input_topic": "/skeletons", "layout": "coco_17"}),
}
FLAT = {
    "yolo_2d": (yolo(False), {}),
    "yolo_untracked": (yolo(False, tracking=False), {}),
    "zed_2d": (zed(2), {"dimensions": 2}),
    "ros4hri": (ros4hri, {"image_size": "640x480"}),
    "cloud_2d": (cloud(False), {"input_topic": "/skeletons", "layout": "coco_17"}),
}
OLD_NAMES = {
    "zed_interfaces": (zed(1, "zed_interfaces"), {}),
    "yolov8_msgs": (yolo(True, "yolov8_msgs"), {}),
}


def as_options(settings):
    flags = {name: name.replace("_", "-") for name in settings} | {"input_topic": "topic"}
    return [part for name, value in settings.items() for part in (f"--{flags[name]}", value)]


def sent(driver, frames, epoch_ns=EPOCH_NS):
    """For each frame: its stamp, and its (topic, type, bytes) messages."""
    for frame in frames:
        people = [
            (int(person) + 6, dict(zip(frame.layout.joints, body)))
            for person, body in zip(frame.ids, frame.points)
        ]
        stamp_ns = epoch_ns + frame.stamp_ns
        yield (
            stamp_ns,
            [
                (topic, kind, serialize(kind, values))
                for topic, kind, values in driver(people, stamp_ns)
            ],
        )


def write_bag(path, driver, frames, extra=lambda stamp_ns: ()):
    with bag_writer(path) as write:
        for stamp_ns, messages in sent(driver, frames):
            for topic, kind, data in (*extra(stamp_ns), *messages):
                write(topic, kind, stamp_ns + 40_000_000, data)
    return path


def without_repeats(frames):
    return list({frame.stamp_ns: frame for frame in reversed(list(frames))}.values())[::-1]
