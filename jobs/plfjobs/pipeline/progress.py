"""Progress on standard error: a bar on a terminal, and plain log lines elsewhere."""

import logging
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta

log = logging.getLogger(__name__)

Poll = Callable[[], tuple[int, int]]

_SECONDS_A_LOG_LINE = 30.0
_SECONDS_A_REDRAW = 0.5


@dataclass
class Pace:
    """The rate of the pass that is running. A pass is taken to be new when its tasks are other than before."""

    began: float = 0.0
    finished: int = 0
    total: int = 0

    def describe(self, finished: int, total: int, now: float, brief: bool = False) -> str:
        """`brief` leaves out the rate, so that a bar fits beside it in 80 columns."""
        if total != self.total or finished < self.finished:
            self.began = now
        self.finished, self.total = finished, total
        if not total:
            return "on the driver"
        if not finished or now == self.began:
            return f"{finished} of {total} tasks"
        each = (now - self.began) / finished
        left = timedelta(seconds=round(each * (total - finished)))
        if brief:
            return f"{finished} of {total} tasks, {left} left"
        return f"{finished} of {total} tasks, {60 / each:,.1f} a minute, {left} left in this pass"


@contextmanager
def stage_progress(name: str, place: str, poll: Poll, tokens: int | None) -> Iterator[None]:
    """Follow a stage, whose `place` in the run is such as 3/15. `poll` gives its finished and total tasks."""
    began = time.perf_counter()
    with _bar(f"{place} {name}", poll) if sys.stderr.isatty() else _lines(name, place, poll):
        yield
    seconds = time.perf_counter() - began
    log.info("%s: done in %.1f s%s", name, seconds, f" ({tokens / seconds:,.0f} tokens/s)" if tokens else "")


@contextmanager
def _lines(name: str, place: str, poll: Poll) -> Iterator[None]:
    log.info("%s: started (%s)", name, place)
    pace, due = Pace(), time.monotonic() + _SECONDS_A_LOG_LINE

    def follow() -> None:
        nonlocal due
        state = pace.describe(*poll(), now := time.monotonic())
        if now >= due:
            log.info("%s: %s", name, state)
            due = now + _SECONDS_A_LOG_LINE

    with _every(_SECONDS_A_LOG_LINE / 15, follow):
        yield


@contextmanager
def _bar(title: str, poll: Poll) -> Iterator[None]:
    from rich import progress
    from rich.console import Console

    columns = (title, progress.TimeElapsedColumn(), progress.BarColumn(15), "{task.fields[state]}")
    with progress.Progress(*columns, console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        row, pace = bar.add_task(title, total=None, state=""), Pace()

        def redraw() -> None:
            finished, total = poll()
            # Rich stops the clock of a task that is complete, as one of no tasks would be.
            share = min(finished / total, 0.999) if total else 0
            state = pace.describe(finished, total, time.monotonic(), brief=True)
            bar.update(row, total=1, completed=share, state=state)
            bar.refresh()

        with _every(_SECONDS_A_REDRAW, redraw):
            yield


@contextmanager
def _every(seconds: float, action: Callable[[], None]) -> Iterator[None]:
    stopped = threading.Event()

    def repeat() -> None:
        with suppress(Exception):  # Spark has died; the stage itself will say so.
            while not stopped.wait(seconds):
                action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopped.set()
        thread.join()
