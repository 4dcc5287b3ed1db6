"""A sheet with no header: which separator it has, and where its titles end."""

import logging
import re
from collections.abc import Sequence
from itertools import pairwise

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.sheets.cells import Line, Reading

log = logging.getLogger(__name__)

_MOST_TITLES = 4
_MARKED_TITLE = re.compile(r"# .+|.{3,}:")


def body_lines(where: Location, readings: list[Reading], columns: Sequence[str], most: int) -> list[Line]:
    """The lines below any titles, in the reading where most have enough cells. Every line must then have them."""

    def fit(reading: Reading) -> tuple[bool, int]:
        enough = sum(len(cells) >= len(columns) for _, cells in reading.lines)
        # Any reading gives one cell, so for a list the question is whether its commas are separators or text.
        body = reading.lines[_count_titles(reading.lines, len(columns)) :]
        has_cells = bool(body) and (body[0][0] >= reading.regular_from or all(1 < len(c) <= most for _, c in body))
        return len(columns) == 1 and bool(reading.separator) and has_cells, enough

    lines, separator, _ = max(map(_without_margin, readings), key=fit)
    titles = _count_titles(lines, len(columns))
    for number, cells in lines[:titles]:
        log.warning("%s, line %d: %r is read as a title, and left out.", where, number, " ".join(cells)[:80])
    if not titles and len(columns) == 1 and _may_be_a_title(lines):
        raise UserError(
            f"{where}, line {lines[0][0]}: {lines[0][1][0][:80]!r} could be a title or an entry. "
            "Delete it if it is a title, and otherwise the empty line below it."
        )
    for number, cells in lines[titles:]:
        if len(cells) < len(columns):
            raise UserError(
                f"{where}, line {number}: {' '.join(cells)[:80]!r} does not have the {len(columns)} cells "
                f"{', '.join(columns)}. Put a tab between them, or delete the line."
            )
        if separator == "," and len(cells) == most + 1 > 2 and all(map(str.isdecimal, cells[-2:])):
            raise UserError(
                f"{where}, line {number}: {','.join(cells[-2:])} could be one number or two. "
                "Write numbers with a decimal point, or put tabs between the cells."
            )
    return lines[titles:]


def _without_margin(reading: Reading) -> Reading:
    """A worksheet may start in any column."""
    margin = min((next(at for at, cell in enumerate(cells) if cell) for _, cells in reading.lines), default=0)
    return reading._replace(lines=[(number, cells[margin:]) for number, cells in reading.lines])


def _count_titles(lines: list[Line], columns: int) -> int:
    """How many of the first lines are titles."""
    counts = range(min(_MOST_TITLES, len(lines) - 1), 0, -1)
    return next((count for count in counts if _are_titles(lines[:count], lines[count:], columns)), 0)


def _are_titles(top: list[Line], body: list[Line], columns: int) -> bool:
    """A title is marked, or shows two of three signs: too few cells, a gap below, and a look unlike the rows'."""
    doubtful = [cells for _, cells in top if not _MARKED_TITLE.fullmatch(cells[0])]
    if not doubtful:
        return True
    if any(len(cells) >= max(columns, 2) for cells in doubtful):
        return False
    # In a list, one word alone is an entry that leaves its optional cells empty.
    short = columns > 1 or (all(len(cells) > 1 for _, cells in body) and all(" " in cells[0] for cells in doubtful))
    set_off = _is_set_off(top, body)
    if columns > 1 and not set_off and any(len(cells) > 1 for cells in doubtful):  # A row with a cell to fill in.
        return False
    return (short or set_off) and ((short and set_off) or all(_stands_out(cells[0], body) for cells in doubtful))


def _is_set_off(top: list[Line], body: list[Line]) -> bool:
    """Whether an empty line parts them, in a file that is not double-spaced."""
    return body[0][0] > top[-1][0] + 1 and 2 * _count_gaps(body) < len(body) - 1


def _count_gaps(lines: list[Line]) -> int:
    return sum(below > above + 1 for (above, _), (below, _) in pairwise(lines))


def _stands_out(text: str, body: list[Line]) -> bool:
    """Whether it is a heading above rows in lower case, or several words above single ones."""
    if _is_like_a_heading(text) and 2 * sum(cells[0][:1].islower() for _, cells in body) > len(body):
        return True
    return " " in text and all(len(cells) == 1 and " " not in cells[0] for _, cells in body)


def _is_like_a_heading(text: str) -> bool:
    return len(text) > 3 and not text[0].islower()


def _may_be_a_title(lines: list[Line]) -> bool:
    """Whether the first line of a list has a capital, as the others have, and the file's only gap below it."""
    top, body = lines[:1], lines[1:]
    if not body or len(top[0][1]) > 1:
        return False
    return _is_like_a_heading(top[0][1][0]) and _is_set_off(top, body) and not _count_gaps(body)
