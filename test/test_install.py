"""The package as users install it, doing its job outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import CALLER, GREETER, ROOT, VISITOR

pytestmark = pytest.mark.skipif(
    not os.environ.get("REQUIRE_EXTRAS"), reason="installs packages, so only `make test` runs it"
)
OWN = ("PYTHON", "PYTEST", "LD_LIBRARY", "_ROS_WHEELS", "REQUIRE_EXTRAS")
CLEAN = {name: value for name, value in os.environ.items() if not name.startswith(OWN)}
CORE_TESTS = ["layout", "history", "decision", "messages", "live", "model_folder"]


def call(*command, cwd, env=CLEAN):
    done = subprocess.run(list(map(str, command)), cwd=cwd, env=env, capture_output=True, text=True)
    assert done.returncode == 0, (done.stdout + done.stderr)[-3000:]
    return done.stdout


def assert_demo_works(program, cwd, env=CLEAN):
    found = [
        json.loads(line)["label"]
        for line in call(program, "demo", "--json", cwd=cwd, env=env).splitlines()
    ]
    assert sorted(found) == sorted(GREETER + VISITOR + CALLER)


def find_python(*minors):
    """The first that runs, from the path or from pyenv."""
    for minor in minors:
        pyenv = Path(os.environ.get("PYENV_ROOT", Path.home() / ".pyenv")).glob(
            f"versions/3.{minor}.*/bin/python"
        )
        for path in filter(None, [*pyenv, shutil.which(f"python3.{minor}")]):
            if not subprocess.run(
                [path, "-c", "import ensurepip"], capture_output=True, env=CLEAN
            ).returncode:
                return path
    pytest.skip(f"no Python 3.{minors[-1]} is installed")


@pytest.fixture
def source(tmp_path):
    ignored = shutil.ignore_patterns(
        ".*", "data", "build", "install", "log", "*.egg-info", "__pycache__"
    )
    return shutil.copytree(ROOT, tmp_path / "src/skeleton_action_ros", ignore=ignored)


def test_the_readmes_command_keeps_humbles_python_on_numpy_1_and_the_core_passes_there(
    source, tmp_path
):
    call(find_python(10), "-m", "venv", "venv", cwd=tmp_path)
    pip = tmp_path / "venv/bin/pip"
    call(
        pip,
        "install",
        "--no-compile",
        "numpy==1.21.5",
        "pytest",
        "hypothesis",
        "click",
        "tqdm",
        "pyyaml",
        cwd=tmp_path,
    )
    assert (
        "pip install -r skeleton_action_ros/requirements/robot.txt"
        in (ROOT / "README.md").read_text()
    )
    call(pip, "install", "--no-compile", "-r", source / "requirements/robot.txt", cwd=tmp_path)
    for arguments in (
        ["init"],
        ["add", "."],
        ["-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "test"],
    ):
        call("git", *arguments, cwd=source)
    call(pip, "install", f"git+{source.as_uri()}", cwd=tmp_path)
    assert call(
        pip.with_name("python"), "-c", "import numpy; print(numpy.__version__)", cwd=tmp_path
    ).startswith("1.")
    assert_demo_works(pip.with_name("skeleton-action"), tmp_path)
    call(pip.with_name("pytest"), *(f"test/test_{name}.py" for name in CORE_TESTS), cwd=source)


def test_a_wheel_works_on_the_newest_python_without_torch(source, tmp_path):
    call(find_python(14, 13, 12), "-m", "venv", "venv", cwd=tmp_path)
    pip = tmp_path / "venv/bin/pip"
    call(pip, "wheel", "--no-deps", source, cwd=tmp_path)
    call(
        pip,
        "install",
        "--no-compile",
        *tmp_path.glob("*.whl"),
        "pytest",
        "hypothesis",
        cwd=tmp_path,
    )
    assert_demo_works(pip.with_name("skeleton-action"), tmp_path)
    assert "torch" not in call(pip, "list", cwd=tmp_path) and os.access(
        tmp_path / "venv/lib/skeleton_action_ros/recognizer", os.X_OK
    )
    call(pip.with_name("pytest"), *(f"test/test_{name}.py" for name in CORE_TESTS), cwd=source)


def test_colcon_builds_and_tests_it(source, tmp_path):
    call("colcon", "build", cwd=tmp_path, env=os.environ)
    prefix = tmp_path / "install/skeleton_action_ros"
    assert (prefix / "share/skeleton_action_ros/launch/recognizer.launch.py").exists()
    assert os.access(prefix / "lib/skeleton_action_ros/recognizer", os.X_OK)
    (packages,) = prefix.glob(f"lib/python3.{sys.version_info.minor}/*-packages")
    assert (packages / "skeleton_action_core/model/shipped/everyday-2d/model.onnx").exists()
    assert_demo_works(
        prefix / "bin/skeleton-action",
        tmp_path,
        os.environ | {"PYTHONPATH": f"{packages}:{os.environ.get('PYTHONPATH', '')}"},
    )
    alone = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}
    call(
        "colcon",
        "test",
        "--pytest-args",
        "test/test_node.py",
        "-k",
        "stopping_it",
        cwd=tmp_path,
        env=alone,
    )
    assert "3 tests, 0 errors, 0 failures, 0 skipped" in call(
        "colcon", "test-result", cwd=tmp_path, env=os.environ
    )
