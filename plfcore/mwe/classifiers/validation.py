"""Cross-validation: each candidate is scored by a model that saw neither it nor anything learnt from it."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa

from plfcore.mwe.classifiers.features import FEATURES
from plfcore.mwe.classifiers.scorer import logit
from plfcore.mwe.classifiers.signals import SIGNAL_GROUPS
from plfcore.mwe.classifiers.training import Labelled, train
from plfcore.settings.lexicon import ClassifierName, FeatureForm

PRIORS = (0.05, 0.1, 0.2, 0.35, 0.45, 0.5, 0.55, 0.65)
_RESAMPLES = 200


@dataclass(frozen=True)
class HeldOut:
    """One pass of cross-validation."""

    data: Labelled
    log_odds: np.ndarray
    prior_log_odds: np.ndarray  #: the part of them that is each training fold's share of expressions

    def with_prior(self, prior: float) -> "HeldOut":
        return HeldOut(
            self.data, self.log_odds - self.prior_log_odds + logit(prior), np.full(len(self.data), logit(prior))
        )


@dataclass(frozen=True)
class CrossValidation:
    """Stratified, seeded folds. Each method returns one table of results."""

    data: Labelled
    features: FeatureForm = "scaled"
    folds: int = 10
    repeats: int = 1
    balance: bool = False  #: sample the larger class down to the smaller, anew in each repeat
    seed: int = 0

    def splits(self) -> Iterator[tuple[Labelled, list[tuple[np.ndarray, np.ndarray]]]]:
        """For each repeat, its candidates and the training and test places of each fold."""
        from sklearn.model_selection import StratifiedKFold

        for seed in range(self.seed, self.seed + self.repeats):
            classes = [np.flatnonzero(self.data.labels == label) for label in (False, True)]
            smaller, data = min(map(len, classes)), self.data
            if self.balance:
                random = np.random.default_rng(seed)
                data = data.take(np.sort(np.concatenate([random.choice(c, smaller, replace=False) for c in classes])))
            folds = StratifiedKFold(min(self.folds, smaller), shuffle=True, random_state=seed)
            yield data, list(folds.split(data.labels, data.labels))

    def held_out(self, classifier: ClassifierName, without: Collection[str] = ()) -> list[HeldOut]:
        return [held_out(data, folds, classifier, self.features, without) for data, folds in self.splits()]

    def scores(self, classifiers: Sequence[ClassifierName]) -> pa.Table:
        """Each classifier beside the baseline of always answering yes, with a 95% bootstrap interval of F1."""
        results: dict[str, list[HeldOut]] = {name: self.held_out(name) for name in classifiers}
        results["always-yes"] = [HeldOut(data, *np.zeros((2, len(data)))) for data, _ in self.splits()]
        return pa.Table.from_pylist(
            [
                {"classifier": name, "labels": len(passes[0].data), **_metrics(passes), **_interval(passes, self.seed)}
                for name, passes in results.items()
            ]
        )

    def priors(self, classifiers: Sequence[ClassifierName]) -> pa.Table:
        rows = []
        for name in classifiers:
            passes = self.held_out(name)
            for prior in PRIORS:
                shifted = passes if name == "dice" else [result.with_prior(prior) for result in passes]
                rows.append({"classifier": name, "prior": prior, **_metrics(shifted)})
        return pa.Table.from_pylist(rows)

    def ablation(self, classifiers: Sequence[ClassifierName]) -> pa.Table:
        """Each classifier with one feature left out; for boosting, one group of signals."""
        rows = []
        for name in classifiers:
            groups = SIGNAL_GROUPS if name == "boosting" else {f: {f} for f in FEATURES[self.features]}
            full = _metrics(self.held_out(name))
            rows.append({"classifier": name, "without": "nothing", **full, "f1_change": 0.0})
            for group, members in groups.items() if name != "dice" else ():
                less = _metrics(self.held_out(name, members))
                rows.append({"classifier": name, "without": group, **less, "f1_change": less["f1"] - full["f1"]})
        return pa.Table.from_pylist(rows)

    def errors(self, classifiers: Sequence[ClassifierName]) -> pa.Table:
        """The mistakes of the first repeat, by the type that the labels give, with the worst of them."""
        rows = []
        for name in classifiers:
            result = held_out(*next(self.splits()), name, self.features)
            data = result.data
            types = np.where(data.labels, np.where(data.types == "", "untyped", data.types), "no expression")
            wrong = (result.log_odds >= 0) != data.labels
            for kind in sorted(set(types)):
                places = np.flatnonzero(wrong & (types == kind))
                worst = places[np.argsort(-abs(result.log_odds[places]))[:5]]
                total = int((types == kind).sum())
                counts = {"labels": total, "errors": len(places), "error_rate": len(places) / total}
                examples = data.evidence.rows["citation"].take(worst).to_pylist()
                rows.append({"classifier": name, "type": kind, **counts, "worst": examples})
        return pa.Table.from_pylist(rows)


def held_out(
    data: Labelled,
    folds: Sequence[tuple[np.ndarray, np.ndarray]],
    classifier: ClassifierName,
    features: FeatureForm,
    without: Collection[str] = (),
) -> HeldOut:
    log_odds, prior_log_odds = np.zeros((2, len(data)))
    for training, test in folds:
        prior = float(data.labels[training].mean())
        model = train(data.take(training), classifier, features, prior, without)
        log_odds[test], prior_log_odds[test] = model.log_odds(data.evidence.take(test)), logit(prior)
    return HeldOut(data, log_odds, prior_log_odds)


def _metrics(passes: Sequence[HeldOut]) -> dict[str, Any]:
    """Means over the repeats. Within one, the folds' answers are pooled."""
    from sklearn import metrics

    def measure(labels: np.ndarray, log_odds: np.ndarray) -> dict[str, float]:
        answers = log_odds >= 0
        precision, recall, f1, _ = metrics.precision_recall_fscore_support(
            labels, answers, average="binary", zero_division=0
        )
        return {
            "accuracy": metrics.accuracy_score(labels, answers),
            "precision": precision,
            "recall": recall,
            "f1": f1,
            "average_precision": metrics.average_precision_score(labels, log_odds),
            "auc": metrics.roc_auc_score(labels, log_odds),
        }

    measured = [measure(result.data.labels, result.log_odds) for result in passes]
    return {name: float(np.mean([values[name] for values in measured])) for name in measured[0]}


def _interval(passes: Sequence[HeldOut], seed: int) -> dict[str, float]:
    random, resampled = np.random.default_rng(seed), []
    for result in passes:
        drawn = random.integers(len(result.data), size=(_RESAMPLES, len(result.data)))
        labels, answers = result.data.labels[drawn], result.log_odds[drawn] >= 0
        resampled.append(2 * (labels & answers).sum(axis=1) / np.maximum(labels.sum(axis=1) + answers.sum(axis=1), 1))
    low, high = np.percentile(resampled, [2.5, 97.5])
    return {"f1_low": float(low), "f1_high": float(high)}
