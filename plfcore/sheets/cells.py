"""Splitting a file into lines of clean cells, in each of the ways that it could be meant."""

import csv
import io
import math
import re
import unicodedata
import zipfile
from collections.abc import Iterable
from os import PathLike
from typing import NamedTuple

from plfcore.errors import UserError
from plfcore.location import Location

Path = str | PathLike[str] | Location
#: A line number and that line's cells.
Line = tuple[int, list[str]]

#: The start of a cell that a spreadsheet would compute, after any apostrophes that keep it text. A sign alone is none.
FORMULA = re.compile(r"'*[=+\-@]\s*\S")
#: A first line by which a file tells Excel its separator.
_SEPARATOR_HINT = re.compile(r'"?sep=."?\n', re.IGNORECASE)
_SPACES = re.compile("[ \xa0\u2007\u2009\u202f]+")
_INVISIBLE = re.compile("[\x00\u200b\ufeff]|\x1b\\[[0-9;]*m")


class Reading(NamedTuple):
    """A worksheet, or a text file as one separator splits it."""

    lines: list[Line]
    separator: str = ""
    #: From this line on, each has the separator equally often and no space after it, as a spreadsheet saves them.
    regular_from: float = math.inf


def suffix(where: Location) -> str:
    return str(where).rpartition(".")[2].lower()


def _tidy(lines: Iterable[Line]) -> list[Line]:
    """The lines that hold anything, with clean cells and no empty cells at the end."""
    kept = []
    for number, raw in lines:
        cells = [unicodedata.normalize("NFC", _SPACES.sub(" ", _INVISIBLE.sub("", cell))).strip() for cell in raw]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append((number, cells))
    return kept


def readings_of(where: Location, spaces: bool = False, comments: bool = False) -> list[Reading]:
    if suffix(where) in ("xls", "ods", "numbers"):
        raise UserError(f"{where} is in a format that cannot be read. Save it as xlsx, or as UTF-8 CSV.")
    return _xlsx_readings(where) if suffix(where) == "xlsx" else _text_readings(where, spaces, comments)


def _text_readings(where: Location, spaces: bool, comments: bool) -> list[Reading]:
    """The file as each separator would split it, likeliest first."""
    skipped = ("```", "# ") if comments else ("```",)
    lines = ["\n" if line.startswith(skipped) else line for line in io.StringIO(where.read_text(), newline=None)]
    if lines and _SEPARATOR_HINT.fullmatch(lines[0]):
        lines[0] = "\n"
    text = "".join(lines)
    separators = [mark for mark in "\t;," + " " * spaces if mark == "\t" or mark in text]
    readings = []
    for separator in separators:
        split = _split(lines, separator)
        readings.append(Reading(_tidy(split), separator, _regular_from(lines, split, separator)))
    return readings


def _regular_from(lines: list[str], split: list[Line], separator: str) -> float:
    widths = {number: len(cells) for number, cells in split if any(map(str.strip, cells))}
    last = widths[max(widths)] if widths else 1
    odd = (number for number, width in widths.items() if width != last or f"{separator} " in lines[number - 1])
    return max(odd, default=0) + 1 if last > 1 else math.inf


def _split(lines: list[str], separator: str) -> list[Line]:
    """Quotes enclose cells where they pair up as a spreadsheet writes them. On any other line they are text."""
    split: list[Line] = []
    start = 0
    while start < len(lines):
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))), delimiter=separator, skipinitialspace=True, strict=True
        )
        try:
            cells, length = next(reader), reader.line_num
            swallowed_rows = any(
                cell.startswith(("\n", "\t")) or ("\n" in cell and "\t" in cell) for cell in cells if length > 1
            )
        except csv.Error:
            swallowed_rows = True
        if swallowed_rows:
            cells, length = lines[start].split(separator), 1
        split.append((start + 1, [cell[1:] if cell[:1] == "'" and FORMULA.match(cell) else cell for cell in cells]))
        start += length
    return split


def _xlsx_readings(where: Location) -> list[Reading]:
    """Each worksheet of the workbook."""
    import openpyxl

    try:
        book = openpyxl.load_workbook(io.BytesIO(where.read_bytes()), data_only=True)
    except (zipfile.BadZipFile, KeyError, OSError):
        raise UserError(f"{where} is not an xlsx workbook. Save it again as xlsx, or name it .csv or .tsv.") from None
    return [
        Reading(_tidy(enumerate((["" if cell is None else str(cell) for cell in row] for row in sheet.values), 1)))
        for sheet in book.worksheets
    ]
