"""CSV as people and spreadsheets save it."""

import csv
import math
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from datetime import datetime, timezone
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec

from ... import limits
from ...errors import InputError
from ...skeleton.layout import plain_name

TITLE_LINES = 20
BLANKS = frozenset(["", "na", "n/a", "#n/a", "null", "none", "-"])
CLOCK = re.compile(r"(?:(\d+):)?(\d+):([0-5]\d(?:[.,]\d*)?)")
FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")


class NoHeader(InputError):
    def __init__(self, path: Path, expected: str, lines: list[str]) -> None:
        super().__init__(f"{path} has no header line with {expected}")
        self.path = path
        self.lines = lines  # the first ones

    def __reduce__(self) -> tuple[type, tuple[str]]:
        return InputError, (str(self),)


class Table:
    """Rows below the first line that `is_header` accepts. Use it once."""

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], expected: str) -> None:
        self.path = path
        self._lines = self._read_lines()
        above: list[str] = []
        for line in islice(self._lines, TITLE_LINES):
            self.delimiter = max(",;\t|", key=line.count)
            self.columns = [plain_name(cell) for cell in next(self._reader([line]), [])]
            if is_header(self.columns):
                break
            above.append(line)
        else:
            raise NoHeader(path, expected, above)
        while not self.columns[-1]:
            self.columns.pop()
        for name, count in Counter(filter(None, self.columns)).most_common(1):
            if count > 1:
                raise InputError(f"{path} has the column {name} twice")
        self.line = self._header_line = len(above) + 1

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def numbered_rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each line's number and cells. Empty rows are left out, and short ones padded."""
        reader = self._reader(self._lines)
        width = len(self.columns)
        first_name = self.columns[0]
        try:
            for cells in reader:
                self.line = self._header_line + reader.line_num
                if len(cells) != width:
                    cells = self._fitted(cells)
                plainly_data = cells[0][:1].isdigit() and not first_name[:1].isdigit()
                if plainly_data or (any(map(str.strip, cells)) and not self._is_header(cells)):
                    yield self.line, cells
        except csv.Error as error:
            raise InputError(f"{self.place}: {error}") from error

    def _fitted(self, cells: list[str]) -> list[str]:
        width = len(self.columns)
        if any(map(str.strip, cells[width:])):
            raise InputError(
                f"{self.place}: {len(cells)} cells under {width} columns; is a comma unquoted?"
            )
        return cells + [""] * (width - len(cells))

    def records(self) -> Iterator[dict[str, str]]:
        for _, cells in self.numbered_rows():
            yield {name: from_cell(cell) for name, cell in zip(self.columns, cells) if name}

    def number(self, cell: str, column: str) -> float:
        """NaN for an empty cell."""
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if text.lower() in BLANKS:
            return math.nan
        if self.delimiter == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise InputError(
                f"{self.place}: {column} is '{text}', whose comma could mark decimals or thousands"
            )
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise InputError(
                f"{self.place}: {column} is '{text[:40]}', which is not a plain number"
            ) from None

    def seconds(self, cell: str, column: str) -> float:
        """A number, a time such as `1:05.5`, or an ISO date and time."""
        text = cell.strip()
        clock = CLOCK.fullmatch(text)
        if clock:
            hours, minutes, seconds = (float(part.replace(",", ".")) for part in clock.groups("0"))
            return 3600 * hours + 60 * minutes + seconds
        if ":" in text:
            with suppress(msgspec.ValidationError):
                moment = msgspec.convert(text.replace(",", "."), datetime)
                return moment.replace(tzinfo=moment.tzinfo or timezone.utc).timestamp()
        value = math.nan if ":" in text else self.number(cell, column)
        if not math.isfinite(value):
            raise InputError(
                f"{self.place}: {column} is '{cell[:40]}'; it must be a time in seconds, "
                "or like 1:05.5 or 2025-03-01 14:30:05.5"
            )
        return value

    def _is_header(self, cells: list[str]) -> bool:
        """The header comes again where files were joined."""
        return all(plain_name(cell) == name for cell, name in zip(cells, self.columns))

    def _reader(self, lines: Iterable[str]) -> Any:
        return csv.reader(lines, delimiter=self.delimiter, skipinitialspace=True)

    def _read_lines(self) -> Iterator[str]:
        try:
            with self.path.open(encoding="utf-8-sig", newline="") as file:
                for line in iter(partial(file.readline, limits.LINE_CHARACTERS), ""):
                    if len(line) == limits.LINE_CHARACTERS:
                        raise InputError(
                            f"{self.path} has a line of over {limits.LINE_CHARACTERS} characters"
                        )
                    yield line
        except UnicodeDecodeError as error:
            raise InputError(f"{self.path} is not UTF-8 text; save it as 'CSV UTF-8'") from error
        except OSError as error:
            raise InputError(f"{self.path} cannot be read: {error.strerror}") from error


def to_cell(text: str) -> str:
    """Text that a spreadsheet will not take for a formula."""
    return f"'{text}" if text.startswith(FORMULA) else text


def from_cell(cell: str) -> str:
    text = cell.strip()
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA) else text
