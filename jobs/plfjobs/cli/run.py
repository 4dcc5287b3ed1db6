"""Commands that write a warehouse."""

import json
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from plfcore.errors import UserError
from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, WarehouseOption, group
from plfjobs.cli.output import print_rows

if TYPE_CHECKING:
    from plfcore.location import Location
    from plfjobs.pipeline.lock import Lock

app = group()

DryRunOption = Annotated[bool, typer.Option("--dry-run", help="Say what would be done, and change nothing.")]


@app.command()
def run(
    corpus: Annotated[list[str] | None, typer.Argument(help="Files, folders, globs or URLs to add.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="Short for --set corpus.profile=NAME.")] = None,
    preset: Annotated[str | None, typer.Option(help="thesis, or default to undo it.")] = None,
    config: Annotated[str | None, typer.Option(metavar="FILE", help="Settings in a TOML file.")] = None,
    pairs: Annotated[list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="One setting.")] = None,
    only: Annotated[list[str] | None, typer.Option(metavar="TABLE", help="Build this and what it needs.")] = None,
    prune: Annotated[bool, typer.Option("--prune", help="Drop files that are no longer named.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Go on even if most of the corpus would be lost.")] = False,
    dry_run: DryRunOption = False,
    format: FormatOption = Format.TABLE,
    summary: Annotated[
        str | None, typer.Option(metavar="PATH_OR_URL", help="Write a JSON summary here, even if the run fails.")
    ] = None,
) -> None:
    """Add a parsed corpus to the warehouse and build its tables.

    Example: plf run corpus/ --profile hr -w warehouse

    Spark sizes itself to this machine, unless PLF_CORES or PLF_MEMORY (such as 6g) says otherwise.
    Its temporary files go to SPARK_LOCAL_DIRS or TMPDIR.
    """
    from plfcore.location import Location
    from plfjobs.pipeline.failures import explained
    from plfjobs.pipeline.job import plan_job, run_job
    from plfjobs.pipeline.plan import Forecast, forecast
    from plfjobs.pipeline.stage import Request
    from plfjobs.pipeline.summary import closing_summary, json_summary, table_rows

    request = Request(Location(warehouse), corpus or (), only or (), prune, force)
    changes = [*([f"corpus.profile={profile}"] if profile else []), *(pairs or ())]
    if dry_run:
        with explained(request.warehouse):
            steps = plan_job(request, preset, config, changes).steps
        print_rows(Forecast._fields, [row._asdict() for row in forecast(steps)], format)
        return

    def report(outcome: Any) -> None:
        if format is Format.JSON or summary:
            figures = json_summary(request.warehouse, outcome, time.perf_counter() - began)
            text = json.dumps(figures, ensure_ascii=False, indent=2)
            if format is Format.JSON:
                print(text)
            if summary:
                Location(summary).write_bytes(f"{text}\n".encode())

    began = time.perf_counter()
    if summary:  # A killed run must not leave yesterday's summary, and a bad path must not show only at the end.
        Location(summary).write_bytes(json.dumps({"status": "running", "warehouse": str(request.warehouse)}).encode())
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        result = run_job(request, preset, config, changes)
    except UserError as error:
        report(error)
        raise
    report(result)
    if format is Format.TABLE:
        print(*closing_summary(result), sep="\n")
    elif format is not Format.JSON:
        print_rows(["table", "stage", "built", "version", "rows"], table_rows(result), format)


@app.command()
def rollback(
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    to: Annotated[int | None, typer.Option(metavar="RUN", help="Any kept run, instead of the previous one.")] = None,
    dry_run: DryRunOption = False,
) -> None:
    """Publish the previous run again, with its tables, files and settings.

    Example: plf rollback -w warehouse
    """
    from plfcore.location import Location
    from plfjobs.pipeline.republish import roll_back, rollback_target

    where = Location(warehouse)
    if dry_run:
        print(f"Would publish run {rollback_target(where, to).run} again.")
        return
    with _writing(where) as lock:
        target = rollback_target(where, to)
        print(f"Published run {target.run} again, as run {roll_back(target, lock).run}, in {where}")


@app.command()
def vacuum(
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    keep: Annotated[int | None, typer.Option(min=1, metavar="N", help="Runs to keep, instead of run.keep.")] = None,
    dry_run: DryRunOption = False,
) -> None:
    """Delete the files that no kept run names, and compact small ones.

    Example: plf vacuum --keep 1 -w warehouse
    """
    from plfcore.location import Location
    from plfcore.settings.load import load_settings
    from plfcore.warehouse.runs import open_run
    from plfjobs.pipeline import upkeep
    from plfjobs.pipeline.republish import compact

    where = Location(warehouse)
    keep = keep or load_settings(open_run(where).settings).run.keep
    if dry_run:
        open_run(where)
        garbage = upkeep.find_garbage(where, keep)
        files = garbage.files
    else:
        with _writing(where) as lock:
            files = upkeep.vacuum(where, keep, lock).files  # Compaction needs the room that this frees.
            for table, fewer in compact(where, lock).items():
                print(f"Compacted {table} into {fewer:,} files fewer.")
            garbage = upkeep.vacuum(where, keep, lock)
            files += garbage.files
    megabytes = sum(file.size for file in files) / 1e6
    print(f"{'Would delete' if dry_run else 'Deleted'} {len(files):,} files ({megabytes:,.1f} MB).")
    print(f"Kept runs: {', '.join(str(snapshot.run) for snapshot in garbage.kept)}.")


@contextmanager
def _writing(warehouse: "Location") -> "Iterator[Lock]":
    """Hold a warehouse that has a published run."""
    from plfcore.warehouse.runs import open_run
    from plfjobs.pipeline.failures import explained
    from plfjobs.pipeline.lock import locked

    with explained(warehouse):
        open_run(warehouse)
        with locked(warehouse) as lock:
            yield lock
