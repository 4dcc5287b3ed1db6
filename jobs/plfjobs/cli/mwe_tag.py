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
    from plfcore.corpus.reading import READING_SETTINGS, Reading
    from plfcore.location import Location
    from plfcore.mwe.judged import MATCHING_TABLES
    from plfcore.mwe.tagging import tag as tagging
    from plfcore.mwe.tagging.cupt import read_marked
    from plfcore.mwe.tagging.learnt import LearntTagger
    from plfcore.mwe.tagging.marks import Tagger
    from plfcore.mwe.tagging.scoring import Score, cross_validate
    from plfcore.settings.load import load_settings
    from plfcore.tables.lexicon import MWE_LEXICON
    from plfcore.warehouse.runs import open_run, published_runs

    if (lexicon and learn) or (folds is not None and not learn) or (folds is None) != bool(corpus):
        raise UserError("Name a corpus, with at most one of --lexicon and --learn; or give only --learn and --folds.")
    if out and (source := lexicon or learn) and Location(out) == Location(source):
        raise UserError(f"{out} is the file that says what to mark. Give --out another name.")
    where = Location(warehouse)
    snapshot = None
    if not learn and (not lexicon or published_runs(where)):
        snapshot = open_run(where, MATCHING_TABLES if lexicon else [*MATCHING_TABLES, MWE_LEXICON], run)
    stored = {key: snapshot.settings[key] for key in READING_SETTINGS} if snapshot else {}
    reading = Reading.of(load_settings(stored, pairs=[f"corpus.profile={profile}"] if profile else []).corpus)
    tagger: Tagger
    if learn:
        marked = read_marked(learn, reading)
        if folds is not None:
            print_rows(Score._fields, [score._asdict() for score in cross_validate(marked, folds)], format)
            return
        tagger = LearntTagger(marked)
    elif lexicon:
        tagger = tagging.file_tagger(lexicon, snapshot)
    else:
        assert snapshot is not None
        tagger = tagging.lexicon_tagger(snapshot)
    tagging.tag_corpus(corpus or (), reading, tagger, Location(out) if out else None)
