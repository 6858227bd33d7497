"""Draws docs/images/demo.png from what the shipped model says about the synthetic demo scene."""

from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from skeleton_action_core import Person, Recognizer
from skeleton_action_core.sources.demo_scene import RATE, demo_frames

MOMENTS_S = (3.8, 8.4, 12.9)
DEPTH_SLANT = 0.45  # the figures are seen from a little aside
PLACES = {"2": 0.0, "1": 1.25, "3": 2.9}
RAY_M = 0.7


def draw(axes: Axes, person: Person) -> None:
    colour = {"idle": "gray", "fall": "tab:red"}.get(person.label, "tab:green")
    middle_x, _, middle_z = person.body.centre

    def across(point: tuple[float, ...] | list[float]) -> float:
        return PLACES[person.id] + middle_x - point[0] + DEPTH_SLANT * (middle_z - point[2])

    for bone in person.body.mapping.bones:
        ends = [
            end for end in (person.body.points[bone.upper], person.body.points[bone.lower]) if end
        ]
        axes.plot(
            list(map(across, ends)), [end[1] for end in ends], "o-", color=colour, markersize=2
        )
    ray = person.pointing
    if ray:
        tip = [start + RAY_M * step for start, step in zip(ray.origin, ray.direction)]
        arrow = {"arrowstyle": "->", "color": "tab:orange"}
        axes.annotate(
            "", (across(tip), tip[1]), (across(ray.origin), ray.origin[1]), arrowprops=arrow
        )
    caption = f"{person.label}\n{person.posture}"
    axes.text(PLACES[person.id], 1.0, caption, color=colour, ha="center", size=11)


def main() -> None:
    results = list(Recognizer().run(demo_frames()))
    figure = Figure((12, 2.6), layout="constrained")
    for axes, seconds in zip(figure.subplots(1, len(MOMENTS_S)), MOMENTS_S):
        for person in results[round(seconds * RATE)].people:
            draw(axes, person)
        axes.set(xlim=(-0.6, 4.3), ylim=(-1.15, 1.55), xticks=[], yticks=[], aspect="equal")
        axes.set_xlabel(f"{seconds} s")
    figure.savefig(Path(__file__).parents[1] / "docs/images/demo.png", dpi=80)


if __name__ == "__main__":
    main()
