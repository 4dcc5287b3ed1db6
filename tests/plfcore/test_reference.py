from pathlib import Path

import pytest

from docs.write_reference import PAGES
from plfcore.reference import column_rows, setting_rows
from plfcore.tables import TABLES

DOCS = Path(__file__).resolve().parents[2] / "docs"


@pytest.mark.parametrize("name", PAGES)
def test_a_generated_page_is_current(name):
    assert (DOCS / name).read_text(encoding="utf-8") == PAGES[name](), "Run `make docs`."


def test_every_column_and_setting_is_explained():
    rows = [*setting_rows(), *(row for name in TABLES for row in column_rows(name))]
    assert [row for row in rows if not row["meaning"]] == []


def test_types_are_spelt_as_in_spark():
    types = {row["column"]: row["type"] for row in column_rows("RUNS")}
    assert [types[name] for name in ("run", "started", "files", "tables")] == [
        "bigint",
        "timestamp",
        "array<string>",
        "map<string, bigint>",
    ]
