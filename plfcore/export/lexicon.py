"""The lexicon as a sheet, or as TEI for dictionary tools."""

import re
from typing import Any

from plfcore import __version__
from plfcore.errors import UserError
from plfcore.export.entries import Entries
from plfcore.location import Location
from plfcore.mwe.ranking.listing import Filter
from plfcore.sheets import write_sheet
from plfcore.sheets.cells import suffix
from plfcore.sheets.write import NOT_XML
from plfcore.tables.corpus import FILES
from plfcore.templates import environment
from plfcore.warehouse.snapshot import Snapshot

_SHEETS = ("tsv", "txt", "csv", "xlsx")
_TEI = ("xml", "tei")
_COLUMNS = (
    "citation", "lemmas", "headword", "pattern", "freq", "doc_freq", "log_dice", "dice", "score", "is_mwe", "verdict",
    "type",
)  # fmt: skip
_LABEL_FILES = ("mwe.candidates", "mwe.labels", "mwe.verdicts")


def export_lexicon(
    snapshot: Snapshot,
    out: Location,
    min_score: float | None = None,
    min_freq: int | None = None,
    limit: int | None = None,
    language: str | None = None,
    *,
    word: str | None = None,
    pattern: str | None = None,
) -> int:
    """Write the expressions, or the candidates from `min_score` up, best first. Returns how many."""
    if suffix(out) not in (*_SHEETS, *_TEI):
        raise UserError(f"The name {out} does not say which format to write. End it in .tsv, .csv, .xlsx or .xml.")
    for key in _LABEL_FILES:
        if snapshot.settings[key] and Location(snapshot.settings[key]) == out:
            raise UserError(f"{out} is this run's {key}, so writing it would lose work. Export under another name.")
    language = language or snapshot.facts(FILES)["language"] or "und"
    if not re.fullmatch(r"[A-Za-z]{2,8}(-[A-Za-z0-9]{1,8})*", language):
        raise UserError(f"{language!r} is not a language code. Give one such as hr or en-GB.")
    least = snapshot.settings["mwe.threshold"] if min_score is None else min_score
    entries = Entries(snapshot, Filter(word, pattern, min_freq, min_score=least), limit)
    if suffix(out) in _TEI:
        _write_tei(snapshot, entries, out, language)
    else:
        _write_rows(entries, out, snapshot.settings["mwe.examples"])
    return len(entries)


def _write_tei(snapshot: Snapshot, entries: Entries, out: Location, language: str) -> None:
    template = environment("plfcore.export").get_template("lexicon.xml")
    values = {"count": len(entries), "run": snapshot, "language": language, "version": __version__}
    parts = template.stream(entries=entries, **values)
    parts.enable_buffering(1000)
    out.write_pieces(NOT_XML.sub("", part).encode() for part in parts)


def _write_rows(entries: Entries, out: Location, examples: int) -> None:
    def cells(row: dict[str, Any]) -> list[object]:
        values = [float(f"{value:.6g}") if isinstance(value, float) else value for value in map(row.get, _COLUMNS)]
        quoted = [*(row["examples"] or ()), *[None] * examples][:examples]
        return [*values, row["citation"] != row["citation"].lower(), *quoted]

    columns = [*_COLUMNS, "capitalised", *(f"example_{number + 1}" for number in range(examples))]
    write_sheet(out, columns, map(cells, entries), bom=suffix(out) == "csv")
