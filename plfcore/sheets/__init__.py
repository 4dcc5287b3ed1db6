"""Table-like files that people save or type: labels, word lists, phrase pairs, evaluation sets."""

from plfcore.sheets.read import read_sheet, top_lines
from plfcore.sheets.row import Row
from plfcore.sheets.write import write_sheet

__all__ = ["Row", "read_sheet", "top_lines", "write_sheet"]
