"""Printing rows: aligned for people, as TSV or JSON for programs, and as a workbook for spreadsheets."""

import json
import math
import os
import re
import shutil
import sys
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from datetime import datetime
from decimal import Decimal
from itertools import chain
from typing import TYPE_CHECKING, Any, NoReturn

from plfjobs.cli.options import Format

if TYPE_CHECKING:
    import pyarrow as pa

Row = Mapping[str, Any]

#: Characters that would end a cell or a line, or that a terminal would obey.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_NARROWEST = 20
#: A spreadsheet keeps 15 digits of a number, so a longer one, such as an id, is written as text.
_SPREADSHEET_DIGITS = 10**15


def print_rows(columns: Sequence[str], rows: Iterable[Row], format: Format) -> None:
    """Print the named columns of each row. None is an empty cell."""
    print_pages(columns, [list(rows)], format)


def print_table(table: "pa.Table", format: Format) -> None:
    print_pages(table.column_names, map(plain_rows, table.to_batches(max_chunksize=10_000)), format)


def plain_rows(batch: "pa.RecordBatch") -> list[dict[str, Any]]:
    """Rows of Python values, in which a 32-bit float has only the digits that it really holds."""
    import pyarrow as pa

    for place, column in enumerate(batch.columns):
        if column.type == pa.float32():
            batch = batch.set_column(place, batch.schema.names[place], column.cast(pa.string()).cast(pa.float64()))
    return batch.to_pylist(maps_as_pydicts="lossy")


def print_pages(columns: Sequence[str], pages: Iterable[Sequence[Row]], format: Format) -> None:
    """Print each page of rows as soon as it exists. In a table, the first page sets the columns' widths."""
    # A mistake that shows only when the first page is computed must come before the header does.
    waiting = iter(pages)
    first = next((page for page in waiting if page), [])
    every = chain([first], waiting)
    if format is Format.XLSX:
        return write(_xlsx(columns, every))
    for text in {Format.TABLE: _table, Format.TSV: _tsv, Format.JSON: _json}[format](columns, every):
        write(text)


def write(piece: str | bytes) -> None:
    """Print at once. When the reader, such as `head`, has all that it wants, the command ends in success."""
    try:
        if isinstance(piece, str):
            sys.stdout.write(piece)
        else:
            sys.stdout.buffer.write(piece)
        sys.stdout.flush()
    except BrokenPipeError:
        end_for_a_closed_pipe()


def end_for_a_closed_pipe() -> NoReturn:
    """Python flushes standard output as it exits, which must not fail again."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(0)


def print_sections(columns: Sequence[str], sections: Sequence[tuple[str, Sequence[Row]]]) -> None:
    """One aligned table, with a heading above each group of its rows."""
    header, body = _table(columns, iter([[row for _, rows in sections for row in rows]]))
    lines = iter(body.splitlines())
    write(f"  {header}")
    for heading, rows in sections:
        write(f"\n{printable(heading)}\n" + "".join(f"  {next(lines)}\n" for _ in rows))


def _json(columns: Sequence[str], pages: Iterator[Sequence[Row]]) -> Iterator[str]:
    before = "["
    for page in filter(None, pages):
        objects = ({name: _json_value(row[name]) for name in columns} for row in page)
        yield before + ",\n ".join(json.dumps(values, ensure_ascii=False, default=_text) for values in objects)
        before = ",\n "
    yield "[]\n" if before == "[" else "]\n"


def _json_value(value: Any) -> Any:
    if isinstance(value, Decimal):
        return int(value) if value == int(value) else float(value)
    if isinstance(value, datetime):
        return value.isoformat()
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _tsv(columns: Sequence[str], pages: Iterator[Sequence[Row]]) -> Iterator[str]:
    from plfcore.sheets.write import guarded

    def cell(value: Any) -> str:
        text = guarded(printable(value)) if isinstance(value, str) else printable(value)
        # Quotes are text anywhere but at a cell's start, where a CSV reader would take one for an opening quote.
        return '"' + text.replace('"', '""') + '"' if text.startswith('"') else text

    yield "\t".join(map(cell, columns)) + "\n"
    for page in pages:
        yield "".join("\t".join(cell(row[name]) for name in columns) + "\n" for row in page)


def _xlsx(columns: Sequence[str], pages: Iterator[Sequence[Row]]) -> bytes:
    from plfcore.sheets.write import xlsx_bytes

    def cell(value: Any) -> Any:
        value = _json_value(value)
        if isinstance(value, int) and abs(value) >= _SPREADSHEET_DIGITS:
            return str(value)
        return value if value is None or isinstance(value, int | float) else printable(value)

    return xlsx_bytes(columns, ([cell(row[name]) for name in columns] for page in pages for row in page))


def _table(columns: Sequence[str], pages: Iterator[Sequence[Row]]) -> Iterator[str]:
    def texts(page: Sequence[Row]) -> dict[str, list[str]]:
        return {name: [_readable(name, row[name]) for row in page] for name in columns}

    rows = next(pages)
    numeric = {name for name in columns if any(_is_number(row[name]) for row in rows)}
    first = texts(rows)
    widths = {name: max([len(name), *map(len, cells)]) for name, cells in first.items()}
    cut = _fit_terminal(widths, numeric) if sys.stdout.isatty() else set()

    def aligned(name: str, cells: list[str]) -> list[str]:
        width, pad = widths[name], str.rjust if name in numeric else str.ljust
        if name in cut:
            cells = [text[: width - 1] + "…" if len(text) > width else text for text in cells]
        return [pad(text, width) for text in cells]

    for page in chain([{name: [name] for name in columns}, first], map(texts, pages)):
        lines = zip(*(aligned(name, page[name]) for name in columns), strict=True)
        yield "".join("  ".join(cells).rstrip() + "\n" for cells in lines)


def _fit_terminal(widths: dict[str, int], numeric: Collection[str]) -> set[str]:
    """Narrow the widest text columns until a line fits, and return their names."""
    excess = sum(widths.values()) + 2 * (len(widths) - 1) - shutil.get_terminal_size().columns + 2
    cut = set()
    while excess > 0 and (wide := [name for name in widths if name not in numeric and widths[name] > _NARROWEST]):
        widest = max(wide, key=widths.__getitem__)
        widths[widest] -= 1
        excess -= 1
        cut.add(widest)
    return cut


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)


def _readable(column: str, value: Any) -> str:
    if type(value) in (str, int):
        return printable(value)
    if isinstance(value, float):
        return f"{value:.2e}" if 0 < abs(value) < 0.001 else f"{value:.{2 if 'log_dice' in column else 4}f}"
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M:%S %Z}".rstrip()
    if isinstance(value, bytes):
        return f"<{len(value):,} bytes>"
    if isinstance(value, list):
        return (", " if value and _is_number(value[0]) else " | ").join(_readable(column, item) for item in value)
    return printable(value)


def printable(value: Any) -> str:
    """A value on one line, with nothing in it that a terminal would obey."""
    if type(value) is str and value.isprintable():
        return value
    if type(value) is int:
        return str(value)
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | dict):
        value = json.dumps(value, ensure_ascii=False, default=_text)
    return _CONTROLS.sub(" ", f"{value:.15g}" if isinstance(value, float) else _text(value))


def _text(value: object) -> str:
    return value.hex() if isinstance(value, bytes) else str(value)
