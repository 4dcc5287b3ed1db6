import shutil
import subprocess
import sys

import pytest

from plfcore.errors import UserError
from plfcore.mwe.lexicon import Lexicon
from plfcore.tables.lexicon import MWE_LEXICON, MWE_MODEL
from plfcore.tables.mwe import MWE_CANDIDATES
from tests.support.labels import PLANTED, write_labels
from tests.support.runs import build


@pytest.fixture
def warehouse(demo_warehouse, tmp_path):
    return shutil.copytree(demo_warehouse, tmp_path / "wh")


def rows_of(result):
    return {row["lemmas"]: row for row in result.snapshot[MWE_LEXICON].read().to_pylist()}


def model_of(result):
    return result.snapshot[MWE_MODEL].read(["classifier", "source"]).to_pylist()[0]


def test_every_candidate_is_ranked_and_the_planted_expressions_lead(demo_warehouse):
    snapshot = Lexicon(demo_warehouse).snapshot
    rows = snapshot[MWE_LEXICON].read().to_pydict()
    assert sorted(rows["candidate_id"]) == snapshot[MWE_CANDIDATES].read()["candidate_id"].to_pylist()
    assert rows["rank"] == list(range(1, len(rows["rank"]) + 1))
    assert rows["score"] == sorted(rows["score"], reverse=True)
    assert rows["score"][-1] >= 0 and rows["score"][0] < 1
    assert len(set(PLANTED) & set(rows["lemmas"][:10])) >= 7
    assert sum(rows["is_mwe"]) < len(rows["rank"]) / 10


def test_labels_train_the_network_which_finds_the_other_expressions(warehouse, tmp_path):
    result = build(warehouse, settings={"mwe.labels": write_labels(tmp_path, warehouse, PLANTED[::2])})
    assert model_of(result) == {"classifier": "network", "source": "labels"}
    unjudged = [lemmas for lemmas, row in rows_of(result).items() if row["verdict"] is None]
    assert set(PLANTED[1::2]) <= set(unjudged[: len(unjudged) // 20])


def test_inflected_headwords_alone_train_a_model(warehouse, tmp_path):
    headwords = "crna ovca\nmorski pas\nzračna luka\nvoditi računa\nuhvatiti za ruku\nbaciti oko\nkuća\n"
    (tmp_path / "known.txt").write_text(headwords)
    result = build(warehouse, settings={"mwe.labels": tmp_path / "known.txt"})
    rows = rows_of(result)
    assert model_of(result)["source"] == "labels"
    assert [lemmas for lemmas, row in rows.items() if row["verdict"] is not None] == list(rows)[:6]
    assert rows["voditi račun"]["verdict"] and rows["meden mjesec"]["rank"] < len(rows) / 20


def test_verdicts_and_citations_hold_in_later_runs(warehouse, tmp_path):
    verdicts = tmp_path / "verdicts.csv"
    verdicts.write_text(
        "lemmas;label;citation\ncrn ovca;0;\njesti kruh;1;jesti kruha\nmorski pas;;Morski Pas\nsir vuk;1;\n"
    )
    build(warehouse, settings={"mwe.verdicts": verdicts})
    result = build(warehouse, settings={"mwe.threshold": 0.3})
    rows = rows_of(result)
    assert model_of(result)["source"] == "default"
    assert (rows["crn ovca"]["score"], rows["crn ovca"]["is_mwe"]) == (0, False)
    assert (rows["jesti kruh"]["score"], rows["jesti kruh"]["citation"]) == (1, "jesti kruha")
    assert (rows["morski pas"]["verdict"], rows["morski pas"]["citation"]) == (None, "Morski Pas")
    assert sum(row["verdict"] is True for row in rows.values()) == 2
    assert not {"crn ovca", "jesti kruh"} & set(
        Lexicon(warehouse).list(unjudged=True, limit=None)["lemmas"].to_pylist()
    )


def test_too_few_labels_leave_the_default_model(warehouse, tmp_path):
    (tmp_path / "few.tsv").write_text("lemmas\tlabel\ncrn ovca\t1\njesti kruh\t0\na b c d e f\t1\nkruh\t1\n")
    result = build(warehouse, settings={"mwe.labels": tmp_path / "few.tsv"})
    assert model_of(result)["source"] == "default"
    assert "at least 5 of each" in result.snapshot.stages["mwe_lexicon"].notes[-1]
    too_short, too_long = result.snapshot.stages["mwe_listed"].notes
    assert "'kruh'" in too_short and "'a b c d e f'" in too_long and "line 4" in too_long


def test_a_saved_model_scores_as_one_trained_in_the_run(warehouse, tmp_path):
    labels = write_labels(tmp_path, warehouse)
    Lexicon(warehouse).train(labels, "naive-bayes").save(tmp_path / "model.json")
    trained = rows_of(build(warehouse, settings={"mwe.labels": labels, "mwe.classifier": "naive-bayes"}))
    loaded = build(warehouse, settings={"mwe.labels": "", "mwe.model": tmp_path / "model.json"})
    assert model_of(loaded) == {"classifier": "naive-bayes", "source": "file"}
    assert {k: row["score"] for k, row in rows_of(loaded).items()} == {k: r["model_score"] for k, r in trained.items()}


def test_a_file_that_is_no_model_stops_the_run(warehouse, tmp_path):
    (tmp_path / "model.json").write_text("[]")
    with pytest.raises(UserError, match="not an expression model"):
        build(warehouse, settings={"mwe.model": tmp_path / "model.json"})


def test_the_default_model_needs_neither_pgmpy_nor_scikit_learn(warehouse):
    script = (
        "import sys; from tests.support.runs import build;"
        f"assert list(build({str(warehouse)!r}, settings={{'mwe.threshold': 0.4}}).seconds) == ['mwe_lexicon'];"
        "assert not {'pgmpy', 'sklearn'} & sys.modules.keys()"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
