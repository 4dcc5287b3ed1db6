"""What holds a candidate's score back, whichever classifier gave it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.classifiers.scorer import logit, probability

#: A candidate with this share of its matches inside one longer candidate is a fragment of it.
FRAGMENT_SHARE = 0.85
#: What remains of the score of something that is no expression itself, but close to one.
NEAR_MISS = 0.25
#: Evidence from n sentences is trusted by n / (n + this).
_HALF_TRUST = 2
#: A plain name is easy to be sure of, so at full weight the names would bury every other kind of expression.
_NAME_TRUST = 0.8


class Doubt(NamedTuple):
    meaning: str
    lower: Callable[[Evidence, np.ndarray], np.ndarray]  #: from a score to one that is no higher


def _few_sentences(evidence: Evidence, score: np.ndarray) -> np.ndarray:
    sentences = np.fmax(evidence.number("sentence_freq"), 1e-6)
    return score * sentences / (sentences + _HALF_TRUST)


def _boilerplate(evidence: Evidence, score: np.ndarray) -> np.ndarray:
    """Web text repeats some of everything, so this starts where half of its matches are repeats."""
    distinct = 1 - np.nan_to_num(evidence.number("repeated_share"))
    return score * np.clip(2 * distinct, 1e-3, 1)


def _plain_name(evidence: Evidence, score: np.ndarray) -> np.ndarray:
    is_name = np.fmin.reduce(evidence.per_word("tags", ["PROPN"]), axis=1) == 1
    return np.where(is_name, score * _NAME_TRUST, score)


def _is_adposition_and_phrase(evidence: Evidence) -> np.ndarray:
    adpositions = evidence.per_word("tags", ["ADP"])
    return (adpositions[:, 0] == 1) & ((adpositions == 0).sum(axis=1) > 1) & (np.nansum(adpositions, axis=1) == 1)


def wraps_a_name(evidence: Evidence) -> np.ndarray:
    """As in "u Europskoj uniji". The name is the expression, even if the corpus never has it bare."""
    return _is_adposition_and_phrase(evidence) & (evidence.per_word("caps_shares")[:, 1:2] > 0.5).any(axis=1)


def _extra_adposition(evidence: Evidence, score: np.ndarray) -> np.ndarray:
    """As in "u zračnoj luci": the phrase after the adposition also lives without it."""
    share = np.where(wraps_a_name(evidence), 0, np.nan_to_num(evidence.number("shorter_share"), nan=1))
    return np.where(_is_adposition_and_phrase(evidence), score * np.clip(share / FRAGMENT_SHARE, NEAR_MISS, 1), score)


def _twin(evidence: Evidence, score: np.ndarray) -> np.ndarray:
    return np.where(np.isnan(evidence.number("twin_id")), score, score * NEAR_MISS)


DOUBTS = {
    "few_sentences": Doubt("Its evidence comes from few sentences", _few_sentences),
    "boilerplate": Doubt("Most of its sentences are repeated whole", _boilerplate),
    "plain_name": Doubt("It is made of proper nouns alone", _plain_name),
    "extra_word": Doubt("It is an adposition before a phrase that also stands alone", _extra_adposition),
    "twin": Doubt("The lemmatiser split it off from a commoner row", _twin),
}


def doubt_weights(evidence: Evidence, log_odds: np.ndarray) -> dict[str, np.ndarray]:
    """What each doubt in turn adds to the classifier's log odds: 0 or less."""
    score, weights = probability(log_odds), {}
    for name, doubt in DOUBTS.items():
        lowered = doubt.lower(evidence, score)
        weights[name] = np.where(lowered < score, logit(lowered) - log_odds, 0)
        score, log_odds = lowered, log_odds + weights[name]
    return weights
