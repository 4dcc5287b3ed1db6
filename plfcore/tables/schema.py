"""How a table is declared."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

import pyarrow as pa


class Column(NamedTuple):
    name: str
    type: pa.DataType  #: one that Spark has too: no unsigned, dictionary or fixed-size types
    comment: str


@dataclass(frozen=True)
class Table:
    name: str
    comment: str
    columns: tuple[Column, ...]
    key: tuple[str, ...]
    #: Rows are sorted by these columns across files when written, so that one value's rows are a small read.
    order: tuple[str, ...] = ()
    #: The size of a Parquet row group, which is the least that a reader can fetch.
    row_group_bytes: int = 2 << 20
    #: Text and integer columns whose values hardly repeat, so that Parquet would build a dictionary only to drop it.
    varied: tuple[str, ...] = ()
    #: Further options for the Parquet writer.
    options: Mapping[str, str] = field(default_factory=dict, compare=False)

    @cached_property
    def schema(self) -> pa.Schema:
        return pa.schema(pa.field(c.name, c.type, metadata={"comment": c.comment}) for c in self.columns)

    def rows(self, **columns: Any) -> pa.Table:
        """Rows of this table from an array or list for each column."""
        if columns.keys() != set(self.schema.names):
            raise KeyError(f"{self.name} does not match in {sorted(columns.keys() ^ set(self.schema.names))}")
        return pa.table(columns, schema=self.schema)
