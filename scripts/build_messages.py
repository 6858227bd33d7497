"""Generates message packages that the ROS wheels lack, into this virtual environment."""

import os
import re
import subprocess
import sys
import sysconfig
import tempfile
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path

import numpy
import yaml

DEFINITIONS = Path(__file__).parents[1] / "skeleton_action_core/messages/definitions.yaml"
PREFIX = Path(sys.prefix)
MANIFEST = """<package format="3"><name>{name}</name><version>0.0.0</version>
<description>Generated</description>
<maintainer email="maintainers@skeleton-action-ros.example">generated</maintainer>
<license>Apache-2.0</license>
<buildtool_depend>ament_cmake</buildtool_depend>
<depend>std_msgs</depend><depend>geometry_msgs</depend>
<member_of_group>rosidl_interface_packages</member_of_group></package>"""
PROJECT = """cmake_minimum_required(VERSION 3.12)
project({name})
foreach(package ament_cmake rosidl_default_generators std_msgs geometry_msgs)
  find_package(${{package}} REQUIRED)
endforeach()
rosidl_generate_interfaces({name} {files} DEPENDENCIES std_msgs geometry_msgs)
ament_package()
"""


def repair_include_folders() -> None:
    """The wheels name the Python and numpy headers of the machine that built them."""
    real = f"{sysconfig.get_path('include')};{numpy.get_include()}"
    for path in PREFIX.glob("share/*/cmake/*_pyExport.cmake"):
        path.write_text(re.sub(r'/opt/python/[^"]*', lambda _: real, path.read_text()))


def build(name: str, messages: dict[str, list[str]]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        source = Path(folder)
        (source / "msg").mkdir()
        for message, fields in messages.items():
            (source / f"msg/{message}.msg").write_text("\n".join(fields))
        (source / "package.xml").write_text(MANIFEST.format(name=name))
        files = " ".join(f"msg/{message}.msg" for message in messages)
        (source / "CMakeLists.txt").write_text(PROJECT.format(name=name, files=files))
        options = [
            f"-DCMAKE_INSTALL_PREFIX={PREFIX}",
            f"-DPython3_EXECUTABLE={sys.executable}",
            "-DBUILD_TESTING=OFF",
        ]
        for arguments in (
            ["-B", "build", *options],
            ["--build", "build", "-j2"],
            ["--install", "build"],
        ):
            done = subprocess.run(["cmake", *arguments], cwd=source, capture_output=True, text=True)
            if done.returncode:
                sys.exit(f"Building {name} failed:\n{done.stdout}{done.stderr}")


def main(names: list[str]) -> None:
    for variable in ("AMENT_PREFIX_PATH", "CMAKE_PREFIX_PATH"):
        os.environ[variable] = os.pathsep.join(
            filter(None, [str(PREFIX), os.environ.get(variable)])
        )
    repair_include_folders()
    packages = yaml.safe_load(DEFINITIONS.read_text())
    with ThreadPoolExecutor(2) as pool:
        list(
            pool.map(
                lambda name: build(name, packages[name]),
                [name for name in names if not find_spec(name)],
            )
        )


if __name__ == "__main__":
    main(sys.argv[1:])
