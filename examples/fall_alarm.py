import rclpy
from rclpy.duration import Duration
from rclpy.time import Time
from std_msgs.msg import String
from vision_msgs.msg import Detection3DArray

due: dict[str, Time] = {}  # when to look at each person who fell
last_posture: dict[str, str] = {}
in_view: set[str] = set()


def started(message: Detection3DArray) -> None:
    person = message.detections[0]
    if person.results[0].hypothesis.class_id == "fall":
        due.setdefault(person.id, node.get_clock().now() + wait)
        last_posture[person.id] = "lying"


def postures(message: Detection3DArray) -> None:
    in_view.clear()
    for person in message.detections:
        in_view.add(person.id)
        if person.id in due:
            last_posture[person.id] = person.results[0].hypothesis.class_id


def check() -> None:
    for person in [person for person, time in due.items() if node.get_clock().now() > time]:
        del due[person]
        posture = last_posture.pop(person)
        if person not in in_view:
            alarms.publish(String(data=f"{person} fell, and can no longer be seen"))
        elif posture != "standing":
            alarms.publish(String(data=f"{person} fell, and is not up again ({posture})"))


rclpy.init()
node = rclpy.create_node("fall_alarm")
wait = Duration(seconds=node.declare_parameter("wait_s", 10).value)
alarms = node.create_publisher(String, "alarm", 10)
node.create_subscription(Detection3DArray, "action/started", started, 10)
node.create_subscription(Detection3DArray, "action/posture", postures, 10)
node.create_timer(0.5, check)
rclpy.spin(node)
