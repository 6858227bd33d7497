import os
from glob import glob

from setuptools import find_packages, setup

NAME = "skeleton_action_ros"
# The compiled modules of these distributions, such as cv_bridge, need numpy 1.x.
NUMPY = (
    "numpy<2" if os.environ.get("ROS_DISTRO") in ("humble", "iron", "jazzy", "kilted") else "numpy"
)
EXTRAS = {
    "train": [
        "torch>=2.9",
        "onnx>=1.17",
        "onnxscript>=0.5",
        "safetensors",
        "scipy",
        "huggingface_hub",
    ],
    "report": ["jinja2", "matplotlib"],
    "label": ["flask>=2.2"],
    "cluster": ["distributed"],
    # CUDA 12's bindings work with a driver for 12 or for 13; those of 13 find no GPU on 12.
    "tensorrt": ["onnx>=1.17", "cuda-bindings>=12.6,<13"],
}

setup(
    name=NAME,
    version="0.3.0",
    description=(
        "Tells a robot what the people around it are doing, from any body tracker's skeletons"
    ),
    license="Apache-2.0",
    python_requires=">=3.10",
    packages=find_packages(include=["skeleton_action_*"]),
    package_data={"": ["*.yaml", "*.html", "page/*", "layouts/*.yaml", "shipped/*/*", "py.typed"]},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/config", glob("config/*")),
        # As data, so that `ros2 run` finds them while `skeleton-action` stays on the path.
        (f"lib/{NAME}", glob("libexec/*")),
    ],
    install_requires=[
        "apsw",
        "click>=8",
        "mcap",
        "msgspec>=0.19",
        NUMPY,
        "onnxruntime>=1.21",
        "pyyaml",
        "rosbags>=0.11,<0.12",
        "tqdm",
        "zstandard",
    ],
    extras_require={**EXTRAS, "test": ["pytest"]},
    entry_points={"console_scripts": ["skeleton-action = skeleton_action_core.cli.main:main"]},
)
