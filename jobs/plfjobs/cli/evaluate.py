"""Commands that evaluate composition, and that judge phrases."""

import logging
from typing import Annotated

import typer

from plfcore.errors import UserError
from plfcore.evaluation.tasks import TASKS
from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, RunOption, WarehouseOption, group
from plfjobs.cli.output import print_rows, printable

app = group()
log = logging.getLogger(__name__)

SeedOption = Annotated[int, typer.Option(min=0, max=2**32 - 1, help="Seed of the random draws.")]
SaveOption = Annotated[bool, typer.Option(help="Append the results to the table `evaluations`.")]
SpacyOption = Annotated[str | None, typer.Option("--spacy", metavar="SPACY_MODEL", help="Parse sentences with it.")]


@app.command()
def evaluate(
    task: Annotated[str, typer.Argument(help=f"One of: {', '.join(TASKS)}.")],
    file: Annotated[str, typer.Argument(help="The test set. For inclusion, BLESS or a WordNet folder or archive.")],
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    models: Annotated[
        list[str] | None, typer.Option("--model", metavar="MODEL", help="A model, or several with commas. Repeatable.")
    ] = None,
    vectors: Annotated[list[str] | None, typer.Option(metavar="FILE", help="word2vec vectors to compare.")] = None,
    predictions: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Another system's scores.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write each item's predictions here.")] = None,
    questions: Annotated[str | None, typer.Option(metavar="FILE", help="Write what another system must score.")] = None,
    wordnet: Annotated[str | None, typer.Option(metavar="PATH", help="WordNet 3.0, for models like plf+fst.")] = None,
    wordnet_lemmas: Annotated[str | None, typer.Option(metavar="FILE", help="Another language's OMW tab file.")] = None,
    spacy_model: SpacyOption = None,
    seed: SeedOption = 0,
    save: SaveOption = True,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Compare composition models on a test set, with intervals and significance tests.

    Example: plf evaluate substitution substitutes.tsv --model default,add,plf --out predictions.tsv
    """
    from plfcore.evaluation.evaluator import Evaluator
    from plfcore.evaluation.results import Result
    from plfcore.location import Location
    from plfcore.sheets import write_sheet

    read = {Location(path) for path in [file, wordnet, wordnet_lemmas, *(vectors or ()), *(predictions or ())] if path}
    if clash := next((path for path in (out, questions) if path and Location(path) in read), None):
        raise UserError(f"{clash} is one of the files being read. Write to another path.")
    if out and questions and Location(out) == Location(questions):
        raise UserError(f"--out and --questions both name {out}. Give each a path of its own.")
    evaluation = Evaluator(warehouse, run, wordnet, wordnet_lemmas).evaluate(
        task,
        file,
        [name.strip() for listed in models or () for name in listed.split(",") if name.strip()],
        vectors=vectors or (),
        predictions=predictions or (),
        spacy_model=spacy_model,
        seed=seed,
        save=save,
    )
    print_rows(Result._fields, [result._asdict() for result in evaluation.results], format)
    for note in evaluation.notes:
        log.info("%s", printable(note))
    if out:
        write_sheet(out, list(evaluation.predictions), evaluation.prediction_rows(), bom=False)
    if questions:
        if not evaluation.questions:
            raise UserError(f"The task {task} compares vectors and has no questions. Leave out --questions.")
        columns = ["a", "b"] if len(evaluation.questions[0]) == 2 else ["phrase"]
        write_sheet(questions, columns, dict.fromkeys(evaluation.questions), bom=False)


@app.command("make-items")
def make_items(
    verbs: Annotated[list[str], typer.Argument(help="Transitive verbs.")],
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    per_verb: Annotated[int, typer.Option(min=1, help="Phrases for each verb.")] = 3,
    copies: Annotated[int, typer.Option(min=0, max=1000, help="Corrupted copies of each phrase.")] = 4,
    seed: SeedOption = 0,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Build test items: typical phrases of the verbs, and copies with one to four words corrupted.

    Example: plf make-items voziti jesti --format tsv > items.tsv
    """
    from plfcore.evaluation.evaluator import Evaluator
    from plfcore.evaluation.items import Item

    items = Evaluator(warehouse, run).make_items(verbs, per_verb, copies, seed)
    print_rows(Item._fields, [item._asdict() for item in items], format)


@app.command()
def reproduce(
    gold: Annotated[str, typer.Argument(help="The folder that holds the test sets and WordNet, at any depth.")],
    hr: Annotated[str | None, typer.Option(metavar="PATH_OR_URL", help="A Croatian warehouse.")] = None,
    en: Annotated[str | None, typer.Option(metavar="PATH_OR_URL", help="An English warehouse.")] = None,
    tables: Annotated[list[str] | None, typer.Option("--table", metavar="NUMBER", help="Only this table.")] = None,
    spacy_model: SpacyOption = None,
    seed: SeedOption = 0,
    save: SaveOption = True,
    format: FormatOption = Format.TABLE,
) -> None:
    """Rebuild the results tables of Medić's thesis, with the published figures beside them.

    Example: plf reproduce gold/ --hr warehouse-hr --en warehouse-en --table 6.2
    """
    from plfcore.evaluation.reproduction import Figure, reproduce

    warehouses = {language: where for language, where in (("hr", hr), ("en", en)) if where}
    figures = reproduce(gold, warehouses, tables or (), spacy_model=spacy_model, seed=seed, save=save)
    print_rows(Figure._fields, [figure._asdict() for figure in figures], format)


@app.command()
def plausibility(
    phrase: Annotated[list[str] | None, typer.Argument(help="Lemmas, each optionally lemma/POS.")] = None,
    phrases: Annotated[str | None, typer.Option(metavar="FILE", help="A file with one phrase a line.")] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Say how sensible a phrase is, from 0 to 1, and name its weakest link. Below 0.5 it is deviant.

    Example: plf plausibility "gladan vuk čitati zanimljiv knjiga"
    """
    from plfcore.plausibility.judge import Judge
    from plfcore.plausibility.judgement import COLUMNS
    from plfcore.sheets import read_sheet

    if bool(phrase) == bool(phrases):
        raise UserError('Give one phrase, as in `plf plausibility "star knjiga"`, or else a file with --phrases.')
    if phrases:
        rows = read_sheet(phrases, ["phrase"], aliases={"phrase": ("phrases", "lemmas")}, headerless=True)
        texts = [row["phrase"] for row in rows]
    else:
        texts = [" ".join(phrase or ())]
    judgements = Judge(warehouse, run).judge(texts)
    if phrase and judgements[0].plausibility is None:
        raise UserError(f"Cannot judge {texts[0]!r}. {judgements[0].note}")
    print_rows(COLUMNS, [judgement.row() for judgement in judgements], format)
