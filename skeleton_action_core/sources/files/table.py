"""CSV as people and spreadsheets save it."""

import csv
import math
import re
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ... import limits
from ...errors import InputError
from ...skeleton.layout import plain_name

TITLE_LINES = 20
BLANKS = frozenset(["", "na", "n/a", "#n/a", "null", "none", "-"])
FORMULA = ("=", "+", "-", "@", "\t", "\r", "'")


class Table:
    """Rows below the first line that `is_header` accepts. Use it once."""

    def __init__(self, path: Path, is_header: Callable[[list[str]], bool], expected: str) -> None:
        self.path = path
        self._lines = self._read_lines()
        for self._skipped, line in enumerate(islice(self._lines, TITLE_LINES)):  # noqa: B020
            self.delimiter = max(",;\t|", key=line.count)
            self.columns = [plain_name(cell) for cell in next(self._reader([line]), [])]
            if is_header(self.columns):
                break
        else:
            raise InputError(f"{path} has no header line with {expected}")
        while not self.columns[-1]:
            self.columns.pop()
        if repeated := [name for name in self.columns if name and self.columns.count(name) > 1]:
            raise InputError(f"{path} has the column {repeated[0]} twice")
        self.line = self._skipped + 1

    @property
    def place(self) -> str:
        return f"{self.path}, line {self.line}"

    def __iter__(self) -> Iterator[list[str]]:
        """Rows that are not empty, padded to the header's length."""
        reader, width = self._reader(self._lines), len(self.columns)
        try:
            for cells in reader:
                self.line = self._skipped + 1 + reader.line_num
                if any(map(str.strip, cells[width:])):
                    raise InputError(f"{self.place}: {len(cells)} cells under {width} columns; is a comma unquoted?")
                if any(map(str.strip, cells)) and not self._is_header(cells):
                    yield cells + [""] * (width - len(cells))
        except csv.Error as error:
            raise InputError(f"{self.place}: {error}") from error

    def records(self) -> Iterator[dict[str, str]]:
        return ({name: from_cell(cell) for name, cell in zip(self.columns, cells)} for cells in self)

    def number(self, cell: str, column: str) -> float:
        """NaN for an empty cell."""
        text = cell.strip().replace("\N{MINUS SIGN}", "-")
        if text.lower() in BLANKS:
            return math.nan
        if self.delimiter == "," and re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise InputError(f"{self.place}: {column} is '{text}', whose comma could mark decimals or thousands")
        try:
            return float(text.replace(",", "."))
        except ValueError:
            raise InputError(f"{self.place}: {column} is '{text[:40]}', which is not a plain number") from None

    def seconds(self, cell: str, column: str) -> float:
        if not abs(value := self.number(cell, column)) < 9e9:
            raise InputError(f"{self.place}: {column} is '{cell[:40]}'; it must be a time in seconds")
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
                        raise InputError(f"{self.path} has a line of over {limits.LINE_CHARACTERS} characters")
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


def person_id(text: str) -> str:
    """Spreadsheets and pandas write the id 3 as 3.0, and trackers write -1 for no id."""
    text = re.sub(r"^(-?\d+)[.,]0+$", r"\1", text)
    return "" if text.lower() in BLANKS or text in ("-1", "nan", "NaN") else text
