"""Finding a word or a phrase in a block of the corpus, with NumPy alone, so that a query loads no compiler."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np
import pyarrow.compute as pc

from plfcore.corpus.block import Block, Lexicon
from plfcore.corpus.tags import UPOS_CODE

#: The places of a match's tokens in its block, rising.
Match = tuple[int, ...]


@dataclass(frozen=True)
class Slot:
    """One word of a query. A token fills it by having one of the lemmas, or the form."""

    lemmas: frozenset[str]
    pos: str | None = None
    form: str | None = None

    @property
    def _forms(self) -> set[str]:
        return {self.form, self.form.title(), self.form.upper()} if self.form else set()

    @property
    def spellings(self) -> list[str]:
        """A block that has a token for it has one of these in its lexicon."""
        return [*self.lemmas, *self._forms - self.lemmas]

    def types(self, lexicon: Lexicon) -> np.ndarray:
        """Whether each type of the lexicon fills it. Comparing with a few strings is quicker than hashing all."""
        fits = [pc.equal(lexicon.lemma, lemma) for lemma in self.lemmas]
        fits += [pc.equal(lexicon.form, form) for form in self._forms]
        mask = reduce(pc.or_, fits).to_numpy(zero_copy_only=False)
        return mask & (lexicon.pos == UPOS_CODE[self.pos]) if self.pos else mask


class Search:
    """The words of one query in one block."""

    def __init__(self, block: Block, slots: Sequence[Slot]) -> None:
        self.block = block
        self._types = [slot.types(block.lexicon) for slot in slots]
        #: Those that have a token for every word.
        self.sentences = np.empty(0, np.int64)
        if all(types.any() for types in self._types):
            places = (np.flatnonzero(types.take(block.type)) for types in self._types)
            held = (np.unique(np.searchsorted(block.starts, tokens, "right") - 1) for tokens in places)
            self.sentences = reduce(np.intersect1d, held)

    def matches(self, sentence: int) -> list[Match]:
        """The sets of tokens, one for each word, that arcs join or that stand side by side in the typed order."""
        start, stop = self.block.starts[sentence : sentence + 2].tolist()
        types = self.block.type[start:stop]
        fillers = [set((start + np.flatnonzero(fits[types])).tolist()) for fits in self._types]
        heads = {token: token + int(self.block.head[token]) for token in set.union(*fillers)}
        return sorted({*self._side_by_side(fillers, stop), *_joined(fillers, heads)})

    def _side_by_side(self, fillers: list[set[int]], stop: int) -> Iterator[Match]:
        for first in fillers[0]:
            tokens = [first]
            for allowed in fillers[1:]:
                following = tokens[-1] + 1
                if following < stop and following not in allowed and self.block.text(following, following + 1) == "-":
                    following += 1
                if following not in allowed:
                    break
                tokens.append(following)
            else:
                yield tuple(tokens)


def _joined(fillers: list[set[int]], heads: dict[int, int]) -> set[Match]:
    """Grow each connected set of tokens downwards from its topmost, a word at a time."""
    grown = {(frozenset([token]), frozenset([slot])) for slot, tokens in enumerate(fillers) for token in tokens}
    for _ in fillers[1:]:
        grown = {
            (tokens | {token}, filled | {slot})
            for tokens, filled in grown
            for slot, allowed in enumerate(fillers)
            if slot not in filled
            for token in allowed - tokens
            if heads[token] in tokens
        }
    return {tuple(sorted(tokens)) for tokens, _ in grown}
