# Written by scripts/write_settings.py.
/**:
  ros__parameters:
    # The skeleton topic. Empty: the one topic that carries skeletons.
    input_topic: ""
    # Only take this tracker's messages. auto: by message type. One of: auto, azure_kinect,
    # point_cloud, pose_array, ros4hri, yolo, zed.
    tracker: "auto"
    # The joints' order where the input does not say: a name or a YAML file.
    layout: ""
    # The axis that points up, such as z, -y or 0,-0.9,-0.4. Empty: the tracker's.
    up: ""
    # A TF frame with z up, such as base_link, for a camera that tilts.
    up_frame: ""
    # A TF frame for all 3D results, such as base_link or map. Empty: the tracker's.
    target_frame: ""
    # Use 2D or 3D joints. 0: as the model, or else the input. One of: 0, 2, 3.
    dimensions: 0
    # Such as 640x480, for 2D coordinates that run from 0 to 1.
    image_size: ""
    # The picture was flipped left to right before tracking.
    mirrored: false
    # A model's folder, everyday-3d or everyday-2d. auto: by the input.
    model: "auto"
    # auto: a checked engine if one measured faster, else ONNX Runtime. One of: auto, onnxruntime,
    # tensorrt, torch.
    backend: "auto"
    # The confidence at which an action starts. 0: the model's.
    threshold: 0.0
    # Configure and activate at once. Turn it off under a lifecycle manager.
    autostart: true
