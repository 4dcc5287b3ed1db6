"""Building warehouses in tests."""

from plfcore.location import Location
from plfjobs.pipeline.run import start_spark
from plfjobs.pipeline.stage import Request
from plfjobs.workflows.job import run_job
from tests.support.inline_engine import start_inline


def build(warehouse, *corpus, only=(), settings=None, preset=None, prune=False, force=False, spark=False):
    """As `plf run`, with no JVM unless `spark` is set. Returns the run's `Result`."""
    request = Request(Location(warehouse), [str(path) for path in corpus], only, prune, force)
    pairs = [f"{key}={value}" for key, value in (settings or {}).items()]
    return run_job(request, preset, None, pairs, start_spark if spark else start_inline)
