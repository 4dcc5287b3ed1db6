"""Commands that say what a warehouse holds, and SQL over it."""

import sys
from typing import Annotated

import typer

from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, RunOption, WarehouseOption, group
from plfjobs.cli.output import plain_rows, print_pages, print_rows, printable

app = group()


@app.command()
def status(
    sql: Annotated[bool, typer.Option("--sql", help="Print Spark SQL views of the run's tables instead.")] = False,
    prefix: Annotated[str, typer.Option(help="With --sql, start each view's name with this, such as run1_.")] = "",
    runs: Annotated[bool, typer.Option("--runs", help="Print only the kept runs.")] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the corpus, the kept runs and the tables, and which tables are stale.

    In any other --format than table, it prints the tables alone.

    \b
    Examples:
      plf status
      plf status --sql > views.sql
    """
    from plfcore.location import Location
    from plfcore.query.overview import corpus_figures, run_rows
    from plfcore.query.sql import spark_views
    from plfcore.warehouse.runs import open_run

    snapshot = open_run(Location(warehouse), run=run)
    if sql:
        print("\n".join(spark_views(snapshot, prefix)))
        return
    kept = run_rows(snapshot.warehouse)
    if runs:
        print_rows(list(kept[0]), kept, format)
        return

    from plfjobs.workflows.staleness import table_states

    tables, advice = table_states(snapshot)
    if format is Format.TABLE:
        figures = ", ".join(f"{name} {count:,}" for name, count in corpus_figures(snapshot).items())
        print(f"Run {snapshot.run} of {snapshot.warehouse}\nCorpus: {figures}\n")
        print_rows(list(kept[0]), kept, format)
        print()
    print_rows(list(tables[0]), tables, format)
    for line in advice:
        typer.echo(f"\n{printable(line)}", err=format is not Format.TABLE)


@app.command()
def sql(
    query: Annotated[str, typer.Argument(help="One SELECT in DuckDB's dialect, or - to read it from standard input.")],
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Query the tables with SQL, read-only.

    `plf tables` lists the tables and their columns. run3_words is `words` as run 3 left it.

    \b
    Example:
      plf sql "SELECT lemma, freq FROM words WHERE pos = 'VERB' ORDER BY freq DESC LIMIT 10"
    """
    from plfcore.location import Location
    from plfcore.query.sql import run_sql
    from plfcore.warehouse.runs import open_run

    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if query == "-" else query
    where = Location(warehouse)
    with run_sql(where, text, lambda needs: open_run(where, needs, run)) as batches:
        print_pages(batches.schema.names, map(plain_rows, batches), format)


@app.command()
def tables(
    name: Annotated[str | None, typer.Argument(help="A table whose columns to list.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the tables, or one table's columns, with their meanings.

    Example: plf tables mwe_lexicon
    """
    from plfcore.reference import column_rows
    from plfcore.tables import TABLES

    if name is None:
        print_rows(("table", "meaning"), [{"table": t.name, "meaning": t.comment} for t in TABLES.values()], format)
    else:
        print_rows(("column", "type", "meaning"), column_rows(name), format)


@app.command()
def settings(
    warehouse: Annotated[
        str | None, typer.Option("--warehouse", "-w", metavar="PATH_OR_URL", help="Also show this warehouse's values.")
    ] = None,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List every setting of `plf run` with its default and meaning.

    Example: plf settings -w warehouse
    """
    import textwrap

    from plfcore.location import Location
    from plfcore.reference import setting_rows
    from plfcore.warehouse.runs import open_run

    rows = setting_rows()
    if warehouse or run:
        used = open_run(Location(warehouse or DEFAULT_WAREHOUSE), run=run).settings
        rows = [{"key": row["key"], "value": used.get(row["key"], row["default"])} | row for row in rows]
    if format is not Format.TABLE:
        print_rows(list(rows[0]), rows, format)
        return
    for row in rows:
        value, default = (
            printable(setting) or "unset" for setting in (row.get("value", row["default"]), row["default"])
        )
        print(f"{row['key']} = {value}" + (f"  (default {default})" if value != default else ""))
        print(textwrap.fill(row["meaning"], 80, initial_indent="    ", subsequent_indent="    "))
