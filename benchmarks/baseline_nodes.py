"""The two nodes that ours is timed against, on the same executor: `bare` or `usual`."""

import sys
from collections import defaultdict, deque

from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data
from vision_msgs.msg import (
    Detection3D,
    Detection3DArray,
    ObjectHypothesis,
    ObjectHypothesisWithPose,
)
from visualization_msgs.msg import MarkerArray

from skeleton_action_ros.runtime import ros_process


def bare(node: Node) -> None:
    """Answers each raw message with an empty result."""
    publisher = node.create_publisher(Detection3DArray, "action", 10)
    empty = Detection3DArray()
    node.create_subscription(
        MarkerArray, "bodies", lambda _: publisher.publish(empty), qos_profile_sensor_data, raw=True
    )


def usual(node: Node) -> None:
    """rclpy's message objects, and ST-GCN++ in torch."""
    import torch

    from .peers import JOINTS, Peer

    torch.set_num_threads(1)
    network = Peer("ST-GCN++")
    publisher = node.create_publisher(Detection3DArray, "action", 10)
    windows = defaultdict(lambda: deque([torch.zeros(JOINTS, 3)] * network.frames, network.frames))

    @torch.no_grad()
    def recognize(message: MarkerArray) -> None:
        people = defaultdict(list)
        for marker in message.markers:
            people[marker.id // 100].append(
                [marker.pose.position.x, marker.pose.position.y, marker.pose.position.z]
            )
        for person, points in people.items():
            windows[person].append(torch.tensor(points[:JOINTS]))
        scores, best = (
            network(torch.stack([torch.stack(list(windows[person])) for person in people])[:, None])
            .softmax(1)
            .max(1)
        )
        results = [
            ObjectHypothesis(class_id=str(int(label)), score=float(score))
            for label, score in zip(best, scores)
        ]
        found = [
            Detection3D(id=str(p), results=[ObjectHypothesisWithPose(hypothesis=r)])
            for p, r in zip(people, results)
        ]
        publisher.publish(Detection3DArray(detections=found))

    node.create_subscription(MarkerArray, "bodies", recognize, qos_profile_sensor_data)


if __name__ == "__main__":
    with ros_process() as process:
        running = Node(sys.argv[1])
        {"bare": bare, "usual": usual}[sys.argv[1]](running)
        process.spin(running)
