"""The `record` executable: prompts a person through their own actions, and saves recordings with
labels.
"""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import click
from msgspec import structs
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from skeleton_action_core.cli.options import input_options
from skeleton_action_core.datasets.prompted import Prompt, RoundStore, script
from skeleton_action_core.errors import InputError
from skeleton_action_core.labels import label_name
from skeleton_action_core.live.intake import LiveInput
from skeleton_action_core.skeleton.frame import Frame
from skeleton_action_core.sources.options import InputOptions

from .definitions import installed_definitions
from .runtime import Process, ros_process
from .transport import Subscriptions, resolve_topic

WAITING_S = 3.0
MORE_TRIES = 2  # for an action whose attempt was doubtful


class Recorder(Node):
    def __init__(self, options: InputOptions) -> None:
        super().__init__("record")
        self.frames: list[Frame] = []  # `arrival_ns` is on the steady clock
        self.problem = ""
        options = structs.replace(options, input_topic=resolve_topic(self, options.input_topic))
        self._source = LiveInput(options, time.monotonic(), installed_definitions)
        self._input = Subscriptions(self, self._receive)
        self.create_timer(0.1, self._tick)

    def _tick(self) -> None:
        graph = self._input.graph(self._source.options.input_topic)
        self.frames += self._source.refresh(graph, time.monotonic())
        self._input.follow(self._source)
        self.problem = self._input.problem or self._source.problem or self.problem

    def _receive(self, topic: str, messages: list[bytes]) -> None:
        for data in messages:
            try:
                self.frames += self._source.frames(
                    topic, data, time.monotonic_ns(), time.monotonic()
                )
            except InputError as error:
                self.problem = str(error)
        self._input.follow(self._source)


def _await_person(process: Process, node: Recorder) -> bool:
    said = ""
    next_word = time.monotonic() + WAITING_S
    node.frames.clear()
    while process.spin(node, lambda: node.frames or time.monotonic() > next_word):  # noqa: B023
        if any(frame.ids for frame in node.frames):
            return True
        node.frames.clear()
        if time.monotonic() > next_word:
            next_word += WAITING_S
            text = f"Waiting: {node.problem or 'nobody is in view'}"
            if text != said:
                click.echo(text, err=True)
            said = text
    return False


def _round(process: Process, node: Recorder, prompts: list[Prompt]) -> list[Frame] | None:
    """None if it was interrupted."""
    node.frames.clear()
    start_ns = due_ns = time.monotonic_ns()
    for prompt in prompts:
        click.echo(("\a" if prompt.text.startswith("NOW") else "") + f"  {prompt.text}", err=True)
        due_ns += round(prompt.seconds * 1e9)
        if not process.spin(node, lambda: time.monotonic_ns() >= due_ns, 0.02):  # noqa: B023
            return None
    return [
        replace(frame, arrival_ns=frame.arrival_ns - start_ns)
        for frame in node.frames
        if frame.arrival_ns >= start_ns
    ]


def _save_round(
    process: Process,
    node: Recorder,
    store: RoundStore,
    labels: list[str],
    make_script: Callable[..., list[Prompt]],
) -> bool:
    """Asks again for the actions that were doubtful. False if it was interrupted."""
    for tries in range(1 + MORE_TRIES):
        prompts = make_script(labels, fidget=not tries)
        frames = _round(process, node, prompts)
        if frames is None:
            return False
        saved = store.save(frames, prompts)
        click.echo(saved.path)
        sequel = "Once more." if tries < MORE_TRIES else "It is left out of this round."
        for attempt in saved.doubtful:
            click.echo(f"That {attempt.label} cannot be used: {attempt.doubt}. {sequel}", err=True)
        labels = [attempt.label for attempt in saved.doubtful]
        if not labels:
            break
    return True


@click.command(
    help=(
        "Prompts for each of ACTIONS, and saves each round in FOLDER as a recording with its"
        " labels."
    )
)
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("actions", nargs=-1, required=True)
@click.option(
    "--subject",
    default="me",
    show_default=True,
    help="Who is performing. Record several people if you can.",
)
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1))
@click.option(
    "--seconds",
    default=3.0,
    show_default=True,
    type=click.FloatRange(0.5, 60),
    help="For each action.",
)
@click.option(
    "--rest",
    default=4.0,
    show_default=True,
    type=click.FloatRange(0.5, 60),
    help="Seconds between them.",
)
@input_options(InputOptions)
def record(
    folder: Path,
    actions: tuple[str, ...],
    subject: str,
    rounds: int,
    seconds: float,
    rest: float,
    settings: InputOptions,
) -> None:
    with ros_process() as process:
        labels = [label_name(action.strip(), "ACTIONS") for action in actions]
        store = RoundStore(folder, subject, settings.mirrored)
        node = Recorder(settings)
        for number in range(rounds):
            if not _await_person(process, node):
                break
            click.echo(f"Round {number + 1} of {rounds}", err=True)
            make_script = partial(script, seconds=seconds, rest_s=rest, seed=number)
            if not _save_round(process, node, store, labels, make_script):
                click.echo("Stopped. The finished rounds are saved.", err=True)
                break
        click.echo(f"Next: skeleton-action teach {folder} --out my-model", err=True)


def main() -> None:
    record(remove_ros_args()[1:])


if __name__ == "__main__":
    main()
