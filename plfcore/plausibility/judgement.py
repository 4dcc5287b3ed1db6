"""From the evidence for each link of a phrase to the chance that the whole phrase is real."""

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from plfcore.space.phrases import Phrase

#: A phrase with a lower plausibility is deviant.
SENSIBLE_FROM = 0.5
#: A corrupted phrase has from one to this many words replaced by random ones, as in the thesis.
MOST_CORRUPTED = 4
#: A random word is one of this many commonest in its part of speech.
COMMONEST = 1500
#: The ways to corrupt a phrase grow with the fourth power of its length.
MOST_WORDS = 24
COLUMNS = ("phrase", "plausibility", "weakest_link", "link_plausibility", "note")

#: The share of corrupted phrases that are sound parts badly joined, as in "young student eat fast train".
_ONE_LINK = 0.25


class Link(NamedTuple):
    phrase: Phrase
    #: The chance that these two words are a real pair and not a random one; None when a word is unknown.
    plausibility: float | None


class Judgement(NamedTuple):
    phrase: str
    plausibility: float | None  #: from 0 to 1; None when no link can be judged
    links: tuple[Link, ...]
    unknown: tuple[str, ...]  #: the words without a vector, whose links were left out
    note: str  #: what was left out or read differently; empty when nothing was

    @property
    def weakest(self) -> Link | None:
        judged = [link for link in self.links if link.plausibility is not None]
        return min(judged, key=lambda link: link.plausibility or 0, default=None)

    def row(self) -> dict[str, str | float | None]:
        """The `COLUMNS` that `plf plausibility` prints."""
        link, of_link = (str(self.weakest.phrase), self.weakest.plausibility) if self.weakest else (None, None)
        return dict(zip(COLUMNS, (self.phrase, self.plausibility, link, of_link, self.note or None), strict=True))


def chance(log_odds: float) -> float:
    return float(np.exp(-np.logaddexp(0, -log_odds)))


def phrase_log_odds(links: Sequence[tuple[Hashable, Hashable]], evidence: Sequence[float]) -> float:
    """The log-odds that a phrase is real and not a corrupted copy, when the two are equally likely beforehand.

    `links` are pairs of words, and `evidence` is each link's log-likelihood ratio of real to random.
    A copy has one random link, or else random words: each number of those is equally likely, and they make
    all their links random. One link's evidence comes back unchanged.
    """
    words = list(dict.fromkeys(word for link in links for word in link))
    broken, log_shares = _corruptions(tuple(tuple(map(words.index, link)) for link in links))
    return -float(np.logaddexp.reduce(log_shares - broken @ np.array(evidence, float)))


@lru_cache(64)
def _corruptions(links: tuple[tuple[int, ...], ...]) -> tuple[np.ndarray, np.ndarray]:
    """For each way to corrupt a phrase of this shape: which links it breaks, and the logarithm of its share."""
    touches = np.array([[word in link for link in links] for word in range(1 + max(map(max, links)))])
    sizes = range(1, min(MOST_CORRUPTED, len(touches)) + 1)
    broken = [np.eye(len(links), dtype=bool)]
    broken += [touches[np.array(list(combinations(range(len(touches)), size)))].any(axis=1) for size in sizes]
    shares = [_ONE_LINK, *[(1 - _ONE_LINK) / len(sizes)] * len(sizes)]
    ways = [len(kind) for kind in broken]
    return np.concatenate(broken), np.log(np.divide(shares, ways)).repeat(ways)
