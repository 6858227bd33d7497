"""The rules about who imports what."""

import ast
from importlib.util import resolve_name

import pytest
from support import ROOT, python

CORE = ROOT / "skeleton_action_core"
LAYERS = """
errors limits storage labels skeleton tracking model messages sources networks backends settings
streaming outputs live datasets evaluation training labelling cli
""".split()  # noqa: SIM905


def imports(path):
    package = ".".join(path.relative_to(ROOT).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


@pytest.mark.parametrize("layer", LAYERS)
def test_the_core_imports_no_ros_and_each_folder_only_those_above_it(layer):
    found = [
        name.split(".")
        for path in [*CORE.glob(f"{layer}.py"), *CORE.glob(f"{layer}/**/*.py")]
        for name in imports(path)
    ]
    assert not [
        top
        for top, *_ in found
        if top.startswith(("rcl", "ament", "launch", "skeleton_action_ros"))
        or top.endswith("_msgs")
    ]
    assert {parts[1] for parts in found if parts[0] == CORE.name} <= set(
        LAYERS[: LAYERS.index(layer) + 1]
    )


def test_recognising_and_evaluating_import_neither_ros_nor_any_extra(scene_csv):
    code = """
import sys
from skeleton_action_core.cli.main import main
for command in ("recognize", "evaluate", "inspect"):
    main([command, sys.argv[1]], standalone_mode=False)
extras = {"torch", "rclpy", "onnx", "scipy", "matplotlib", "jinja2", "tensorrt_rtx", "flask"}
print(extras & sys.modules.keys())"""
    assert python(code, scene_csv).endswith("set()\n")
