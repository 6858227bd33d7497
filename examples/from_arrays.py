import sys

import numpy as np

from skeleton_action_core import Frame, Recognizer

recognizer = Recognizer()
for index, joints in enumerate(np.load(sys.argv[1])):  # (frames, people, 17, 2) in pixels
    frame = Frame.from_array(joints, layout="coco_17", time=index / 30)
    for person in recognizer.update(frame).people:
        print(person.id, person.label, f"{person.confidence:.2f}", person.posture)
