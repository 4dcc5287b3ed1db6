"""Sums by key of what is few enough to be held as rows."""

from collections.abc import Iterable, Sequence

import numpy as np
import pyarrow as pa


def run_starts(*columns: np.ndarray) -> np.ndarray:
    """The first row of each run of equal rows."""
    changes = np.ones(len(columns[0]), np.bool_)
    changes[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return np.flatnonzero(changes)


def summed(keys: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The distinct keys in rising order, and the sum of each one's counts. It is quickest on nearly sorted keys."""
    order = np.argsort(keys, kind="stable")
    keys = keys[order]
    starts = run_starts(keys)
    return keys[starts], np.add.reduceat(counts[order], starts)


def summed_rows(tables: Iterable[pa.Table], keys: Sequence[str]) -> pa.Table:
    """The distinct rows of these columns, each with the sum of its `freq`."""
    groups = pa.concat_tables(tables).group_by(keys, use_threads=False)
    return groups.aggregate([("freq", "sum")]).rename_columns({"freq_sum": "freq"})
