"""The Spark properties that the stages rely on, each with its reason."""

#: Set in every mode, unless the submitter set them.
PROPERTIES = {
    "spark.sql.extensions": "io.delta.sql.DeltaSparkSessionExtension",
    "spark.sql.catalog.spark_catalog": "org.apache.spark.sql.delta.catalog.DeltaCatalog",
    # A table's log is tiny; the default of 50 tasks makes every commit slow.
    "spark.databricks.delta.snapshotPartitions": "1",
    # Runs pin old versions, so their log entries must not expire by age.
    "spark.databricks.delta.properties.defaults.enableExpiredLogCleanup": "false",
    # Spark's VACUUM goes by age alone. With this it spares the versions that kept runs name; `plf vacuum` frees space.
    "spark.databricks.delta.properties.defaults.deletedFileRetentionDuration": "interval 36500 days",
    # Kept rows are read back at once, and choosing an encoding for each column costs more than it saves.
    "spark.sql.inMemoryColumnarStorage.compressed": "false",
    # Stages choose their own partitions, and adaptive planning adds a job to each shuffle.
    "spark.sql.adaptive.enabled": "false",
    "spark.sql.parquet.compression.codec": "zstd",
    "spark.io.compression.zstd.level": "1",
    "spark.hadoop.parquet.compression.codec.zstd.level": "1",
    # Rows can be megabytes each, so batches are bounded by bytes.
    "spark.sql.execution.arrow.maxBytesPerBatch": "16m",
    # For the same reason, the socket to a worker is read in large pieces.
    "spark.buffer.size": str(1 << 20),
    # Keep rows from the driver as Arrow batches instead of converting them inside the query plan.
    "spark.sql.execution.arrow.localRelationThreshold": "0",
    # A worker frees and allocates the same few megabytes for every block: keep them, instead of faulting them in.
    "spark.executorEnv.MALLOC_MMAP_THRESHOLD_": str(32 << 20),
    "spark.executorEnv.MALLOC_TRIM_THRESHOLD_": str(256 << 20),
    "spark.executorEnv.ARROW_DEFAULT_MEMORY_POOL": "system",
    # The shuffle files of a pandas UDF are freed only when the driver collects garbage.
    "spark.cleaner.periodicGC.interval": "2min",
}

#: Set only for an embedded Spark, where the JVM and the workers share one machine.
LOCAL_PROPERTIES = {
    "spark.python.daemon.module": "plfjobs.spark.daemon",
    # Most parcels are packed already, and here none crosses a network.
    "spark.shuffle.compress": "false",
    "spark.shuffle.checksum.enabled": "false",
}

#: A batch job wants throughput, and no collector threads competing with the workers.
#: Planning code is warm but never hot: optimising it takes more time from the workers than it saves.
#: Arrow's buffers come from our own workers, so the JVM need not check their bounds for every value.
LOCAL_JAVA_OPTIONS = (
    "-XX:+UseParallelGC -XX:-UsePerfData -Xms512m "
    "-XX:Tier4InvocationThreshold=100000 -XX:Tier4MinInvocationThreshold=20000 "
    "-XX:Tier4CompileThreshold=300000 -XX:Tier4BackEdgeThreshold=300000 "
    "-Darrow.enable_unsafe_memory_access=true"
)
