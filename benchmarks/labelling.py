"""The labelling page on an hour of three synthetic people, in headless Chromium."""

import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import click
import numpy as np
from playwright.sync_api import Page, sync_playwright

from skeleton_action_core.outputs.bag_writer import bag_writer
from skeleton_action_core.outputs.replay import FakeKinect

from .common import COMMAND, KinectScene, publish, table

HOUR_S = 3600
HAS_POSES = "frames.framesAt(player.time)?.length > 0"
FRAMES_A_SECOND = """() => new Promise((done) => {
    const start = performance.now();
    let count = 0;
    const tick = (now) => {
        count += 1;
        if (now - start > 3000) done(count / 3);
        else requestAnimationFrame(tick);
    };
    player.play();
    requestAnimationFrame(tick);
})"""


def write_hour(bag: Path) -> None:
    scene = KinectScene(3)
    with bag_writer(bag) as add:
        for index in range(30 * HOUR_S):
            stamp_ns = 10**18 + index * scene.period_ns
            add(FakeKinect.topic, FakeKinect.typename, stamp_ns, scene.message(index, stamp_ns))


def until(page: Page, condition: str) -> float:
    """The page forbids the code that Playwright's own waiting would run in it."""
    while not page.evaluate(condition):
        time.sleep(0.01)
    return time.perf_counter()


def jump_ms(page: Page, seconds: float) -> float:
    began = time.perf_counter()
    page.evaluate(f"player.seek({seconds})")
    return 1e3 * (until(page, HAS_POSES) - began)


def measure(page: Page, recording: Path) -> list[str]:
    began = time.perf_counter()
    command = [*COMMAND, "label", recording, "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            page.goto(server.stdout.readline())
            opened_s = until(page, f"{HAS_POSES} && state.duration > 0") - began
            suggested_s = until(page, "state.suggestions.length > 0") - began
            finished_s = until(page, "!state.progress") - began
            places = np.random.default_rng(0).uniform(60, HOUR_S - 60, 20)
            jump = median(jump_ms(page, seconds) for seconds in places)
            page.evaluate("timeline.zoom(1000)")
            rate = page.evaluate(FRAMES_A_SECOND)
        finally:
            server.kill()
    figures = [f"{opened_s:.1f}", f"{suggested_s:.1f}", f"{finished_s:.0f}"]
    return [*figures, f"{jump:.0f}", f"{rate:.0f}"]


@click.command(help=__doc__)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(write: bool) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as driver:
        bag = Path(folder) / "hour.mcap"
        csv = Path(folder) / "table.csv"
        write_hour(bag)
        subprocess.run([*COMMAND, "convert", bag, csv], check=True)
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        rows = [[path.suffix, *measure(browser.new_page(), path)] for path in (bag, csv)]
    header = ["Recording", "Skeletons shown, s", "First suggestion, s", "All suggestions, s"]
    publish("labelling", table([*header, "A jump, ms", "Frames drawn a second"], rows), write)


if __name__ == "__main__":
    main()
