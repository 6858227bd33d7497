"""The fast reader and writer, against the general ones of `rosbags`."""

from types import SimpleNamespace

import numpy as np
import pytest
from rosbags.serde import SerdeError
from support import needs

from skeleton_action_core.errors import InputError
from skeleton_action_core.messages.reader import MessageReader
from skeleton_action_core.messages.types import header, serialize, typestore
from skeleton_action_core.messages.writer import MessageWriter
from skeleton_action_core.outputs import detections

given, st = needs("hypothesis").given, needs("hypothesis.strategies")

MARKERS, YOLO = "visualization_msgs/msg/MarkerArray", "yolo_msgs/msg/DetectionArray"
words = st.text(st.characters(min_codepoint=1, exclude_categories=["Cs"]), max_size=9)
numbers, ids = st.floats(-1e6, 1e6), st.integers(-(2**31), 2**31 - 1)
points = st.tuples(numbers, numbers, numbers)
marker_lists = st.lists(
    st.fixed_dictionaries(
        {
            "ns": words,
            "id": ids,
            "pose": st.tuples(points),
            "points": st.lists(points, max_size=3),
            "text": words,
        }
    ),
    max_size=4,
)
READER = MessageReader(
    MARKERS, ["markers.ns", "markers.id", "markers.pose.position"]
)  # shared, so that it reuses plans


def assert_agrees(data):
    fast, general = READER.read(data), typestore(MARKERS).deserialize_cdr(data, MARKERS).markers
    assert fast.texts("markers.ns") == [marker.ns for marker in general]
    assert fast.numbers("markers.id").tolist() == [marker.id for marker in general]
    expected = [getattr(marker.pose.position, axis) for marker in general for axis in "xyz"]
    np.testing.assert_array_equal(fast.numbers("markers.pose.position"), expected)


@given(marker_lists)
def test_the_reader_agrees_in_both_byte_orders(markers):
    data, store = serialize(MARKERS, {"markers": markers}), typestore(MARKERS)
    assert_agrees(data)
    assert_agrees(
        bytes(
            store.serialize_cdr(store.deserialize_cdr(data, MARKERS), MARKERS, little_endian=False)
        )
    )


def test_a_message_of_the_same_length_but_another_layout_is_walked_again():
    first, second = (
        serialize(MARKERS, {"markers": [{"ns": ns, "id": 5, "text": text}]})
        for ns, text in (("12345678", ""), ("", "12345678"))
    )
    assert len(first) == len(second)
    for data in (first, second, first):
        assert_agrees(data)


@given(marker_lists, st.randoms())
def test_damaged_bytes_give_an_input_error_or_what_the_general_decoder_gives(markers, random):
    data = bytearray(serialize(MARKERS, {"markers": markers}))
    READER.read(bytes(data))
    for _ in range(8):
        data[random.randrange(len(data))] = random.choice([0, 1, 7, 255])
        damaged = bytes(data[: random.choice([len(data), len(data), random.randrange(len(data))])])
        try:
            READER.read(damaged).numbers("markers.pose.position")
            typestore(MARKERS).deserialize_cdr(damaged, MARKERS)
        except (InputError, SerdeError, UnicodeError, AssertionError):
            continue
        assert_agrees(damaged)


@given(
    st.lists(st.tuples(words, st.lists(st.tuples(ids, points, numbers), max_size=4)), max_size=3)
)
def test_sequences_whose_first_element_is_padded_differently_are_read(people):
    data = serialize(
        YOLO,
        {
            "detections": [
                {"id": name, "keypoints3d": (keypoints, name)} for name, keypoints in people
            ]
        },
    )
    path = "detections.keypoints3d.data"
    message = MessageReader(YOLO, [path, path + ".point"]).read(data)
    assert message.counts(path) == [len(keypoints) for _, keypoints in people]
    assert message.numbers(path + ".point").tolist() == [
        x for _, keypoints in people for _, point, _ in keypoints for x in point
    ]


@given(
    words,
    st.lists(
        st.tuples(words, st.lists(st.tuples(words, numbers), min_size=1, max_size=3)), max_size=3
    ),
)
def test_detections_are_written_as_the_general_encoder_writes_them(frame_id, people):
    head, level = header(12_000_000_345, frame_id), (0, 0, 0, 1)
    found = [
        {
            "header": head,
            "results": [(result, (((5, 6, 7), level),)) for result in results],
            "bbox": (((2, 3, 4), level), (2, 2, 2)),
            "id": name,
        }
        for name, results in people
    ]
    general = serialize(detections.TYPE, {"header": head, "detections": found})
    body = SimpleNamespace(low=(1, 2, 3), high=(3, 4, 5))
    written = [detections.Detection(*person, (5, 6, 7, *level), body) for person in people]
    fast = detections.encode_detections(12_000_000_345, frame_id, written)
    assert fast == general + bytes(-len(general) % 4)


def test_a_huge_message_and_a_huge_count_are_refused():
    with pytest.raises(InputError, match="over the limit"):
        READER.read(bytes(9 << 20))
    with pytest.raises(InputError, match="damaged"):
        READER.read(b"\0\1\0\0\xff\xff\xff\x7f")


def blank_markers(*sizes):
    return {
        "markers": [{"points": [()] * count, "text": " " * letters} for count, letters in sizes]
    }


WRITER = MessageWriter(MARKERS, blank_markers)


@given(marker_lists, st.integers(0, 2**31 - 1))
def test_the_writer_agrees_with_the_general_encoder(markers, seconds):
    markers = [
        {**marker, "ns": "", "header": header(seconds * 10**9 + 5, "")} for marker in markers
    ]
    texts = [marker["text"].encode() for marker in markers]
    fields = {
        "markers.header.stamp": (seconds, 5),
        "markers.id": [marker["id"] for marker in markers],
        "markers.pose.position": [marker["pose"][0] for marker in markers],
        "markers.points": [point for marker in markers for point in marker["points"]],
        "markers.text": texts,
    }
    shape = tuple((len(marker["points"]), len(text)) for marker, text in zip(markers, texts))
    assert WRITER.write(shape, fields) == serialize(MARKERS, {"markers": markers})
