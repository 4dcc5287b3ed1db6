import numpy as np
import pytest
from scipy import stats
from sklearn import metrics

from plfcore.evaluation import statistics
from plfcore.evaluation.results import compare
from plfcore.evaluation.statistics import mcnemar, mean, resamples, spearman

RANDOM = np.random.default_rng(0)
X, Y = RANDOM.integers(8, size=(2, 60)).astype(float)
SAID, TRUE = RANDOM.integers(2, size=(2, 60)).astype(float)


@pytest.mark.parametrize(
    ("metric", "predicted", "gold", "expected"),
    [
        ("spearman", X, Y, stats.spearmanr(X, Y).statistic),
        ("pearson", X, Y, stats.pearsonr(X, Y).statistic),
        ("standardised_mean", X, Y, stats.ttest_1samp(X, 0).statistic),
        ("welch_t", X, TRUE, stats.ttest_ind(X[TRUE == 1], X[TRUE == 0], equal_var=False).statistic),
        ("accuracy", SAID, TRUE, metrics.accuracy_score(TRUE, SAID)),
        ("precision", SAID, TRUE, metrics.precision_score(TRUE, SAID)),
        ("recall", SAID, TRUE, metrics.recall_score(TRUE, SAID)),
        ("f1", SAID, TRUE, metrics.f1_score(TRUE, SAID)),
    ],
)
def test_a_metric_agrees_with_the_library_on_each_row(metric, predicted, gold, expected):
    assert getattr(statistics, metric)(np.stack([predicted] * 2), gold[None]) == pytest.approx([expected] * 2)


def test_a_correlation_with_a_constant_is_undefined():
    (result,) = compare({"flat": np.full(60, 0.1)}, Y, {"spearman": spearman}, 0)
    assert (result.value, result.low, result.items) == (None, None, 60)


def test_mcnemar_counts_only_the_items_on_which_models_differ():
    first, second = np.array([1.0] * 8 + [0.2] + [1.0] * 30), np.array([0.5] * 8 + [0.9] + [1.0] * 30)
    assert mcnemar(first, second) == pytest.approx(2 * (1 + 9) / 2**9)
    assert mcnemar(first, first) == 1


@pytest.mark.parametrize("groups", [[5, 7, 5, 7, 9, 9], [5, 7, 5, 5, 9, 9]])
def test_a_resample_keeps_groups_whole(groups):
    for sample in next(resamples(np.array(groups), 0)):
        times = np.bincount(sample, minlength=6)
        by_group = {group: {times[row] for row in range(6) if groups[row] == group} for group in groups}
        assert all(len(counts) == 1 for counts in by_group.values())
        assert sum(counts.pop() for counts in by_group.values()) == 3


def test_an_interval_has_the_width_of_the_normal_one():
    values = np.random.default_rng(1).normal(size=400)
    (result,) = compare({"model": values}, None, {"mean": mean}, 0)
    assert result.high - result.low == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.1)


def test_repeating_each_rating_does_not_narrow_the_interval():
    (once,) = compare({"model": X}, Y, {"spearman": spearman}, 0)
    (often,) = compare({"model": X.repeat(9)}, Y.repeat(9), {"spearman": spearman}, 0, groups=np.arange(60).repeat(9))
    assert (often.low, often.high) == pytest.approx((once.low, once.high), abs=0.03)


def test_models_are_compared_on_the_items_that_all_cover():
    predicted = {"a": np.array([1, 1, 0, 0.0]), "b": np.array([0, 1, np.nan, np.nan]), "none": np.full(4, np.nan)}
    results = compare(predicted, None, {"accuracy": mean}, 0)
    assert [(r.value, r.items, r.coverage, r.versus) for r in results] == [
        (1.0, 2, 1.0, "b"),
        (0.5, 2, 0.5, "a"),
        (None, 0, 0.0, None),
    ]


def test_the_paired_test_finds_a_real_lead_and_no_other():
    random = np.random.default_rng(2)
    gold = random.normal(size=200)
    good = gold + random.normal(size=200)
    results = compare({"good": good, "same": good * 2, "noise": random.normal(size=200)}, gold, {"rho": spearman}, 0)
    assert [(result.versus, result.p < 0.01) for result in results] == [
        ("same", False),
        ("good", False),
        ("good", True),
    ]


def test_bootstrapped_spearman_is_scipys_on_each_resample():
    groups = np.arange(60) // 7
    found = statistics.bootstrap(spearman, np.stack([X, X**2 - Y]), Y, groups, 0)
    for number, (rows,) in zip(range(5), resamples(groups, 0), strict=False):
        assert found[:, number] == pytest.approx([stats.spearmanr(x[rows], Y[rows])[0] for x in (X, X**2 - Y)])
