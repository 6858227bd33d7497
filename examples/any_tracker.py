from sensor_msgs.msg import PointCloud2, PointField
from sensor_msgs_py.point_cloud2 import create_cloud
from std_msgs.msg import Header

NAMES = ("x", "y", "score", "id")  # add "z" for 3D
FIELDS = [
    PointField(name=name, offset=4 * i, datatype=PointField.FLOAT32, count=1)
    for i, name in enumerate(NAMES)
]


def skeleton_cloud(header: Header, people: list) -> PointCloud2:
    """`people` is MediaPipe's `pose_landmarks`: 33 landmarks a person.

    An id of -1 means that there is none.
    """
    return create_cloud(
        header, FIELDS, [(p.x, p.y, p.visibility, -1) for person in people for p in person]
    )
