"""Words and their vectors."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from plfcore.errors import did_you_mean
from plfcore.space.vectors import column_vectors, has_vector, numbers, unit
from plfcore.spelling import canonical
from plfcore.tables.space import WORD_VECTORS
from plfcore.warehouse.snapshot import Snapshot

#: The part of speech of an imported word that has none. It fits wherever one is asked for.
ANY_POS = ""


@dataclass(frozen=True, eq=False)
class Space:
    """A row for each word, commonest first."""

    lemmas: Sequence[str]
    pos: Sequence[str]
    vectors: np.ndarray  #: float32, of unit length
    # As in `words`; zeros for imported words
    freq: np.ndarray
    rank: np.ndarray
    word_id: np.ndarray

    @classmethod
    def load(cls, snapshot: Snapshot) -> "Space":
        rows = snapshot[WORD_VECTORS].read()
        counts = (numbers(rows[name]) for name in ("freq", "rank", "word_id"))
        return cls(rows["lemma"].to_pylist(), rows["pos"].to_pylist(), column_vectors(rows["vector"]), *counts)

    @classmethod
    def from_vectors(cls, lemmas: Sequence[str], vectors: np.ndarray, pos: Sequence[str] | None = None) -> "Space":
        """Vectors from elsewhere, commonest first. Of two rows for one word the first counts; zero rows do not."""
        kept = np.flatnonzero(has_vector(vectors)).tolist()
        tags = [pos[row] if pos is not None else ANY_POS for row in kept]
        names = [canonical(lemmas[row]) for row in kept]
        unknown = np.zeros(len(kept), np.int64)
        return cls(names, tags, unit(vectors[kept].astype(np.float32)), unknown, unknown, unknown)

    def __len__(self) -> int:
        return len(self.lemmas)

    @property
    def dimensions(self) -> int:
        return self.vectors.shape[1]

    @cached_property
    def _rows(self) -> dict[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, lemma in enumerate(self.lemmas):
            rows.setdefault(lemma, []).append(row)
        return rows

    def rows(self, lemma: str) -> list[int]:
        """The lemma's rows in any part of speech, commonest first."""
        return self._rows.get(lemma) or self._rows.get(canonical(lemma), [])

    def row(self, lemma: str, pos: str | None = None) -> int | None:
        """The row of a word; without `pos`, that of the lemma's commonest part of speech."""
        for row in self.rows(lemma):
            if pos is None or self.pos[row] in (pos, ANY_POS):
                return row
        return None

    def vector(self, lemma: str, pos: str | None = None) -> np.ndarray | None:
        row = self.row(lemma, pos)
        return None if row is None else self.vectors[row]

    def rows_of_ranks(self, ranks: np.ndarray) -> np.ndarray:
        """The row of each word of the vocabulary, by its rank; -1 for one that has no vector."""
        rows = np.full(max(self.rank.max(initial=0), ranks.max(initial=0)) + 1, -1, np.int32)
        rows[self.rank] = np.arange(len(self))
        return rows[ranks]

    def commonest(self, pos: str, limit: int | None = None) -> np.ndarray:
        """The rows of one part of speech, commonest first."""
        return np.flatnonzero([own in (pos, ANY_POS) for own in self.pos])[:limit]

    def why_unknown(self, word: str) -> str:
        """Says that a word, typed as `lemma` or `lemma/POS`, has no vector, and names near matches."""
        lemma = word.rpartition("/")[0]
        if others := [f"{self.lemmas[row]}/{self.pos[row]}" for row in self.rows(lemma)]:
            return f"{word!r} has no vector. Did you mean {' or '.join(map(repr, others))}?"
        return f"{word!r} has no vector.{did_you_mean(canonical(lemma or word), self._rows, limit=3)}"
