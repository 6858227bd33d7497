"""Draws docs/images/demo.png from what the shipped model says about the synthetic demo scene."""

from pathlib import Path

from matplotlib.figure import Figure

from skeleton_action_core.sources.demo_scene import RATE, demo_frames
from skeleton_action_core.streaming.recognizer import Recognizer

MOMENTS_S = (3.5, 8.0, 12.7)


def main() -> None:
    recognizer = Recognizer("everyday-3d")
    results = list(recognizer.run(demo_frames()))
    figure = Figure((10, 2.9), layout="constrained")
    for axes, seconds in zip(figure.subplots(1, len(MOMENTS_S)), MOMENTS_S):
        for place, person in enumerate(results[round(seconds * RATE)].people):
            colour, (x, _, z) = "gray" if person.label == "idle" else "tab:green", person.body.centre
            for first, second, _ in recognizer.tracks.mapping.bones:
                ends = [point for point in (person.body.points[first], person.body.points[second]) if point]
                across = [1.3 * place + 0.8 * (x - end[0]) + 0.6 * (z - end[2]) for end in ends]  # from a little aside
                axes.plot(across, [end[1] for end in ends], "o-", color=colour, markersize=3)
            axes.text(1.3 * place, 0.85, f"{person.label} {person.confidence:.2f}", color=colour, ha="center", size=13)
        axes.set(xlim=(-0.7, 2), ylim=(-1, 1.1), xticks=[], yticks=[], xlabel=f"{seconds} s", aspect="equal")
    figure.savefig(Path(__file__).parents[1] / "docs/images/demo.png", dpi=80)


if __name__ == "__main__":
    main()
