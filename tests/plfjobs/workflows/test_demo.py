import math
import subprocess
import sys

import pytest

from plfcore import Warehouse
from plfcore.demo.corpus import synthetic_conllu
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.tables import TABLES
from plfcore.warehouse.runs import open_run
from plfjobs.workflows.demo import run_demo
from tests.support.conllu import write_conllu
from tests.support.runs import build


def has_nan(value):
    if isinstance(value, list):
        return any(map(has_nan, value))
    return isinstance(value, float) and math.isnan(value)


def tables_with_nan(snapshot):
    tables = {name: snapshot[TABLES[name]].read() for name in snapshot.versions}
    return [name for name, rows in tables.items() if has_nan(list(rows.to_pydict().values()))]


def test_the_generator_is_seeded():
    assert synthetic_conllu(50) == synthetic_conllu(50) != synthetic_conllu(50, seed=1)


@pytest.mark.spark
def test_the_demo_builds_every_table_and_its_suggestions_work(tmp_path):
    def plf(arguments):
        command = f"{sys.executable} -m plfjobs {arguments}"
        return subprocess.run(command, shell=True, cwd=tmp_path, capture_output=True, text=True, check=True).stdout

    output = plf("demo")
    assert "synthetic" in output
    assert output.rstrip().endswith(str(tmp_path / "demo" / "report.html"))
    snapshot = open_run(Location(tmp_path / "demo"))
    assert set(snapshot.versions) == TABLES.keys() - {"runs", "evaluations"}
    assert tables_with_nan(snapshot) == []
    suggestions = [line.removeprefix("  plf ") for line in output.splitlines() if line.startswith("  plf ")]
    assert len(suggestions) == 5
    assert all(plf(suggestion) for suggestion in suggestions)
    assert "synthetic-pairs.tsv" in (tmp_path / "demo" / "report.html").read_text()
    assert "Nothing has changed" in plf("demo")


def test_the_planted_classes_come_back(demo_warehouse):
    warehouse = Warehouse(demo_warehouse)
    assert warehouse.similarity("vlak", "autobus") > warehouse.similarity("vlak", "juha") + 0.3


def test_synthetic_text_never_joins_a_real_corpus(tmp_path):
    build(tmp_path / "w", write_conllu(tmp_path / "a.conllu", "Psi/pas/NOUN/0/root"), only=["sentences"])
    with pytest.raises(UserError, match="real corpus"):
        run_demo(Location(tmp_path / "w"))


@pytest.mark.parametrize(
    "sentences",
    [
        ["Psi/pas/NOUN/0/root"],
        ["Crni/crn/ADJ/2/amod psi/pas/NOUN/0/root", "Crne/crn/ADJ/2/amod mačke/mačka/NOUN/0/root"] * 6,
        ["!//PUNCT/0/root"],
    ],
    ids=["one word", "no verbs", "no content words"],
)
def test_a_tiny_corpus_gives_every_table_and_no_nan(tmp_path, sentences):
    snapshot = build(tmp_path / "w", write_conllu(tmp_path / "a.conllu", *sentences)).snapshot
    assert "mwe_lexicon" in snapshot.versions
    assert tables_with_nan(snapshot) == []
