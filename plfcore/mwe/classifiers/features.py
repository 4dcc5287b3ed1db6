"""The discrete features of the Bayesian classifiers (Buljan 2016, section 3.2.1).

Several are cut at means of the two classes. Those means are part of a model, so each training fold has its own.
"""

from collections.abc import Callable, Iterable
from typing import Annotated

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pydantic import Field

from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.scorer import Saved
from plfcore.mwe.classifiers.signals import SIGNALS
from plfcore.mwe.classifiers.states import PLACES, Fact, Feature, Levels, Narrowness, answers
from plfcore.settings.lexicon import FeatureForm

#: The thesis's "5 times", and the share that the scaled form puts in its place.
_TIMES, _OFTEN = 5, 0.1
#: The scaled form's "only".
_NEARLY_ALWAYS = 0.9

_Flags = Callable[[Evidence], np.ndarray]
_Mean = Annotated[list[float], Field(min_length=1, max_length=PLACES)]


def _whether(meaning: str, flags: _Flags) -> Fact:
    return Fact(meaning, lambda e: answers(flags(e)))


def _per_word(meaning: str, flags: _Flags) -> Fact:
    return Fact(f"Per word: {meaning}", lambda e: answers(flags(e), ~np.isnan(e.per_word("inflects"))))


def _per_inflecting_word(meaning: str, flags: _Flags) -> Fact:
    return Fact(f"Per inflecting word: {meaning}", lambda e: answers(flags(e), e.per_word("inflects") == 1))


def _features(scaled: bool) -> dict[str, Feature]:
    def either(thesis: _Flags, shares: _Flags) -> _Flags:
        return shares if scaled else thesis

    hyphenated = either(lambda e: e.number("hyphenated") >= _TIMES, lambda e: e.number("hyphen_share") >= _OFTEN)
    features: dict[str, Feature] = {
        "caps": _per_word("mostly capitalised", lambda e: e.per_word("caps_shares") > 0.5),
        "simile": _whether("Has a comparison word", lambda e: e.number("simile") == 1),
        "hyphen": _whether("Is written with a hyphen", lambda e: (e.number("has_hyphen") == 1) | hyphenated(e)),
        "fossil": _per_word(
            "lives in this expression",
            either(lambda e: e.per_word("outside") == 0, lambda e: e.per_word("fossil_shares") >= _NEARLY_ALWAYS),
        ),
        "foreign": _per_word(
            "tagged foreign", either(lambda e: e.per_word("foreign") > 0, lambda e: e.per_word("foreign_shares") > 0.5)
        ),
        "syntax": Fact("Its tags", lambda e: pc.fill_null(e.rows["syntax"].combine_chunks(), "")),
        "adjac": _whether(
            "Is more often unbroken than broken", lambda e: 2 * e.number("unbroken") > e.number("occurrences")
        ),
        "perm": _whether(
            "Is also seen in another order",
            either(lambda e: e.number("reordered") > _TIMES, lambda e: e.number("reordered_share") > _OFTEN),
        ),
        "frozen": _per_inflecting_word(
            "keeps one form",
            either(lambda e: e.per_word("word_forms") == 1, lambda e: e.per_word("frozen_shares") >= _NEARLY_ALWAYS),
        ),
        "partial": Narrowness("Its forms vary as little as an expression's", ["form"], scaled),
        "context": Narrowness(
            "Before, after and around it: the contexts are as narrow as an expression's",
            ["before", "after", "window"],
            scaled,
        ),
        "comp": Levels("How like its words' contexts its own are", lambda e: e.number("comp")),
        "overlap": Levels("How many of its context lemmas its words have", lambda e: e.number("overlap")),
        "assoc": Levels("logDice" if scaled else "Dice", lambda e: e.number("log_dice" if scaled else "dice")),
    }
    if scaled:
        features["comp_plf"] = Levels(
            "Cosine of its contexts' vector and its PLF vector", lambda e: e.number("comp_plf")
        )
        for name in ("topic_other", "swap_lift", "spread", "in_longer", "of_shorter", "inner_modified"):
            features[name] = Levels(SIGNALS[name].meaning, SIGNALS[name].compute)
    return features


FEATURES: dict[FeatureForm, dict[str, Feature]] = {"thesis": _features(False), "scaled": _features(True)}


class Discretiser(Saved):
    form: FeatureForm
    means: dict[str, tuple[_Mean, _Mean]]  #: the negatives' and the positives'

    @classmethod
    def fit(cls, evidence: Evidence, labels: np.ndarray, form: FeatureForm) -> "Discretiser":
        values = {
            key: rows(evidence)
            for name, feature in FEATURES[form].items()
            for key, rows in feature.averaged(name).items()
        }
        return cls(form=form, means={key: (_mean(v[~labels]), _mean(v[labels])) for key, v in values.items()})

    def missing_means(self, name: str) -> list[str]:
        return sorted(FEATURES[self.form][name].averaged(name).keys() - self.means.keys())

    def states(self, evidence: Evidence, names: Iterable[str]) -> dict[str, pa.Array]:
        """Each of these features' state for each candidate."""
        return {name: FEATURES[self.form][name].state(name, evidence, self.means) for name in names}


def _mean(matrix: np.ndarray) -> list[float]:
    known = matrix[~np.isnan(matrix[:, 0])]
    return (np.trim_zeros(known.mean(axis=0), "b").tolist() if len(known) else []) or [0.0]
