"""Commands that compose phrases."""

import logging
import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from plfcore.errors import UserError
from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, RunOption, WarehouseOption, group
from plfjobs.cli.output import print_rows

if TYPE_CHECKING:
    from plfcore.composition.composer import Composer
    from plfcore.composition.trees import Parsed

log = logging.getLogger(__name__)
app = group()

_WORDS_NAMED = 5

ModelOption = Annotated[
    str, typer.Option("--model", metavar="MODEL", help="Such as default, add, mult or plf, or yours as package:Class.")
]
TextOption = Annotated[bool, typer.Option("--text", help="Phrases are raw sentences, not lemmas.")]
SpacyOption = Annotated[
    str | None, typer.Option("--spacy", metavar="SPACY_MODEL", help="As --text, parsing with this spaCy model.")
]
ConlluOption = Annotated[bool, typer.Option("--conllu", help="Each PHRASE names a file of parsed sentences.")]


@app.command()
def similarity(
    phrases: Annotated[list[str] | None, typer.Argument(metavar="[PHRASE PHRASE]", help="Two phrases.")] = None,
    pairs: Annotated[str | None, typer.Option(metavar="FILE", help="Two tab-separated phrases a line.")] = None,
    model: ModelOption = "default",
    text: TextOption = False,
    spacy: SpacyOption = None,
    conllu: ConlluOption = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """The cosine of two composed phrases. A phrase is lemmas separated by spaces, each optionally lemma/POS.

    Example: plf similarity "velik kuća" "malen stan"
    """
    if pairs is not None and not phrases and not conllu:
        from plfcore.sheets import read_sheet

        aliases = {"a": ("phrase1", "word1", "sentence1"), "b": ("phrase2", "word2", "sentence2")}
        rows = read_sheet(pairs, ("a", "b"), aliases=aliases, headerless=True)
        sides = [row["a"] for row in rows], [row["b"] for row in rows]
    elif pairs is None and phrases and len(phrases) == 2:
        sides = phrases[:1], phrases[1:]
    else:
        raise UserError('Give two phrases, each in quotes as in "big dog" "small cat", or else --pairs FILE.')
    composer = _composer(warehouse, run, model)
    a, b = (_parsed(composer, side, text, spacy, conllu) for side in sides)
    if len(a) != len(b):
        raise UserError(f"The files have {len(a):,} and {len(b):,} sentences. Give each sentence one to compare with.")
    if pairs is None and len(a) == 1:
        a, b = [composer.require(a[0])], [composer.require(b[0])]
    cosines = [None if math.isnan(value) else round(value, 6) for value in composer.similarity(a, b, model).tolist()]
    found = [{"a": x.text, "b": y.text, "similarity": value} for x, y, value in zip(a, b, cosines, strict=True)]
    print_rows(("a", "b", "similarity"), found, format)
    if missing := cosines.count(None):
        log.warning("%s of %s pairs have no similarity.", f"{missing:,}", f"{len(cosines):,}")
    _report_words(composer, [*a, *b])


@app.command()
def neighbours(
    phrase: Annotated[list[str], typer.Argument(metavar="PHRASE", help="A word or a phrase.")],
    model: ModelOption = "default",
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many to print.")] = 10,
    among: Annotated[Literal["all", "words", "phrases"], typer.Option(help="What to search.")] = "all",
    min_freq: Annotated[
        int | None, typer.Option(min=1, help="Leave out what is rarer. Unset, up to 20 for words and 5 for phrases.")
    ] = None,
    text: TextOption = False,
    spacy: SpacyOption = None,
    conllu: ConlluOption = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """The words and observed phrases nearest to a word or a composed phrase.

    Example: plf neighbours "velik kuća" --among words
    """
    from plfcore.composition import neighbours as search

    composer = _composer(warehouse, run, model)
    parsed = _parsed(composer, [" ".join(phrase)], text, spacy, conllu)
    if len(parsed) != 1:
        raise UserError(f"{phrase[0]} has {len(parsed):,} sentences. Give a file with one.")
    found = search.neighbours(composer, parsed[0], model, limit, among, min_freq)
    print_rows(search.Neighbour._fields, [near._asdict() for near in found], format)
    _report_words(composer, parsed)


def _composer(warehouse: str, run: int | None, model: str) -> "Composer":
    from plfcore.composition.composer import Composer
    from plfcore.composition.models import model_class

    model_class(model)  # A misspelt model is reported before any table is read.
    return Composer.open(warehouse, run)


def _parsed(composer: "Composer", given: Sequence[str], text: bool, spacy: str | None, conllu: bool) -> "list[Parsed]":
    if conllu and (text or spacy):
        raise UserError("--conllu reads sentences that are already parsed. Drop --text and --spacy.")
    if conllu:
        return [sentence for file in given for sentence in composer.read_conllu(file)]
    return composer.parse_text(given, spacy) if text or spacy else composer.parse_all(given)


def _report_words(composer: "Composer", phrases: Sequence["Parsed"]) -> None:
    if respelt := [" as ".join(pair) for pair in dict.fromkeys(pair for one in phrases for pair in one.respelt)]:
        more = f", and {len(respelt) - _WORDS_NAMED:,} more" * (len(respelt) > _WORDS_NAMED)
        log.info("Read %s%s.", ", ".join(respelt[:_WORDS_NAMED]), more)
    unknown = Counter(word for phrase in phrases for word in phrase.unknown)
    for word, _ in unknown.most_common(_WORDS_NAMED):
        log.warning("%s", composer.space.why_unknown(word))
    if len(unknown) > _WORDS_NAMED:
        log.warning("Nor have %s other words.", f"{len(unknown) - _WORDS_NAMED:,}")
