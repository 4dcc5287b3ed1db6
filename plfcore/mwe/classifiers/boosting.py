"""Boosted trees on the signals, averaged with a logistic regression: fitted by scikit-learn, scored with NumPy.

The trees find combinations, such as which verb phrases may be broken up. The regression learns from fewer labels.
"""

from collections.abc import Collection
from math import isnan
from typing import Literal, NamedTuple, Self

import numpy as np
from pydantic import model_validator

from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.scorer import Scorer
from plfcore.mwe.classifiers.signals import SIGNALS

#: Many small steps, each choosing among few signals, because labels are few and noisy.
_SETTINGS = {"max_iter": 240, "learning_rate": 0.05, "max_depth": 4, "max_features": 0.2, "l2_regularization": 5.0}
#: The inverse of the regression's penalty, on standardised signals.
_LOOSENESS = 0.03
#: With this many labels the trees and the regression count alike. With more, the trees count more.
_EVEN_LABELS = 1500


class Slope(NamedTuple):
    mean: float  #: which an unknown value takes
    least: float  #: a value outside the labelled range counts as its nearest end
    greatest: float
    slope: float

    def weight(self, values: np.ndarray) -> np.ndarray:
        return self.slope * np.where(np.isnan(values), 0, np.clip(values, self.least, self.greatest) - self.mean)


class Split(NamedTuple):
    branch: int  #: that leads here: 0 at the root, and 2n + 1 or 2n + 2 for the low or high side of split n
    signal: str
    threshold: float  #: the greatest value on the low side
    unknown_is_low: bool
    low: float  #: what going low adds to the expected log odds
    high: float


class Trees(Scorer):
    kind: Literal["trees"] = "trees"
    offset: float  #: the log likelihood ratio of an average labelled candidate
    slopes: dict[str, Slope]
    trees: list[list[Split]]

    @model_validator(mode="after")
    def _splits_fit(self) -> Self:
        if unknown := self.slopes.keys() - SIGNALS.keys():
            raise ValueError(f"there is no signal {min(unknown)}")
        for tree in self.trees:
            for number, split in enumerate(tree):
                earlier = tree[number - 1].branch if number else -1
                if split.signal not in self.slopes or not earlier < split.branch <= 2 * number:
                    raise ValueError(f"a split on {split.signal} does not fit the signals or its tree")
        return self

    @property
    def meanings(self) -> dict[str, str]:
        return {name: SIGNALS[name].meaning for name in self.slopes}

    def base(self, prior: float) -> float:
        return super().base(prior) + self.offset

    def _signals(self, evidence: Evidence) -> dict[str, np.ndarray]:
        return {name: np.ascontiguousarray(SIGNALS[name].compute(evidence)) for name in self.slopes}

    def values(self, evidence: Evidence) -> dict[str, list[str]]:
        signals = self._signals(evidence).items()
        return {name: ["unknown" if isnan(v) else f"{v:.3g}" for v in values.tolist()] for name, values in signals}

    def weights(self, evidence: Evidence) -> dict[str, np.ndarray]:
        """Each split credits its signal with the change in the expected log odds."""
        signals = self._signals(evidence)
        weights = {name: line.weight(signals[name]) for name, line in self.slopes.items()}
        for tree in self.trees:
            leaves = _leaves(tree, signals, len(evidence))
            for name in dict.fromkeys(split.signal for split in tree):
                weights[name] += _credits(tree, name).take(leaves)
        return weights

    def total(self, evidence: Evidence) -> np.ndarray:
        signals, total = self._signals(evidence), np.zeros(len(evidence))
        for name, line in self.slopes.items():
            total += line.weight(signals[name])
        for tree in self.trees:
            total += _credits(tree).take(_leaves(tree, signals, len(evidence)))
        return total


def _leaves(tree: list[Split], signals: dict[str, np.ndarray], size: int) -> np.ndarray:
    """The branch in which each candidate ends. All work is on bytes, which keeps it in the processor's cache."""
    reached = {0: np.ones(size, bool)}
    for number, split in enumerate(tree):
        values, here = signals[split.signal], reached.pop(split.branch)
        low = here > (values > split.threshold) if split.unknown_is_low else here & (values <= split.threshold)
        reached[2 * number + 1], reached[2 * number + 2] = low, here ^ low
    leaves = np.zeros(size, np.min_scalar_type(2 * len(tree)))
    for branch, members in reached.items():
        leaves += members.view(np.uint8) * leaves.dtype.type(branch)
    return leaves


def _credits(tree: list[Split], signal: str | None = None) -> np.ndarray:
    """For each branch, what the splits on the way to it add: those on one signal, or all."""
    credits = [0.0]
    for split in tree:
        above, counts = credits[split.branch], signal in (None, split.signal)
        credits += [above + counts * split.low, above + counts * split.high]
    return np.array(credits)


def fit_trees(evidence: Evidence, labels: np.ndarray, without: Collection[str] = ()) -> Trees:
    from sklearn.ensemble import HistGradientBoostingClassifier

    signals = {name: signal.compute(evidence) for name, signal in SIGNALS.items() if name not in without}
    names = [name for name, values in signals.items() if not np.isnan(values).all()]
    matrix, share = np.column_stack([signals[name] for name in names]), len(labels) / (len(labels) + _EVEN_LABELS)
    booster = HistGradientBoostingClassifier(
        **_SETTINGS,
        min_samples_leaf=int(np.clip(len(labels) // 20, 1, 15)),
        monotonic_cst=[SIGNALS[name].direction for name in names],
        early_stopping=False,
        random_state=0,
    ).fit(matrix, labels)
    # scikit-learn has no public view of these trees. It starts them from the log odds of the labels.
    trees = [_splits(predictor.nodes, names, share) for (predictor,) in booster._predictors]
    offset, slopes = _regression(matrix, labels, 1 - share)
    return Trees(
        offset=round(offset + sum(mean for mean, _ in trees), 5),
        slopes=dict(zip(names, slopes, strict=True)),
        trees=[splits for _, splits in trees if splits],
    )


def _regression(matrix: np.ndarray, labels: np.ndarray, share: float) -> tuple[float, list[Slope]]:
    """`share` of a regression: its log likelihood ratio at the mean, and a slope for each column."""
    from sklearn.linear_model import LogisticRegression

    mean, scale = np.nanmean(matrix, axis=0), np.fmax(np.nanstd(matrix, axis=0), 1e-6)
    fitted = LogisticRegression(C=_LOOSENESS, max_iter=1000).fit(np.nan_to_num((matrix - mean) / scale), labels)
    columns = np.column_stack([mean, np.nanmin(matrix, 0), np.nanmax(matrix, 0), share * fitted.coef_[0] / scale])
    ratio = fitted.intercept_[0] - np.log(labels.sum() / (~labels).sum())
    return share * ratio, [Slope(*column) for column in columns.round(6).tolist()]


def _splits(nodes: np.ndarray, names: list[str], share: float) -> tuple[float, list[Split]]:
    """`share` of a tree: its mean over the labelled candidates, and its splits, parents first."""
    columns = {name: nodes[name].tolist() for name in nodes.dtype.names or ()}
    count, children = columns["count"], list(zip(columns["left"], columns["right"], strict=True))
    mean = [share * value for value in columns["value"]]
    for node in reversed(range(len(nodes))):  # A node's children come after it.
        if not columns["is_leaf"][node]:
            mean[node] = sum(mean[child] * count[child] for child in children[node]) / count[node]

    thresholds = np.nan_to_num(nodes["num_threshold"]).tolist()
    splits, branches = [], [0]
    for branch, node in enumerate(branches):
        if not columns["is_leaf"][node]:
            low, high = (round(mean[child] - mean[node], 6) for child in children[node])
            signal, unknown_is_low = names[columns["feature_idx"][node]], bool(columns["missing_go_to_left"][node])
            splits.append(Split(branch, signal, thresholds[node], unknown_is_low, low, high))
            branches += children[node]
    return mean[0], splits
