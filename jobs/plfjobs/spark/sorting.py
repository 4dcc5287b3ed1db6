"""Sorting a table across tasks as Arrow buffers. Spark's own sort handles a row at a time, several times over."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.counting.parcels import Parcel, pack_table, table_parcels, unpack_table

ROWS, SAMPLE = "rows", "sample"

_ROWS_A_SAMPLE = 500
#: About what one task sorts and one file holds, before compression.
_RANGE_BYTES = 96 << 20
_LEAST_RANGE_BYTES = 4 << 20


def send_rows(batches: Iterable[pa.RecordBatch], column: str, buckets: int) -> Iterator[Parcel]:
    """The rows as they are, and a sample of the column in which each value stands for some bytes of them."""
    for number, batch in enumerate(filter(len, batches)):
        rows, values = pa.table(batch), batch[column][::_ROWS_A_SAMPLE]
        sample = pa.table({"value": values, "bytes": np.full(len(values), batch.nbytes // len(values))})
        bucket = hash((number, batch.nbytes)) % buckets
        yield Parcel(bucket, ROWS, pack_table(rows))
        yield Parcel(bucket, SAMPLE, pack_table(sample))


def range_starts(samples: Sequence[bytes], cores: int) -> list[pa.Scalar]:
    """The least value of each range but the first."""
    if not samples:
        return []
    sample = pa.concat_tables(map(unpack_table, samples)).sort_by("value")
    passed = np.cumsum(sample["bytes"].to_numpy())
    ranges = max(-(-passed[-1] // _RANGE_BYTES), min(cores, passed[-1] // _LEAST_RANGE_BYTES), 1)
    return list(sample["value"].take(np.searchsorted(passed, np.arange(1, ranges) * passed[-1] // ranges)).unique())


def send_to_ranges(parcels: Iterable[Parcel], column: str, starts: Sequence[pa.Scalar]) -> Iterator[Parcel]:
    for parcel in parcels:
        rows = unpack_table(parcel.data)
        bucket = np.zeros(len(rows), np.int64)
        for start in starts:
            bucket += pc.greater_equal(rows[column], start).to_numpy()
        yield from table_parcels(ROWS, rows, bucket)


def in_order(rows: pa.Table, order: Sequence[str]) -> pa.Table:
    return rows.sort_by([(column, "ascending") for column in order]) if order else rows


def sorted_range(parcels: Iterable[Parcel], order: Sequence[str]) -> Iterator[pa.Table]:
    if parts := [unpack_table(parcel.data) for parcel in parcels]:
        yield in_order(pa.concat_tables(parts).combine_chunks(), order)
