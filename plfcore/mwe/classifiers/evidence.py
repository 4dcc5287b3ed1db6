"""All that is known of some candidates without labels, as arrays."""

from collections.abc import Collection
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.tables.lexicon import MWE_SEMANTICS
from plfcore.tables.mwe import MWE_CANDIDATES, MWE_FEATURES
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between, StoredTable

EVIDENCE_TABLES = (MWE_CANDIDATES, MWE_FEATURES, MWE_SEMANTICS)
#: About as many candidates as are held in memory at once.
SLICE_ROWS = 65_536


@dataclass(frozen=True)
class Evidence:
    """A row for each candidate, with the columns of `EVIDENCE_TABLES`. In the arrays, a null is NaN."""

    rows: pa.Table
    _matrices: dict[tuple[str, ...], np.ndarray] = field(default_factory=dict, init=False, repr=False, compare=False)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: np.ndarray) -> "Evidence":
        return Evidence(self.rows.take(places))

    @property
    def ids(self) -> np.ndarray:
        return self.rows["candidate_id"].to_numpy()

    def number(self, column: str) -> np.ndarray:
        return _floats(self.rows[column])

    def items(self, column: str) -> tuple[pa.Array, np.ndarray, np.ndarray]:
        """The items of a column of lists, each with its row and its place in the list."""
        lists = self.rows[column].combine_chunks()
        row = pc.list_parent_indices(lists).to_numpy()
        starts = lists.offsets.to_numpy()
        return lists.flatten(), row, np.arange(len(row)) - (starts - starts[0])[row]

    def per_word(self, column: str, among: Collection[str] = ()) -> np.ndarray:
        """A column of lists as a read-only matrix padded with NaN. With `among`, 1 for those items and 0 for others."""
        if (key := (column, *among)) not in self._matrices:
            items, row, place = self.items(column)
            width = pc.max(pc.list_value_length(self.rows["tags"])).as_py() or 1
            # Stored by column, because NumPy is slow to reduce short rows.
            matrix = self._matrices[key] = np.full((len(self), width), np.nan, order="F")
            matrix[row, place] = _floats(pc.is_in(items, pa.array(list(among))) if among else items)
            matrix.flags.writeable = False
        return self._matrices[key]


def _floats(values: pa.Array | pa.ChunkedArray) -> np.ndarray:
    return values.cast(pa.float64(), safe=False).to_numpy(zero_copy_only=False)


def id_slices(candidates: int) -> list[Between]:
    """Ranges that cover all ids. Ids are hashes, so each holds a like share of the candidates, as if at random."""
    count = 1 + candidates // SLICE_ROWS
    starts = [-(1 << 63) + (number << 64) // count for number in range(count + 1)]
    return [Between(starts[number], starts[number + 1] - 1) for number in range(count)]


def joined(rows: pa.Table, more: pa.Table) -> pa.Table:
    """`rows` with the other columns of the same candidates in `more`."""
    aligned = more.take(pc.index_in(rows["candidate_id"], more["candidate_id"]))
    for name in more.column_names:
        if name not in rows.column_names:
            rows = rows.append_column(name, aligned[name])
    return rows


@dataclass(frozen=True)
class EvidenceStore:
    """The tables that evidence is read from. It pickles, so a task can read its own slice."""

    tables: tuple[StoredTable, ...]

    @classmethod
    def of(cls, snapshot: Snapshot) -> "EvidenceStore":
        return cls(tuple(snapshot[table] for table in EVIDENCE_TABLES))

    def __len__(self) -> int:
        return len(self.tables[0])

    def read(self, ids: Between | Collection[int]) -> Evidence:
        """The candidates with these ids, in rising order of id."""
        rows, *others = (table.read(where={"candidate_id": ids}) for table in self.tables)
        rows = rows.sort_by("candidate_id")
        for more in others:
            rows = joined(rows, more)
        return Evidence(rows.combine_chunks())
