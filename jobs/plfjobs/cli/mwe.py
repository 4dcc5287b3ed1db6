"""Commands for multiword expressions."""

import json
import logging
from typing import Annotated, Literal

import typer

from plfjobs.cli.options import DEFAULT_WAREHOUSE, Format, FormatOption, RunOption, WarehouseOption, group
from plfjobs.cli.output import plain_rows, print_pages, print_rows, print_table, printable

app = group("List, label, train on and tag multiword expressions.")
log = logging.getLogger(__name__)

LabelsArgument = Annotated[str, typer.Argument(help="Labelled candidates, or a list of known expressions.")]
FeaturesOption = Annotated[
    Literal["scaled", "thesis"] | None,
    typer.Option(case_sensitive=False, help="The Bayesian classifiers' features. Default: the run's mwe.features."),
]
SeedOption = Annotated[int, typer.Option(min=0, max=2**31, help="Seeds every random choice.")]

_CLASSIFIERS = "dice, naive-bayes, network, learnt-network or boosting"
_SHOWN_WEIGHTS = 15
_SHOWN_WORDS = 10


@app.command("list")
def list_(
    word: Annotated[str | None, typer.Option(help="Only rows with this lemma or inflected word.")] = None,
    pattern: Annotated[str | None, typer.Option(help="Only rows of this pattern.")] = None,
    min_freq: Annotated[int | None, typer.Option(min=0, help="Only rows seen this often or more.")] = None,
    max_freq: Annotated[int | None, typer.Option(min=0, help="Only rows seen this often or less.")] = None,
    min_score: Annotated[float | None, typer.Option(min=0, max=1, help="Only rows with this score or more.")] = None,
    max_score: Annotated[float | None, typer.Option(min=0, max=1, help="Only rows with this score or less.")] = None,
    unjudged: Annotated[bool, typer.Option("--unjudged", help="Leave out rows that have a verdict.")] = False,
    limit: Annotated[int, typer.Option("--limit", "-n", min=0, help="How many rows; 0 for all.")] = 50,
    examples: Annotated[bool, typer.Option("--examples", help="Add example sentences.")] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """List the candidates, best first.

    Example: plf mwe list --word ruka --min-score 0.5
    """
    from plfcore.mwe.lexicon import Lexicon
    from plfcore.mwe.ranking.listing import LIST_COLUMNS, Filter, pages

    wanted = Filter(word, pattern, min_freq, max_freq, min_score, max_score, unjudged)
    columns = [*LIST_COLUMNS, *(["examples"] if examples else [])]
    found = pages(Lexicon(warehouse, run).snapshot, wanted, limit or None, columns)
    print_pages(columns, (plain_rows(batch) for page in found for batch in page.to_batches(10_000)), format)


@app.command()
def explain(
    phrase: Annotated[list[str], typer.Argument(help="Lemmas or inflected words.")],
    all_: Annotated[bool, typer.Option("--all", help="Show the smallest weights too.")] = False,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Show why a candidate has its score: each feature's value and weight, its forms, contexts and examples.

    Weights are log odds, and add up to the score's. TSV and xlsx hold the weights alone.

    Example: plf mwe explain voditi računa
    """
    from plfcore.mwe.lexicon import Lexicon

    found = Lexicon(warehouse, run).explain(" ".join(phrase))
    row, weights = found.row, found.weights.to_pylist()
    if format in (Format.TSV, Format.XLSX):
        return print_table(found.weights, format)
    if format is Format.JSON:
        parts = {"weights": weights, "forms": found.forms.to_pylist(), "contexts": found.contexts.to_pylist()}
        return print(json.dumps({**row, "classifier": found.classifier, **parts}, ensure_ascii=False))

    print(printable(f"{row['citation']} ({row['lemmas']}; {row['pattern']}; seen {row['freq']:,} times)"))
    verdict = "" if row["verdict"] is None else f" A verdict of {'yes' if row['verdict'] else 'no'} overrides it."
    print(f"Rank {row['rank']:,}. The {found.classifier} classifier scores it {row['model_score']:.3f}.{verdict}\n")
    if not all_ and (rest := weights[_SHOWN_WEIGHTS:]):
        total = sum(weight["weight"] for weight in rest)
        others = {"feature": f"{len(rest)} others", "value": "", "weight": total, "meaning": "--all shows them"}
        weights = [*weights[:_SHOWN_WEIGHTS], others]
    print_rows(found.weights.column_names, weights, format)
    seen = {"Forms": [(form["form"], form["freq"]) for form in found.forms.to_pylist()]}
    for context in found.contexts.to_pylist():
        seen.setdefault(context["place"].capitalize(), []).append((context["lemma"], context["freq"]))
    print()
    for title, counts in seen.items():
        print(printable(f"{title}: {', '.join(f'{text} {freq}' for text, freq in counts[:_SHOWN_WORDS])}"))
    print("\nExamples:", *(f"  {printable(example)}" for example in row["examples"] or ()), sep="\n")


@app.command()
def sample(
    out: Annotated[str, typer.Option(metavar="FOLDER", help="Where the sheets go.")],
    size: Annotated[int, typer.Option(min=1, max=100_000, help="Candidates to draw, controls aside.")] = 200,
    strategy: Annotated[
        Literal["bands", "uncertain", "top"],
        typer.Option(case_sensitive=False, help="Four bands of Dice, the least sure scores, or the best."),
    ] = "bands",
    annotators: Annotated[str, typer.Option(metavar="NAMES", help="Names with commas between, or a number.")] = "1",
    controls: Annotated[str | None, typer.Option(metavar="FILE", help="Known expressions to mix in.")] = None,
    skip: Annotated[list[str] | None, typer.Option(metavar="FILE", help="Leave out what this file labels.")] = None,
    sheet: Annotated[Literal["xlsx", "csv", "tsv"], typer.Option(case_sensitive=False, help="File type.")] = "xlsx",
    seed: SeedOption = 0,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
) -> None:
    """Write sheets of unjudged candidates to label, one for each annotator.

    Example: plf mwe sample --out round1 --annotators ana,ivo --controls known.txt
    """
    from plfcore.mwe.lexicon import Lexicon

    drawn = Lexicon(warehouse, run).sample(size, strategy, controls=controls, skip=skip or (), seed=seed)
    names = int(annotators) if annotators.isdecimal() else [name.strip() for name in annotators.split(",")]
    print(*drawn.write(out, names, sheet), sep="\n")
    log.info("Each sheet has %s rows. Hand out definition.txt with it, and keep key.tsv.", f"{len(drawn.rows):,}")


@app.command()
def agreement(
    sheets: Annotated[list[str], typer.Argument(help="Each annotator's labelled sheet.")],
    key: Annotated[str | None, typer.Option(metavar="FILE", help="Default: key.tsv beside the first sheet.")] = None,
    decisions: Annotated[str | None, typer.Option(metavar="FILE", help="Labels that settle disputed rows.")] = None,
    out: Annotated[str | None, typer.Option(metavar="FILE", help="Write the adjudicated labels here.")] = None,
    show: Annotated[
        Literal["kappa", "annotators", "breakdown", "disagreements"] | None,
        typer.Option(case_sensitive=False, help="Print one table. Default: all, or kappa as TSV or JSON."),
    ] = None,
    warehouse: Annotated[str | None, typer.Option("--warehouse", "-w", hidden=True)] = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Measure how far annotators agree, and merge their sheets by majority. It needs no warehouse.

    Example: plf mwe agreement round1/ana.xlsx round1/ivo.xlsx --out labels.tsv
    """
    from plfcore.mwe.labelling.agreement import Agreement

    found = Agreement.read(sheets, key, decisions)
    tables = {table.__name__: table for table in (found.kappa, found.annotators, found.breakdown, found.disagreements)}
    for number, name in enumerate([show] if show else tables if format is Format.TABLE else ["kappa"]):
        print(end="\n" if number else "")
        print_table(tables[name](), format)
    if out:
        undecided = found.write(out)
        log.info("Wrote %s.%s", out, f" Its first {undecided} rows await a label." if undecided else "")


@app.command()
def train(
    labels: LabelsArgument,
    out: Annotated[str, typer.Option(metavar="FILE", help="Where the model goes, as JSON.")],
    classifier: Annotated[str | None, typer.Option(help=f"{_CLASSIFIERS}. Default: the run's mwe.classifier.")] = None,
    features: FeaturesOption = None,
    prior: Annotated[
        float | None, typer.Option(help="Share of candidates that are expressions. Default: 0.088.")
    ] = None,
    also: Annotated[
        list[str] | None, typer.Option(metavar="WAREHOUSE=LABELS", help="Train on another corpus's labels too.")
    ] = None,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
) -> None:
    """Train a classifier and save it, for `plf run --set mwe.model=FILE`.

    Example: plf mwe train labels.tsv --classifier boosting --out model.json
    """
    from plfcore.mwe.lexicon import Lexicon

    if not all("=" in pair for pair in also or ()):
        raise typer.BadParameter("write it as WAREHOUSE=LABELS", param_hint="--also")
    others = [Lexicon(other).labelled(path) for other, path in (pair.split("=", 1) for pair in also or ())]
    model = Lexicon(warehouse, run).train(labels, classifier, features=features, prior=prior, also=others)
    model.save(out)
    print(
        f"Trained the {model.classifier} classifier on {model.positives:,} expressions and {model.negatives:,} others."
    )
    print(f"To score with it: plf run -w {warehouse} --set mwe.model={out}")


@app.command()
def evaluate(
    labels: LabelsArgument,
    classifier: Annotated[list[str] | None, typer.Option(help=f"{_CLASSIFIERS}; may be repeated.")] = None,
    show: Annotated[
        Literal["scores", "priors", "ablation", "errors"],
        typer.Option(case_sensitive=False, help="Scores, a prior sweep, each feature left out, or errors by type."),
    ] = "scores",
    features: FeaturesOption = None,
    folds: Annotated[int, typer.Option(min=2, help="Stratified folds.")] = 10,
    repeats: Annotated[int, typer.Option(min=1, max=100, help="Times to repeat with other folds.")] = 1,
    balance: Annotated[bool, typer.Option("--balance", help="Sample the larger class down to the smaller.")] = False,
    seed: SeedOption = 0,
    warehouse: WarehouseOption = DEFAULT_WAREHOUSE,
    run: RunOption = None,
    format: FormatOption = Format.TABLE,
) -> None:
    """Cross-validate classifiers on labelled candidates: all five for the scores, else the run's mwe.classifier.

    Example: plf mwe evaluate labels.tsv --show ablation --classifier network
    """
    from plfcore.mwe.lexicon import Lexicon

    found = Lexicon(warehouse, run).evaluate(
        labels, classifier or (), show, features=features, folds=folds, repeats=repeats, balance=balance, seed=seed
    )
    print_table(found, format)
