"""The `skeleton-action` command."""

import logging
import os
import signal
import sys
import threading
from importlib import import_module
from typing import Any

import click

from ..errors import UserError
from .output import ARGUMENTS, fail_with

COMMANDS = {
    **dict.fromkeys(["recognize", "demo"], "recognize"),
    **dict.fromkeys(["evaluate", "picture"], "evaluate"),
    **dict.fromkeys(["inspect", "convert"], "recordings"),
    **dict.fromkeys(["engine", "bench"], "runtimes"),
    "train": "train",
    "teach": "teach",
    "label": "label",
}
EXTRAS = {
    **dict.fromkeys(["torch", "onnxscript", "safetensors", "scipy", "huggingface_hub"], "train"),
    **dict.fromkeys(["jinja2", "matplotlib"], "report"),
    "onnx": "train,tensorrt",
    "distributed": "cluster",
    "flask": "label",
    "werkzeug": "label",
}


class _Once(logging.Filter):
    """A recording may be read more than once, but what is wrong with it is said once."""

    def __init__(self) -> None:
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return new


class _Stderr(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        prefix = "Warning: " if record.levelno >= logging.WARNING else ""
        click.echo(prefix + record.getMessage(), err=True)


class _Commands(click.Group):
    """Imports only the command that is run, and gives a user's mistake one message and exit status
    2.
    """

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        return getattr(import_module(f".{COMMANDS[cmd_name]}", __package__), cmd_name)

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.meta[ARGUMENTS] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        handler = _Stderr()
        handler.addFilter(_Once())
        log = logging.getLogger("skeleton_action_core")
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        if threading.current_thread() is threading.main_thread():
            # Leaving by an exception removes unfinished outputs and stops workers.
            before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
            ctx.call_on_close(lambda: signal.signal(signal.SIGTERM, before))
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            fail_with([error])
        except ModuleNotFoundError as error:
            extra = EXTRAS.get(str(error.name).partition(".")[0])
            if not extra:
                raise
            install = f'pip install -c requirements/robot.txt ".[{extra}]"'
            fail_with(
                [UserError(f"this needs {error.name}; in the package's folder, run: {install}")]
            )
        finally:
            log.removeHandler(handler)


@click.group(
    cls=_Commands,
    help="Recognises people's actions in skeleton recordings, and trains the models for it.",
)
@click.version_option(package_name="skeleton_action_ros")
def main() -> None:
    pass


os.environ.setdefault(
    "OPENBLAS_NUM_THREADS", "1"
)  # before numpy loads: the matrices are small, and its pool spins

if __name__ == "__main__":
    main()
