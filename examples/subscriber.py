import rclpy
from vision_msgs.msg import Detection3DArray


def show(message: Detection3DArray) -> None:
    for person in message.detections:
        best = person.results[0].hypothesis
        print(f"person {person.id} started to {best.class_id} ({best.score:.2f})", flush=True)


rclpy.init()
node = rclpy.create_node("watcher")
node.create_subscription(Detection3DArray, "action/started", show, 10)
rclpy.spin(node)
