# Kinect v2 and NTU RGB+D, with the tree that the TSSI paper walks.
joints:
  pelvis: spine
  spine:
  neck: spine_shoulder
  head: neck
  left_shoulder: spine_shoulder
  left_elbow: left_shoulder
  left_wrist: left_elbow
  left_hand: left_wrist
  right_shoulder: spine_shoulder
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
  spine_shoulder: spine
  left_handtip: left_hand
  left_thumb: left_handtip
  right_handtip: right_hand
  right_thumb: right_handtip
