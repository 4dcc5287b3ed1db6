"""`plf mwe tag`."""

from typing import Annotated

import typer

from plfcore.errors import UserError
from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, RunOption, WarehouseOption, group
from plfjobs.cli.output import print_rows

app = group()


@app.command()
def tag(
    corpus: Annotated[list[str] | None, typer.Argument(help="Parsed files, folders, globs or URLs.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write here, not to standard output.")] = None,
    lexicon: Annotated[str | None, typer.Option(metavar="FILE", help="Mark this list, not the warehouse's.")] = None,
    learn: Annotated[str | None, typer.Option(metavar="FILE", help="Learn what to mark from a .cupt file.")] = None,
    folds: Annotated[int | None, typer.Option(metavar="N", help="Only cross-validate on the --learn file.")] = None,
    profile: Annotated[str | None, typer.Option(metavar="NAME", help="Instead of the warehouse's, or ud.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Mark expressions in a corpus, broken ones too, and write .cupt; a vertical stays a vertical.

    Example: plf mwe tag text.conllu --out text.cupt -w warehouse
    """
    from plfcore.location import Location
    from plfcore.mwe.tagging import tag as tagging
    from plfcore.mwe.tagging.cupt import read_marked
    from plfcore.mwe.tagging.scoring import Score, cross_validate
    from plfcore.warehouse.runs import open_run, published_runs

    if (lexicon and learn) or (folds is not None and not learn) or (folds is None) != bool(corpus):
        raise UserError("Name a corpus, with at most one of --lexicon and --learn; or give only --learn and --folds.")
    if learn and folds is not None:
        marked = read_marked(learn, tagging.reading_for(None, profile))
        print_rows(Score._fields, [score._asdict() for score in cross_validate(marked, folds)], format)
        return
    where = Location(warehouse)
    uses_warehouse = not learn and (not lexicon or published_runs(where))
    snapshot = open_run(where, tagging.needs(lexicon), run) if uses_warehouse else None
    tagging.tag(corpus or (), Location(out) if out else None, snapshot, lexicon, learn, profile)
