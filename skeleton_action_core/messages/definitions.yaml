# The wire layouts of the message types that are not part of ROS 2's common interfaces.
# They let bags without definitions be read, and `make setup` generate the packages that it lacks.
vision_msgs:
  ObjectHypothesis: [string class_id, float64 score]
  ObjectHypothesisWithPose: [ObjectHypothesis hypothesis, geometry_msgs/PoseWithCovariance pose]
  BoundingBox3D: [geometry_msgs/Pose center, geometry_msgs/Vector3 size]
  Detection3D: [std_msgs/Header header, "ObjectHypothesisWithPose[] results", BoundingBox3D bbox, string id]
  Detection3DArray: [std_msgs/Header header, "Detection3D[] detections"]
  VisionClass: [uint16 class_id, string class_name]
  LabelInfo: [std_msgs/Header header, "VisionClass[] class_map", float32 threshold]

tf2_msgs:
  TFMessage: ["geometry_msgs/TransformStamped[] transforms"]

hri_msgs:
  IdsList: [std_msgs/Header header, "string[] ids"]
  NormalizedPointOfInterest2D: [float32 x, float32 y, float32 c]
  BodyPosture: [std_msgs/Header header, uint8 posture]
  Gesture: [std_msgs/Header header, uint8 gesture]
  Skeleton2D: [std_msgs/Header header, "NormalizedPointOfInterest2D[18] skeleton"]

azure_kinect_ros_msgs:
  MarkerArrayStamped: ["visualization_msgs/Marker[] markers", std_msgs/Header header]

yolo_msgs: &yolo
  Point2D: [float64 x, float64 y]
  Vector2: [float64 x, float64 y]
  Pose2D: [Point2D position, float64 theta]
  BoundingBox2D: [Pose2D center, Vector2 size]
  BoundingBox3D: [geometry_msgs/Pose center, geometry_msgs/Vector3 size, string frame_id]
  Mask: [int32 height, int32 width, "Point2D[] data"]
  KeyPoint2D: [int32 id, Point2D point, float64 score]
  KeyPoint2DArray: ["KeyPoint2D[] data"]
  KeyPoint3D: [int32 id, geometry_msgs/Point point, float64 score]
  KeyPoint3DArray: ["KeyPoint3D[] data", string frame_id]
  Detection:
    - int32 class_id
    - string class_name
    - float64 score
    - string id
    - BoundingBox2D bbox
    - BoundingBox3D bbox3d
    - Mask mask
    - KeyPoint2DArray keypoints
    - KeyPoint3DArray keypoints3d
  DetectionArray: [std_msgs/Header header, "Detection[] detections"]
yolov8_msgs: *yolo

zed_msgs: &zed
  Keypoint2Di: ["uint32[2] kp"]
  Keypoint2Df: ["float32[2] kp"]
  Keypoint3D: ["float32[3] kp"]
  BoundingBox2Di: ["Keypoint2Di[4] corners"]
  BoundingBox2Df: ["Keypoint2Df[4] corners"]
  BoundingBox3D: ["Keypoint3D[8] corners"]
  Skeleton2D: ["Keypoint2Df[70] keypoints"]
  Skeleton3D: ["Keypoint3D[70] keypoints"]
  Object:
    - string label
    - int16 label_id
    - string sublabel
    - float32 confidence
    - float32[3] position
    - float32[6] position_covariance
    - float32[3] velocity
    - bool tracking_available
    - int8 tracking_state
    - int8 action_state
    - BoundingBox2Di bounding_box_2d
    - BoundingBox3D bounding_box_3d
    - float32[3] dimensions_3d
    - bool skeleton_available
    - int8 body_format
    - BoundingBox2Df head_bounding_box_2d
    - BoundingBox3D head_bounding_box_3d
    - float32[3] head_position
    - Skeleton2D skeleton_2d
    - Skeleton3D skeleton_3d
  ObjectsStamped: [std_msgs/Header header, "Object[] objects"]
zed_interfaces: *zed
