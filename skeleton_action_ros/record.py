"""The `record` executable: prompts a person through their own actions, and saves recordings with labels."""

import time
from dataclasses import replace
from pathlib import Path

import click
from msgspec import structs
from rclpy.node import Node
from rclpy.utilities import remove_ros_args

from skeleton_action_core.cli.options import input_options
from skeleton_action_core.errors import InputError
from skeleton_action_core.skeleton.frame import Frame
from skeleton_action_core.sources.adapters.intake import Intake
from skeleton_action_core.sources.files.labels import label_name
from skeleton_action_core.sources.options import InputOptions
from skeleton_action_core.streaming.prompted import Prompt, RoundStore, script

from .runtime import Process, ros_process
from .transport import Subscriptions, resolve_topic


class Recorder(Node):
    def __init__(self, options: InputOptions) -> None:
        super().__init__("record")
        self.frames: list[Frame] = []  # `arrival_ns` is on the steady clock
        self.problem = ""
        self._intake = Intake(
            structs.replace(options, input_topic=resolve_topic(self, options.input_topic)), time.monotonic()
        )
        self._input = Subscriptions(self, self._receive)
        self.create_timer(0.1, self._tick)

    def _tick(self) -> None:
        self.frames += self._intake.refresh(self._input.graph(self._intake.options.input_topic), time.monotonic())
        self._input.follow(self._intake)
        self.problem = self._input.problem or self._intake.problem or self.problem

    def _receive(self, topic: str, messages: list[bytes]) -> None:
        for data in messages:
            try:
                self.frames += self._intake.frames(topic, data, time.monotonic_ns(), time.monotonic())
            except InputError as error:
                self.problem = str(error)
        self._input.follow(self._intake)


def _await_person(process: Process, node: Recorder) -> bool:
    said, next_word = "", time.monotonic() + 3
    node.frames.clear()
    while process.spin(node, lambda: node.frames or time.monotonic() > next_word):  # noqa: B023
        if any(frame.ids for frame in node.frames):
            return True
        node.frames.clear()
        if time.monotonic() > next_word:
            next_word += 3
            if said != (said := f"Waiting: {node.problem or 'nobody is in view'}"):
                click.echo(said, err=True)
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
        replace(frame, arrival_ns=frame.arrival_ns - start_ns) for frame in node.frames if frame.arrival_ns >= start_ns
    ]


@click.command(help="Prompts for each of ACTIONS, and saves each round in FOLDER as a recording with its labels.")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.argument("actions", nargs=-1, required=True)
@click.option("--subject", default="me", show_default=True, help="Who is performing. Record several people if you can.")
@click.option("--rounds", default=5, show_default=True, type=click.IntRange(1))
@click.option("--seconds", default=3.0, show_default=True, type=click.FloatRange(0.5, 60), help="For each action.")
@click.option("--rest", default=4.0, show_default=True, type=click.FloatRange(0.5, 60), help="Seconds between them.")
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
        store, node = RoundStore(folder, subject, settings.mirrored), Recorder(settings)
        for number in range(rounds):
            if not _await_person(process, node):
                break
            click.echo(f"Round {number + 1} of {rounds}", err=True)
            prompts = script(labels, seconds, rest, seed=number)
            if (frames := _round(process, node, prompts)) is None:
                click.echo("Stopped. The finished rounds are saved.", err=True)
                break
            click.echo(store.save(frames, prompts, rest))
        click.echo(f"Next: skeleton-action train {folder} --from auto --out my-model", err=True)


def main() -> None:
    record(remove_ros_args()[1:])


if __name__ == "__main__":
    main()
