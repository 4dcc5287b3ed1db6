"""Writes tables.md and settings.md, beside this file, from their declarations. `make docs` runs it."""

import json
from collections.abc import Iterable, Sequence
from pathlib import Path

from plfcore.reference import column_rows, setting_rows
from plfcore.settings import PRESETS
from plfcore.tables import TABLES

_TABLES_INTRO = """\
# Tables

Each table is a Delta table at `WAREHOUSE/NAME`. Query them with [`plf sql` or Spark SQL](sql.md).
`plf tables NAME` prints the same columns. `make docs` writes this page from the schemas.

A filter on the first column that a table is sorted by reads only a small part of it.
"""

_SETTINGS_INTRO = """\
# Settings

A run starts from the last published run's settings. `--preset`, `--config FILE` and `--set KEY=VALUE` change them, in
that order. `--set KEY=` restores a default. In a TOML file, `space.window` is `window` under `[space]`.

`plf settings` prints this list, and `plf settings -w WAREHOUSE` adds a run's values. `make docs` writes this page from
the declarations. The column "thesis" gives what `--preset thesis` sets.
"""


def tables_page() -> str:
    contents = [(f"[`{name}`](#{name})", table.comment.split(". ")[0].rstrip(".")) for name, table in TABLES.items()]
    parts = [_TABLES_INTRO, _markdown(("Table", "Holds"), contents)]
    for name, table in TABLES.items():
        order = f" Sorted by {_names(table.order)}." if table.order else ""
        rows = [(f"`{row['column']}`", f"`{row['type']}`", row["meaning"]) for row in column_rows(name)]
        parts += [f"## {name}\n", f"{table.comment}\n", f"Key: {_names(table.key)}.{order}\n"]
        parts.append(_markdown(("Column", "Type", "Meaning"), rows))
    return "\n".join(parts)


def settings_page() -> str:
    thesis = PRESETS["thesis"]
    sections: dict[str, list[tuple[str, ...]]] = {}
    for row in setting_rows():
        key = row["key"]
        cells = f"`{key}`", _value(row["default"]), _value(thesis[key]) if key in thesis else "", row["meaning"]
        sections.setdefault(key.split(".")[0], []).append(cells)
    parts = [_SETTINGS_INTRO]
    for section, rows in sections.items():
        parts += [f"## {section}\n", _markdown(("Key", "Default", "thesis", "Meaning"), rows)]
    return "\n".join(parts)


PAGES = {"tables.md": tables_page, "settings.md": settings_page}


def _value(value: object) -> str:
    return "unset" if value is None else f"`{json.dumps(value, ensure_ascii=False)}`"


def _names(columns: Sequence[str]) -> str:
    return ", ".join(f"`{name}`" for name in columns)


def _markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |\n" for line in lines)


if __name__ == "__main__":
    for file, page in PAGES.items():
        Path(__file__).with_name(file).write_text(page(), encoding="utf-8")
