"""`make demo`: the real node and a replayed scene, each in a process of its own, and what arrives on `/action`."""

import os
import subprocess
import sys
import time

from .listener import Listener
from .loopback import private_network
from .runtime import ros_process

TIMEOUT_S = 90


def main() -> None:
    os.environ.update(private_network())
    print("Two synthetic people, sent as an Azure Kinect would send them. On /action:", flush=True)
    quiet = ["--ros-args", "--log-level", "error"]
    node, scene = (
        subprocess.Popen([sys.executable, "-m", f"{__package__}.{name}", *quiet]) for name in ("recognizer", "replay")
    )
    deadline = time.monotonic() + TIMEOUT_S
    try:
        with ros_process() as process:
            listener = Listener()
            process.spin(
                listener, lambda: scene.poll() is not None or node.poll() is not None or time.monotonic() > deadline
            )
    finally:
        for child in (scene, node):
            child.terminate()
            child.wait()
    if not listener.heard and not process.stopping:
        sys.exit("Nothing arrived on /action.")


if __name__ == "__main__":
    main()
