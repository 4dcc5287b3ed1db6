"""What a learnt tagger sees of a span, as 64-bit hashes of facts about its words and their arcs."""

from functools import cached_property, reduce

import numpy as np

from plfcore.corpus.block import Block
from plfcore.corpus.tags import FEATURES, relation_codes
from plfcore.ids import pair_ids
from plfcore.mwe.tagging.spans import gaps, looseness, sizes


def hashed(*parts: np.ndarray | int) -> np.ndarray:
    """One id for each combination of the parts' values."""
    arrays = np.broadcast_arrays(*(np.asarray(part, np.int64) for part in parts))
    return reduce(pair_ids, (array.flatten() for array in arrays)).reshape(arrays[0].shape)


class Clues:
    def __init__(self, block: Block, spans: np.ndarray) -> None:
        self._block, self.spans = block, spans
        width = max(2, sum((column >= 0).any() for column in spans.T))
        self._places = np.ascontiguousarray(spans[:, :width])
        self._present = self._places >= 0

    @cached_property
    def _types(self) -> np.ndarray:
        return self._block.type.take(self._places)

    @cached_property
    def key(self) -> np.ndarray:
        """An id of the span's lemmas that ignores their order."""
        return self._summed(self._block.lexicon.lemma_id[self._types])

    @cached_property
    def _roles(self) -> np.ndarray:
        """Each word's part of speech and the labels of the arcs (one or two) up to another word of the span."""
        block, places = self._block, self._places
        above = np.arange(len(block), dtype=np.int32) + block.head
        pos, relation = block.lexicon.pos[block.type], block.relation
        by_arcs = np.stack([hashed(pos, 0, 0), hashed(pos, relation, 0), hashed(pos, relation, relation[above])])

        def inside(tokens: np.ndarray) -> np.ndarray:
            return reduce(np.logical_or, (tokens == column[:, None] for column in places.T)) & (tokens != places)

        parents = above.take(places)
        return by_arcs[np.where(inside(parents), 1, 2 * inside(above.take(parents))), places]

    @cached_property
    def shape(self) -> np.ndarray:
        """The roles of the span's words, in no order."""
        return self._summed(self._roles)

    def _summed(self, ids: np.ndarray) -> np.ndarray:
        return reduce(np.add, (ids * self._present).T)

    def facts(self, marked: np.ndarray, matched: np.ndarray) -> np.ndarray:
        """A row of ids for each span, with 0 for none.

        `marked` and `matched` say how often training text marked the span's lemmas, and how often it had them.
        """
        block, lexicon, shape, roles = self._block, self._block.lexicon, self.shape, self._roles
        lemma, feats = lexicon.lemma_id[self._types], lexicon.feats[self._types]
        gap, loose = np.log2(gaps(self.spans) + 1).astype(int), looseness(self.spans, block.head)
        times, share = np.log2(2 * marked + 1).astype(int), 4 * marked // np.maximum(matched, 1)
        order = self._summed(hashed(roles, np.arange(roles.shape[1])))
        of_span = [
            (shape,), (order,), (shape, gap), (shape, marked > 0), (loose, gap, marked > 0), (times, share),
            (times, loose, sizes(self.spans)), (shape, np.minimum(matched - marked, 3), marked > 0),
        ]  # fmt: skip
        of_word = [
            (roles, lemma), (shape[:, None], lemma), (roles, lexicon.form_id[self._types]),
            (shape[:, None], roles, feats & (FEATURES["Case"].mask | FEATURES["VerbForm"].mask)),
            (shape[:, None], roles, feats), (shape[:, None], roles, block.relation[self._places]),
            *((shape[:, None], roles, has[self._places]) for has in self._dependents()),
        ]  # fmt: skip
        return np.column_stack(
            [hashed(number, *parts) for number, parts in enumerate(of_span)]
            + [hashed(-1 - number, *parts) * self._present for number, parts in enumerate(of_word)]
        )

    def _dependents(self) -> list[np.ndarray]:
        """For some labels, whether each token has a dependent with it."""
        above = np.arange(len(self._block)) + self._block.head
        return [
            np.bincount(above[np.isin(self._block.relation, relation_codes(label))], minlength=len(above)) > 0
            for label in ("nsubj", "nsubj:pass", "obj", "case", "expl")
        ]
