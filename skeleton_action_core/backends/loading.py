"""Imports ONNX Runtime, unless that would end the process.

On ARM its releases after 1.18.1 can abort while some CPU cores are offline, as they are in a Jetson
Orin's lower power modes. An abort cannot be caught, so there it is first tried in another process.
"""

import platform
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from ..errors import BackendError
from ..model.folder import ONNX, SHIPPED, shipped_name

OFFLINE_CORES = Path("/sys/devices/system/cpu/offline")
TRIAL = "import onnxruntime, sys; onnxruntime.InferenceSession(sys.argv[1]); print('alive')"


@cache
def load_onnxruntime() -> Any:
    at_risk = platform.machine() == "aarch64" and OFFLINE_CORES.exists()
    cores = OFFLINE_CORES.read_text().strip() if at_risk else ""
    if cores and not _survives():
        raise BackendError(
            f"this ONNX Runtime aborts while CPU cores are offline ({cores}). Choose a power mode "
            "that has every core on, with nvpmodel, or run: pip install onnxruntime==1.18.1"
        )
    return import_module("onnxruntime")


def _survives() -> bool:
    command = [sys.executable, "-c", TRIAL, str(SHIPPED / shipped_name(3) / ONNX)]
    trial = subprocess.run(command, capture_output=True)
    return trial.returncode >= 0 or b"alive" in trial.stdout
