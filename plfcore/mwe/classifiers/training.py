"""Training a classifier on labelled candidates, or on known expressions alone."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import get_args

import numpy as np
import pyarrow as pa

from plfcore.errors import UserError
from plfcore.mwe.classifiers.boosting import Trees, fit_trees
from plfcore.mwe.classifiers.dice import DiceCut, fit_dice
from plfcore.mwe.classifiers.evidence import Evidence, EvidenceStore
from plfcore.mwe.classifiers.model import Model, default_model
from plfcore.mwe.classifiers.network import Network, fit_network
from plfcore.mwe.labelling.labels import Label, left_out
from plfcore.settings.lexicon import ClassifierName, FeatureForm

CLASSIFIERS: tuple[ClassifierName, ...] = get_args(ClassifierName)
#: The share of expressions among the candidates that Buljan had labelled.
USUAL_PRIOR = 0.088
#: The fewest labels of each class that anything can be learnt from.
FEWEST = 5
_RIVALS_EACH = 4
_MOST_RIVALS = 20_000


class TooFewLabels(UserError):
    pass


@dataclass(frozen=True)
class Labelled:
    evidence: Evidence
    labels: np.ndarray  #: true for an expression
    types: np.ndarray  #: of each expression, as the labels give it
    notes: Sequence[str] = ()  #: what was left out or added

    def __len__(self) -> int:
        return len(self.labels)

    def take(self, places: np.ndarray) -> "Labelled":
        return Labelled(self.evidence.take(places), self.labels[places], self.types[places])

    @classmethod
    def concat(cls, parts: Sequence["Labelled"]) -> "Labelled":
        return cls(
            Evidence(pa.concat_tables(part.evidence.rows for part in parts)),
            np.concatenate([part.labels for part in parts]),
            np.concatenate([part.types for part in parts]),
            [note for part in parts for note in part.notes],
        )


def labelled(store: EvidenceStore, judged: dict[int, Label], seed: int = 0) -> Labelled:
    """The judged candidates that the corpus attests. If nearly all are expressions, rivals stand in for negatives."""
    evidence = store.read([id_ for id_, label in judged.items() if label.label is not None])
    evidence = evidence.take(np.flatnonzero(evidence.number("freq") > 0))
    found = [judged[id_] for id_ in evidence.ids.tolist()]
    labels, types = np.array([f.label for f in found], bool), np.array([f.type for f in found], object)
    attested = set(evidence.ids.tolist())
    absent = [label for id_, label in judged.items() if label.label is not None and id_ not in attested]
    notes = [left_out(absent, "this run has no evidence to train on for them")] if absent else []
    known = Labelled(evidence, labels, types, notes)
    if labels.sum() < FEWEST or (~labels).sum() >= FEWEST:
        return known
    rivals = _rivals(store, evidence.number("freq")[labels], judged, seed)
    count = len(rivals)
    note = f"The labels have too few negatives, so {count:,} unlabelled candidates of like frequency stand in for them."
    return Labelled.concat([known, Labelled(rivals, np.zeros(count, bool), np.full(count, "", object), [note])])


def _rivals(store: EvidenceStore, freq: np.ndarray, judged: Collection[int], seed: int) -> Evidence:
    """Unlabelled candidates that are probably no expressions.

    They are as frequent as the known ones, or a model would learn only that those are frequent.
    Those that the default model takes for expressions are left out.
    """
    rows = (
        store.tables[0].read(["candidate_id", "freq"]).sort_by([("freq", "ascending"), ("candidate_id", "ascending")])
    )
    ids, counts = rows["candidate_id"].to_numpy(), rows["freq"].to_numpy()
    free = ~np.isin(ids, list(judged)) & (counts > 0)
    ids, counts = ids[free], counts[free]
    random = np.random.default_rng(seed)
    wanted = random.permutation(np.repeat(freq, _RIVALS_EACH))[:_MOST_RIVALS]
    first = np.searchsorted(counts, wanted, "left") - 4 * _RIVALS_EACH
    last = np.searchsorted(counts, wanted, "right") + 4 * _RIVALS_EACH
    drawn = ids[random.integers(np.maximum(first, 0), np.minimum(last, len(ids)))] if len(ids) else ids
    rivals = store.read(set(drawn.tolist()))
    return rivals.take(np.flatnonzero(default_model().log_odds(rivals) < 0))


def classifier_named(typed: str) -> ClassifierName:
    for name in CLASSIFIERS:
        if name == typed.lower().replace("_", "-"):
            return name
    raise UserError(f"There is no classifier {typed!r}. Choose from: {', '.join(CLASSIFIERS)}.")


def train(
    data: Labelled,
    classifier: ClassifierName = "network",
    features: FeatureForm = "scaled",
    prior: float | None = None,
    without: Collection[str] = (),
) -> Model:
    """Everything that is learnt from labels is learnt here, from `data` alone."""
    if prior is not None and not 0 < prior < 1:
        raise UserError(f"The prior is the share of candidates that are expressions, between 0 and 1, not {prior}.")
    positives, negatives = int(data.labels.sum()), int((~data.labels).sum())
    scorer: DiceCut | Network | Trees
    if classifier == "dice":
        scorer = fit_dice(data.evidence)
    elif classifier == "boosting":
        scorer = fit_trees(data.evidence, data.labels, without)
    else:
        scorer = fit_network(data.evidence, data.labels, classifier, features, without)
    return Model(
        classifier=classifier, positives=positives, negatives=negatives, prior=prior or USUAL_PRIOR, scorer=scorer
    )


def require_enough(data: Labelled) -> Labelled:
    positives, negatives = int(data.labels.sum()), int((~data.labels).sum())
    if min(positives, negatives) < FEWEST:
        raise TooFewLabels(
            f"The labels name {positives} expressions and {negatives} other candidates of this corpus, and training "
            f"needs at least {FEWEST} of each, or {FEWEST} expressions alone. `plf mwe sample` draws more to label."
        )
    return data
