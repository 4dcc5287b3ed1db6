"""Timing a whole process, with the memory of everything that it starts."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import psutil

T = TypeVar("T")

PLF = (sys.executable, "-m", "plfjobs")


@dataclass(frozen=True)
class Measured:
    seconds: float
    total_gb: float  #: the peak of the resident memory of all processes together
    worker_gb: float  #: the peak of the largest Spark Python worker
    driver_gb: float  #: the peak of the command's own process
    shuffle_gb: float  #: the peak of Spark's temporary files
    output: str


def measure(command: Sequence[object], variables: Mapping[str, str] | None = None) -> Measured:
    """Run a command to its end. It must succeed."""
    peaks, ended = [0] * 4, threading.Event()
    with (
        tempfile.TemporaryFile("w+") as output,
        tempfile.TemporaryFile("w+") as errors,
        tempfile.TemporaryDirectory() as scratch,
    ):
        environment = os.environ | {"SPARK_LOCAL_DIRS": scratch, **(variables or {})}
        began = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=errors, env=environment)
        watcher = threading.Thread(target=_watch, args=(process.pid, Path(scratch), peaks, ended))
        watcher.start()
        code = process.wait()
        seconds = time.perf_counter() - began
        ended.set()
        watcher.join()
        output.seek(0)
        errors.seek(0)
        if code:
            raise SystemExit(f"{' '.join(map(str, command))} ended with {code}:\n{errors.read()[-4000:]}")
        total, worker, driver, shuffle = (peak / 1e9 for peak in peaks)
        return Measured(seconds, total, worker, driver, shuffle, output.read())


def _watch(pid: int, scratch: Path, peaks: list[int], ended: threading.Event) -> None:
    pause = 0.02
    while not ended.wait(pause):
        pause = min(1.0, pause * 1.1)
        with suppress(psutil.Error, OSError):  # A process or a file went while it was being looked at.
            root = psutil.Process(pid)
            sizes = {process: process.memory_info().rss for process in [root, *root.children(recursive=True)]}
            workers = [size for process, size in sizes.items() if "pyspark.worker" in process.cmdline()]
            peaks[:3] = map(max, peaks, (sum(sizes.values()), max(workers, default=0), sizes[root]))
            peaks[3] = max(peaks[3], sum(file.stat().st_size for file in scratch.glob("*/blockmgr-*/*/*")))


def timed(function: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    return function(), time.perf_counter() - began
