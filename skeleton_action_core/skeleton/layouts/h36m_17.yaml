# Human3.6M's joints, as VideoPose3D, MotionBERT and other lifters give them.
joints:
  pelvis:
  right_hip: pelvis
  right_knee: right_hip
  right_ankle: right_knee
  left_hip: pelvis
  left_knee: left_hip
  left_ankle: left_knee
  spine: pelvis
  neck: spine
  nose: neck
  head: nose
  left_shoulder: neck
  left_elbow: left_shoulder
  left_wrist: left_elbow
  right_shoulder: neck
  right_elbow: right_shoulder
  right_wrist: right_elbow
