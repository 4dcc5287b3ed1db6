"""Parsing raw text."""

import shlex
from typing import Annotated

import typer

from plfjobs.cli.options import group

app = group()


@app.command()
def annotate(
    texts: Annotated[list[str], typer.Argument(help="Text files, folders, globs or URLs.")],
    model: Annotated[str, typer.Option(metavar="SPACY_MODEL", help="An installed spaCy pipeline, or its folder.")],
    out: Annotated[str, typer.Option(metavar="DIR", help="The folder for the CoNLL-U files.")],
    encoding: Annotated[str, typer.Option(help="The encoding of the texts.")] = "utf-8",
    lines: Annotated[bool, typer.Option("--lines", help="End a paragraph at each line, not at blank ones.")] = False,
) -> None:
    """Parse raw text with spaCy, and write CoNLL-U for `plf run`.

    Example: plf annotate texts/ --model hr_core_news_md --out parsed
    """
    from plfcore.corpus.profile import BUILT_IN
    from plfcore.location import Location
    from plfcore.settings.load import load_settings
    from plfjobs.workflows import annotate as job

    checked = load_settings(pairs=[f"corpus.encoding={encoding}"]).corpus.encoding
    done = job.annotate(texts, model, Location(out), checked, lines)
    print(f"Wrote {done.sentences:,} sentences and {done.tokens:,} tokens to {Location(out)}. Files: {done.files:,}.")
    profile = f" --profile {done.language}" if done.language in BUILT_IN else ""
    print(f"Next:\n  plf run {shlex.quote(out)}{profile}")
