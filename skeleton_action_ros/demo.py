"""`make demo`: the real node and a replayed scene, each in a process of its own, and what arrives
on `/action`.
"""

import os
import subprocess
import sys
import time

from .listener import Listener
from .loopback import private_network
from .runtime import ros_process

TIMEOUT_S = 90


def _start(name: str) -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-m", f"{__package__}.{name}", "--ros-args", "--log-level", "error"]
    )


def main() -> None:
    os.environ.update(private_network())
    print(
        "Three synthetic people, sent as an Azure Kinect would send them. On /action:", flush=True
    )
    children = [_start("recognizer")]
    deadline = time.monotonic() + TIMEOUT_S

    def over() -> bool:
        return time.monotonic() > deadline or any(child.poll() is not None for child in children)

    try:
        with ros_process() as process:
            listener = Listener()
            # Discovery can take seconds, and the scene's start would be missed.
            process.spin(listener, lambda: listener.count_publishers("action") or over())
            children.append(_start("replay"))
            process.spin(listener, over)
    finally:
        for child in children:
            child.terminate()
            child.wait()
    if not listener.heard and not process.stopping:
        sys.exit("Nothing arrived on /action.")


if __name__ == "__main__":
    main()
