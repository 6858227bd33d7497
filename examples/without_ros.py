import sys

from skeleton_action_core import Recognizer, open_recording

recognizer = Recognizer()
for result in recognizer.run(open_recording(sys.argv[1]).frames()):
    for event in result.events:
        if event.end:
            print(f"{event.start.arrival_ns / 1e9:.2f} s: {event.person} {event.label}")
