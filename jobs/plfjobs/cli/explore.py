"""Commands that look words up in a warehouse."""

import shutil
import sys
from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Annotated, Any

import typer

from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, RunOption, WarehouseOption, group
from plfjobs.cli.output import Row, print_pages, print_sections, print_table, printable, write

app = group()

RelationOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Only this relation of the sketch, or those with this word.")
]


@app.command()
def sketch(
    word: Annotated[str, typer.Argument(help="A lemma, lemma/POS or any form of it.")],
    other: Annotated[str | None, typer.Argument(help="A second word, to show how the two differ.")] = None,
    relation: RelationOption = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="Collocates in each relation; 0 for all.")] = 10,
    min_freq: Annotated[int, typer.Option(min=1, help="Leave out rarer collocations.")] = 1,
    by_freq: Annotated[bool, typer.Option("--by-freq", help="Rank by frequency instead of logDice.")] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show a word's collocates by grammatical relation.

    \b
    Examples:
      plf sketch ruka
      plf sketch kava čaj --limit 5
    """
    from plfcore.location import Location
    from plfcore.query import sketch as sketches
    from plfcore.warehouse.runs import open_run

    snapshot = open_run(Location(warehouse), sketches.NEEDS, run)
    selection = sketches.Selection(relation, limit or None, min_freq, by_freq)
    if other is None:
        table = sketches.sketch(snapshot, word, selection)
    else:
        table = sketches.sketch_difference(snapshot, word, other, selection)
    if format is not Format.TABLE or not len(table):
        print_table(table, format)
    elif other is None:
        columns = ("collocate", "freq", "log_dice", "form")
        _by_relation(columns, table.to_pylist(), lambda row: f"{row['relation']} ({row['relation_freq']:,})")
    else:
        rows = [_difference_row(row) for row in table.to_pylist()]
        _by_relation([name for name in rows[0] if name != "relation"], rows, lambda row: row["relation"])


def _by_relation(columns: Sequence[str], rows: Iterable[Row], heading: Callable[[Row], str]) -> None:
    print_sections(columns, [(title, list(members)) for title, members in groupby(rows, heading)])


def _difference_row(row: Row) -> dict[str, Any]:
    measures = {f"{row[side]} {name}": row[f"{name}_{side}"] for name in ("freq", "log_dice") for side in "ab"}
    forms = " / ".join(filter(None, (row["form_a"], row["form_b"])))
    return {name: row[name] for name in ("relation", "collocate", "prefers")} | measures | {"form": forms}


@app.command()
def concordance(
    phrase: Annotated[list[str], typer.Argument(help="A word, an expression, or the form of a sketch's row.")],
    relation: RelationOption = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="Lines on a page; 0 for all.")] = 20,
    page: Annotated[int, typer.Option(min=1, help="Which page to show.")] = 1,
    sample: Annotated[bool, typer.Option("--sample", help="Draw the lines at random from the whole corpus.")] = False,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another sample.")] = 0,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the sentences that hold a word or a phrase, with their documents.

    The words of a phrase match in any form and order where the parse joins them, and otherwise side by side.
    With --relation, give a sketch's headword and then its collocate.

    \b
    Examples:
      plf concordance ruka --page 2
      plf concordance "voditi računa" --sample -n 10
    """
    from plfcore.location import Location
    from plfcore.query import concordance as lines
    from plfcore.warehouse.runs import open_run

    snapshot = open_run(Location(warehouse), lines.needs(relation), run)
    pages = lines.concordance(snapshot, " ".join(phrase), relation, limit or None, page, seed if sample else None)
    if format is Format.TABLE:
        _print_keywords_in_context(pages)
    else:
        print_pages(lines.SCHEMA.names, pages, format)


def _print_keywords_in_context(pages: Iterable[Sequence[Row]]) -> None:
    width = max(shutil.get_terminal_size((140, 0)).columns, 60)
    source = min(width // 5, 28)
    left = (width - source) * 2 // 5
    bold, plain = ("\x1b[1m", "\x1b[0m") if sys.stdout.isatty() else ("[", "]")
    for page in pages:
        for row in page:
            document, before, match, after = (printable(row[name]) for name in ("document", "left", "match", "right"))
            after = after[: max(width - source - left - len(match) - 6, 10)]
            space = "" if after[:1] in ".,;:!?)" else " "
            write(f"{document[-source:]:<{source}}  {before[-left:]:>{left}} {bold}{match}{plain}{space}{after}\n")


@app.command()
def compare(
    before: Annotated[int | None, typer.Argument(help="The earlier run; by default the one before the later.")] = None,
    change: Annotated[
        list[str] | None, typer.Option(metavar="KIND", help="new, rising, falling or gone; by default the first two.")
    ] = None,
    candidates: Annotated[bool, typer.Option("--all", help="Compare all candidates, not only expressions.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="Rows to show; 0 for all.")] = 50,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: Annotated[int | None, typer.Option("--run", help="The later run; by default the newest.")] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show the expressions that are new or rising since an earlier run.

    \b
    Examples:
      plf compare
      plf compare 1 --run 3 --change gone
    """
    from plfcore.location import Location
    from plfcore.query.changes import changes, two_runs

    earlier, later = two_runs(Location(warehouse), before, run)
    typer.echo(f"Run {earlier.run} ({earlier.tokens:,} tokens) against run {later.run} ({later.tokens:,}).", err=True)
    kinds = [kind.lower() for kind in change or ("new", "rising")]
    print_table(changes(earlier, later, kinds, candidates, limit or None), format)
