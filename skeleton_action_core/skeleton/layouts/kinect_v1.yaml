# Kinect for Xbox 360.
joints:
  pelvis:
  spine: pelvis
  neck: spine
  head: neck
  left_shoulder: neck
  left_elbow: left_shoulder
  left_wrist: left_elbow
  left_hand: left_wrist
  right_shoulder: neck
  right_elbow: right_shoulder
  right_wrist: right_elbow
  right_hand: right_wrist
  left_hip: pelvis
  left_knee: left_hip
  left_ankle: left_knee
  left_foot: left_ankle
  right_hip: pelvis
  right_knee: right_hip
  right_ankle: right_knee
  right_foot: right_ankle
