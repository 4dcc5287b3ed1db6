"""One version of one Delta table: `deltalake` names its files and `pyarrow` reads them."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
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


@dataclass(frozen=True)
class Between:
    """All values from `least` to `greatest`, both included."""

    least: Any
    greatest: Any


#: Allowed values by column; a row must have one of them in every column named.
Where = Mapping[str, Collection[Any] | Between]
_Test = Callable[[pa.ChunkedArray], pa.ChunkedArray]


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
        return _may_match(self.bounds, _ordered(where))

    def read(self, columns: Sequence[str] | None = None, where: Where | None = None) -> pa.Table:
        """The matching rows. Only row groups that hold one are read in full, and only one at a time."""
        with self.open() as file:
            stored = pa.schema(map(_without_views, file.schema_arrow))
            schema = pa.schema(map(stored.field, columns or stored.names))
            if not where:
                return file.read(schema.names, use_threads=False).select(schema.names).cast(schema)
            tests = {column: _test(values, stored.field(column).type) for column, values in where.items()}
            parts = [_matching(file, group, schema, tests) for group in _likely_groups(file.metadata, where)]
            return pa.concat_tables([part for part in parts if part is not None] or [schema.empty_table()])


def _without_views(field: pa.Field) -> pa.Field:
    """Files that `deltalake` rewrote ask for view types, which few of Arrow's functions take."""
    type = field.type
    if pa.types.is_map(type):
        return field.with_type(pa.map_(_without_views(type.key_field), _without_views(type.item_field)))
    if pa.types.is_list(type):
        return field.with_type(pa.list_(_without_views(type.value_field)))
    return field.with_type({pa.string_view(): pa.string(), pa.binary_view(): pa.binary()}.get(type, type))


def _likely_groups(metadata: pq.FileMetaData, where: Where) -> Iterator[int]:
    """The row groups whose statistics allow a match."""
    places = {metadata.schema.column(place).path: place for place in range(metadata.num_columns)}
    ordered = _ordered(where)
    for number in range(metadata.num_row_groups):
        group = metadata.row_group(number)
        known = {column: group.column(places[column]).statistics for column in where}
        if _may_match({c: (s.min, s.max) for c, s in known.items() if s is not None and s.has_min_max}, ordered):
            yield number


def _matching(file: pq.ParquetFile, group: int, schema: pa.Schema, tests: Mapping[str, _Test]) -> pa.Table | None:
    tested = file.read_row_group(group, list(tests), use_threads=False)
    mask = reduce(pc.and_, (test(tested[column]) for column, test in tests.items()))
    if not pc.any(mask).as_py():
        return None
    rest = file.read_row_group(group, [name for name in schema.names if name not in tests], use_threads=False)
    rows = pa.Table.from_arrays([(tested if name in tests else rest)[name] for name in schema.names], schema=schema)
    return rows if pc.all(mask, skip_nulls=False).as_py() else rows.filter(mask)


def _test(values: Collection[Any] | Between, type: pa.DataType) -> _Test:
    if isinstance(values, Between):
        least, greatest = values.least, values.greatest
        return lambda column: pc.and_(
            pc.greater_equal(plain := column.cast(type), least), pc.less_equal(plain, greatest)
        )
    allowed = pa.array(values, type)
    return lambda column: pc.is_in(column.cast(type), allowed)


def _ordered(where: Where) -> dict[str, list[Any] | Between]:
    return {column: values if isinstance(values, Between) else sorted(values) for column, values in where.items()}


def _may_match(bounds: Mapping[str, tuple[Any, Any]], ordered: Mapping[str, list[Any] | Between]) -> bool:
    return all(_overlaps(*bounds[column], values) for column, values in ordered.items() if column in bounds)


def _overlaps(least: Any, greatest: Any, values: list[Any] | Between) -> bool:
    if isinstance(values, Between):
        return least <= values.greatest and values.least <= greatest
    return bisect_left(values, least) < bisect_right(values, greatest)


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
        return (file.read(columns, where) for file in self.files if _may_match(file.bounds, ordered))

    def read(self, columns: Sequence[str] | None = None, where: Where | None = None) -> pa.Table:
        """All matching rows, in the table's `order` if it has one."""
        parts = list(self.parts(columns, where))
        if not parts:
            return self.table.schema.empty_table().select(columns or self.table.schema.names)
        return pa.concat_tables(parts)
