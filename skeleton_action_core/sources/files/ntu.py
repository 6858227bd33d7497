"""NTU RGB+D's `.skeleton` text files."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from ... import limits
from ...errors import InputError
from ...skeleton.frame import Frame, check_people
from ...skeleton.layout import load_layout
from ..framing import Framer
from ..options import InputOptions


def read_ntu(path: Path, options: InputOptions) -> Iterator[Frame]:
    layout, framer = load_layout("kinect_v2"), Framer(options)
    joints = len(layout.joints)
    with path.open("rb") as file:
        lines = iter(partial(file.readline, limits.LINE_CHARACTERS), b"")
        try:
            for index in range(int(next(lines))):
                check_people(people := int(next(lines)))
                ids, points = [], []
                for _ in range(people):
                    ids.append(next(lines).split()[0].decode())
                    if int(next(lines)) != joints:
                        raise ValueError(f"a body does not have {joints} joints")
                    points += [list(map(float, line.split(None, 3)[:3])) for line in islice(lines, joints)]
                time_ns = round(index * 1e9 / (options.rate or 30))
                yield framer(time_ns, time_ns, ids, np.array(points).reshape(people, joints, 3), None, layout)
        except (ValueError, IndexError, StopIteration) as error:
            raise InputError(
                f"{path} is not a whole NTU .skeleton file: {str(error)[:100] or 'it ends early'}"
            ) from error
