"""A month on a robot, sped up.

It has id churn, missed detections, a tracker that freezes, damaged messages, tracker restarts,
clock jumps and lifecycle transitions.
"""

import random
from collections import Counter
from dataclasses import dataclass, field
from typing import Any

import click
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState

from skeleton_action_core.messages.types import serialize
from skeleton_action_core.outputs.replay import FakeKinect
from skeleton_action_core.outputs.topics import ENDED, STARTED, TYPES
from skeleton_action_ros.definitions import message_class

from .common import KinectScene, publish, table
from .ros_rig import Rig, rig

BURSTS = (1, 3, 8, 20, 40)  # frames sent at once; in the longer ones the node falls behind
FROZEN_FRAMES = 20
NOBODY = serialize(FakeKinect.typename, {})


@dataclass
class Outcome:
    frames: int = 0  # that the node counted
    bad_messages: int = 0
    started: int = 0
    unpaired: int = 0
    exit_status: int = -1
    megabytes: list[float] = field(default_factory=list)  # after each tenth


def _watch(client: Rig, outcome: Outcome) -> Counter[tuple[str, str]]:
    """Returns each person's and label's starts less ends, kept up to date."""
    balance = Counter[tuple[str, str]]()
    counted = {"frames": 0, "bad_messages": 0}

    def event(message: Any, change: int) -> None:
        (found,) = message.detections
        balance[found.id, found.results[0].hypothesis.class_id] += change
        outcome.started += change > 0

    def diagnosed(message: Any) -> None:
        for status in message.status:
            for item in (
                status.values if status.name.startswith(client.node.get_namespace()) else ()
            ):
                if item.key in counted:  # the node's counts start again when it is configured
                    grown = int(item.value) - counted[item.key] * (
                        int(item.value) >= counted[item.key]
                    )
                    setattr(outcome, item.key, getattr(outcome, item.key) + grown)
                    counted[item.key] = int(item.value)

    for topic, change in ((STARTED, 1), (ENDED, -1)):
        client.node.create_subscription(
            message_class(TYPES[topic]), topic, lambda m, c=change: event(m, c), 1000
        )
    client.node.create_subscription(
        message_class("diagnostic_msgs/msg/DiagnosticArray"), "/diagnostics", diagnosed, 10
    )
    return balance


def _cycle(client: Rig, service: Any, labels: list[str]) -> None:
    for label in labels:
        future = service.call_async(ChangeState.Request(transition=Transition(label=label)))
        if not (client.wait(future.done, 20) and future.result().success):
            raise RuntimeError(f"the node did not {label}")


def soak(frames: int) -> Outcome:
    rng = random.Random(0)
    scene = KinectScene(1)
    outcome = Outcome()
    person = 0
    with rig(name="soak") as client:
        balance = _watch(client, outcome)
        service = client.node.create_client(ChangeState, "recognizer/change_state")
        client.connect(scene)
        service.wait_for_service(20)
        client.wait(lambda: False, 1)
        index = 0
        while index < frames:
            luck = rng.random()
            person += luck < 0.08
            if luck > 0.96:
                client.publisher.publish(
                    scene.message(index, client.stamp_ns)[: rng.randrange(5, 7000)]
                )
            elif luck > 0.94:
                client.stamp_ns = max(
                    10**9, client.stamp_ns + rng.choice([-1, 1]) * rng.randrange(10**9, 10**15)
                )
            elif luck > 0.9:  # the person is missed for a frame
                client.stamp_ns += scene.period_ns
                client.publisher.publish(NOBODY)
            elif luck > 0.88:  # the tracker freezes
                for _ in range(FROZEN_FRAMES):
                    client.publisher.publish(scene.message(index, client.stamp_ns, person))
            if 10 * index // frames > len(outcome.megabytes):
                outcome.megabytes.append(client.usage()[1])
                _disturb(client, service, len(outcome.megabytes))
                client.connect(scene)
            for _ in range(rng.choice(BURSTS)):
                client.send(scene, index := index + 1, person)
            client.wait(lambda: client.caught_up, 0.5)
        client.wait(lambda: False, 1.1)
        outcome.megabytes.append(client.usage()[1])
        outcome.exit_status = client.stop()
        client.wait(lambda: False, 0.5)
    outcome.unpaired = sum(map(abs, balance.values()))
    return outcome


def _disturb(client: Rig, service: Any, number: int) -> None:
    if number % 2:  # the tracker restarts
        client.node.destroy_publisher(client.publisher)
        client.wait(lambda: False, 1.5 * (number == 3))
        client.publisher = client.advertise()
    elif number % 4:
        _cycle(client, service, ["deactivate", "activate"])
    else:
        client.wait(lambda: False, 1.1)  # for the counts so far
        _cycle(client, service, ["deactivate", "cleanup", "configure", "activate"])


@click.command(help=__doc__)
@click.option("--frames", default=1_000_000)
@click.option("--write", is_flag=True, help="Update docs/benchmarks.md.")
def main(frames: int, write: bool) -> None:
    outcome = soak(frames)
    header = [
        "Frames received",
        "Damaged messages",
        "Actions started",
        "Not ended exactly once",
        "Exit status",
        "MB after each tenth",
    ]
    memory = ", ".join(f"{value:.0f}" for value in outcome.megabytes)
    row = [
        f"{outcome.frames:,}",
        outcome.bad_messages,
        outcome.started,
        outcome.unpaired,
        outcome.exit_status,
        memory,
    ]
    publish("soak", table(header, [row]), write)


if __name__ == "__main__":
    main()
