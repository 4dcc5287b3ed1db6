"""Synonym augmentation: a functor also learns from the phrases of its synonyms."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from plfcore.collector import without_collector
from plfcore.composition.composer import Composer
from plfcore.space.phrases import FUNCTOR_POS, Examples, Functor, Phrase
from plfcore.space.vectors import has_vector
from plfcore.wordnet.lexicon import WordNet


class Augmentation(NamedTuple):
    """Which phrases are added. An original is the functor's own phrase with the same noun, or with a synonym of it."""

    leacock_chodorow: bool = False  #: synonyms are near in the hierarchy, and not only in the first synset
    min_freq: int = 0
    freq_within: float | None = None  #: as a share of an original's frequency
    min_cosine: float | None = None  #: with an original's observed vector


AUGMENTATIONS = {
    "fst": Augmentation(),
    "lch": Augmentation(leacock_chodorow=True),
    "fst-freq": Augmentation(min_freq=100),
    "lch-freq": Augmentation(leacock_chodorow=True, min_freq=100),
    "fst-10": Augmentation(freq_within=0.1),
    "fst-cosine": Augmentation(min_cosine=0.5),
}


class _Offer(NamedTuple):
    borrower: Functor
    phrase: Phrase
    freq: int
    nouns: Sequence[str]  #: of the originals

    def originals(self) -> Iterator[Phrase]:
        return (Phrase(*self.borrower, noun) for noun in self.nouns)


class Augmenter:
    def __init__(self, composer: Composer, wordnet: WordNet, kind: str) -> None:
        self._composer, self._rule = composer, AUGMENTATIONS[kind]
        find = wordnet.near if self._rule.leacock_chodorow else wordnet.first_synset
        space = composer.space
        known = {pos: {space.lemmas[row] for row in space.commonest(pos)} for pos in set(FUNCTOR_POS.values())}
        self._synonyms = cache(lambda lemma, pos: sorted(find(lemma, pos) & known[pos]))

    def examples(self, functors: Iterable[Functor]) -> dict[Functor, Examples]:
        """The enlarged examples of those functors that gain any."""
        added = self.added(functors)
        own = self._composer.observed.examples(added)
        return {functor: own[functor] + more for functor, more in added.items()}

    @without_collector()
    def added(self, functors: Iterable[Functor]) -> dict[Functor, Examples]:
        """What each functor borrows, if anything."""
        space, observed = self._composer.space, self._composer.observed
        offers = list(self._offers(functors))
        if not offers:
            return {}
        places = {phrase: place for place, phrase in enumerate(dict.fromkeys(self._needed(offers)))}
        vectors = observed.vectors(list(places))
        usable, borrowed = has_vector(vectors), defaultdict(list)
        for offer in offers:
            place = places[offer.phrase]
            if (least := self._rule.min_cosine) is None:
                accepted = usable[place]
            else:
                accepted = any(vectors[place] @ vectors[places[original]] >= least for original in offer.originals())
            if accepted:
                borrowed[offer.borrower].append((space.row(offer.phrase.argument, "NOUN"), offer.freq, place))
        columns = {functor: np.array(rows).T for functor, rows in borrowed.items()}
        return {
            functor: Examples.of_nouns(space, nouns, freq, vectors[rows])
            for functor, (nouns, freq, rows) in columns.items()
        }

    def _needed(self, offers: Iterable[_Offer]) -> Iterator[Phrase]:
        """The phrases whose vectors are needed."""
        for offer in offers:
            yield offer.phrase
            if self._rule.min_cosine is not None:
                yield from offer.originals()

    def _offers(self, functors: Iterable[Functor]) -> Iterator[_Offer]:
        """The synonyms' phrases that pass every test that needs no vector."""
        rule, lenders = self._rule, {}
        for functor in functors:
            if synonyms := self._synonyms(functor.lemma, FUNCTOR_POS[functor.relation]):
                lenders[functor] = [Functor(functor.relation, word) for word in synonyms]
        arguments = self._composer.observed.arguments(chain(lenders, *lenders.values()))
        for functor, synonyms_of in lenders.items():
            own = arguments[functor]
            stands_for = self._originals(own)
            for lender in synonyms_of:
                for noun, freq in arguments[lender].items():
                    if freq < rule.min_freq or (nouns := stands_for.get(noun)) is None:
                        continue
                    if rule.freq_within is not None:
                        nouns = [one for one in nouns if abs(own[one] - freq) <= rule.freq_within * own[one]]
                    if nouns or rule.freq_within is None:
                        yield _Offer(functor, Phrase(*lender, noun), freq, nouns)

    def _originals(self, own: Collection[str]) -> Mapping[str, Sequence[str]]:
        """Each noun that a functor may borrow, with the own nouns that it stands for, if the rule looks at those."""
        if self._rule.freq_within is None and self._rule.min_cosine is None:
            return dict.fromkeys(chain(own, *(self._synonyms(noun, "NOUN") for noun in own)), ())
        stands_for = defaultdict(list)
        for noun in own:
            for word in [noun, *self._synonyms(noun, "NOUN")]:
                stands_for[word].append(noun)
        return stands_for
