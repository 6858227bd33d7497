import rclpy
from geometry_msgs.msg import PointStamped
from vision_msgs.msg import Detection3DArray

LEAST_DROP = 0.1  # a flatter ray meets the floor too far away to be trusted


def look(message: Detection3DArray) -> None:
    for person in message.detections:
        wrist = person.results[0].pose.pose.position
        q = person.results[0].pose.pose.orientation
        ray_x = 1 - 2 * (q.y * q.y + q.z * q.z)
        ray_y = 2 * (q.x * q.y + q.z * q.w)
        ray_z = 2 * (q.x * q.z - q.y * q.w)
        if ray_z < -LEAST_DROP:
            reach = wrist.z / -ray_z
            spot = PointStamped(header=message.header)
            spot.point.x = wrist.x + reach * ray_x
            spot.point.y = wrist.y + reach * ray_y
            spots.publish(spot)


rclpy.init()
node = rclpy.create_node("floor_spot")
spots = node.create_publisher(PointStamped, "pointed_at", 10)
node.create_subscription(Detection3DArray, "action/pointing", look, 10)
rclpy.spin(node)
