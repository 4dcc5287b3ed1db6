"""What Spark's event log says of each stage's tasks: whether one of them kept the others waiting."""

import json
import statistics
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

#: A pass with fewer tasks, or with none this long, is all fixed cost.
_LEAST_TASKS, _LEAST_SECONDS = 4, 0.5


class Slowest(NamedTuple):
    seconds: float
    median: float  #: of the tasks of the same pass

    def __str__(self) -> str:
        return f"slowest task {self.seconds:.1f} s beside a median of {self.median:.1f}"


def logging_to(folder: Path) -> dict[str, str]:
    """The environment in which an embedded Spark writes its event log there."""
    options = {"enabled": "true", "dir": folder.as_uri(), "compress": "false", "rolling.enabled": "false"}
    properties = folder / "spark.properties"
    properties.write_text("".join(f"spark.eventLog.{name} {value}\n" for name, value in options.items()))
    return {"PLF_SPARK_PROPERTIES": str(properties)}


def slowest_tasks(folder: Path) -> dict[str, Slowest]:
    """For each stage, the task that is furthest behind the median of its pass."""
    stage_of, durations = {}, defaultdict(list)
    with next(folder.glob("local-*")).open(encoding="utf-8") as log:
        for event in map(json.loads, log):
            if event["Event"] == "SparkListenerStageSubmitted":
                stage_of[event["Stage Info"]["Stage ID"]] = event["Properties"].get("spark.jobGroup.id")
            elif event["Event"] == "SparkListenerTaskEnd":
                task = event["Task Info"]
                durations[event["Stage ID"]].append((task["Finish Time"] - task["Launch Time"]) / 1000)
    passes = [
        (stage_of[number], Slowest(max(seconds), statistics.median(seconds)))
        for number, seconds in durations.items()
        if len(seconds) >= _LEAST_TASKS and max(seconds) >= _LEAST_SECONDS
    ]
    return dict(sorted(passes, key=lambda found: found[1].seconds - found[1].median))
