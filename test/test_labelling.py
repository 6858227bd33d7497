"""The labelling page and the report, in headless Chromium, against the real command."""

import json
import shutil
import subprocess
import time
from contextlib import contextmanager
from io import BytesIO
from urllib.error import HTTPError
from urllib.request import ProxyHandler, Request, build_opener

import drivers
import numpy as np
import pytest
from support import COMMAND, LABELS, evaluated, needs, run, scene

from skeleton_action_core.datasets.label_files import read_labels
from skeleton_action_core.messages.types import header, serialize

needs("flask")
playwright = needs("playwright.sync_api")

LAPTOP = {"width": 1366, "height": 768}
WAVE = {"start": 1.5, "end": 5.1, "label": "wave", "person": "1"}


@contextmanager
def served(*inputs):
    command = [*COMMAND, "label", *inputs, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server.stdout.readline().strip(), server
        finally:
            server.kill()


def ask(address, body=None, **headers):
    data = None if body is None else json.dumps(body).encode()
    try:
        with build_opener(ProxyHandler({})).open(Request(address, data, headers)) as response:
            return response.status, response.read()
    except HTTPError as error:
        with error:
            return error.code, error.read()


def until_read(address):
    while json.loads(ask(f"{address}recordings/0")[1])["progress"]:
        time.sleep(0.1)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "chrome"))), None)
    if not path:
        pytest.skip("there is no Chromium on the path")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=path)


@pytest.fixture
def page(browser):
    errors = []
    with browser.new_context(viewport=LAPTOP) as context:
        opened = context.new_page()
        opened.on("pageerror", lambda error: errors.append(error))
        yield opened
    assert errors == []


def shows(page, text):
    playwright.expect(page.locator("#saved")).to_contain_text(text, timeout=30_000)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(recording):
    return [(s.label, s.person) for s in read_labels(recording.with_suffix(".labels.csv"))]


def drag(page, person, start_s, end_s):
    """Along the upper row of that person's lane."""
    box = page.locator("#timeline").bounding_box()
    code = """([person, time]) => [
        timeline.xOf(time),
        AXIS_HEIGHT + LANE_HEIGHT * timeline.shown.findIndex((lane) => lane.person === person) + 10,
    ]"""
    start, end = (page.evaluate(code, [person, seconds]) for seconds in (start_s, end_s))
    page.mouse.move(box["x"] + start[0], box["y"] + start[1])
    page.mouse.down()
    page.mouse.move(box["x"] + end[0], box["y"] + end[1], steps=4)
    page.mouse.up()


def test_suggestions_are_accepted_changed_and_rejected_by_key(page, scene_csv):
    scene_csv.with_suffix(".labels.csv").unlink()
    with served(scene_csv) as (address, _):
        page.goto(address)
        shows(page, "0 saved in scene.labels.csv; 6 suggested")
        assert not scene_csv.with_suffix(".labels.csv").exists()
        press(page, "n", "a", "a", "r", "c")
        page.keyboard.type("<b>=1+1\n")
        shows(page, "3 saved in scene.labels.csv; 2 suggested")
        assert saved(scene_csv) == [("walk", "2"), ("wave", "1"), ("<b>=1+1", "1")]
        assert page.locator("#palette b").count() == 0
        press(page, "i", "z", "z")
        shows(page, "2 saved")
        page.reload()
        shows(page, "2 saved in scene.labels.csv; 3 suggested")
    assert evaluated(scene_csv)["per_class"]["wave"]["event_f1"] == 1


def test_labels_are_drawn_dragged_split_and_deleted(page, scene_csv):
    path = scene_csv.with_suffix(".labels.csv")
    path.write_text("start,end,label,person\n")
    with served(scene_csv) as (address, _):
        page.goto(address)
        shows(page, "6 suggested")
        drag(page, "1", 2, 4)
        page.keyboard.type("hello\n")
        shows(page, "1 saved")
        drag(page, "1", 3, 4)
        page.evaluate("player.seek(4)")
        press(page, "s")
        shows(page, "2 saved")
        spans = [time for segment in read_labels(path) for time in (segment.start, segment.end)]
        assert spans == pytest.approx([3, 4, 4, 5], abs=0.05)
        press(page, "Delete")
        shows(page, "1 saved")


def test_two_tabs_and_a_killed_server_lose_nothing(page, scene_csv):
    scene_csv.with_suffix(".labels.csv").write_text("start,end,label,person\n14,14.5,old,2\n")
    with served(scene_csv) as (address, server):
        tabs = [page, page.context.new_page()]
        for tab in tabs:
            tab.goto(address)
            shows(tab, "6 suggested")
        press(tabs[0], "n", "a")
        press(tabs[1], "n", "n", "a")
        shows(page, "3 saved")
        server.kill()
        server.wait()
        press(page, "n", "a")
        shows(page, "NOT SAVED YET")
    assert saved(scene_csv) == [("walk", "2"), ("wave", "1"), ("old", "2")]


def test_a_bags_camera_is_shown(page, tmp_path):
    picture = BytesIO()
    needs("matplotlib.image").imsave(picture, np.zeros((48, 64, 3)), format="png")
    kind = "sensor_msgs/msg/CompressedImage"

    def camera(stamp_ns):
        data = np.frombuffer(picture.getvalue(), np.uint8)
        values = {"header": header(stamp_ns, "camera"), "format": "png", "data": data}
        return [("/image/compressed", kind, serialize(kind, values))]

    bag = drivers.write_bag(tmp_path / "in.mcap", drivers.yolo(False), scene(), camera)
    with served(bag) as (address, _):
        page.goto(address)
        shows(page, "6 suggested")
        press(page, "n")
        playwright.expect(page.locator("#picture")).to_have_js_property("naturalWidth", 64)


def test_only_the_printed_address_is_answered(scene_csv):
    with served(scene_csv) as (address, _):
        root = address.rsplit("/", 2)[0]
        assert root.startswith("http://127.0.0.1:") and ask(address)[0] == 200
        assert ask(f"{root}/")[0] == ask(f"{root}/guess/recordings")[0] == 403
        assert ask(address, Host="robot.example")[0] == 403
        assert ask(address, Origin="http://robot.example")[0] == 403
        assert ask(f"{address}recordings/1")[0] == ask(f"{address}page/..%2fserver.py")[0] == 404


@pytest.mark.parametrize(
    "change", [{"label": "kick"}, {"start": 90, "end": 99}, {"end": 1}, {"person": "nobody"}]
)
def test_what_evaluate_would_refuse_is_not_saved(scene_csv, change):
    with served(scene_csv) as (address, _):
        until_read(address)
        status, _ = ask(f"{address}recordings/0/labels", {"remove": [], "add": [WAVE | change]})
    assert status == 422 and scene_csv.with_suffix(".labels.csv").read_text() == LABELS


def test_a_full_disk_keeps_the_labels_and_asks_for_another_try(scene_csv):
    """A limit on the size of files stands in for the disk."""
    import resource

    with served(scene_csv) as (address, server):
        until_read(address)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (10, 10))
        status, body = ask(f"{address}recordings/0/labels", {"remove": [WAVE], "add": []})
    assert (status, json.loads(body)["retry"]) == (503, True)
    assert scene_csv.with_suffix(".labels.csv").read_text() == LABELS
    assert len(list(scene_csv.parent.iterdir())) == 2


def test_the_report_lists_and_plays_each_mistake_and_a_late_report_is_one(
    page, scene_csv, tmp_path
):
    wrong = LABELS.replace("clap", "kick").replace("11.6,14,bend", "10.3,10.6,bend")
    scene_csv = scene_csv.rename(scene_csv.with_stem("<b>hi"))
    scene_csv.with_suffix(".labels.csv").write_text(wrong)
    run("evaluate", scene_csv, "--report", tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto((tmp_path / "report.html").as_uri())
    mistakes = page.locator("#mistakes button")
    assert "<b>hi" in mistakes.first.inner_text() and len(requests) == 1
    page.select_option("#filter", "bend")
    assert mistakes.count() == 1 and "late" in mistakes.inner_text()
    mistakes.click()
    assert page.evaluate("player.playing && player.time > 9 && framesAt(player.time).length > 0")
