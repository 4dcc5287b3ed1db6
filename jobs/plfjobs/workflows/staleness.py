"""Which of a run's tables no longer follow from its corpus files, settings files and this release's code."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from plfcore.corpus.listing import CorpusFile, current_state
from plfcore.errors import UserError
from plfcore.query.overview import table_rows
from plfcore.settings.load import load_settings
from plfcore.tables.corpus import FILES
from plfcore.warehouse.snapshot import Snapshot
from plfjobs.pipeline.plan import forecast, plan
from plfjobs.pipeline.stage import Request
from plfjobs.stages import STAGES

#: An object store answers for one file a request.
_REQUESTS_AT_ONCE = 16


def table_states(snapshot: Snapshot) -> tuple[list[dict[str, Any]], list[str]]:
    """A row for each table, with its state (current, stale, missing or unknown), and what to do about them."""
    rows = {row["table"]: row | {"state": "current", "reason": None} for row in table_rows(snapshot)}
    try:
        changed = _changed_files(snapshot)
        steps = plan(STAGES, load_settings(snapshot.settings), Request(snapshot.warehouse, changed), snapshot)
    except UserError as error:
        for name in snapshot.versions:
            rows[name]["state"] = "unknown"
        return list(rows.values()), [f"What is stale cannot be told from here. {error}"]

    as_published = [replace(step, mark=snapshot.stages.get(step.stage.name)) for step in steps]
    for step, outlook in zip(steps, forecast(as_published), strict=True):
        for table in step.stage.outputs if outlook.action == "build" else ():
            missing = {"table": table.name, "version": None, "rows": None, "bytes": None}
            state = {"state": "stale" if table in snapshot else "missing", "reason": outlook.reason}
            rows[table.name] = rows.get(table.name, missing) | state
    command = "plf run CORPUS" if changed else "plf run"
    behind = any(row["state"] != "current" for row in rows.values())
    return list(rows.values()), [f"`{command}` builds the stale and missing tables."] if behind else []


def _changed_files(snapshot: Snapshot) -> list[str]:
    """The corpus files that differ from what was read. One that is gone leaves its text in the corpus."""
    files = [CorpusFile(**row) for row in snapshot[FILES].read(CorpusFile._fields).to_pylist()]
    with ThreadPoolExecutor(_REQUESTS_AT_ONCE) as pool:
        states = pool.map(current_state, [file.path for file in files])
        return [file.path for file, now in zip(files, states, strict=True) if now not in (None, file)]
