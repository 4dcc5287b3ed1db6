"""Freeing the files that no kept run names.

Spark's VACUUM goes by age, and would delete pinned versions. `deltalake`'s can keep them, but it commits
to each table and leaves Hadoop's checksum files. So files are deleted here, and no table's log is touched.
"""

import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

import pyarrow.fs as pafs
from deltalake.exceptions import DeltaError

from plfcore.location import Location
from plfcore.tables.runs import RUNS
from plfcore.warehouse.runs import expire, lineage, published_runs
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import head_version, open_delta
from plfjobs.pipeline.lock import Lock
from plfjobs.stages import STAGES

#: A data file, or the checksum that Hadoop writes beside one on a disk.
_DATA_FILE = re.compile(r"\.?(part-.*\.parquet)(\.crc)?")

#: A reader that has just found the newest version of `runs` must still find that version's files.
_VERSIONS_OF_RUNS = 4


@dataclass(frozen=True)
class Garbage:
    kept: list[Snapshot]
    expired: list[Snapshot]
    files: list[pafs.FileInfo]


def runs_to_keep(runs: Sequence[Snapshot], keep: int) -> list[Snapshot]:
    """The newest `keep` that differ in content, and any older one that readers fall back on for a missing table."""
    kept: list[Snapshot] = []
    for snapshot in reversed(runs):
        if len({run.origin for run in kept}) < keep:
            kept.append(snapshot)
    offered: list[set[str]] = []
    for snapshot in lineage(runs):
        tables = snapshot.versions.keys() & _stage_tables()
        if not any(tables <= newer for newer in offered):
            offered.append(tables)
            kept.append(snapshot)
    return [snapshot for snapshot in runs if snapshot in kept]


def find_garbage(warehouse: Location, keep: int) -> Garbage:
    """A table's newest version is spared too: it may be a finished stage of an interrupted run."""
    runs = published_runs(warehouse)
    kept = runs_to_keep(runs, keep)
    files: list[pafs.FileInfo] = []
    for name in sorted(_stage_tables()):
        files += _unnamed(warehouse, name, {run.versions[name] for run in kept if name in run.versions})
    head = head_version(warehouse, RUNS.name) or 0
    files += _unnamed(warehouse, RUNS.name, range(max(0, head - _VERSIONS_OF_RUNS), head))
    return Garbage(kept, [run for run in runs if run not in kept], files)


def vacuum(warehouse: Location, keep: int, lock: Lock) -> Garbage:
    """Runs expire before their files go, so that no reader starts on one."""
    garbage = find_garbage(warehouse, keep)
    lock.confirm()
    try:
        if garbage.expired:
            expire(warehouse, garbage.expired)
    except (OSError, DeltaError):  # The disk may be too full for even that commit.
        _delete(warehouse, garbage.files)
        expire(warehouse, garbage.expired)
    else:
        _delete(warehouse, garbage.files)
    return garbage


def _delete(warehouse: Location, files: Sequence[pafs.FileInfo]) -> None:
    for file in files:
        warehouse.fs.delete_file(file.path)


def _stage_tables() -> set[str]:
    return {table.name for stage in STAGES for table in stage.outputs}


def _unnamed(warehouse: Location, name: str, versions: Collection[int]) -> Iterator[pafs.FileInfo]:
    """The data files of a table that neither these versions nor its newest one name."""
    head = head_version(warehouse, name)
    if head is None and versions:  # Its log is gone, and its files may be all that is left to recover it from.
        return
    # A version past the newest is of a table that somebody has deleted since.
    existing = [] if head is None else [version for version in {head, *versions} if version <= head]
    uris = (uri for version in existing for uri in open_delta(warehouse, name, version).file_uris())
    named = {unquote(uri.rpartition("/")[2]) for uri in uris}
    for file in (warehouse / name).entries():
        if (found := _DATA_FILE.fullmatch(file.base_name)) and found[1] not in named:
            yield file
