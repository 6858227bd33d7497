"""Networks against their peers, adapters against rclpy, and whole commands.

Each table comes from one run.
"""

import os
import re
import subprocess
import sys
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import get_args

import click
import numpy as np

from skeleton_action_core.backends.onnx_runtime import OnnxGraph
from skeleton_action_core.backends.probes import probe_windows
from skeleton_action_core.model.folder import ONNX, load_model
from skeleton_action_core.model.spec import NetworkName, NetworkSettings
from skeleton_action_core.outputs.bag_writer import bag_writer
from skeleton_action_core.outputs.replay import FakeKinect
from skeleton_action_core.sources.adapters.topic_reader import TopicReader
from skeleton_action_core.sources.options import InputOptions

from .common import COMMAND, RESULTS, ROOT, KinectScene, crowd, medians, publish, table


def _peer_call(graph: bytes) -> Callable[[], object]:
    session = OnnxGraph(graph).session
    rng = np.random.default_rng(0)
    inputs = {
        port.name: rng.random([n if isinstance(n, int) else 1 for n in port.shape], "f4")
        for port in session.get_inputs()
    }
    return partial(session.run, None, inputs)


def networks(peer_files: tuple[Path, ...], write: bool) -> None:
    import torch
    from msgspec.structs import replace

    from skeleton_action_core.networks.network import ActionNetwork
    from skeleton_action_core.training.export import export_onnx

    from . import peers

    model = load_model("everyday-3d")
    plain = replace(model.spec, postures=(), embedding=0)
    specs = {
        name: replace(plain, network=NetworkSettings(name=name)) for name in get_args(NetworkName)
    }
    graphs = {name: export_onnx(ActionNetwork(spec), spec) for name, spec in specs.items()}
    graphs["everyday-3d"] = model.read(ONNX)
    calls = {
        name: partial(OnnxGraph(graph).run, *probe_windows(model.spec, 1))
        for name, graph in graphs.items()
    }
    calls |= {path.stem: _peer_call(path.read_bytes()) for path in peer_files}
    warnings.simplefilter("ignore")
    for name in peers.PEERS if peers.installed() else ():
        peer = peers.Peer(name)
        program = torch.onnx.export(
            peer, (torch.zeros(1, 1, peer.frames, peers.JOINTS, 3),), verbose=False
        )
        calls[name] = _peer_call(program.model_proto.SerializeToString())
    times = medians(calls)
    rows = [
        [name, f"{1e3 * seconds:.3g}", f"{seconds / times['semn']:.1f}x"]
        for name, seconds in times.items()
    ]
    publish("networks", table(["Network", "ms a window", "Against `semn`"], rows), write)


def adapters(write: bool) -> None:
    """On the tests' fake drivers, as messages change from one frame to the next."""
    from rclpy.serialization import deserialize_message

    from skeleton_action_ros.definitions import message_class

    sys.path.append(str(ROOT / "test"))
    import drivers

    rows = []
    for name in ("kinect", "zed_38", "yolo_2d", "yolo_3d", "ros4hri", "pose_array", "cloud_3d"):
        (driver, options) = (drivers.SOLID | drivers.FLAT)[name]
        row = [name]
        for people in (1, 5):
            messages = [
                message for _, step in drivers.sent(driver, crowd(people)[:60]) for message in step
            ]
            feed = TopicReader(*messages[0][:2], InputOptions(**options))
            typed = [(data, message_class(kind)) for _, kind, data in messages]
            times = medians(
                {
                    "ours": lambda: [feed.frames(topic, data, 0) for topic, _, data in messages],  # noqa: B023
                    "rclpy": lambda: [deserialize_message(*pair) for pair in typed],  # noqa: B023
                },
                0.05,
            )
            row += [f"{1e6 * times['ours'] / 60:.0f}", f"{times['rclpy'] / times['ours']:.1f}x"]
        rows.append(row)
    publish(
        "adapters",
        table(
            [
                "Adapter",
                "One person, µs a frame",
                "rclpy / ours",
                "Five people, µs",
                "rclpy / ours",
            ],
            rows,
        ),
        write,
    )


def _whole_process(*arguments: object) -> tuple[float, float]:
    """Seconds and peak megabytes, on one core."""
    began = time.perf_counter()
    command = ["taskset", "-c", str(min(os.sched_getaffinity(0))), *COMMAND, *map(str, arguments)]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = 0
    while child.poll() is None:
        peak = max(
            [
                peak,
                *map(
                    int,
                    re.findall(r"VmHWM:\s*(\d+)", Path(f"/proc/{child.pid}/status").read_text()),
                ),
            ]
        )
        time.sleep(0.01)
    if child.returncode:
        raise RuntimeError(f"{command} failed")
    return time.perf_counter() - began, peak / 1e3


def commands(write: bool) -> None:
    scene = KinectScene(1)
    rows = {}
    for minutes in (5, 50):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            bag = folder / "bag"
            csv = folder / "table.csv"
            with bag_writer(bag) as add:
                for index in range(minutes * 1800):
                    stamp_ns = 10**18 + index * scene.period_ns
                    add(
                        FakeKinect.topic,
                        FakeKinect.typename,
                        stamp_ns,
                        scene.message(index, stamp_ns),
                    )
            (folder / "bag.labels.csv").write_text("start,end,label\n1.5,5.1,wave\n")
            runs = {
                "`recognize` a bag": ("recognize", bag),
                "`evaluate` a bag": ("evaluate", bag),
                "`inspect` a bag": ("inspect", bag),
                "`convert` a bag to CSV": ("convert", bag, csv),
                "`recognize` a CSV": ("recognize", csv),
                "`evaluate --report`": ("evaluate", bag, "--report", folder / "report.html"),
                "`recognize --out-bag`": ("recognize", bag, "--out-bag", folder / "out"),
                "`convert` a CSV to a bag": ("convert", csv, folder / "again"),
            }
            for title, arguments in list(runs.items())[: None if minutes == 5 else 2]:
                seconds, megabytes = _whole_process(*arguments)
                rows.setdefault(title, [title, "", "", "", ""])
                column = 1 if minutes == 5 else 3
                rows[title][column : column + 2] = (
                    f"{60 * minutes / seconds:.0f}x",
                    f"{megabytes:.0f}",
                )
    publish(
        "commands",
        table(["Command", "5 minutes: times real time", "MB", "50 minutes", "MB"], rows.values()),
        write,
    )


def plot(accuracies: tuple[str, ...]) -> None:
    """From the page's own tables."""
    from matplotlib.figure import Figure

    page = RESULTS.read_text()
    known = {"semn": float(re.search(r"\| UTD-MHAD \| ([\d.]+)", page)[1])} | {
        a.split("=")[0]: float(a.split("=")[1]) for a in accuracies
    }
    figure = Figure((6, 3.4), layout="constrained")
    axes = figure.subplots()
    for name, accuracy in known.items():
        milliseconds = float(re.search(rf"\| {re.escape(name)} \| ([\d.e+]+) \|", page)[1])
        axes.plot(milliseconds, accuracy, "o", color="tab:blue" if name == "semn" else "gray")
        axes.annotate(
            name, (milliseconds, accuracy), (0, 7), textcoords="offset points", ha="center"
        )
    axes.set(
        xscale="log", xlabel="ms a window, ONNX Runtime on one core", ylabel="UTD-MHAD top-1, %"
    )
    axes.margins(0.12, 0.2)
    figure.savefig(RESULTS.with_name("images") / "accuracy-latency.png", dpi=90)


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(["networks", "adapters", "commands", "plot"]))
@click.option(
    "--peer",
    "peer_files",
    multiple=True,
    type=click.Path(exists=True, path_type=Path),
    help="An ONNX file.",
)
@click.option(
    "--accuracy",
    "accuracies",
    multiple=True,
    metavar="PEER=PERCENT",
    help="On UTD-MHAD, for the plot.",
)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(
    parts: tuple[str, ...], peer_files: tuple[Path, ...], accuracies: tuple[str, ...], write: bool
) -> None:
    steps = {
        "networks": partial(networks, peer_files),
        "adapters": adapters,
        "commands": commands,
        "plot": lambda _: plot(accuracies),
    }
    for part in parts or ("networks", "adapters", "commands"):
        steps[part](write)


if __name__ == "__main__":
    main()
