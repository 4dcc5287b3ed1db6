"""The pipeline's run again, on one core and under `spark-submit`."""

import os
import sys
from pathlib import Path

from benchmarks.bench import Bench, line, require
from benchmarks.measure import PLF
from benchmarks.tasks import logging_to
from plfcore.tables import TABLES
from plfjobs.spark.jvm import jars, spark_home

_JOB = Path(__file__).parent.parent / "jobs" / "plf_job.py"


def _require_same_rows(bench: Bench, summary: dict) -> None:
    for table in summary["tables"]:
        if table["table"] != "sentences":  # Where a block ends depends on the tasks.
            require(table["rows"] == len(bench.snapshot[TABLES[table["table"]]]), f"the rows of {table['table']}")


def one_core(bench: Bench) -> None:
    """Every process is pinned to the one core, the JVM's own threads too. It needs Linux."""
    pinned = ["taskset", "--cpu-list", min(os.sched_getaffinity(0)), *PLF]
    with bench.folder() as folder:
        measured, summary = bench.run(folder / "warehouse", program=pinned, variables=logging_to(folder))
    _require_same_rows(bench, summary)
    for stage, seconds in summary["stage_seconds"].items():
        line(f"{stage}, one core", seconds, f"{seconds / bench.stage_seconds[stage]:.2f} times the time on all")
    ratio = sum(summary["stage_seconds"].values()) / sum(bench.stage_seconds.values())
    line("**plf run**, one core", measured.seconds, f"its stages take {ratio:.2f} times the time on all")


def submit(bench: Bench) -> None:
    """With a local master and the example properties for one machine."""
    program = [
        spark_home() / "bin" / "spark-submit",
        "--properties-file",
        _JOB.parent.parent / "conf/laptop.properties",
    ]
    program += ["--jars", ",".join(jars(s3=False)), "--conf", f"spark.pyspark.python={sys.executable}", _JOB]
    with bench.folder() as folder:
        measured, summary = bench.run(
            folder / "warehouse", program=program, variables={"SPARK_HOME": str(spark_home())}
        )
    _require_same_rows(bench, summary)
    ratio = sum(summary["stage_seconds"].values()) / sum(bench.stage_seconds.values())
    line("spark-submit", measured.seconds, f"its stages take {ratio:.2f} times the time of plf run")
