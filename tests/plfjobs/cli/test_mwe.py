"""`plf mwe`, on the demo's planted expressions."""

import json
import math
import subprocess
import sys

import openpyxl
import pytest
from typer.testing import CliRunner

from plfcore.errors import UserError
from plfcore.mwe.classifiers.model import Model
from plfcore.mwe.ranking import listing
from plfcore.sheets import read_sheet
from plfjobs.cli import app
from tests.support.labels import PLANTED, write_labels


@pytest.fixture
def text(demo_warehouse):
    def run(*words):
        result = CliRunner().invoke(app, ["mwe", *map(str, words), "-w", str(demo_warehouse)], catch_exceptions=False)
        assert result.exit_code == 0, result.output
        return result.stdout

    return run


@pytest.fixture
def plf(text):
    return lambda *words: json.loads(text(*words, "--format", "json"))


@pytest.mark.parametrize(
    ("options", "passes"),
    [
        (["--word", "Ruku"], lambda row: "ruka" in row["lemmas"].split()),
        (["--word", "mlad pas"], lambda row: {"mlad", "pas"} <= set(row["lemmas"].split())),
        (["--pattern", "Verb-Object"], lambda row: row["pattern"] == "verb-object"),
        (["--min-freq", 30, "--max-freq", 40], lambda row: 30 <= row["freq"] <= 40),
        (["--min-score", 0.2, "--max-score", 0.6], lambda row: 0.2 <= row["score"] <= 0.6),
    ],
)
def test_a_filter_keeps_exactly_its_rows_in_order(plf, monkeypatch, options, passes):
    expected = [row for row in plf("list", "-n", 0) if passes(row)]
    monkeypatch.setattr(listing, "_FIRST_PAGE", 16)
    assert expected and plf("list", "-n", 0, *options) == expected
    assert plf("list", "-n", 3, *options) == expected[:3]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["list", "--word", "ovxa"], "Did you mean 'ovca'"),
        (["list", "--pattern", "verb-objekt"], "Did you mean 'verb-object'"),
        (["list", "--run", 9], "keeps no run 9"),
        (["explain", "ovca"], "two words or more"),
        (["explain", "kruh", "vino"], "is not a candidate"),
        (["explain", "a b c d e f"], "at most 5 words"),
        (["tag", "a.conllu", "--learn", "marked.cupt", "--out", "./marked.cupt"], "says what to mark"),
        (["evaluate", "labels.tsv", "--classifier", "svm"], "no classifier 'svm'"),
    ],
)
def test_a_mistake_is_named(plf, words, message):
    with pytest.raises(UserError, match=message):
        plf(*words)


@pytest.mark.parametrize("phrase", ["voditi račun", "Računa vodi", "zračna luka", "u europski unija"])
def test_the_weights_add_up_to_the_score(plf, phrase):
    found = plf("explain", phrase)
    assert 1 / (1 + math.exp(-sum(row["weight"] for row in found["weights"]))) == pytest.approx(found["score"])
    assert found["forms"] and found["examples"] and found["contexts"]


def test_a_fragment_names_the_candidate_that_it_lives_in(plf):
    weights = {row["feature"]: row["value"] for row in plf("explain", "za ruku")["weights"]}
    assert weights["fragment"] == "uhvatiti za ruku"


def test_an_explanation_reads_as_text(text):
    lines = text("explain", "voditi", "računa").splitlines()
    assert lines[0].startswith("voditi računa (voditi račun; verb-object;")
    assert any(line.startswith("Forms: ") for line in lines) and "Examples:" in lines


def test_from_sample_to_model(text, plf, tmp_path):
    (tmp_path / "known.txt").write_text("\n".join(PLANTED))
    options = ["--size", 80, "--annotators", "ana,ivo", "--controls", tmp_path / "known.txt"]
    sheets = text("sample", "--out", tmp_path / "round", *options).split()
    drawn = [row["drawn"] for row in read_sheet(tmp_path / "round/key.tsv", ["drawn"])]
    assert sorted(map(drawn.count, set(drawn))) == [8, 20, 20, 20, 20]
    assert "fragment" in (tmp_path / "round/definition.txt").read_text()

    orders = []
    for sheet in sheets:
        book = openpyxl.load_workbook(sheet)
        for lemmas, _, label, *_ in book.worksheets[0].iter_rows(min_row=2):
            label.value = int(lemmas.value in PLANTED)
        orders.append([cell.value for cell in book.worksheets[0]["A"]])
        book.save(sheet)
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(orders[1])
    with pytest.raises(UserError, match="someone's work"):
        text("sample", "--out", tmp_path / "round", *options)

    assert plf("agreement", *sheets, "--out", tmp_path / "labels.csv")[0]["kappa"] == 1
    text("train", tmp_path / "labels.csv", "--out", tmp_path / "model.json")
    model = Model.load(tmp_path / "model.json")
    assert (model.classifier, model.positives, model.negatives) == ("network", 8, 80)


def test_uncertain_sampling_draws_the_scores_nearest_the_threshold(text, plf, tmp_path):
    nearest = [row["lemmas"] for row in sorted(plf("list", "-n", 0), key=lambda row: abs(row["score"] - 0.5))]
    (tmp_path / "done.tsv").write_text(f"lemmas\tlabel\n{nearest[0]}\t0\n")
    options = ["--strategy", "uncertain", "--size", 5, "--sheet", "csv", "--skip", tmp_path / "done.tsv"]
    (sheet,) = text("sample", "--out", tmp_path, *options).split()
    assert {row["lemmas"] for row in read_sheet(sheet, ["lemmas"])} == set(nearest[1:6])


def test_evaluate_compares_all_classifiers(plf, demo_warehouse, tmp_path):
    rows = {row["classifier"]: row for row in plf("evaluate", write_labels(tmp_path, demo_warehouse), "--folds", 3)}
    assert list(rows) == ["dice", "naive-bayes", "network", "learnt-network", "boosting", "always-yes"]
    assert min(rows["network"]["f1"], rows["boosting"]["f1"]) > 0.6 > rows["always-yes"]["f1"]


@pytest.mark.parametrize("words", [["list", "--word", "ovca"], ["explain", "crna ovca"]])
def test_queries_load_no_slow_library(demo_warehouse, words):
    line = ["mwe", *words, "-w", str(demo_warehouse)]
    script = (
        f"import sys; from plfjobs.cli import app; app({line}, standalone_mode=False);"
        "assert not (slow := {'numba', 'sklearn', 'pgmpy', 'pyspark', 'scipy'} & sys.modules.keys()), slow"
    )
    subprocess.run([sys.executable, "-c", script], check=True, stdout=subprocess.DEVNULL)
