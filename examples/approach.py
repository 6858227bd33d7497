from math import atan2, cos, pi, sin

import rclpy
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from rclpy.qos import DurabilityPolicy, QoSProfile
from vision_msgs.msg import Detection3DArray

DISTANCE_M = 1.0
TOWARDS = cos(pi / 4)  # the robot is within 45 degrees of where they face
robot = PoseWithCovarianceStamped()


def locate(message: PoseWithCovarianceStamped) -> None:
    robot.pose = message.pose


def answer(message: Detection3DArray) -> None:
    result = message.detections[0].results[0]
    if result.hypothesis.class_id not in ("wave", "raise_hand"):
        return
    person = result.pose.pose
    here = robot.pose.pose.position
    facing = 2 * atan2(person.orientation.z, person.orientation.w)
    to_robot = atan2(here.y - person.position.y, here.x - person.position.x)
    if cos(to_robot - facing) < TOWARDS:
        return
    goal = PoseStamped(header=message.header)
    goal.pose.position.x = person.position.x + DISTANCE_M * cos(facing)
    goal.pose.position.y = person.position.y + DISTANCE_M * sin(facing)
    goal.pose.orientation.z = sin((facing + pi) / 2)
    goal.pose.orientation.w = cos((facing + pi) / 2)
    goals.publish(goal)


rclpy.init()
node = rclpy.create_node("approach")
goals = node.create_publisher(PoseStamped, "goal_pose", 1)
latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
node.create_subscription(PoseWithCovarianceStamped, "amcl_pose", locate, latched)
node.create_subscription(Detection3DArray, "action/started", answer, 10)
rclpy.spin(node)
