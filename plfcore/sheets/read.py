"""Finding a sheet's header and its columns."""

import math
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.sheets.cells import Line, Path, Reading, readings_of, suffix
from plfcore.sheets.headerless import body_lines
from plfcore.sheets.row import Row

_TITLE_ROWS = 30
_TOTALS = ("total", "totals", "grandtotal", "sum", "ukupno", "zbroj")


def read_sheet(
    path: Path,
    columns: Sequence[str],
    optional: Sequence[str] = (),
    *,
    aliases: Mapping[str, Sequence[str]] | None = None,
    headerless: bool = False,
    spaces: bool = False,
    comments: bool = False,
) -> list[Row]:
    """The rows of an xlsx workbook, or of a text file with tabs, semicolons or commas between its cells.

    The header names every one of `columns`, in any order, letter case and spacing, or by one of its `aliases`.
    Titles above it, empty rows, a totals row and unknown columns are left out. Cells are trimmed and in NFC.

    headerless: the header may be missing; the cells are then `columns` followed by `optional`.
    spaces: a line may also have only spaces between its cells, for files whose cells are single words.
    comments: leave out the lines that start with `#` and a space.
    """
    where = Location(path)
    wanted = [*columns, *optional]
    names = {_plain(alias): name for name in wanted for alias in (name, *(aliases or {}).get(name, ()))}
    readings = readings_of(where, spaces, comments)
    if not any(reading.lines for reading in readings):
        if headerless:
            return []
        raise UserError(f"{where} is empty. It needs a header row with the columns {', '.join(columns)}.")

    headed = [(header, lines) for lines, *_ in readings if (header := _find_header(lines, names, columns, headerless))]
    if headed:
        (start, places), lines = max(headed, key=lambda found: len(found[0][1]))
        repeated, width = lines[start][1], len(lines[start][1])
        _refuse_doubled_columns(where, lines[start], names)
        body = [line for line in lines[start + 1 :] if width == 1 or line[1] != repeated]
    elif headerless:
        places, width = {name: place for place, name in enumerate(wanted)}, None
        body = body_lines(where, readings, columns, len(wanted))
    else:
        raise _missing_header(where, readings, names, columns)

    rows: list[Row] = []
    for number, cells in body:
        if spaces and len(cells) < len(columns):
            cells = " ".join(cells).split()
        values = {name: cells[places[name]] if places.get(name, len(cells)) < len(cells) else "" for name in wanted}
        rows.append(Row(str(where), number, values, cells, rows))
        if width and len(cells) > width and suffix(where) != "xlsx":
            raise rows[-1].error(
                f"there are {len(cells)} cells under a header of {width}. "
                "Name every column, and put quotes around a cell that holds the separator."
            )
    if len(rows) > 2 and _sums_up(rows[-1], rows[:-1]):
        rows.pop()
    return rows


def top_lines(path: Path) -> list[list[str]]:
    """The cells of the lines where a header could be, in each way of reading the file, to tell layouts apart."""
    return [cells for _, cells in _top(readings_of(Location(path)))]


def _top(readings: list[Reading]) -> list[Line]:
    return [line for reading in readings for line in reading.lines[:_TITLE_ROWS]]


def _sums_up(last: Row, others: list[Row]) -> bool:
    """Whether it is a totals row: it is named so, and one of its cells is the sum of those above."""
    if _plain(last.cells[0]).rstrip(":") not in _TOTALS:
        return False
    for column in last.values:
        with suppress(UserError):
            total = sum(row.number(column) for row in others if row[column])
            if total and math.isclose(last.number(column), total, rel_tol=1e-3):
                return True
    return False


def _plain(name: str) -> str:
    return re.sub(r"[\s_\-#]", "", name).casefold()


def _places(cells: list[str], names: dict[str, str]) -> dict[str, int]:
    return {names[_plain(cell)]: place for place, cell in enumerate(cells) if _plain(cell) in names}


def _find_header(
    lines: list[Line], names: dict[str, str], columns: Sequence[str], headerless: bool
) -> tuple[int, dict[str, int]] | None:
    """Which of the lines is the header, and where it puts each column."""
    for index, (number, cells) in enumerate(lines[:_TITLE_ROWS]):
        places = _places(cells, names)
        # In a bare list of words, `word` below other words is one of them.
        in_a_list = headerless and len(cells) == 1 and index > 0 and lines[index - 1][0] == number - 1
        if places.keys() >= set(columns) and not in_a_list:
            return index, places
    return None


def _refuse_doubled_columns(where: Location, header: Line, names: dict[str, str]) -> None:
    found = [_plain(cell) for cell in header[1] if _plain(cell) in names]
    if doubled := next((name for name in found if found.count(name) > 1), None):
        raise UserError(f"{where}, line {header[0]}: two columns are named {names[doubled]}. Rename or delete one.")


def _missing_header(
    where: Location, readings: list[Reading], names: dict[str, str], columns: Sequence[str]
) -> UserError:
    number, cells = max(_top(readings), key=lambda line: len(_places(line[1], names)))
    missing = [name for name in columns if name not in _places(cells, names)]
    return UserError(
        f"{where} has no column named {' or '.join(missing)}: line {number} holds {', '.join(cells)[:120]!r}. "
        f"Give it a header row with the columns {', '.join(columns)}."
    )
