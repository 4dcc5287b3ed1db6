"""Can nonsense be told from sense? By `plf plausibility`, and by the thesis's neighbourhood density."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from plfcore.composition.composer import Composer
from plfcore.composition.trees import ANVAN
from plfcore.evaluation.bench import Bench
from plfcore.evaluation.gold import DEVIANT_BELOW, Ratings, Typed, read_deviance
from plfcore.evaluation.results import BASELINE, Columns, Evaluation, Result, compare
from plfcore.evaluation.statistics import accuracy, f1, mean, precision, recall, spearman, welch_t
from plfcore.plausibility.judge import Judge
from plfcore.plausibility.judgement import SENSIBLE_FROM
from plfcore.sheets.cells import Path
from plfcore.space.phrases import FUNCTOR_POS, Functor
from plfcore.space.vectors import cosines, has_vector, lengths, unit
from plfcore.tables.evaluations import PLAUSIBILITY

#: The phrases that every model can compose.
KNOWN = "known words"

_NEIGHBOURS = 10
_COMMONEST_FUNCTORS = 100
_INNER_FOLDS = 5
#: With more items than this, the outer loop has ten folds.
_MOST_LEFT_OUT_SINGLY = 300
_SVM_GRID = {"C": [1, 10, 100], "gamma": [0.05, 0.5]}
_CLASSIFICATION = {"accuracy": accuracy, "precision": precision, "recall": recall, "f1": f1}


def deviance(bench: Bench, path: Path) -> Evaluation:
    bench.refuse_other_systems("Imported vectors have no observed phrases to be neighbours.", "--vectors")
    ratings = read_deviance(path)
    deviant, questions = ratings.median < DEVIANT_BELOW, [(text,) for text in ratings.phrases]
    phrases = [Typed(text, ANVAN if len(text.split()) == len(ANVAN) else None) for text in ratings.phrases]
    notes = bench.word_notes(phrases)

    scores = bench.predicted_elsewhere(questions)
    if PLAUSIBILITY in bench.snapshot and len(bench.snapshot[PLAUSIBILITY]):
        judged = Judge(bench.snapshot, composer=bench.composer).judge(ratings.phrases)
        scores = {"plausibility": np.array([judgement.plausibility for judgement in judged], float), **scores}
    else:
        notes.append("This run has no plausibility model: it was built with --only, or from too few phrases.")
    verdicts = {name: np.where(np.isnan(s), np.nan, s < SENSIBLE_FROM) for name, s in scores.items()}
    verdicts[f"{BASELINE}always deviant"] = np.ones(len(deviant))
    space = bench.composer.space
    log_freq = [np.log1p([space.freq[space.rows(word)].sum() for word in text.split()]) for text in ratings.phrases]
    scores[f"{BASELINE}frequency"] = np.array([values.mean() for values in log_freq])
    results = compare(scores, ratings.mean, {"spearman": spearman}, bench.seed)
    results += compare(verdicts, deviant, _CLASSIFICATION, bench.seed)

    parsed = bench.composer.parse_all(phrases)
    vectors = {system.name: system.vectors(parsed, unit=False) for system in bench.models}
    measured = densities(unit(np.concatenate(list(vectors.values()))), bench.composer).reshape(len(vectors), -1)
    density = dict(zip(vectors, measured, strict=True))
    svm = svm_verdicts(measured.T, deviant, bench.seed)
    if np.isnan(svm).all():
        notes.append(f"The SVM needs more than {_INNER_FOLDS} covered phrases of each class.")
    else:
        results += compare({"svm": svm} | verdicts, deviant, _CLASSIFICATION, bench.seed, KNOWN)
    results += compare(density | scores, ratings.mean, {"spearman": spearman}, bench.seed, KNOWN)
    results += _by_median(density, ratings, bench.seed)

    nouns = [next((w.row for w in reversed(p.words) if w.pos == "NOUN"), None) for p in parsed]
    short = [item for item, phrase in enumerate(parsed) if len(phrase.words) == 2 and nouns[item] is not None]
    if short:
        noun_vectors = space.vectors[np.array([nouns[item] for item in short])]
        for metric, values in {
            "length t": {name: lengths(rows[short])[:, 0].round(5) for name, rows in vectors.items()},
            "cosine t": {name: cosines(rows[short], noun_vectors) for name, rows in vectors.items()},
            "density t": {name: rows[short] for name, rows in density.items()},
        }.items():
            results += compare(values, ~deviant[short], {metric: welch_t}, bench.seed, "two words", tested=False)
    columns: Columns = {"phrase": ratings.phrases, "median": ratings.median, "mean": ratings.mean, **scores}
    columns |= {f"{name} density": values for name, values in density.items()} | {"svm deviant": svm}
    return Evaluation(results, columns, notes, questions)


def densities(vectors: np.ndarray, composer: Composer) -> np.ndarray:
    """Each unit vector's mean cosine to its ten nearest among the words and the commonest functors' phrases."""
    space, known = composer.space, has_vector(vectors)
    queries = vectors[known]
    nearest = np.empty((len(queries), 0), np.float32)

    def meet(others: np.ndarray) -> None:
        nonlocal nearest
        for part in np.array_split(others, 1 + len(others) * len(queries) // (1 << 24)):
            both = np.concatenate([nearest, queries @ part.T], axis=1)
            nearest = np.partition(both, -_NEIGHBOURS)[:, -_NEIGHBOURS:] if both.shape[1] > _NEIGHBOURS else both

    meet(space.vectors)
    functors = [
        Functor(relation, space.lemmas[row])
        for relation in ("AN", "SV", "VO")
        for row in space.commonest(FUNCTOR_POS[relation], _COMMONEST_FUNCTORS)
    ]
    for _, phrases in composer.observed.each_examples(functors):
        meet(phrases.y)
    found = np.full(len(vectors), np.nan)
    found[known] = nearest.mean(axis=1) if len(queries) else 0
    return found


def svm_verdicts(features: np.ndarray, deviant: np.ndarray, seed: int) -> np.ndarray:
    """An RBF SVM's verdict on each item, fitted and tuned on the others. NaN where a feature is missing."""
    from sklearn import config_context
    from sklearn.model_selection import GridSearchCV, LeaveOneOut, StratifiedKFold, cross_val_predict
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import SVC

    covered, verdicts = ~np.isnan(features).any(axis=1), np.full(len(features), np.nan)
    smaller_class = np.bincount(deviant[covered], minlength=2).min()
    if smaller_class > _INNER_FOLDS:
        inner, outer = (
            StratifiedKFold(n, shuffle=True, random_state=seed) for n in (_INNER_FOLDS, min(10, smaller_class))
        )
        svm = make_pipeline(StandardScaler(), GridSearchCV(SVC(), _SVM_GRID, cv=inner, scoring=_share_right))
        folds = LeaveOneOut() if covered.sum() <= _MOST_LEFT_OUT_SINGLY else outer
        with config_context(assume_finite=True, skip_parameter_validation=True):
            verdicts[covered] = cross_val_predict(svm, features[covered], deviant[covered], cv=folds)
    return verdicts


def _share_right(svm: Any, features: np.ndarray, deviant: np.ndarray) -> float:
    """scikit-learn's own accuracy spends longer on checking its input than these small fits take."""
    return float(accuracy(svm.predict(features), deviant))


def _by_median(density: Mapping[str, np.ndarray], ratings: Ratings, seed: int) -> list[Result]:
    results = []
    for median in np.unique(ratings.median.round()):
        group = {name: values[ratings.median.round() == median] for name, values in density.items()}
        results += compare(group, None, {"density": mean}, seed, f"median {median:g}", tested=False)
    return results
