"""A warehouse from Python: what the commands print, as data frames and arrays."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from os import PathLike
from typing import Any, overload

import numpy as np
import pandas as pd
import pyarrow as pa

from plfcore.composition import composer, neighbours
from plfcore.errors import UserError
from plfcore.export import vectors as vector_export
from plfcore.export.lexicon import export_lexicon
from plfcore.location import Location
from plfcore.mwe.lexicon import Lexicon
from plfcore.mwe.ranking import listing
from plfcore.plausibility import judge
from plfcore.plausibility.judgement import COLUMNS as JUDGEMENT_COLUMNS
from plfcore.query import changes, concordance, overview, sketch
from plfcore.query.sql import Parameters, run_sql
from plfcore.reference import column_rows
from plfcore.sheets.cells import Path
from plfcore.tables import TABLES
from plfcore.tables.schema import Table
from plfcore.warehouse.runs import open_run
from plfcore.warehouse.snapshot import Snapshot


class Warehouse:
    """One run of a warehouse, on a disk or in an object store. Nothing here starts Spark.

    It keeps to the run that was the newest when it was opened. A mistake raises `plfcore.UserError`.
    """

    def __init__(self, path: Path = "warehouse", run: int | None = None) -> None:
        self._asked = run
        self._snapshot = open_run(Location(path), run=run)

    def __repr__(self) -> str:
        return f"Warehouse({str(self._snapshot.warehouse)!r}, run={self.run})"

    @property
    def run(self) -> int | None:
        return self._snapshot.run

    @property
    def settings(self) -> dict[str, Any]:
        return dict(self._snapshot.settings)

    def corpus(self) -> dict[str, int]:
        """The numbers of tokens, sentences, documents and so on."""
        return overview.corpus_figures(self._snapshot)

    def runs(self) -> pd.DataFrame:
        return pd.DataFrame(overview.run_rows(self._snapshot.warehouse))

    def tables(self) -> pd.DataFrame:
        """Each table's version, size and meaning."""
        rows = overview.table_rows(self._snapshot)
        return pd.DataFrame([row | {"meaning": TABLES[row["table"]].comment} for row in rows])

    def columns(self, table: str) -> pd.DataFrame:
        """Each column's type and meaning."""
        return pd.DataFrame(column_rows(table))

    def sql(self, query: str, parameters: Parameters = None) -> pd.DataFrame:
        """One SELECT in DuckDB's dialect. Each `?` in it takes one of `parameters`."""
        with run_sql(self._snapshot.warehouse, query, self._with, parameters) as batches:
            return _frame(pa.Table.from_batches(list(batches), batches.schema))

    def sketch(
        self,
        word: str,
        other: str | None = None,
        *,
        relation: str | None = None,
        limit: int | None = 10,
        min_freq: int = 1,
        by_freq: bool = False,
    ) -> pd.DataFrame:
        """A word's best collocates in each relation, or how two words' differ."""
        selection = sketch.Selection(relation, _limit(limit), min_freq, by_freq)
        snapshot = self._with(sketch.NEEDS)
        if other is None:
            return _frame(sketch.sketch(snapshot, word, selection))
        return _frame(sketch.sketch_difference(snapshot, word, other, selection))

    def concordance(
        self,
        phrase: str,
        *,
        relation: str | None = None,
        limit: int | None = 20,
        page: int = 1,
        sample: bool = False,
        seed: int = 0,
    ) -> pd.DataFrame:
        """A page of the sentences that hold a word or a phrase, in the corpus's order or sampled."""
        snapshot = self._with(concordance.needs(relation))
        pages = concordance.concordance(snapshot, phrase, relation, _limit(limit), page, seed if sample else None)
        return _frame(pa.Table.from_pylist([line for lines in pages for line in lines], concordance.SCHEMA))

    def vectors(self, phrases: str | Iterable[str], model: str = "default") -> np.ndarray:
        """The unit vector of a word or phrase; or a row for each of several, of NaN where there is none."""
        if isinstance(phrases, str):
            return self.composer.compose([self.composer.require(phrases)], model)[0]
        return self.composer.compose(list(phrases), model)

    @overload
    def similarity(self, a: str, b: str, model: str = ...) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def similarity(self, a: Iterable[str], b: Iterable[str], model: str = ...) -> np.ndarray: ...

    def similarity(self, a: Iterable[str], b: Iterable[str], model: str = "default") -> float | np.ndarray:
        """The cosine of two phrases; or of each pair of two lists, with NaN where there is none.

        One phrase and a list compares that phrase with each of the list's.
        """
        if isinstance(a, str) and isinstance(b, str):
            return float(self.composer.similarity([self.composer.require(a)], [self.composer.require(b)], model)[0])
        if isinstance(b, str):
            a, b = b, a
        second = list(b)
        return self.composer.similarity([a] * len(second) if isinstance(a, str) else list(a), second, model)

    def neighbours(
        self,
        phrase: str,
        model: str = "default",
        *,
        limit: int | None = 10,
        among: neighbours.Among = "all",
        min_freq: int | None = None,
    ) -> pd.DataFrame:
        """The nearest words and observed phrases. `among` is all, words or phrases."""
        found = neighbours.neighbours(self.composer, phrase, model, _limit(limit), among, min_freq)
        return pd.DataFrame(found, columns=neighbours.Neighbour._fields)

    def plausibility(self, phrases: str | Iterable[str]) -> pd.DataFrame:
        """How sensible each phrase is, from 0 to 1, with its weakest link. Below 0.5 it is deviant."""
        judgements = self._judge.judge(_listed(phrases))
        return pd.DataFrame([judgement.row() for judgement in judgements], columns=list(JUDGEMENT_COLUMNS))

    def evaluate(
        self, task: str, file: Path, models: Sequence[str] = (), *, save: bool = False, **options: Any
    ) -> pd.DataFrame:
        """Compare models on a test set. `options` are those of `Evaluator.evaluate`, and `wordnet(_lemmas)`."""
        from plfcore.evaluation.evaluator import Evaluator

        wordnet = {name: options.pop(name, None) for name in ("wordnet", "wordnet_lemmas")}
        evaluator = Evaluator(self._with(composer.NEEDS), **wordnet)
        evaluation = evaluator.evaluate(task, file, _listed(models), save=save, **options)
        frame = pd.DataFrame(evaluation.results)
        frame.attrs["notes"] = list(evaluation.notes)
        return frame

    def expressions(self, word: str | None = None, *, limit: int | None = 50, **filters: Any) -> pd.DataFrame:
        """The lexicon, best first. `filters` are pattern, min_freq, max_freq, min_score, max_score and unjudged."""
        return _frame(self.lexicon.list(word, limit=_limit(limit), **filters))

    def explain(self, phrase: str) -> pd.DataFrame:
        """Each feature's value for one candidate, and its weight in the score, in log odds."""
        return _frame(self.lexicon.explain(phrase).weights)

    def tag(
        self,
        corpus: Path | Iterable[Path],
        out: Path,
        *,
        lexicon: Path | None = None,
        learn: Path | None = None,
        profile: str | None = None,
    ) -> int:
        """Mark expressions in parsed files, folders, globs or URLs, write `out`, and return the number marked."""
        from plfcore.mwe.tagging import tag

        paths = [corpus] if isinstance(corpus, str | PathLike | Location) else corpus
        listed, marked = (str(path) if path else None for path in (lexicon, learn))
        snapshot = None if marked else self._with(tag.needs(listed))
        return tag.tag(list(map(str, paths)), Location(out), snapshot, listed, marked, profile)

    def compare(
        self,
        before: int | None = None,
        *,
        kinds: Sequence[str] = ("new", "rising"),
        candidates: bool = False,
        limit: int | None = 50,
    ) -> pd.DataFrame:
        """The expressions that are new, rising, falling or gone since an earlier run."""
        runs = changes.two_runs(self._snapshot.warehouse, before, self.lexicon.snapshot.run)
        return _frame(changes.changes(*runs, _listed(kinds), candidates, _limit(limit)))

    def export_vectors(
        self, out: Path, *, binary: bool | None = None, tags: bool = False, phrases: bool = False
    ) -> int:
        """Write a word2vec file, and return the number of vectors."""
        snapshot = self._with(vector_export.needs(phrases))
        return vector_export.export_vectors(snapshot, Location(out), binary, tags, phrases)

    def export_lexicon(self, out: Path, **options: Any) -> int:
        """Write .tsv, .csv, .xlsx or .xml. `options` are word, pattern, min_score, min_freq, limit and language."""
        return export_lexicon(self.lexicon.snapshot, Location(out), **options)

    def report(self, out: Path, title: str | None = None) -> None:
        from plfcore.report.page import write_report

        write_report(self._snapshot, Location(out), title)

    @cached_property
    def composer(self) -> composer.Composer:
        """For more than vectors and cosines: parsed sentences, matrices, observed phrases."""
        return composer.Composer(self._with(composer.NEEDS))

    @cached_property
    def lexicon(self) -> Lexicon:
        """For labelling and training: `sample`, `evaluate` and `train`."""
        return Lexicon(self._with(listing.NEEDS))

    @cached_property
    def _judge(self) -> judge.Judge:
        return judge.Judge(self._with(judge.NEEDS))

    def _with(self, needs: Sequence[Table]) -> Snapshot:
        """This run, unless it lacks a table; then the one that a command would use."""
        complete = all(table in self._snapshot for table in needs)
        return self._snapshot if complete else open_run(self._snapshot.warehouse, needs, self._asked)


def _listed(values: str | Iterable[str]) -> list[str]:
    return [values] if isinstance(values, str) else list(values)


def _limit(limit: int | None) -> int | None:
    """None for all rows, which 0 also means, as in the commands."""
    if limit is not None and limit < 0:
        raise UserError(f"A limit cannot be {limit}. Give a number of rows, or None for all.")
    return limit or None


def _frame(rows: pa.Table) -> pd.DataFrame:
    """An id column with a null must not become floats, and a sum of counts should be a number."""
    for place, column in enumerate(rows.columns):
        if pa.types.is_decimal(column.type):
            plain = column.cast(pa.float64() if column.type.scale else pa.int64())
            rows = rows.set_column(place, rows.column_names[place], plain)
    frame = rows.to_pandas(maps_as_pydicts="lossy", integer_object_nulls=True)
    gaps = [field.name for field in rows.schema if pa.types.is_integer(field.type) and rows[field.name].null_count]
    return frame.astype(dict.fromkeys(gaps, "Int64"))
