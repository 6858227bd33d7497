# OpenNI. Its hands and feet serve as wrists and ankles.
joints:
  head: neck
  neck: spine
  spine:
  left_shoulder: neck
  left_elbow: left_shoulder
  left_wrist: left_elbow
  right_shoulder: neck
  right_elbow: right_shoulder
  right_wrist: right_elbow
  left_hip: spine
  left_knee: left_hip
  left_ankle: left_knee
  right_hip: spine
  right_knee: right_hip
  right_ankle: right_knee
