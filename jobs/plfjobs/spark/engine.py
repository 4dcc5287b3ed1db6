"""The few things that stages ask of Spark: run tasks, shuffle parcels, and write Delta tables.

Tasks read their input themselves, through `pyarrow`, and hand Spark a few large Arrow values.
A row a token, or even a row a key, would cost more in the JVM than all of the counting.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, Protocol, TypeVar

import pyarrow as pa
from pyspark import StorageLevel
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

from plfcore.counting.parcels import Parcel
from plfcore.location import Location
from plfcore.tables.schema import Table
from plfjobs.spark import delta, sorting, tasks

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

#: The driver's rows are written by every core that gets the least of these, in files of at most the other.
_LEAST_FILE_BYTES, _FILE_BYTES = 16 << 20, 128 << 20


class Shared(Protocol, Generic[T_co]):
    @property
    def value(self) -> T_co: ...


@dataclass(frozen=True)
class Rows:
    """Rows that tasks will produce when they are collected or written."""

    source: DataFrame
    task_count: int
    #: What the tasks make of `source`, and its schema; none when `source` is the rows themselves.
    work: tuple[tasks.Body, pa.Schema] | None = None

    @property
    def frame(self) -> DataFrame:
        return self.source.mapInArrow(self.work[0], delta.spark_schema(self.work[1])) if self.work else self.source

    def sending(self, function: Callable[[Iterable[pa.RecordBatch]], Iterable[Parcel]]) -> "Rows":
        """The parcels that the same tasks make of these rows, with no trip through the JVM between."""
        body = self.work[0] if self.work else iter
        return Rows(
            self.source, self.task_count, (tasks.sending(lambda batches: function(body(batches))), tasks.PARCELS)
        )


@dataclass(frozen=True)
class Exchange:
    """Shuffled parcels. They can be read any number of times in a stage without running the senders again."""

    frame: DataFrame
    buckets: int

    def reduce(
        self,
        function: Callable[[Iterator[Parcel]], Iterable[pa.Table]],
        schema: pa.Schema,
        streams: Collection[str] = (),
    ) -> Rows:
        """One task a bucket, given its parcels of the named streams (or all) in no fixed order, perhaps none."""
        wanted = self.frame.where(F.col("stream").isin(*streams)) if streams else self.frame
        return Rows(wanted, self.buckets, (tasks.receiving(function, schema), schema))


class Engine:
    def __init__(self, spark: SparkSession, warehouse: Location) -> None:
        self._spark, self._warehouse = spark, warehouse
        self._held: list[Callable[[], object]] = []

    @property
    def cores(self) -> int:
        return self._spark.sparkContext.defaultParallelism

    def label(self, stage: str) -> None:
        """Name the coming jobs in Spark's UI and event log."""
        self._spark.sparkContext.setJobGroup(stage, stage)

    def share(self, value: T) -> Shared[T]:
        """Send a value to each worker once. Its size must be bounded by a setting."""
        broadcast = self._spark.sparkContext.broadcast(value)
        self._held.append(broadcast.destroy)
        return broadcast

    def map(self, work: Sequence[T], function: Callable[[T], Iterable[pa.Table]], schema: pa.Schema) -> Rows:
        """One task for each piece of work."""
        shared = self.share(work)
        numbers = self._spark.range(len(work), numPartitions=max(len(work), 1))
        body = tasks.working(lambda number: function(shared.value[number]), schema)
        return Rows(numbers, max(len(work), 1), (body, schema))

    def exchange(self, work: Sequence[T], function: Callable[[T], Iterable[Parcel]], buckets: int) -> Exchange:
        """One task for each piece of work, whose parcels go to their buckets."""
        return self._shuffle(self.map(work, lambda piece: tasks.parcel_tables(function(piece)), tasks.PARCELS), buckets)

    def _shuffle(self, sent: Rows, buckets: int) -> Exchange:
        # A DataFrame plans a new shuffle for every action; an RDD keeps its shuffle files.
        shuffled = sent.frame.repartitionById(buckets, "bucket")._jdf
        rdd = shuffled.rdd()
        self._held.append(lambda: rdd.cleanShuffleDependencies(True))
        frame = DataFrame(self._spark._jsparkSession.createDataFrame(rdd, shuffled.schema()), self._spark)
        return Exchange(frame, buckets)

    def apply_in_pandas(
        self,
        work: Sequence[T],
        send: Callable[[T], Iterable[Parcel]],
        function: Callable[["pd.DataFrame"], "pd.DataFrame"],
        schema: pa.Schema,
        buckets: int,
    ) -> Rows:
        """As `exchange`, with a grouped pandas UDF called on all parcels of each bucket and stream at once."""
        sent = self.map(work, lambda piece: tasks.parcel_tables(send(piece)), tasks.PARCELS)
        groups = sent.frame.repartitionById(buckets, "bucket").groupBy("bucket", "stream")
        return Rows(groups.applyInPandas(function, delta.spark_schema(schema)), buckets)

    def keep(self, rows: Rows) -> Rows:
        """Compute rows once for several writes. A write takes the columns that its table has."""
        frame = rows.frame.persist(StorageLevel.DISK_ONLY)
        self._held.append(frame.unpersist)
        return Rows(frame, rows.task_count)

    def collect(self, rows: Rows) -> pa.Table:
        """Bring rows to the driver, in the order of their tasks. Their size must be bounded by a setting."""
        return rows.frame.toArrow()

    def write(self, table: Table, rows: Rows | pa.Table, append: bool = False) -> None:
        """Commit rows as the table's new content, in its declared order."""
        if isinstance(rows, pa.Table):
            frame = self._from_driver(sorting.in_order(rows.select(table.schema.names), table.order), table)
        else:
            frame = (self._ordered(rows, table) if table.order else rows).frame
        delta.write(frame, table, self._warehouse, append)

    def delete(self, table: Table, column: str, values: Collection[Any]) -> None:
        delta.delete(self._spark, table, self._warehouse, column, values)

    def _from_driver(self, rows: pa.Table, table: Table) -> DataFrame:
        frame = self._spark.createDataFrame(rows, delta.spark_schema(table.schema))
        rounds = -(-rows.nbytes // (self.cores * _FILE_BYTES))
        return frame.coalesce(min(1 + rows.nbytes // _LEAST_FILE_BYTES, max(rounds, 1) * self.cores))

    def _ordered(self, rows: Rows, table: Table) -> Rows:
        """Few tasks' rows are sorted in one. More are sampled first, and then sent to ranges of the first column."""
        order, column = table.order, table.order[0]
        buckets = 1 if rows.task_count <= self.cores else self.cores * -(-rows.task_count // (4 * self.cores))
        held = self._shuffle(rows.sending(lambda batches: sorting.send_rows(batches, column, buckets)), buckets)
        if buckets > 1:
            samples = held.frame.where(F.col("stream") == sorting.SAMPLE).toArrow()["data"].to_pylist()
            starts = sorting.range_starts(samples, self.cores)
            sent = held.reduce(
                lambda parcels: tasks.parcel_tables(sorting.send_to_ranges(parcels, column, starts)),
                tasks.PARCELS,
                [sorting.ROWS],
            )
            held = self._shuffle(sent, len(starts) + 1)
        return held.reduce(lambda parcels: sorting.sorted_range(parcels, order), table.schema, [sorting.ROWS])

    def progress(self) -> tuple[int, int]:
        """The finished and the total tasks of the jobs that are running."""
        tracker = self._spark.sparkContext.statusTracker()
        stages = [tracker.getStageInfo(stage) for stage in tracker.getActiveStageIds()]
        return sum(s.numCompletedTasks for s in stages if s), sum(s.numTasks for s in stages if s)

    def release(self) -> None:
        """Free the shuffle files, kept rows and shared values of the stage that just ended."""
        while self._held:
            self._held.pop()()
