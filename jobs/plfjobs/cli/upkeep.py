"""Commands that roll a warehouse back, and free its space."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from plfjobs.cli.options import DEFAULT_WAREHOUSE, DryRunOption, WarehouseOption, group

if TYPE_CHECKING:
    from plfcore.location import Location
    from plfjobs.pipeline.lock import Lock

app = group()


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
    from plfjobs.pipeline.republish import compact
    from plfjobs.workflows import upkeep

    where = Location(warehouse)
    settings = open_run(where).settings
    keep = keep or load_settings(settings).run.keep
    if dry_run:
        garbage = upkeep.find_garbage(where, keep)
        files = garbage.files
    else:
        with _writing(where) as lock:
            files = upkeep.vacuum(where, keep, lock).files  # Compaction needs the room that this frees.
            for table, fewer in compact(where, lock).items():
                print(f"Compacted {table}. Files merged away: {fewer:,}.")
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
