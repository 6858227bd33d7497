import sys
from pathlib import Path

from skeleton_action_core.sources.files.opening import open_recording
from skeleton_action_core.streaming.recognizer import Recognizer

recognizer = Recognizer("everyday-3d")
for frame in open_recording(Path(sys.argv[1])).frames():
    result = recognizer.update(frame)  # None for a late or repeated frame
    for person in result.people if result else []:
        print(f"{frame.arrival_ns / 1e9:.2f} s: {person.id} {person.label} {person.confidence:.2f}")
