# Halpe's body joints, as AlphaPose and RTMPose give them: COCO's 17, then nine more.
joints:
  nose:
  left_eye: nose
  right_eye: nose
  left_ear: left_eye
  right_ear: right_eye
  left_shoulder: nose
  right_shoulder: nose
  left_elbow: left_shoulder
  right_elbow: right_shoulder
  left_wrist: left_elbow
  right_wrist: right_elbow
  left_hip: left_shoulder
  right_hip: right_shoulder
  left_knee: left_hip
  right_knee: right_hip
  left_ankle: left_knee
  right_ankle: right_knee
  head_top: nose
  neck: nose
  pelvis: neck
  left_big_toe: left_ankle
  right_big_toe: right_ankle
  left_small_toe: left_ankle
  right_small_toe: right_ankle
  left_heel: left_ankle
  right_heel: right_ankle
