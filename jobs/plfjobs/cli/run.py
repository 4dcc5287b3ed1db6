"""`plf run`."""

import json
import signal
import time
from typing import Annotated, Any

import typer

from plfcore.errors import UserError
from plfjobs.cli.options import DEFAULT_WAREHOUSE, DryRunOption, Format, FormatOption, WarehouseOption, group
from plfjobs.cli.output import print_rows

app = group()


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
    from plfjobs.pipeline.plan import Forecast, forecast
    from plfjobs.pipeline.stage import Request
    from plfjobs.pipeline.summary import closing_summary, json_summary, table_rows
    from plfjobs.workflows.job import plan_job, run_job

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
