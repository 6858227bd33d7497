# The joints of the shipped models. No tracker sends the two midpoints, so they are always derived.
joints:
  mid_shoulder:
  head: mid_shoulder
  left_shoulder: mid_shoulder
  left_elbow: left_shoulder
  left_wrist: left_elbow
  right_shoulder: mid_shoulder
  right_elbow: right_shoulder
  right_wrist: right_elbow
  mid_hip: mid_shoulder
  left_hip: mid_hip
  left_knee: left_hip
  left_ankle: left_knee
  right_hip: mid_hip
  right_knee: right_hip
  right_ankle: right_knee
