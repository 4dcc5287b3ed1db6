"""Turning what stops a run, whichever library or process reports it, into one message."""

import os
import re
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from plfcore.errors import SetupError, UserError
from plfcore.location import Location


class RunFailed(UserError):
    """Spark or the storage failed in a way that has no known fix. Running again may succeed."""

    exit_code = 1


class Interrupted(UserError):
    """The run was told to stop."""

    exit_code = 130


_SAFE = "Published runs are whole, and the same command resumes after the last finished stage."

#: The libraries whose exceptions report on the outside world. Any other exception is a bug, and keeps its traceback.
_OUTSIDE = ("py4j", "pyspark", "_internal", "deltalake")

#: A pattern in a failure's text, and what to tell the user. The first match wins.
_KNOWN = (
    (
        r"No space left on device|Disk quota exceeded",
        "A disk is full: that of the warehouse ({warehouse}) or of Spark's temporary files ({scratch}). "
        "Free some space, for example with `plf vacuum --keep 1`, or point SPARK_LOCAL_DIRS at a larger disk.",
    ),
    (
        r"OutOfMemoryError",
        "Spark ran out of memory. Raise PLF_MEMORY, or --driver-memory and --executor-memory on a cluster.",
    ),
    (
        r"MemoryError|Python worker exited unexpectedly|exceeding (physical )?memory limits|OOMKilled",
        "A Python process ran out of memory or was killed. Lower PLF_CORES, raise spark.executor.memoryOverhead "
        "on a cluster, or make tasks smaller with --set run.partitions=N.",
    ),
    (
        r"No module named '(plfcore|plfjobs|pyarrow|numpy|numba|pandas)'|PYTHON_VERSION_MISMATCH|Cannot run program",
        "The executors do not have the driver's Python environment. Make a pack with deploy/pack.py, "
        "and submit the job with the pack's `submit` script.",
    ),
    (
        r"Cannot find catalog plugin class.*DeltaCatalog|ClassNotFoundException: \S*\.delta\.|data source: delta",
        "Spark was submitted without Delta's JARs. Submit the job with the `submit` script of a pack that "
        "deploy/pack.py made, or add the delta-spark of your Spark's release to --packages.",
    ),
    (
        r"Class org\.apache\.hadoop\.fs\.s3a\.S3AFileSystem not found",
        "Spark has no S3 connector. Make the pack with --s3, or add hadoop-aws to --packages.",
    ),
    (
        r"Py4JNetworkError|Py4JError: An error occurred while calling \S+$|ConnectionRefusedError",
        "Spark's Java process has died, most likely killed for want of memory. Lower PLF_MEMORY or PLF_CORES.",
    ),
)


@contextmanager
def _interruptible() -> Iterator[None]:
    """An interrupt in the middle of a call to the JVM can surface as a broken connection. It is still an interrupt."""
    interrupted = False

    def interrupt(number: int, frame: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    stopping = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    watched = [number for number in stopping if signal.getsignal(number) is signal.default_int_handler]
    for number in watched:
        signal.signal(number, interrupt)
    try:
        yield
    except Exception:
        if interrupted:
            raise KeyboardInterrupt from None
        raise
    finally:
        for number in watched:
            signal.signal(number, signal.default_int_handler)


@contextmanager
def explained(warehouse: Location) -> Iterator[None]:
    """With `PLF_DEBUG` set, a failure keeps its traceback."""
    try:
        with _interruptible():
            yield
    except KeyboardInterrupt:
        raise Interrupted(f"Stopped. {_SAFE}") from None
    except Exception as failure:
        if os.environ.get("PLF_DEBUG") or not _is_from_outside(failure):
            raise
        raise _explanation(failure, warehouse) from None


def _is_from_outside(failure: Exception) -> bool:
    return isinstance(failure, OSError | MemoryError) or type(failure).__module__.startswith(_OUTSIDE)


def _explanation(failure: Exception, warehouse: Location) -> UserError:
    scratch = os.environ.get("SPARK_LOCAL_DIRS") or "spark.local.dir"  # An embedded Spark sets the variable.
    text = _describe(failure)
    for pattern, message in _KNOWN:
        if re.search(pattern, text):
            return SetupError(f"{message.format(warehouse=warehouse, scratch=scratch)} {_SAFE}")
    causes = re.findall(r"^(?:Caused by: |: )?([\w.$]*(?:Error|Exception): .*)", text, re.MULTILINE)
    cause = (causes or text.splitlines())[-1][:400].rstrip(". ")
    return RunFailed(f"The run failed: {cause}. {_SAFE} Set PLF_DEBUG=1 to see where it failed.")


def _describe(failure: BaseException | None) -> str:
    """The text of a failure and of its causes. Spark asks the JVM for a text, which fails once the JVM is gone."""
    if failure is None:
        return ""
    try:
        text = f"{type(failure).__name__}: {failure}"
    except Exception as lost:
        text = f"{type(lost).__name__}: {lost}"
    return f"{text}\n{_describe(failure.__cause__)}".rstrip()
