# OpenPose BODY_25.
joints:
  nose: neck
  neck:
  right_shoulder: neck
  right_elbow: right_shoulder
  right_wrist: right_elbow
  left_shoulder: neck
  left_elbow: left_shoulder
  left_wrist: left_elbow
  pelvis: neck
  right_hip: pelvis
  right_knee: right_hip
  right_ankle: right_knee
  left_hip: pelvis
  left_knee: left_hip
  left_ankle: left_knee
  right_eye: nose
  left_eye: nose
  right_ear: right_eye
  left_ear: left_eye
  left_big_toe: left_ankle
  left_small_toe: left_big_toe
  left_heel: left_ankle
  right_big_toe: right_ankle
  right_small_toe: right_big_toe
  right_heel: right_ankle
