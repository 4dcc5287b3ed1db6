"""Rebuilding the thesis's results tables, with the published figures beside ours."""

import logging
from collections.abc import Mapping, Sequence
from fnmatch import fnmatch
from pathlib import Path as LocalPath
from typing import NamedTuple

from plfcore.errors import UserError
from plfcore.evaluation.bench import functors_of
from plfcore.evaluation.evaluator import Evaluator
from plfcore.evaluation.gold import read_phrase_pairs
from plfcore.evaluation.published import ADDED_EXAMPLES, AUGMENTED, CELLS, TABLES, WORDNET, Trial
from plfcore.evaluation.results import Result
from plfcore.location import Location
from plfcore.sheets.cells import Path
from plfcore.wordnet.augmentation import AUGMENTATIONS, Augmenter

log = logging.getLogger(__name__)


class Figure(NamedTuple):
    table: str
    data: str  #: the test set's file
    model: str
    subset: str
    metric: str
    published: float | None
    value: float | None
    low: float | None
    high: float | None
    items: int
    coverage: float


def reproduce(
    gold: Path,
    warehouses: Mapping[str, Path],
    tables: Sequence[str] = (),
    *,
    spacy_model: str | None = None,
    seed: int = 0,
    save: bool = True,
) -> list[Figure]:
    """The given tables, or all. `warehouses` are by language, `hr` or `en`; `gold` holds the test sets at any depth.

    A table whose warehouse or test set is missing is left out with a warning.
    """
    if unknown := [table for table in tables if table not in TABLES]:
        raise UserError(f"Table {unknown[0]} cannot be rebuilt. Choose from {', '.join(TABLES)}.")
    folder = LocalPath(str(Location(gold)))
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name the folder that holds the test sets.")
    files = sorted(folder.rglob("*"))

    def named(pattern: str) -> list[LocalPath]:
        return [file for file in files if fnmatch(file.name.lower(), pattern)]

    wordnet = next(iter(named(WORDNET)), None)
    evaluators = {language: Evaluator(where, wordnet=wordnet) for language, where in warehouses.items()}
    cells = [cell for cell in CELLS if cell.table in (tables or TABLES)]
    figures = {}
    for trial in dict.fromkeys(cell.trial for cell in cells):
        own, found = [cell for cell in cells if cell.trial == trial], named(trial.file)
        names = ", ".join(dict.fromkeys(cell.table for cell in own))
        if lacking := _lacking(trial, trial.language in evaluators, bool(found), wordnet is not None):
            log.warning("Table %s: left out %s, for want of %s.", names, trial.task, lacking)
            continue
        evaluator, used = evaluators[trial.language], found if trial.task == ADDED_EXAMPLES else found[:1]
        data = ", ".join(file.name for file in used)
        log.info("Table %s: %s on %s.", names, trial.task, data)
        if trial.task == ADDED_EXAMPLES:
            results = _added_examples(evaluator, used)
        else:
            results = evaluator.evaluate(
                trial.task, used[0], trial.models, spacy_model=spacy_model, seed=seed, save=save
            ).results
        measured = {(result.model, result.subset, result.metric): result for result in results}
        for cell in own:
            key = cell.model, cell.subset, cell.metric
            ours = measured.get(key, Result(*key, None, None, None, 0, 0.0))
            figures[cell] = Figure(
                cell.table, data, *key, cell.published, ours.value, ours.low, ours.high, ours.items, ours.coverage
            )
    if not figures:
        raise UserError("No table could be rebuilt. Name a warehouse with --hr or --en, and the folder of test sets.")
    return [figures[cell] for cell in cells if cell in figures]


def _lacking(trial: Trial, warehouse: bool, file: bool, wordnet: bool) -> str | None:
    if not warehouse:
        return f"a warehouse (--{trial.language})"
    if not file:
        return f"a file named {trial.file}"
    if not wordnet and (trial.task == ADDED_EXAMPLES or set(trial.models) & set(AUGMENTED)):
        return f"a folder or archive named {WORDNET}"
    return None


def _added_examples(evaluator: Evaluator, files: Sequence[Path]) -> list[Result]:
    """How many examples the functors of these test sets have, and how many each augmentation adds."""
    composer, pairs = evaluator.composer, [read_phrase_pairs(file) for file in files]
    phrases = {phrase for listed in pairs for phrase in listed.a + listed.b}
    own = composer.observed.arguments(functors_of(composer.parse_all(list(phrases))))
    counts = {"plf": {functor: len(nouns) for functor, nouns in own.items()}}
    for kind in AUGMENTATIONS:
        added = Augmenter(composer, evaluator.wordnet(), kind).added(own)
        counts[f"plf+{kind}"] = {functor: len(added.get(functor, ())) for functor in own}
    results = []
    for model, by_functor in counts.items():
        for relation in sorted({functor.relation for functor in own}):
            sizes = [size for functor, size in by_functor.items() if functor.relation == relation]
            results.append(Result(model, relation, "examples", sum(sizes), None, None, len(sizes), 1.0))
    return results
