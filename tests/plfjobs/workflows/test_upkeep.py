"""Expiry, compaction and rollback."""

import os
import shutil

import pyarrow as pa
import pytest

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.tables.counts import COOCCURRENCES
from plfcore.warehouse.runs import lineage, open_run, published_runs
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import open_delta
from plfjobs.pipeline.lock import locked
from plfjobs.pipeline.republish import compact, roll_back, rollback_target
from plfjobs.workflows.upkeep import vacuum
from tests.support.runs import build
from tests.support.warehouses import differences, published_tables, write_night

ONLY = ["words"]


def nights(tmp_path, seeds, only=ONLY):
    """Run once a night, and return the tables of each night."""
    tables = []
    for seed in seeds:
        build(tmp_path / "wh", write_night(tmp_path / "corpus", seed, 60), only=only)
        tables.append(published_tables(tmp_path / "wh"))
    return tables


def rollback(warehouse, to=None):
    with locked(Location(warehouse)) as lock:
        return roll_back(rollback_target(Location(warehouse), to), lock)


def kept(warehouse):
    return [run.run for run in published_runs(Location(warehouse))]


def test_ten_nights_leave_three_copies_and_compaction_changes_no_answer(tmp_path):
    warehouse, tables = Location(tmp_path / "wh"), nights(tmp_path, range(1, 11))
    assert kept(warehouse) == [8, 9, 10]
    assert len(list((tmp_path / "wh" / "words").glob("*.parquet"))) == 3
    assert not any(differences(published_tables(warehouse, run), tables[run - 1]) for run in (8, 9, 10))
    history = pa.table(open_delta(warehouse, "runs").scan(columns=["run", "state"])).to_pylist()
    assert [row["state"] for row in sorted(history, key=lambda row: row["run"])] == ["expired"] * 7 + ["kept"] * 3
    with pytest.raises(UserError, match="keeps no run 7"):
        open_run(warehouse, run=7)

    with locked(warehouse) as lock:
        assert compact(warehouse, lock)["sentences"] == 9
        assert rollback_target(warehouse, None).run == 9
        vacuum(warehouse, 1, lock)
    assert kept(warehouse) == [11]
    assert len(list((tmp_path / "wh" / "sentences").glob("*.parquet"))) == 1
    assert not build(warehouse, tmp_path / "corpus", only=ONLY).published
    (after,) = nights(tmp_path, [11])
    build(tmp_path / "fresh", tmp_path / "corpus", only=ONLY)
    assert not differences(after, published_tables(tmp_path / "fresh"))


def test_the_only_run_with_a_table_outlives_newer_runs_without_it(tmp_path):
    (full,) = nights(tmp_path, [1], only=["cooccurrences"])
    nights(tmp_path, range(2, 6))
    assert kept(tmp_path / "wh") == [1, 3, 4, 5]
    assert open_run(Location(tmp_path / "wh"), [COOCCURRENCES]).run == 1
    assert not differences(published_tables(tmp_path / "wh", 1), full)


def test_vacuum_takes_orphans_and_nothing_that_is_not_a_data_file(tmp_path):
    (before,) = nights(tmp_path, [1])
    folder = tmp_path / "wh" / "words"
    (live,) = (file.name for file in folder.glob("*.parquet"))
    spared = {live, f".{live}.crc", "notes.txt", "export.parquet", "_delta_log"}
    for name in {"part-0-killed.zstd.parquet", ".part-0-killed.zstd.parquet.crc", *spared} - set(os.listdir(folder)):
        (folder / name).touch()
    with locked(Location(tmp_path / "wh")) as lock:
        vacuum(Location(tmp_path / "wh"), 1, lock)
    assert set(os.listdir(folder)) == spared
    assert not differences(published_tables(tmp_path / "wh"), before)


def test_a_deleted_table_is_built_again(tmp_path):
    *_, before = nights(tmp_path, [1, 2, 3])
    shutil.rmtree(tmp_path / "wh" / "forms")
    assert list(build(tmp_path / "wh", tmp_path / "corpus", only=ONLY).seconds) == ["words"]
    assert not differences(published_tables(tmp_path / "wh"), before)


def test_rollback_restores_readers_heads_settings_and_marks(tmp_path):
    warehouse, (first, second) = tmp_path / "wh", nights(tmp_path, [1, 2])
    bad = write_night(tmp_path / "bad", 3)
    build(warehouse, bad, only=["cooccurrences"], settings={"space.vocabulary": 9})

    restored = rollback(warehouse)
    assert (restored.run, restored.same_as, restored.settings["space.vocabulary"]) == (4, 2, 30_000)
    assert not differences(published_tables(warehouse), second)
    head = pa.table(open_delta(Location(warehouse), "words").scan()).to_pylist()
    assert sorted(map(str, head)) == sorted(map(str, second["words"].to_pylist()))
    with pytest.raises(UserError, match="has no cooccurrences"):
        open_run(Location(warehouse), [COOCCURRENCES])
    assert not build(warehouse, tmp_path / "corpus", only=ONLY).published

    assert rollback(warehouse).same_as == 1
    assert not differences(published_tables(warehouse), first)
    with pytest.raises(UserError, match="no run before run 1"):
        rollback(warehouse)
    assert rollback(warehouse, to=2).same_as == 2

    (after,) = nights(tmp_path, [4])
    build(tmp_path / "fresh", tmp_path / "corpus", only=ONLY)
    assert not differences(after, published_tables(tmp_path / "fresh"))


@pytest.mark.spark
def test_spark_reads_and_extends_tables_after_a_rollback_and_a_compaction(tmp_path):
    from plfjobs.spark.session import spark_session

    warehouse, corpus = Location(tmp_path / "wh"), tmp_path / "corpus"
    for seed in range(1, 10):
        write_night(corpus, seed, 60)
    build(warehouse, corpus, only=["sentences"], settings={"run.partitions": 9}, spark=True)
    build(warehouse, write_night(tmp_path / "bad", 10, 60), only=["sentences"], spark=True)
    rollback(warehouse)
    with locked(warehouse) as lock:
        assert compact(warehouse, lock)["sentences"] >= 7
        vacuum(warehouse, 1, lock)
    read = {name: f"delta.`{(warehouse / name).for_spark}`" for name in ("sentences", "files", "runs")}
    sql = spark_session().sql
    assert sql(f"SELECT count(*) FROM {read['files']}").first()[0] == 9
    assert sql(f"SELECT sum(sentences) FROM {read['sentences']}").first()[0] == 9 * 60
    assert sql(f"SELECT run, same_as FROM {read['runs']} WHERE state = 'kept'").collect() == [(4, 1)]
    assert open_delta(warehouse, "files").metadata().configuration["delta.enableExpiredLogCleanup"] == "false"

    (corpus / "night-2.conllu").unlink()
    build(warehouse, write_night(corpus, 11, 60), only=["sentences"], prune=True, spark=True)
    for folder in (warehouse, tmp_path / "fresh"):
        build(folder, corpus, only=ONLY)
    assert not differences(published_tables(warehouse), published_tables(tmp_path / "fresh"))


@pytest.mark.parametrize(
    ("same_as", "line"),
    [
        ([None, None, None], [3, 2, 1]),
        ([None, None, None, 2], [4, 1]),
        ([None, None, None, 2, None], [5, 4, 1]),
        ([None, None, None, 2, 3], [5, 2, 1]),
    ],
)
def test_lineage_skips_repeats_and_runs_that_were_rolled_back(same_as, line):
    runs = [Snapshot(Location("wh"), {}, {}, number, same) for number, same in enumerate(same_as, 1)]
    assert [run.run for run in lineage(runs)] == line
