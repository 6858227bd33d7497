# OpenPose's COCO model, and Stereolabs BODY_18.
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
  right_eye: nose
  left_eye: nose
  right_ear: right_eye
  left_ear: left_eye
