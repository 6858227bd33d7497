"""Plain values as text for a terminal."""

import json
import shlex
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import click

ARGUMENTS = "arguments"  # the key under which the context keeps the command line


def text(value: Any) -> str:
    if isinstance(value, Mapping):
        return ", ".join(f"{key} {text(item)}" for key, item in value.items()) or "none"
    if isinstance(value, list | tuple):
        return ", ".join(map(text, value)) or "none"
    if isinstance(value, float):
        return f"{value:.3f}".rstrip("0").rstrip(".")
    shown = "-" if value is None else str(value)
    return "".join(character if character.isprintable() else " " for character in shown)


def fail_with(errors: Sequence[Exception]) -> None:
    """If there are any: shows them, and ends with status 2."""
    if not errors:
        return
    for error in errors:
        click.echo(f"Error: {error}", err=True)
    options = max((getattr(error, "options", ()) for error in errors), key=len)
    if options:
        command = ["skeleton-action", *click.get_current_context().meta.get(ARGUMENTS, ())]
        click.echo(f"  {shlex.join([*command, *options])}", err=True)
    sys.exit(2)


def show_table(rows: Iterable[Sequence[Any]]) -> None:
    cells = [list(map(text, row)) for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    for row in cells:
        click.echo("  ".join(cell.ljust(width) for cell, width in zip(row, widths)).rstrip())


def show_facts(facts: Mapping[str, Any], as_json: bool = False) -> None:
    if as_json:
        click.echo(json.dumps(facts, default=str))
    else:
        show_table((key.replace("_", " "), value) for key, value in facts.items())
