"""A whole run, from what the user typed to a published result."""

import logging
import sys
from collections.abc import Sequence
from typing import NamedTuple

from plfcore.settings import Settings
from plfcore.settings.load import load_settings
from plfcore.warehouse.marker import is_marked, mark, require_writable
from plfcore.warehouse.runs import published_runs
from plfcore.warehouse.snapshot import Snapshot
from plfjobs.pipeline.failures import explained
from plfjobs.pipeline.lock import locked
from plfjobs.pipeline.plan import Step, plan, stages_to_build
from plfjobs.pipeline.run import Result, Starter, carry_out, start_spark
from plfjobs.pipeline.stage import Request
from plfjobs.pipeline.summary import changed_settings
from plfjobs.stages import STAGES
from plfjobs.workflows.upkeep import vacuum

log = logging.getLogger(__name__)


class Job(NamedTuple):
    steps: list[Step]
    settings: Settings
    previous: Snapshot | None


def plan_job(request: Request, preset: str | None = None, config: str | None = None, pairs: Sequence[str] = ()) -> Job:
    """Check all that the user gave, and write nothing."""
    require_writable(request.warehouse)
    previous = next(reversed(published_runs(request.warehouse)), None)
    settings = load_settings(previous.settings if previous else None, preset, config, pairs)
    for line in changed_settings(settings, previous):
        log.info("%s", line)
    return Job(plan(STAGES, settings, request, previous), settings, previous)


def run_job(
    request: Request,
    preset: str | None = None,
    config: str | None = None,
    pairs: Sequence[str] = (),
    start: Starter = start_spark,
) -> Result:
    warehouse = request.warehouse
    with explained(warehouse):
        # A first run is planned before its folder is made, so that a mistyped command leaves nothing behind.
        job = None if is_marked(warehouse) else plan_job(request, preset, config, pairs)
        with locked(warehouse) as lock:
            if job is None or is_marked(warehouse):
                job = plan_job(request, preset, config, pairs)
                if stages_to_build(job.steps):  # What a failed run left may be what fills the disk.
                    vacuum(warehouse, sys.maxsize, lock)
            else:
                mark(warehouse)
            result = carry_out(job.steps, job.settings, request, job.previous, lock, start)
            if result.published:
                vacuum(warehouse, job.settings.run.keep, lock)
            return result
