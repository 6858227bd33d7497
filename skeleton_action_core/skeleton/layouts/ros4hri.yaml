# hri_msgs/Skeleton2D: as openpose_18, but with the eyes and ears left first.
joints:
  nose: neck
  neck:
  right_shoulder: neck
  right_elbow: right_shoulder
  right_wrist: right_elbow
  left_shoulder: neck
  left_elbow: left_shoulder
  left_wrist: left_elbow
  right_hip: neck
  right_knee: right_hip
  right_ankle: right_knee
  left_hip: neck
  left_knee: left_hip
  left_ankle: left_knee
  left_eye: nose
  right_eye: nose
  left_ear: left_eye
  right_ear: right_eye
