import numpy as np
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

NAMES = ("x", "y", "score")
FIELDS = [
    PointField(name=name, offset=4 * index, datatype=PointField.FLOAT32, count=1)
    for index, name in enumerate(NAMES)
]


def skeleton_cloud(header: Header, people: list) -> PointCloud2:
    """`people` is MediaPipe's `pose_landmarks`: 33 landmarks a person."""
    rows = [(joint.x, joint.y, joint.visibility) for person in people for joint in person]
    data = np.array(rows, "<f4").tobytes()
    cloud = PointCloud2(header=header, fields=FIELDS, data=data, height=1, width=len(rows))
    cloud.point_step = 4 * len(NAMES)
    cloud.row_step = len(data)
    return cloud
