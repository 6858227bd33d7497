"""Feeds damaged messages and files to our decoders under a cap on memory and time.

Only a `UserError` may come of it. python test/fuzzing.py FOLDER ROUNDS SEED
"""

import json
import logging
import random
import resource
import shutil
import signal
import sys
from contextlib import suppress
from pathlib import Path

import drivers
from support import LABELS, flat, scene

from skeleton_action_core.datasets.label_files import read_labels
from skeleton_action_core.errors import UserError
from skeleton_action_core.model.folder import SHIPPED, load_model
from skeleton_action_core.outputs.csv_writer import write_csv
from skeleton_action_core.outputs.topics import ON_DEMAND, ActionTopics
from skeleton_action_core.skeleton.layout import FOLDER, load_layout
from skeleton_action_core.sources.adapters.topic_reader import TopicReader
from skeleton_action_core.sources.files.opening import open_recording
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.streaming.recognizer import Recognizer

PIECES = [
    b"\xff\xff\xff\x7f",
    b"\0\0\0\0",
    b"\xff" * 8,
    b"1e999",
    b"nan",
    b'"',
    b"[",
    b"{",
    b",",
    b"\n",
    b"-",
    b"9" * 30,
    b"null",
]


def damage(data, rng):
    data = bytearray(data)
    for _ in range(rng.choice([1, 1, 2, 8])):
        at, piece = (
            rng.randrange(len(data)) // rng.choice([1, 1, 10]),
            rng.choice([*PIECES, rng.randbytes(1), rng.randbytes(4)]),
        )
        data[at : at + rng.choice([len(piece)] * 5 + [0, 9])] = piece
    return bytes(data if rng.random() < 0.85 else data[: rng.randrange(len(data))])


def targets(folder):
    """(sound bytes, what reads them) pairs."""
    recognizers = {2: Recognizer("everyday-2d"), 3: Recognizer("everyday-3d")}
    topics, frames = ActionTopics(recognizers[3].model.spec), scene()[:4]

    def recognize(found):
        for frame in found:
            if result := recognizers[frame.dimensions].update(frame):
                list(topics.everything(result, ON_DEMAND))

    def in_file(path, read=lambda path: recognize(open_recording(path).frames())):
        return path.read_bytes(), lambda data: (path.write_bytes(data), read(path))

    for driver, settings in (drivers.SOLID | drivers.FLAT).values():
        messages = next(drivers.sent(driver, frames))[1]
        feed = TopicReader(*messages[0][:2], InputOptions(**settings))
        for topic, _, data in messages[:2]:
            yield data, lambda data, feed=feed, topic=topic: recognize(feed.frames(topic, data, 1))
    write_csv(folder / "a.csv", frames)
    body = {"id": 0, "tracking_state": "OK", "keypoint": [[1, 2, 3]] * 18}
    (folder / "clip").mkdir()
    texts = {
        "a.skeleton": "1\n1\n7 0\n25\n" + "0.1 0.2 3 0\n" * 25,
        "zed.json": json.dumps({"1": {"timestamp": 5, "body_list": [body]}}),
        "kinetics.json": json.dumps(
            {"data": [{"frame_index": 1, "skeleton": [{"pose": [0.5] * 36, "score": [1] * 18}]}]}
        ),
        "clip/a_0_keypoints.json": json.dumps(
            {"people": [{"pose_keypoints_2d": flat(frames)[0].points.ravel().tolist() + [1] * 2}]}
        ),
        "a.labels.csv": LABELS,
    }
    for name, text in texts.items():
        (folder / name).write_text(text)
    yield from (
        in_file(folder / name) for name in ("a.csv", "a.skeleton", "zed.json", "kinetics.json")
    )
    yield from (
        in_file(drivers.write_bag(folder / name, drivers.zed(2), frames))
        for name in ("a.mcap", "b.db3")
    )
    yield in_file(
        folder / "clip/a_0_keypoints.json",
        lambda path: recognize(open_recording(path.parent).frames()),
    )
    yield in_file(folder / "a.labels.csv", read_labels)
    yield in_file(
        Path(shutil.copy(FOLDER / "openni.yaml", folder)), lambda path: load_layout(str(path))
    )
    model = shutil.copytree(SHIPPED / "everyday-3d", folder / "model")
    yield in_file(
        model / "model.yaml", lambda path: Recognizer(load_model(path.parent)).update(frames[0])
    )


def main(folder, rounds, seed):
    logging.disable()
    cases, rng = list(targets(folder)), random.Random(seed)
    resource.setrlimit(resource.RLIMIT_DATA, (1500 << 20, 1500 << 20))
    for data, read in cases * rounds:
        signal.setitimer(signal.ITIMER_PROF, 5)  # of CPU time; it ends the process
        with suppress(UserError):
            read(damage(data, rng))
    signal.setitimer(signal.ITIMER_PROF, 0)
    print(len(cases) * rounds)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]), int(sys.argv[3]))
