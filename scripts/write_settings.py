"""Writes the parameter file, and the manual's table of parameters, from the settings."""

import json
import re
import textwrap
from pathlib import Path

from skeleton_action_core.settings import AUTOSTART, NODE_SETTINGS

ROOT = Path(__file__).parents[1]
MARK = "<!-- parameters -->"


def parameter_file() -> str:
    lines = ["# Written by scripts/write_settings.py.", "/**:", "  ros__parameters:"]
    for setting in (*NODE_SETTINGS, AUTOSTART):
        choices = f" One of: {', '.join(map(str, setting.choices))}." if setting.choices else ""
        lines += [f"    # {line}" for line in textwrap.wrap(f"{setting.description}.{choices}", 94)]
        lines.append(f"    {setting.name}: {json.dumps(setting.default)}")
    return "\n".join(lines) + "\n"


def parameter_table() -> str:
    rows = ["| Parameter | Default | Meaning |", "| --- | --- | --- |"]
    for setting in (*NODE_SETTINGS, AUTOSTART):
        default = "" if setting.default == "" else f"`{str(setting.default).lower()}`"
        choices = ", ".join(f"`{choice}`" for choice in setting.choices)
        meaning = f"{setting.description}. One of {choices}" if choices else setting.description
        rows.append(f"| `{setting.name}` | {default} | {meaning} |")
    return "\n".join([MARK, *rows, MARK])


if __name__ == "__main__":
    (ROOT / "config/recognizer.yaml").write_text(parameter_file())
    page = ROOT / "docs/node.md"
    page.write_text(re.sub(f"{MARK}.*{MARK}", parameter_table(), page.read_text(), flags=re.S))
