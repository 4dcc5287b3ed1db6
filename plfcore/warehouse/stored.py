"""One version of one Delta table: `deltalake` names its files and `pyarrow` reads them."""

from bisect import bisect_left, bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any
from urllib.parse import unquote

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from deltalake import DeltaTable

from plfcore.location import Location
from plfcore.tables.schema import Table
from plfcore.threads import in_threads


@dataclass(frozen=True)
class Between:
    """All values from `least` to `greatest`, both included."""

    least: Any
    greatest: Any


#: Allowed values by column; a row must have one of them in every column named.
Where = Mapping[str, Collection[Any] | Between]
#: The same with each collection sorted.
_Ordered = Mapping[str, list[Any] | Between]


@dataclass(frozen=True)
class DataFile:
    """One Parquet file of a table. It pickles, so a task can read it."""

    location: Location
    rows: int
    size: int
    bounds: Mapping[str, tuple[Any, Any]]  #: the least and greatest value of a column, where Delta records them

    def open(self) -> pq.ParquetFile:
        return pq.ParquetFile(self.location.fs.open_input_file(self.location.path))

    def may_hold(self, where: Where) -> bool:
        """False when its bounds rule out a matching row."""
        return _narrowed(_ordered(where), self.bounds) is not None

    def read(self, columns: Sequence[str] | None = None, where: Where | None = None) -> pa.Table:
        """The matching rows. Only row groups that hold one are read in full, and only one at a time."""
        with self.open() as file:
            stored = pa.schema(map(_without_views, file.schema_arrow))
            schema = pa.schema(map(stored.field, columns or stored.names))
            if not where:
                return file.read(schema.names, use_threads=False).select(schema.names).cast(schema)
            groups = _likely_groups(file.metadata, _ordered(where))
            parts = [_matching(file, group, schema, narrowed) for group, narrowed in groups]
            return pa.concat_tables([part for part in parts if part is not None] or [schema.empty_table()])


def _without_views(field: pa.Field) -> pa.Field:
    """Files that `deltalake` rewrote ask for view types, which few of Arrow's functions take."""
    type = field.type
    if pa.types.is_map(type):
        return field.with_type(pa.map_(_without_views(type.key_field), _without_views(type.item_field)))
    if pa.types.is_list(type):
        return field.with_type(pa.list_(_without_views(type.value_field)))
    return field.with_type({pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}.get(type, type))


def _likely_groups(metadata: pq.FileMetaData, where: _Ordered) -> Iterator[tuple[int, _Ordered]]:
    """The row groups whose statistics allow a match, each with the values that it may hold."""
    places = {metadata.schema.column(place).path: place for place in range(metadata.num_columns)}
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        known = {column: group.column(places[column]).statistics for column in where}
        bounds = {column: (s.min, s.max) for column, s in known.items() if s is not None and s.has_min_max}
        if (narrowed := _narrowed(where, bounds)) is not None:
            yield number, narrowed


def _matching(file: pq.ParquetFile, group: int, schema: pa.Schema, where: _Ordered) -> pa.Table | None:
    tested = file.read_row_group(group, list(where), use_threads=False)
    tested = tested.cast(pa.schema(map(_without_views, tested.schema)))
    mask = reduce(pc.and_, (_is_among(tested[column], values) for column, values in where.items()))
    if not pc.any(mask).as_py():
        return None
    rest = file.read_row_group(group, [name for name in schema.names if name not in where], use_threads=False)
    rows = pa.Table.from_arrays([(tested if name in where else rest)[name] for name in schema.names], schema=schema)
    return rows if pc.all(mask, skip_nulls=False).as_py() else rows.filter(mask)


def _is_among(column: pa.ChunkedArray, values: list[Any] | Between) -> pa.ChunkedArray:
    if isinstance(values, Between):
        return pc.and_(pc.greater_equal(column, values.least), pc.less_equal(column, values.greatest))
    return pc.is_in(column, pa.array(values, column.type))


def _ordered(where: Where) -> _Ordered:
    return {column: values if isinstance(values, Between) else sorted(values) for column, values in where.items()}


def _narrowed(where: _Ordered, bounds: Mapping[str, tuple[Any, Any]]) -> _Ordered | None:
    """Without the values that lie outside the bounds; None if that leaves a column with none."""
    narrowed = dict(where)
    for column in where.keys() & bounds.keys():
        values, (least, greatest) = where[column], bounds[column]
        if isinstance(values, Between):
            if greatest < values.least or values.greatest < least:
                return None
        elif within := values[bisect_left(values, least) : bisect_right(values, greatest)]:
            narrowed[column] = within
        else:
            return None
    return narrowed


def open_delta(warehouse: Location, name: str, version: int | None = None) -> DeltaTable:
    return DeltaTable(str(warehouse / name), version=version, storage_options=warehouse.storage_options)


def head_version(warehouse: Location, name: str) -> int | None:
    """The newest version of a table, published or not; None when there is no such table."""
    from deltalake.exceptions import TableNotFoundError

    if not (warehouse / name / "_delta_log").exists():
        return None
    try:
        return open_delta(warehouse, name).version()
    except TableNotFoundError:  # A writer was killed before its first commit.
        return None


@dataclass(frozen=True)
class StoredTable:
    warehouse: Location
    table: Table
    version: int

    @cached_property
    def files(self) -> list[DataFile]:
        """In the order of their names, which is the order of the tasks that wrote them."""
        delta = open_delta(self.warehouse, self.table.name, self.version)
        actions = pa.table(delta.get_add_actions(flatten=True)).to_pylist()
        files = [
            DataFile(
                self.warehouse / self.table.name / unquote(action["path"]),
                action["num_records"],
                action["size_bytes"],
                {
                    name: (action[f"min.{name}"], action[f"max.{name}"])
                    for name in self.table.schema.names
                    if action.get(f"min.{name}") is not None and action.get(f"max.{name}") is not None
                },
            )
            for action in actions
        ]
        return sorted((file for file in files if file.rows), key=lambda file: file.location.path)

    def __len__(self) -> int:
        return sum(file.rows for file in self.files)

    def parts(self, columns: Sequence[str] | None = None, where: Where | None = None) -> Iterator[pa.Table]:
        """The matching rows of one file after another."""
        ordered = _ordered(where or {})
        likely = ((file, own) for file in self.files if (own := _narrowed(ordered, file.bounds)) is not None)
        return in_threads(lambda pair: pair[0].read(columns, pair[1]), likely)

    def read(self, columns: Sequence[str] | None = None, where: Where | None = None) -> pa.Table:
        """All matching rows, in the table's `order` if it has one."""
        parts = list(self.parts(columns, where))
        if not parts:
            return self.table.schema.empty_table().select(columns or self.table.schema.names)
        return pa.concat_tables(parts)
