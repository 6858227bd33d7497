"""The public Python names, used as the manual shows them."""

import drivers
import numpy as np
import pytest
from support import GREETER, pixels, scene

import skeleton_action_core
from skeleton_action_core import Frame, Recognizer, UserError

BODIES = np.array(
    [drivers.arrange(dict(zip(f.layout.joints, f.points[0])), drivers.COCO) for f in scene(0)]
)
ONE = BODIES[0]


def test_every_public_name_is_there():
    assert all(getattr(skeleton_action_core, name) for name in skeleton_action_core.__all__)


@pytest.mark.parametrize(
    ("joints", "options"),
    [
        (BODIES, {}),
        (BODIES[:, None].tolist(), {"ids": [5], "scores": np.ones((1, 17))}),
        (BODIES[..., [2, 0, 1]], {"up": "z"}),
        (pixels(BODIES).astype(np.float32), {}),
        (pixels(BODIES) / [640, 480], {"image_size": (640, 480)}),
    ],
    ids=["3D", "lists with ids", "z up", "pixels", "normalised"],
)
def test_arrays_give_the_actions(joints, options):
    recognizer = Recognizer()
    started = []
    for index, body in enumerate(joints):
        frame = Frame.from_array(body, layout="coco_17", time=1.7e9 + index / 30, **options)
        started += [event.label for event in recognizer.update(frame).events if not event.end]
    assert started == GREETER


def test_a_repeated_frame_is_a_false_result_that_still_has_its_people():
    recognizer = Recognizer()
    first, again = (recognizer.update(Frame.from_array(ONE, "coco_17", 1)) for _ in range(2))
    assert first and not again and again.people == first.people and again.events == []
    assert recognizer.update(Frame.from_array([], "coco_17", 3)).people == []


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"joints": ONE[:13]}, "17"),
        ({"joints": ONE.ravel()}, "joints"),
        ({"joints": "text"}, "joints"),
        ({"joints": np.c_[pixels(ONE), np.full(17, 0.9)]}, "scores="),
        ({"joints": pixels(ONE) / 640}, "image.size"),
        ({"layout": "coco"}, "coco_17"),
        ({"time": None}, "time"),
        ({"time": float("nan")}, "time"),
        ({"scores": [1, 1]}, "score"),
        ({"ids": [1, 2]}, "id"),
        ({"up": "sideways"}, "up"),
    ],
)
def test_a_mistake_says_what_was_expected(change, cause):
    with pytest.raises(UserError, match=cause):
        Frame.from_array(**{"joints": ONE, "layout": "coco_17", "time": 0} | change)


def test_an_array_in_place_of_a_frame_is_explained():
    with pytest.raises(UserError, match="from_array"):
        Recognizer().update(ONE)
