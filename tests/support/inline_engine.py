"""A stand-in for the Spark engine that runs tasks in this process, so that a stage's test needs no JVM.

It pickles each task's function and shuffles the order of parcels, as Spark does. The tests marked
`spark` check that both engines give the same tables.
"""

import random
from contextlib import contextmanager
from dataclasses import dataclass
from types import SimpleNamespace

import pandas as pd
import pyarrow as pa
from deltalake import WriterProperties, write_deltalake
from pyspark import cloudpickle

from plfcore.warehouse.stored import open_delta


def shipped(value):
    return cloudpickle.loads(cloudpickle.dumps(value))


class Shared:
    values = {}  # noqa: RUF012

    def __init__(self, value):
        self.key = len(self.values)
        self.values[self.key] = shipped(value)

    @property
    def value(self):
        return self.values[self.key]


def gathered(tables, schema):
    return pa.concat_tables([schema.empty_table(), *(table.select(schema.names).cast(schema) for table in tables)])


@dataclass
class Exchange:
    parcels: list
    buckets: int

    def reduce(self, function, schema, streams=()):
        function = shipped(function)
        wanted = [[p for p in bucket if not streams or p.stream in streams] for bucket in self.parcels]
        return SimpleNamespace(parts=[gathered(function(iter(bucket)), schema) for bucket in wanted])


@dataclass
class InlineEngine:
    warehouse: object
    cores: int = 2

    def label(self, stage):
        pass

    def share(self, value):
        return Shared(value)

    def map(self, work, function, schema):
        function = shipped(function)
        parts = [gathered(function(piece), schema) for piece in shipped(work)]
        return SimpleNamespace(parts=parts or [schema.empty_table()])

    def exchange(self, work, function, buckets):
        function, parcels = shipped(function), [[] for _ in range(buckets)]
        for piece in shipped(work):
            for parcel in function(piece):
                parcels[parcel.bucket].append(parcel)
        for bucket in parcels:
            random.Random(len(bucket)).shuffle(bucket)
        return Exchange(parcels, buckets)

    def apply_in_pandas(self, work, send, function, schema, buckets):
        function = shipped(function)
        parts = [
            gathered(
                [
                    pa.Table.from_pandas(function(group.reset_index(drop=True)), schema, preserve_index=False)
                    for _, group in pd.DataFrame(bucket, columns=["bucket", "stream", "data"]).groupby("stream")
                ],
                schema,
            )
            for bucket in self.exchange(work, send, buckets).parcels
        ]
        return SimpleNamespace(parts=parts)

    def keep(self, rows):
        return rows

    def collect(self, rows):
        return pa.concat_tables(rows.parts)

    def write(self, table, rows, append=False):
        rows = gathered([rows] if isinstance(rows, pa.Table) else rows.parts, table.schema)
        if table.order:
            rows = rows.sort_by([(column, "ascending") for column in table.order])
        group = max(1, min(1 << 20, len(rows) * 2 * table.row_group_bytes // max(rows.nbytes, 1)))
        write_deltalake(
            str(self.warehouse / table.name),
            rows.combine_chunks(),
            mode="append" if append else "overwrite",
            schema_mode=None if append else "overwrite",
            target_file_size=1 << 40,
            writer_properties=WriterProperties(max_row_group_size=group, compression="SNAPPY"),
            storage_options=self.warehouse.storage_options,
        )

    def delete(self, table, column, values):
        where = f"{column} IN ({', '.join(map(repr, values))})"
        open_delta(self.warehouse, table.name).delete(where, writer_properties=WriterProperties(max_row_group_size=1))

    def progress(self):
        return 0, 0

    def release(self):
        Shared.values.clear()


@contextmanager
def start_inline(warehouse):
    yield InlineEngine(warehouse)
