"""The tagger for a plain list of expressions."""

from collections.abc import Sequence

import numpy as np

from plfcore.corpus.block import Block
from plfcore.ids import text_ids
from plfcore.mwe.extraction.spellings import Spellings
from plfcore.mwe.tagging.clues import hashed
from plfcore.mwe.tagging.marks import Mark, marks_of
from plfcore.mwe.tagging.spans import ARC, TWO_ARCS, WIDTH, Matcher, gaps, looseness, sizes, without_overlap


class ListTagger:
    """Marks a listed expression where its words hang together in the tree, however far apart they stand.

    Words that are joined only through another word, as a verb and a preposition are, must stand within twice
    the expression's length. Words with no such link must be adjacent and in the listed order.
    Of two that overlap, the longer wins.
    """

    def __init__(self, expressions: Sequence[Sequence[str]], spellings: Spellings | None = None) -> None:
        """A token's lemma counts as the one that stands for it in `spellings`."""
        self._matcher, self._spellings = Matcher(expressions), spellings or Spellings()
        ids = np.zeros((len(expressions), WIDTH), np.int64)
        lengths = np.array([len(lemmas) for lemmas in expressions], np.int64)
        ids[np.arange(WIDTH) < lengths[:, None]] = text_ids([lemma for lemmas in expressions for lemma in lemmas])
        self._orders = hashed(*ids.T)

    def tag(self, block: Block) -> list[Mark]:
        lemma_ids = self._spellings.lemma_ids(block.lexicon)
        spans = self._matcher.spans(block, lemma_ids)
        loose, gap, size = looseness(spans, block.head), gaps(spans), sizes(spans)
        fits = loose == ARC
        near = np.flatnonzero(~fits & (gap <= np.where(loose == TWO_ARCS, size, 0)))
        fits[near] = np.isin(hashed(*(lemma_ids[block.type[spans[near]]] * (spans[near] >= 0)).T), self._orders)
        order = np.lexsort((gap, loose, -size))
        return marks_of(spans[without_overlap(spans, order[fits[order]], len(block))])
