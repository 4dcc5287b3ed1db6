"""Carrying out a plan and publishing the result."""

import json
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING

from plfcore.location import Location
from plfcore.settings import Settings
from plfcore.tables import TABLES
from plfcore.warehouse.runs import publish
from plfcore.warehouse.snapshot import Built, Snapshot
from plfcore.warehouse.stored import open_delta
from plfjobs.pipeline.fingerprint import fingerprint
from plfjobs.pipeline.lock import Lock
from plfjobs.pipeline.marks import write_mark
from plfjobs.pipeline.plan import Step, stages_to_build
from plfjobs.pipeline.progress import stage_progress
from plfjobs.pipeline.stage import Context, Outcome, Request

if TYPE_CHECKING:
    from plfjobs.spark.engine import Engine

Starter = Callable[[Location], AbstractContextManager["Engine"]]


@dataclass(frozen=True)
class Result:
    snapshot: Snapshot
    seconds: dict[str, float]  #: of each stage that was built
    published: bool  #: false when nothing had changed


def start_spark(warehouse: Location) -> AbstractContextManager["Engine"]:
    from plfjobs.spark.session import start_engine

    return start_engine(warehouse)


def carry_out(
    steps: Sequence[Step],
    settings: Settings,
    request: Request,
    previous: Snapshot | None,
    lock: Lock,
    start: Starter = start_spark,
) -> Result:
    """Build what is wanted and not current, then publish. Spark starts only if something must be built."""
    started = datetime.now(UTC)
    done: dict[str, Built] = {}
    seconds: dict[str, float] = {}
    due = stages_to_build(steps)
    with ExitStack() as stack:
        engine = None
        for step in steps:
            name = step.stage.name
            if built := step.current(done):
                done[name] = built
            elif step.wanted:
                engine = engine or stack.enter_context(start(request.warehouse))
                began = time.perf_counter()
                place = f"{due.index(name) + 1}/{len(due)}"
                with stage_progress(name, place, engine.progress, done["sentences"].facts["tokens"] if done else None):
                    done[name] = _build(step, engine, settings, request, done, previous)
                lock.confirm()
                write_mark(request.warehouse, name, done[name])
                seconds[name] = time.perf_counter() - began
    snapshot = Snapshot(request.warehouse, done, settings.flat())
    if previous and (previous.stages, previous.settings) == (snapshot.stages, snapshot.settings):
        return Result(previous, seconds, published=False)
    return Result(publish_run(snapshot, lock, started, seconds), seconds, published=True)


def publish_run(snapshot: Snapshot, lock: Lock, started: datetime, seconds: Mapping[str, float]) -> Snapshot:
    files = snapshot[TABLES["files"]].read(["path"])["path"].to_pylist()
    lock.confirm()
    return publish(snapshot, started, files, seconds)


def _build(
    step: Step,
    engine: "Engine",
    settings: Settings,
    request: Request,
    done: Mapping[str, Built],
    previous: Snapshot | None,
) -> Built:
    stage, warehouse = step.stage, request.warehouse
    needed = {table.name for table in stage.inputs}
    inputs = Snapshot(warehouse, {n: b for n, b in done.items() if needed & b.versions.keys()}, settings.flat())
    context = Context(
        engine, settings.only(stage.settings), inputs, request, step.survey, previous, settings.run.partitions
    )
    engine.label(stage.name)
    outcome = stage.build(context) or Outcome()
    engine.release()
    made_from = {part: str(digest) for part, digest in step.made_from(done).items()}
    whole = fingerprint(made_from)
    return Built(
        whole,
        {table.name: open_delta(warehouse, table.name).version() for table in stage.outputs},
        {table.name: outcome.contents.get(table.name, whole) for table in stage.outputs},
        json.loads(json.dumps(outcome.facts)),
        list(outcome.notes),
        made_from,
    )
