"""The `skeleton-action` command."""

import logging
import os
import sys
from importlib import import_module
from typing import Any

import click

from ..errors import UserError

COMMANDS = {
    **dict.fromkeys(["recognize", "demo"], "recognize"),
    **dict.fromkeys(["evaluate", "picture"], "evaluate"),
    **dict.fromkeys(["inspect", "convert"], "recordings"),
    **dict.fromkeys(["engine", "bench"], "runtimes"),
    "train": "train",
}
EXTRAS = {
    **dict.fromkeys(["torch", "onnxscript", "safetensors", "scipy", "huggingface_hub"], "train"),
    **dict.fromkeys(["jinja2", "matplotlib"], "report"),
    "onnx": "train,tensorrt",
    "distributed": "cluster",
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
        click.echo(("Warning: " if record.levelno >= logging.WARNING else "") + record.getMessage(), err=True)


class _Commands(click.Group):
    """Imports only the command that is run, and gives a user's mistake one message and exit status 2."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f".{COMMANDS[cmd_name]}", __package__), cmd_name) if cmd_name in COMMANDS else None

    def invoke(self, ctx: click.Context) -> Any:
        handler, log = _Stderr(), logging.getLogger("skeleton_action_core")
        handler.addFilter(_Once())
        log.addHandler(handler)
        log.setLevel(logging.INFO)
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (UserError, OSError) as error:
            message = str(error)
        except ModuleNotFoundError as error:
            if not (extra := EXTRAS.get(str(error.name).partition(".")[0])):
                raise
            message = f'this needs {error.name}; in the package\'s folder, run: pip install ".[{extra}]"'
        finally:
            log.removeHandler(handler)
        click.echo(f"Error: {message}", err=True)
        sys.exit(2)


@click.group(cls=_Commands, help="Recognises people's actions in skeleton recordings, and trains the models for it.")
@click.version_option(package_name="skeleton_action_ros")
def main() -> None:
    pass


os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # before numpy loads: the matrices are small, and its pool spins

if __name__ == "__main__":
    main()
