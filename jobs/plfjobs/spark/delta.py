"""Writing Delta tables through delta-spark."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import pyarrow as pa
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F
from pyspark.sql.pandas.types import from_arrow_schema
from pyspark.sql.types import StructType

from plfcore.location import Location
from plfcore.tables.schema import Table


def spark_schema(schema: pa.Schema) -> StructType:
    return from_arrow_schema(schema, prefer_timestamp_ntz=False)


def _wasted(table: Table) -> Iterator[str]:
    """Parquet's work that buys nothing: dictionaries of values that hardly repeat, ranges that no reader can use."""
    for name, kind, _ in table.columns:
        is_bulk = pa.types.is_list(kind) or pa.types.is_binary(kind)
        path = f"{name}.list.element" if pa.types.is_list(kind) else name
        if is_bulk or pa.types.is_floating(kind) or name in table.varied:
            yield f"parquet.enable.dictionary#{path}"
        if is_bulk:
            yield f"parquet.column.statistics.enabled#{path}"


@contextmanager
def parquet_options(spark: SparkSession, table: Table) -> Iterator[None]:
    """Delta drops a writer's Parquet options, but hands on the session's, also when it rewrites files."""
    options = {
        "parquet.block.size": str(table.row_group_bytes),
        # Parquet looks at its buffers only every 100 rows by default, and a row can be a megabyte.
        "parquet.page.size.row.check.min": "1",
        # No reader here uses the histograms of each page's nulls and lengths.
        "parquet.size.statistics.enabled": "false",
        # Delta tracks each listed column's range row by row, and only these ranges ever spare a file.
        "spark.databricks.delta.properties.defaults.dataSkippingStatsColumns": ",".join(table.order[:1] or table.key),
        **dict.fromkeys(_wasted(table), "false"),
        **table.options,
    }
    before = {key: spark.conf.get(key, None) for key in options}
    for key, value in options.items():
        spark.conf.set(key, value)
    try:
        yield
    finally:
        for key, earlier in before.items():
            spark.conf.unset(key) if earlier is None else spark.conf.set(key, earlier)


def write(frame: DataFrame, table: Table, warehouse: Location, append: bool) -> None:
    commented = frame.select(*(F.col(c.name).alias(c.name, metadata={"comment": c.comment}) for c in table.columns))
    writer = commented.write.format("delta")
    writer = writer.mode("append") if append else writer.mode("overwrite").option("overwriteSchema", True)
    with parquet_options(frame.sparkSession, table):
        writer.save((warehouse / table.name).for_spark)


def delete(spark: SparkSession, table: Table, warehouse: Location, column: str, values: Collection[Any]) -> None:
    from delta.tables import DeltaTable

    with parquet_options(spark, table):
        DeltaTable.forPath(spark, (warehouse / table.name).for_spark).delete(F.col(column).isin(list(values)))
