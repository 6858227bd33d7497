"""From publishing a skeleton to receiving its action, and what the node costs."""

import time
from contextlib import ExitStack
from statistics import median

import click

from . import peers
from .common import KinectScene, publish, table
from .ros_rig import NODE, Rig, rig

ROUNDS = 4
FRAMES = 50


def at_30_hz(client: Rig, scene: KinectScene, frames: int) -> list[float]:
    """At a camera's pace, so that caches go as cold between frames as they do on a robot."""
    client.connect(scene)
    times = []
    for index in range(frames):
        due = time.perf_counter() + 1 / 30
        times.append(client.round_trip(scene, 40 + index))
        client.wait(lambda: False, due - time.perf_counter())
    return [seconds for seconds in times[3:] if seconds]


def latencies(write: bool) -> None:
    commands = {"ours": NODE} | {
        name: ["-m", "benchmarks.baseline_nodes", name]
        for name in ["bare"] + ["usual"] * peers.installed()
    }
    rows = []
    with ExitStack() as stack:
        clients = {
            name: stack.enter_context(rig(command, name)) for name, command in commands.items()
        }
        for people in (1, 6):
            scene = KinectScene(people)
            times = {name: [] for name in clients}
            for client in clients.values():
                client.connect(scene)
                client.wait(lambda: False, 2)
            for _ in range(ROUNDS):
                for name, client in clients.items():
                    times[name] += at_30_hz(client, scene, 8 if name == "usual" else FRAMES)
            ms = {name: 1e3 * median(values) for name, values in times.items()}
            usual = (
                [f"{ms['usual']:.0f}", f"{ms['usual'] / ms['ours']:.0f}x"]
                if "usual" in ms
                else ["not installed", ""]
            )
            rows.append(
                [
                    people,
                    f"{ms['ours']:.2f}",
                    f"{ms['bare']:.2f}",
                    f"{ms['ours'] / ms['bare']:.2f}x",
                    *usual,
                ]
            )
    publish(
        "latency",
        table(
            [
                "People",
                "Ours, ms",
                "Bare node, ms",
                "Ours / bare",
                "Usual design, ms",
                "Usual / ours",
            ],
            rows,
        ),
        write,
    )


def costs(write: bool) -> None:
    scenes = {people: KinectScene(people) for people in (1, 5, 20, 100)}
    with rig() as client:
        client.connect(scenes[1])
        ready_s = client.answered_at - client.began
        rows = []
        for people, scene in {**scenes, 0: None}.items():
            client.wait(lambda: False, 1.5)
            cpu_s, _ = client.usage()
            answers = client.answers
            began = time.perf_counter()
            for index in range(150):
                if scene:
                    client.send(scene, index)
                client.wait(lambda: False, began + (index + 1) / 30 - time.perf_counter())
            later_s, megabytes = client.usage()
            sent = 150 * bool(scene)
            rows.append(
                [
                    people or "no input",
                    f"{20 * (later_s - cpu_s):.1f}",
                    f"{client.answers - answers} of {sent}",
                    f"{megabytes:.0f}",
                ]
            )
    text = table(["People at 30 Hz", "% of a core", "Frames answered", "MB"], rows)
    publish(
        "costs", f"{text}\n\nFrom starting the process to the first answer: {ready_s:.2f} s.", write
    )


@click.command(help=__doc__)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(write: bool) -> None:
    latencies(write)
    costs(write)


if __name__ == "__main__":
    main()
