"""Commands that write files from a warehouse."""

from typing import Annotated

import typer

from plfjobs.cli.options import DEFAULT_WAREHOUSE, RunOption, WarehouseOption, group

app = group()
export = group("Write vectors or the lexicon to a file for other tools.")
app.add_typer(export, name="export")

OutOption = Annotated[str, typer.Option("--out", "-o", metavar="FILE", help="The file to write.")]


@export.command()
def vectors(
    out: OutOption,
    binary: Annotated[
        bool | None, typer.Option("--binary/--text", help="By default, binary if FILE ends in .bin.")
    ] = None,
    tags: Annotated[bool, typer.Option("--tags", help="Write every word as lemma/POS.")] = False,
    phrases: Annotated[bool, typer.Option("--phrases", help="Add the observed phrases, as crn_kava/AN.")] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
) -> None:
    """Write the word vectors in word2vec's text or binary format.

    A key is the lemma, or lemma/POS for its rarer parts of speech. A space in a key becomes an underscore.

    Example: plf export vectors --out vectors.bin
    """
    from plfcore.export.vectors import export_vectors, needs
    from plfcore.location import Location
    from plfcore.warehouse.runs import open_run

    count = export_vectors(open_run(Location(warehouse), needs(phrases), run), Location(out), binary, tags, phrases)
    typer.echo(f"Wrote {count:,} vectors to {Location(out)}", err=True)


@export.command()
def lexicon(
    out: OutOption,
    word: Annotated[str | None, typer.Option(help="Only entries with this lemma or inflected word.")] = None,
    pattern: Annotated[str | None, typer.Option(help="Only entries of this pattern.")] = None,
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, help="Candidates from this score, not only expressions; 0 for all.")
    ] = None,
    min_freq: Annotated[int | None, typer.Option(min=0, help="Leave out rarer entries.")] = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="Only this many of the best; 0 for all.")] = 0,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="For TEI; by default the profile's.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
) -> None:
    """Write the expressions as .tsv, .csv, .xlsx or .xml (TEI Lex-0), by the file's name.

    Example: plf export lexicon --out lexicon.xlsx --min-freq 10
    """
    from plfcore.export.lexicon import export_lexicon
    from plfcore.location import Location
    from plfcore.mwe.lexicon import Lexicon

    snapshot = Lexicon(warehouse, run).snapshot
    count = export_lexicon(
        snapshot, Location(out), min_score, min_freq, limit or None, language, word=word, pattern=pattern
    )
    typer.echo(f"Wrote {count:,} entries to {Location(out)}", err=True)


@app.command()
def report(
    out: OutOption = "report.html",
    title: Annotated[str | None, typer.Option(help="By default, the warehouse's name.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
) -> None:
    """Write one HTML file, which works offline, with the lexicon, word sketches, the vector map and the run's figures.

    Example: plf report --out report.html
    """
    from plfcore.location import Location
    from plfcore.report.page import write_report
    from plfcore.warehouse.runs import open_run

    write_report(open_run(Location(warehouse), run=run), Location(out), title)
    typer.echo(f"Wrote {Location(out)}", err=True)
