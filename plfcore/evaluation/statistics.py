"""Metrics, bootstrap intervals and paired tests.

A metric takes predictions and gold values and works along the last axis, so one call scores many resamples.
It is NaN where it is undefined, as a correlation with a constant is.
"""

from collections.abc import Callable, Iterator

import numpy as np

Metric = Callable[[np.ndarray, np.ndarray], np.ndarray]

RESAMPLES = 1000
#: Few enough to stay in the processor's cache.
_CELLS_AT_ONCE = 1 << 14


def ratio(above: np.ndarray, below: np.ndarray) -> np.ndarray:
    """`above / below`, and NaN where `below` is zero."""
    return above / np.where(below == 0, np.nan, below)


def mean(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return predicted.mean(axis=-1)


def pearson(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    x, y = (values - values.mean(axis=-1, keepdims=True) for values in (predicted, gold))
    varies = (np.ptp(predicted, axis=-1) > 0) & (np.ptp(gold, axis=-1) > 0)
    xy, xx, yy = (np.einsum("...i,...i->...", *pair) for pair in ((x, y), (x, x), (y, y)))
    return ratio(xy, varies * np.sqrt(xx * yy))


def spearman(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return _spearman_of_levels(_levels(predicted), _levels(gold))


def _levels(values: np.ndarray) -> np.ndarray:
    """Each value's place among the distinct values of its row."""
    return np.apply_along_axis(lambda row: np.unique(row, return_inverse=True)[1], -1, values)


def _spearman_of_levels(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return pearson(_ranks(predicted), _ranks(gold))


def _ranks(levels: np.ndarray) -> np.ndarray:
    """Tied values share their mean rank. Counting levels is several times quicker than sorting every resample."""
    ranks = np.empty(levels.shape)
    for row, out in zip(levels.reshape(-1, levels.shape[-1]), ranks.reshape(-1, levels.shape[-1]), strict=True):
        times = np.bincount(row)
        (np.cumsum(times) - times / 2).take(row, out=out, mode="clip")
    return ranks


def accuracy(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return (predicted == gold).mean(axis=-1)


def precision(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return ratio((predicted * gold).sum(axis=-1), predicted.sum(axis=-1))


def recall(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return precision(gold, predicted)


def f1(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    return ratio(2 * (predicted * gold).sum(axis=-1), predicted.sum(axis=-1) + gold.sum(axis=-1))


def standardised_mean(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """The one-sample t statistic."""
    size = predicted.shape[-1]
    return ratio(predicted.mean(axis=-1) * np.sqrt(size - 1), predicted.std(axis=-1))


def welch_t(predicted: np.ndarray, gold: np.ndarray) -> np.ndarray:
    """Welch's t of the predictions where `gold` is 1 against those where it is 0."""
    means, errors = [], []
    for group in (gold == 1, gold == 0):
        size = group.sum(axis=-1)
        means.append(ratio((predicted * group).sum(axis=-1), size))
        squares = ((predicted - means[-1][..., None]) ** 2 * group).sum(axis=-1)
        errors.append(ratio(squares, size * (size - 1)))
    return ratio(means[0] - means[1], np.sqrt(errors[0] + errors[1]))


def resamples(groups: np.ndarray, seed: int) -> Iterator[np.ndarray]:
    """Bootstrap samples, as batches of rows of indices. A group's rows, such as a pair's ratings, stay together."""
    random = np.random.default_rng(seed)
    order = np.argsort(groups, kind="stable")
    _, starts, sizes = np.unique(groups[order], return_index=True, return_counts=True)
    if sizes.min() == sizes.max():
        members, batch = order.reshape(len(sizes), -1), max(1, _CELLS_AT_ONCE // len(groups))
        for done in range(0, RESAMPLES, batch):
            drawn = random.integers(len(sizes), size=(min(batch, RESAMPLES - done), len(sizes)))
            yield members[drawn].reshape(len(drawn), -1)
        return
    for _ in range(RESAMPLES):
        drawn = random.integers(len(sizes), size=len(sizes))
        shifts = starts[drawn] - (np.cumsum(sizes[drawn]) - sizes[drawn])
        yield order[np.repeat(shifts, sizes[drawn]) + np.arange(sizes[drawn].sum())][None]


def bootstrap(metric: Metric, predicted: np.ndarray, gold: np.ndarray, groups: np.ndarray, seed: int) -> np.ndarray:
    """For each model's row of predictions, the metric on each of the same resamples."""
    if metric is spearman:
        metric, predicted, gold = _spearman_of_levels, _levels(predicted), _levels(gold)
    return np.hstack([metric(predicted.take(rows, axis=1), gold[rows][None]) for rows in resamples(groups, seed)])


def interval(resampled: np.ndarray) -> tuple[float, float]:
    """The central 95% of the resampled values that are defined."""
    defined = resampled[~np.isnan(resampled)]
    low, high = np.percentile(defined, [2.5, 97.5]) if len(defined) else (np.nan, np.nan)
    return float(low), float(high)


def paired_bootstrap(first: np.ndarray, second: np.ndarray) -> float:
    """The two-sided p-value of a difference, from two models' figures on the same resamples."""
    difference = (first - second)[~np.isnan(first - second)]
    if not len(difference):
        return np.nan
    rarer = min((difference <= 0).sum(), (difference >= 0).sum())
    return min(1.0, 2 * (rarer + 1) / (len(difference) + 1))


def mcnemar(first: np.ndarray, second: np.ndarray) -> float:
    """McNemar's exact test. Each value is the share of an item's draws that a model got right.

    Draws of one item are not independent, so an item counts once: as right if most of its draws are.
    """
    from scipy.special import bdtr  # scipy.stats takes several times as long to import.

    wins, losses = ((first > 0.5) & (second <= 0.5)).sum(), ((first <= 0.5) & (second > 0.5)).sum()
    return min(1.0, 2 * float(bdtr(min(wins, losses), wins + losses, 0.5)))
