"""A change rebuilds what depends on it, no more, and gives the tables of a run from scratch."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import plfcore
import plfjobs
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.settings import Settings
from plfjobs.pipeline.plan import forecast
from plfjobs.pipeline.stage import Request
from plfjobs.stages import STAGES
from plfjobs.workflows.job import plan_job
from tests.support.runs import build
from tests.support.warehouses import differences, published_tables, write_night

HR = {"corpus.profile": "hr"}
COUNTS = ["cooccurrences", "phrase_contexts", "documents"]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plan")
    build(folder / "wh", write_night(folder / "corpus", 1, 800), settings=HR)
    return folder


@pytest.fixture
def warehouse(built, tmp_path):
    return shutil.copytree(built / "wh", tmp_path / "wh")


def planned(warehouse, *pairs, only=()):
    return {row.stage: row for row in forecast(plan_job(Request(Location(warehouse), only=only), pairs=pairs).steps)}


def test_stages_come_after_their_inputs_and_every_setting_belongs_to_one():
    written = set()
    for stage in STAGES:
        assert set(stage.inputs) <= written and not set(stage.outputs) & written, stage.name
        written |= set(stage.outputs)
    declared = Settings().flat(key for stage in STAGES for key in stage.settings)
    assert {key.split(".")[0] for key in Settings().flat().keys() - declared.keys()} == {"run"}


def test_with_nothing_changed_no_engine_starts_and_nothing_is_published(warehouse, monkeypatch):
    monkeypatch.setattr("tests.support.runs.start_inline", None)
    assert not build(warehouse).published
    result = build(warehouse, settings={"run.partitions": 7})
    assert (result.published, result.seconds) == (True, {})


def test_a_changed_setting_rebuilds_what_depends_on_it(built, warehouse, tmp_path):
    plan = planned(warehouse, "space.window=2")
    assert plan["cooccurrences"][1:] == ("build", "changed: space.window")
    rebuilt = set(build(warehouse, settings={"space.window": 2}).seconds)
    assert rebuilt == {stage for stage, row in plan.items() if row.action == "build"}
    assert {"cooccurrences", "phrase_contexts", "word_vectors", "functors"} <= rebuilt
    assert not {"sentences", "words", "phrases", "collocations", "mwe_candidates"} & rebuilt
    build(tmp_path / "fresh", built / "corpus", settings=HR | {"space.window": 2, "run.partitions": 3})
    assert not differences(published_tables(warehouse), published_tables(tmp_path / "fresh"))
    assert not build(warehouse).published


def test_a_new_label_file_only_retrains_and_rescores(built, warehouse, tmp_path):
    candidates = published_tables(warehouse)["mwe_candidates"].sort_by([("dice", "descending")])["lemmas"].to_pylist()

    def label(file, positives):
        rows = [*(f"{x}\t1" for x in candidates[:positives]), *(f"{x}\t0" for x in candidates[-30:])]
        file.write_text("\n".join(["lemmas\tlabel", *rows]), encoding="utf-8")
        return {"mwe.labels": file}

    assert list(build(warehouse, settings=label(tmp_path / "a.tsv", 20)).seconds) == ["mwe_listed", "mwe_lexicon"]
    assert not build(warehouse, settings=label(tmp_path / "moved.tsv", 20)).seconds
    labels = label(tmp_path / "moved.tsv", 25)
    assert list(build(warehouse).seconds) == ["mwe_listed", "mwe_lexicon"]
    build(tmp_path / "fresh", built / "corpus", settings=HR | labels)
    assert not differences(published_tables(warehouse), published_tables(tmp_path / "fresh"))


def test_only_builds_what_is_needed_and_publishes_no_stale_table(warehouse):
    assert planned(warehouse, "space.window=2", only=["cooccurrences"])["phrase_contexts"].action == "leave out"
    result = build(warehouse, only=["cooccurrences"], settings={"space.window": 2})
    assert list(result.seconds) == ["cooccurrences"]
    assert "phrases" in result.snapshot.versions and "phrase_contexts" not in result.snapshot.versions
    with pytest.raises(UserError, match="Did you mean 'words'"):
        build(warehouse, only=["word"])


def test_added_changed_renamed_and_pruned_files_each_give_a_fresh_runs_tables(tmp_path):
    corpus = write_night(write_night(tmp_path / "corpus", 1, 200), 2, 60)
    build(tmp_path / "wh", corpus, only=COUNTS)
    changes = {
        "add": lambda: write_night(corpus, 3, 60),
        "change": lambda: write_night(corpus, 2, 70),
        "rename": lambda: (corpus / "night-3.conllu").rename(corpus / "a.conllu"),
        "prune": (corpus / "night-2.conllu").unlink,
    }
    for name, change in changes.items():
        change()
        result = build(tmp_path / "wh", corpus, only=COUNTS, prune=name in ("rename", "prune"))
        assert ("words" in result.seconds) == (name != "rename")
        build(tmp_path / name, corpus, only=COUNTS)
        assert not differences(published_tables(tmp_path / "wh"), published_tables(tmp_path / name)), name


@pytest.mark.parametrize(
    ("file", "stage"), [("counting/cooccurrences.py", "cooccurrences"), ("mwe/grammar/data/hr.toml", "collocations")]
)
def test_changed_code_or_package_data_rebuilds_the_stages_that_use_it(warehouse, tmp_path, file, stage):
    for package in (plfcore, plfjobs):
        shutil.copytree(Path(package.__file__).parent, tmp_path / "code" / package.__name__)
    with (tmp_path / "code" / "plfcore" / file).open("a") as source:
        source.write("# changed\n")
    command = [sys.executable, "-m", "plfjobs", "run", "--dry-run", "--format=tsv", "-w", warehouse]
    lines = subprocess.check_output(command, cwd=tmp_path / "code", text=True).splitlines()
    assert {"words\tkeep\tunchanged", f"{stage}\tbuild\tchanged: code"} <= set(lines)
