"""What an evaluation gives back, and how models are set side by side."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from plfcore.evaluation.statistics import Metric, bootstrap, interval, paired_bootstrap

#: How the name of a trivial baseline starts.
BASELINE = "baseline:"

Columns = dict[str, Sequence[Any] | np.ndarray]


class Result(NamedTuple):
    """One figure. The `evaluations` table describes the fields; None stands for what is undefined."""

    model: str
    subset: str
    metric: str
    value: float | None
    low: float | None
    high: float | None
    items: int
    coverage: float
    versus: str | None = None
    p: float | None = None


@dataclass(frozen=True)
class Evaluation:
    results: list[Result]
    #: Columns with a value for each item: what it is, its gold value, and each model's prediction.
    predictions: Columns
    notes: Sequence[str] = ()
    #: The phrases, or pairs of phrases, that another system must score to take part.
    questions: Sequence[tuple[str, ...]] = ()

    def result(self, model: str, metric: str, subset: str = "all") -> Result:
        return {(row.model, row.metric, row.subset): row for row in self.results}[model, metric, subset]

    def prediction_rows(self) -> list[list[Any]]:
        """The predictions, a row an item, with None where a model gave none."""
        columns = [
            [defined(value) for value in column] if isinstance(column, np.ndarray) else column
            for column in self.predictions.values()
        ]
        return [list(row) for row in zip(*columns, strict=True)]


def defined(value: float) -> float | None:
    return round(float(value), 6) if np.isfinite(value) else None


def compare(
    predicted: Mapping[str, np.ndarray],
    gold: np.ndarray | None,
    metrics: Mapping[str, Metric],
    seed: int,
    subset: str = "all",
    groups: np.ndarray | None = None,
    test: Callable[[np.ndarray, np.ndarray], float] | None = None,
    tested: bool = True,
) -> list[Result]:
    """Score each model's predictions, NaN where it has none, on the items that all models cover.

    A model that covers nothing is listed without a figure, and takes no items from the others.
    Each is tested against the best of the others, by `test` on the predictions or else by a paired bootstrap.
    """
    coverage = {name: float((~np.isnan(row)).sum() / max(len(row), 1)) for name, row in predicted.items()}
    names = [name for name in predicted if coverage[name]]
    shared = np.flatnonzero(~np.isnan([predicted[name] for name in names]).any(axis=0)) if names else np.empty(0, int)
    results = {
        (metric, name): Result(name, subset, metric, None, None, None, 0, coverage[name])
        for metric in metrics
        for name in predicted
    }
    if not len(shared):
        return list(results.values())
    rows = np.array([predicted[name][shared] for name in names], np.float64)
    truth = np.zeros(len(shared)) if gold is None else gold[shared].astype(np.float64)
    for metric, measure in metrics.items():
        values = measure(rows, truth[None])
        resampled = bootstrap(measure, rows, truth, shared if groups is None else groups[shared], seed)
        ranking = [place for place in np.argsort(-values, kind="stable") if not np.isnan(values[place])]
        for place, name in enumerate(names):
            low, high = map(defined, interval(resampled[place]))
            result = Result(name, subset, metric, defined(values[place]), low, high, len(shared), coverage[name])
            rival = next((other for other in ranking if other != place), None)
            if tested and rival is not None and place in ranking:
                p = test(rows[place], rows[rival]) if test else paired_bootstrap(resampled[place], resampled[rival])
                result = result._replace(versus=names[rival], p=None if np.isnan(p) else float(p))
            results[metric, name] = result
    return list(results.values())
