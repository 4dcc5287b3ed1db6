"""Which folders a run writes, and when it refuses."""

import json
import sys

import pytest

from plfcore.errors import SetupError, UserError, WarehouseBusy
from plfcore.location import Location
from plfcore.warehouse.runs import open_run
from plfjobs.pipeline.lock import FileLock, locked
from tests.support.inline_engine import InlineEngine
from tests.support.processes import running, wait_for
from tests.support.runs import build
from tests.support.warehouses import differences, published_tables, write_night

ONLY = ["cooccurrences"]


@pytest.fixture
def corpus(tmp_path):
    return write_night(tmp_path / "corpus", 1)


def test_a_folder_of_other_files_is_left_alone(tmp_path, corpus):
    with pytest.raises(UserError, match=r"not a warehouse.*night-1\.conllu"):
        build(corpus, corpus, only=ONLY)
    with pytest.raises(UserError, match="is a file"):
        build(corpus / "night-1.conllu", corpus, only=ONLY)
    assert [path.name for path in corpus.iterdir()] == ["night-1.conllu"]


def test_a_fresh_volume_counts_as_empty(tmp_path, corpus):
    (tmp_path / "wh" / "lost+found").mkdir(parents=True)
    assert build(tmp_path / "wh", corpus, only=["sentences"]).published


def test_a_mistyped_first_run_leaves_no_folder(tmp_path, corpus):
    with pytest.raises(UserError):
        build(tmp_path / "wh", tmp_path / "typo")
    with pytest.raises(UserError):
        build(tmp_path / "wh", corpus, settings={"space.windw": 2})
    assert not (tmp_path / "wh").exists()


def test_a_newer_format_is_refused_by_writers_and_readers(tmp_path, corpus):
    build(tmp_path / "wh", corpus, only=["sentences"])
    (tmp_path / "wh" / "_plf" / "warehouse.json").write_text(json.dumps({"format_version": 99}))
    for use in (lambda: build(tmp_path / "wh", corpus), lambda: open_run(Location(tmp_path / "wh"))):
        with pytest.raises(UserError, match=r"has format 99.*Upgrade"):
            use()


def test_a_second_run_is_refused_while_the_first_lives_and_not_after_it_is_killed(tmp_path, corpus):
    hold = (
        "import sys, time; from plfcore.location import Location; from plfjobs.pipeline.lock import FileLock, locked\n"
        "with locked(Location(sys.argv[1])): print('held', flush=True); time.sleep(600)"
    )
    with running([sys.executable, "-c", hold, tmp_path / "wh"], tmp_path / "log") as first:
        wait_for(lambda: "held" in (tmp_path / "log").read_text(), "the lock")
        with pytest.raises(WarehouseBusy, match=f"process {first.pid} on"):
            build(tmp_path / "wh", corpus, only=ONLY)
    assert build(tmp_path / "wh", corpus, only=ONLY).published


def test_a_refused_run_does_not_free_the_lock(tmp_path):
    with locked(Location(tmp_path)):
        for _ in range(2):
            with pytest.raises(WarehouseBusy), locked(Location(tmp_path)):
                pass


@pytest.mark.parametrize("first_run", [True, False])
def test_a_full_disk_is_one_message_and_the_next_run_resumes(tmp_path, corpus, monkeypatch, first_run):
    warehouse, write = tmp_path / "wh", InlineEngine.write
    if not first_run:
        build(warehouse, corpus, only=ONLY)
        before = published_tables(warehouse)
    write_night(corpus, 2)

    def fill(engine, table, *rest, **options):
        if table.name == "forms":  # The last table of its stage.
            (warehouse / "forms").mkdir(exist_ok=True)
            (warehouse / "forms" / "part-cut-short.parquet").touch()
            raise OSError(28, "No space left on device")
        write(engine, table, *rest, **options)

    with monkeypatch.context() as patch, pytest.raises(SetupError, match=r"A disk is full.*resumes"):
        patch.setattr(InlineEngine, "write", fill)
        build(warehouse, corpus, only=ONLY)
    assert first_run or not differences(published_tables(warehouse), before)
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(InlineEngine, "write", None)
        build(warehouse, corpus, only=ONLY)
    assert not (warehouse / "forms" / "part-cut-short.parquet").exists(), "a retry first frees what the failure left"
    assert list(build(warehouse, corpus, only=ONLY).seconds) == ["words", "cooccurrences"]
    build(tmp_path / "fresh", corpus, only=ONLY)
    assert not differences(published_tables(warehouse), published_tables(tmp_path / "fresh"))


@pytest.mark.parametrize("change", [{"run.keep": 2}, {"space.window": 2}], ids=["before publishing", "after a stage"])
def test_a_run_that_has_lost_its_lock_publishes_and_marks_nothing(tmp_path, corpus, monkeypatch, change):
    def lost(lock):
        raise WarehouseBusy("lost")

    def marks():
        return {file.name: file.read_bytes() for file in (tmp_path / "wh" / "_plf" / "stages").iterdir()}

    build(tmp_path / "wh", corpus, only=ONLY)
    before = marks()
    monkeypatch.setattr(FileLock, "confirm", lost)
    monkeypatch.setattr("plfjobs.workflows.job.vacuum", lambda *_: None)
    with pytest.raises(WarehouseBusy):
        build(tmp_path / "wh", only=ONLY, settings=change)
    assert (open_run(Location(tmp_path / "wh")).run, marks()) == (1, before)
