"""Writing sheets that a spreadsheet opens as they are meant."""

import csv
import io
import re
from collections.abc import Iterable, Sequence
from itertools import islice

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.sheets.cells import FORMULA, Path, suffix

XLSX_MAX_ROWS = 1_048_575
#: Characters that no XML document, and so no workbook, can hold.
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def write_sheet(
    path: Path, columns: Sequence[str], rows: Iterable[Sequence[object]], *, note: str = "", bom: bool = True
) -> None:
    """Write xlsx or csv if the name ends so, else TSV. No cell becomes a formula, and `read_sheet` reads it back.

    note: text for the reader, on a second worksheet. A text file has no place for it and starts with its header.
    bom: start a text file with the byte-order mark without which Excel misreads UTF-8.
    """
    where = Location(path)
    if suffix(where) == "xlsx":
        data = xlsx_bytes(columns, rows, note)
    else:
        text = io.StringIO()
        writer = csv.writer(text, delimiter="," if suffix(where) == "csv" else "\t", lineterminator="\n")
        writer.writerow(columns)
        writer.writerows([_as_text(cell) for cell in row] for row in rows)
        data = text.getvalue().encode("utf-8-sig" if bom else "utf-8")
    where.write_bytes(data)


def _as_text(cell: object) -> object:
    return guarded(cell.replace("\r", " ").strip()) if isinstance(cell, str) else cell


def guarded(text: str) -> str:
    """A leading apostrophe is how spreadsheets mark text that would otherwise be a formula."""
    return f"'{text.lstrip()}" if FORMULA.match(text.lstrip()) else text


def xlsx_bytes(columns: Sequence[str], rows: Iterable[Sequence[object]], note: str = "") -> bytes:
    """A workbook whose header stays in view and has filters."""
    import openpyxl
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    body = list(islice(rows, XLSX_MAX_ROWS + 1))
    if len(body) > XLSX_MAX_ROWS:
        raise UserError(f"A worksheet holds {XLSX_MAX_ROWS:,} rows, and there are more. Write TSV, or ask for fewer.")
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Rows")
    sheet.freeze_panes = "A2"
    sheet.auto_filter.ref = f"A1:{get_column_letter(len(columns))}{len(body) + 1}"
    for place, name in enumerate(columns):
        longest = max((len(cell) for row in body[:200] if isinstance(cell := row[place], str)), default=0)
        sheet.column_dimensions[get_column_letter(place + 1)].width = min(max(longest, len(name), 8) + 3, 70)

    def typed(value: object, font: Font | None = None) -> object:
        if not isinstance(value, str):
            return value
        text = NOT_XML.sub("", value)
        if not (font or FORMULA.match(text) or text.startswith("#")):  # openpyxl takes #N/A for an error.
            return text
        cell = WriteOnlyCell(sheet, text)
        cell.data_type = "s"
        if FORMULA.match(text):
            cell.quotePrefix = True
        if font:
            cell.font = font
        return cell

    sheet.append([typed(name, Font(bold=True)) for name in columns])
    for row in body:
        sheet.append([typed(value) for value in row])
    if note:
        sheet = book.create_sheet("Note")
        for line in note.splitlines():
            sheet.append([typed(line)])
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
