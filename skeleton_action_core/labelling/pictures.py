"""A bag's compressed camera pictures, copied to a temporary file so that any can be had at once."""

import os
import shutil
import tempfile
from bisect import bisect_right
from contextlib import suppress
from threading import Event, Thread

from ..errors import InputError
from ..messages.reader import MessageReader
from ..sources.files.bag import Bag
from ..sources.files.bag_storage import plain

TYPE = "sensor_msgs/msg/CompressedImage"
MEDIA_TYPES = {b"\xff\xd8\xff": "image/jpeg", b"\x89PN": "image/png"}
STEP_S = 0.09
SHOWN_S = 2.0
DISK_SHARE = 0.5  # of what is free


def camera_topic(bag: Bag) -> str:
    """Empty if there is none. Depth pictures are of the same type, but nothing to look at."""
    topics = [topic for topic, typename in bag.types.items() if typename == TYPE]
    return min((topic for topic in topics if "depth" not in topic.lower()), default="")


class Pictures:
    def __init__(self, bag: Bag, topic: str) -> None:
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
        self._times: list[float] = []
        self._ends = [0]  # in the file
        self._stopping = Event()
        Thread(target=self._copy, args=(bag, topic), daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()

    def at(self, time: float) -> tuple[bytes, str] | None:
        """The picture and its media type."""
        index = bisect_right(self._times, time + STEP_S / 2) - 1
        if index < 0 or time - self._times[index] > SHOWN_S:
            return None
        start, end = self._ends[index : index + 2]
        data = os.pread(self._file.fileno(), end - start, start)
        return data, MEDIA_TYPES[data[:3]]

    def _copy(self, bag: Bag, topic: str) -> None:
        reader = MessageReader(TYPE, ["data"])
        room = DISK_SHARE * shutil.disk_usage(tempfile.gettempdir()).free
        for message in bag.messages(topic.__eq__):
            time = (message.time_ns - bag.start_ns) / 1e9
            if self._stopping.is_set() or self._ends[-1] > room:
                return
            if self._times and time - self._times[-1] < STEP_S:
                continue
            with suppress(InputError):
                data = reader.read(plain(message.data)).blob("data")
                if data[:3] in MEDIA_TYPES:
                    self._ends.append(self._ends[-1] + self._file.write(data))
                    self._times.append(time)
