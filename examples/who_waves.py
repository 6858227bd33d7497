import rclpy
from vision_msgs.msg import Detection3DArray


def look(message: Detection3DArray) -> None:
    for person in message.detections:
        if person.results[0].hypothesis.class_id == "wave":
            at = person.bbox.center.position
            print(
                f"{person.id} waves at {at.x:.1f}, {at.y:.1f}, {at.z:.1f} in"
                f" {message.header.frame_id}",
                flush=True,
            )


rclpy.init()
node = rclpy.create_node("who_waves")
node.create_subscription(Detection3DArray, "action", look, 10)
rclpy.spin(node)
