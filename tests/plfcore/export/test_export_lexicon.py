from xml.etree import ElementTree

import openpyxl
import pytest

from plfcore.errors import UserError
from plfcore.export.lexicon import export_lexicon
from plfcore.location import Location
from plfcore.mwe.lexicon import Lexicon
from plfcore.sheets import read_sheet
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.warehouse.runs import open_run
from tests.support.conllu import write_conllu
from tests.support.runs import build

TEI = {"": "http://www.tei-c.org/ns/1.0"}
XML = "{http://www.w3.org/XML/1998/namespace}"


@pytest.fixture(scope="module")
def demo(demo_warehouse):
    return open_run(Location(demo_warehouse))


@pytest.fixture(scope="module")
def odd(tmp_path_factory):
    """Its one candidate looks like a formula and like markup."""
    folder = tmp_path_factory.mktemp("odd")
    return build(
        folder / "wh", write_conllu(folder / "c.conllu", *["=a+1//ADJ/2/amod <b>&c//NOUN/0/root"] * 6)
    ).snapshot


@pytest.mark.parametrize("name", ["l.tsv", "l.csv", "l.xlsx"])
def test_a_sheet_holds_the_expressions_in_order(demo, tmp_path, name, monkeypatch):
    monkeypatch.setattr("plfcore.export.entries._ROWS_AT_ONCE", 4)
    expected = demo[MWE_LEXICON].read(where={"is_mwe": [True]}).to_pylist()
    assert export_lexicon(demo, Location(tmp_path / name)) == len(expected) > 0
    rows = read_sheet(tmp_path / name, ["citation", "freq", "score", "example_1"])
    assert [(row["citation"], row.number("freq"), row.number("score"), row["example_1"]) for row in rows] == [
        (row["citation"], row["freq"], pytest.approx(row["score"], 1e-5), row["examples"][0]) for row in expected
    ]


def test_tei_has_an_entry_for_each_chosen_row(demo, tmp_path):
    export_lexicon(demo, Location(tmp_path / "l.xml"), min_score=0, min_freq=200, limit=30)
    entries = ElementTree.parse(tmp_path / "l.xml").findall("text/body/entry", TEI)
    expected = [row for row in demo[MWE_LEXICON].read().to_pylist() if row["freq"] >= 200][:30]
    assert [entry.findtext("form/orth", namespaces=TEI) for entry in entries] == [row["citation"] for row in expected]
    assert [quote.text for quote in entries[0].findall("sense/cit/quote", TEI)] == expected[0]["examples"]
    assert len({entry.get(f"{XML}id") for entry in entries}) == len(entries)
    assert entries[0].get(f"{XML}lang") == "hr"


def test_corpus_text_stays_text(odd, tmp_path):
    for name in ("l.xml", "l.xlsx", "l.tsv"):
        export_lexicon(odd, Location(tmp_path / name), min_score=0)
    assert ElementTree.parse(tmp_path / "l.xml").findtext(".//orth", namespaces=TEI) == "=a+1 <b>&c"
    cell = openpyxl.load_workbook(tmp_path / "l.xlsx").active["A2"]
    assert (cell.value, cell.data_type) == ("=a+1 <b>&c", "s")
    assert (tmp_path / "l.tsv").read_text().splitlines()[1].startswith("'=a+1 <b>&c\t")


@pytest.mark.parametrize("name", ["l.tsv", "l.xlsx", "l.xml"])
def test_no_entries_make_an_empty_file(odd, tmp_path, name):
    assert export_lexicon(odd, Location(tmp_path / name), min_freq=100) == 0
    assert (tmp_path / name).stat().st_size > 0


@pytest.mark.parametrize(
    ("name", "language", "message"), [("l.pdf", None, "End it in"), ("l.xml", "hr HR", "language code")]
)
def test_mistakes_are_named(odd, tmp_path, name, language, message):
    with pytest.raises(UserError, match=message):
        export_lexicon(odd, Location(tmp_path / name), language=language)


def test_filters_and_the_capitals_of_names(demo, tmp_path):
    export_lexicon(demo, Location(tmp_path / "l.csv"), min_score=0, word="uniji", pattern="adjective-noun")
    rows = read_sheet(tmp_path / "l.csv", ["lemmas", "freq", "capitalised"])
    expected = Lexicon(demo).list("unija", pattern="adjective-noun").to_pylist()
    assert [(row["lemmas"], row.number("freq")) for row in rows] == [(r["lemmas"], r["freq"]) for r in expected]
    assert {row["lemmas"]: row["capitalised"] for row in rows}["europski unija"] == "True"
    export_lexicon(demo, Location(tmp_path / "l.csv"), word="ovca")
    assert read_sheet(tmp_path / "l.csv", ["capitalised"])[0]["capitalised"] == "False"


def test_a_control_character_leaves_the_xml_well_formed(odd, tmp_path, monkeypatch):
    (row,) = odd[MWE_LEXICON].read().to_pylist()
    monkeypatch.setattr("plfcore.export.lexicon.Entries", lambda *_: [row | {"examples": ["a\x08b"]}])
    export_lexicon(odd, Location(tmp_path / "l.xml"))
    assert ElementTree.parse(tmp_path / "l.xml").findtext(".//quote", namespaces=TEI) == "ab"
