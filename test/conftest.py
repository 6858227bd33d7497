import os
import signal

from skeleton_action_ros.loopback import private_network

if number := os.environ.get("PYTEST_XDIST_WORKER", "").removeprefix(
    "gw"
):  # each worker gets a domain of its own
    os.environ["SKELETON_ACTION_DOMAIN_ID"] = str(
        20 + (int(private_network()["ROS_DOMAIN_ID"]) + int(number)) % 80
    )
os.environ.update(private_network(), OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

# A background job ignores these, and so would the processes that tests send them to.
signal.signal(signal.SIGHUP, signal.SIG_DFL)
signal.signal(signal.SIGINT, signal.default_int_handler)

from importlib.util import find_spec

import pytest

if find_spec("hypothesis"):
    from hypothesis import settings

    settings.register_profile(
        "quick", derandomize=True, deadline=None, max_examples=60, database=None
    )
    settings.load_profile("quick")


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture
def scene_csv(tmp_path):
    """The synthetic demo scene as a CSV recording, with its labels."""
    from support import LABELS, scene

    from skeleton_action_core.outputs.csv_writer import write_csv

    path = tmp_path / "data/scene.csv"
    write_csv(path, scene())
    path.with_name("scene.labels.csv").write_text(LABELS)
    return path


@pytest.fixture
def robot():
    from ros_support import robot_session

    with robot_session() as session:
        yield session
