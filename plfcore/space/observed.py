"""What the corpus shows of any kept phrase, projected on demand. Each call reads the tables once: ask in batches."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.space.counts import Cells, CountTable, context_keys, count_matrix
from plfcore.space.phrases import Examples, Functor, Phrase
from plfcore.space.projection import Projection
from plfcore.space.vectors import has_vector, numbers
from plfcore.space.words import Space
from plfcore.tables.counts import PHRASES
from plfcore.tables.space import EXTRA_CONTEXTS
from plfcore.threads import in_threads
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Where

if TYPE_CHECKING:
    from scipy.sparse import csr_array

#: Phrases whose counts `each_examples` holds at a time. Their ids are hashes, so each such batch reads the whole table.
_PHRASES_AT_ONCE = 400_000


class Observed:
    def __init__(self, snapshot: Snapshot, space: Space) -> None:
        self._snapshot, self._space = snapshot, space

    @cached_property
    def projection(self) -> Projection:
        return Projection.load(self._snapshot)

    def freq(self, phrases: Sequence[Phrase]) -> np.ndarray:
        """How often each phrase was seen; 0 for one that is not kept."""
        return self._column(phrases, "freq")

    def arguments(self, functors: Iterable[Functor]) -> dict[Functor, dict[str, int]]:
        """Each functor's nouns, with the phrase's frequency. It reads no contexts."""
        return {
            functor: {self._space.lemmas[row]: times for row, times in zip(rows.tolist(), freq.tolist(), strict=True)}
            for functor, (rows, freq) in self.nouns(functors).items()
        }

    def nouns(self, functors: Iterable[Functor]) -> dict[Functor, tuple[np.ndarray, np.ndarray]]:
        """As `arguments`, with the nouns as rows of the space."""
        return {functor: (own[:, 0], own[:, 1]) for functor, own in self._phrases_of(functors, ["freq"]).items()}

    def vectors(self, phrases: Sequence[Phrase]) -> np.ndarray:
        """The unit vector of each phrase; a row of NaN where it has none."""
        vectors = self.projection.project(self._phrase_counts(self._column(phrases, "phrase_id")))
        vectors[~has_vector(vectors)] = np.nan
        return vectors

    def weighted_rows(self, phrases: Sequence[Phrase]) -> "csr_array":
        """The PPMI row of each phrase, before the SVD; an empty row for one that is not kept."""
        return self.projection.weigh(self._phrase_counts(self._column(phrases, "phrase_id")))

    def weighted_word_rows(self, rows: Sequence[int]) -> "csr_array":
        """The PPMI row of each of these rows of the space."""
        ids = self._space.word_id[np.asarray(rows, np.int64)]
        return self.projection.weigh(self._counts(CountTable.of_words(self._snapshot.settings), ids))

    def examples(self, functors: Iterable[Functor]) -> dict[Functor, Examples]:
        """Each functor's examples, perhaps none, in the order of their nouns' lemmas."""
        return dict(self.each_examples(functors))

    def each_examples(self, functors: Iterable[Functor]) -> Iterator[tuple[Functor, Examples]]:
        """As `examples`, in bounded memory."""
        batch: dict[Functor, np.ndarray] = {}
        held = 0
        for functor, rows in self._phrases_of(functors, ["freq", "phrase_id"]).items():
            batch[functor], held = rows, held + len(rows)
            if held >= _PHRASES_AT_ONCE:
                yield from self._examples(batch)
                batch, held = {}, 0
        if batch:
            yield from self._examples(batch)

    def triples(self, verb: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A tensor verb's triples: the rows of their subjects and objects in the space, and their vectors."""
        row = self._space.row(verb, "VERB")
        where: Where = {"kind": ["triple"], "owner_id": [] if row is None else [int(self._space.word_id[row])]}
        cells, words = self._snapshot[EXTRA_CONTEXTS].read(where=where), pa.array(self._space.word_id)
        subjects, objects = (pc.index_in(cells[name], words).to_numpy() for name in ("subject_id", "object_id"))
        known = ~np.isnan(subjects + objects)
        keys = np.where(known, objects * np.int64(len(words)) + subjects, -1).astype(np.int64)
        triples = np.unique(keys[known])
        found = Cells(keys, context_keys(cells), cells["count"].to_numpy())
        vectors = self.projection.project(count_matrix([found], triples, self.projection.contexts))
        objects, subjects = np.divmod(triples[has_vector(vectors)], len(words))
        return subjects, objects, vectors[has_vector(vectors)]

    def _examples(self, batch: dict[Functor, np.ndarray]) -> Iterator[tuple[Functor, Examples]]:
        counts = self._phrase_counts(np.concatenate([own[:, 2] for own in batch.values()]))
        ends = dict(zip(batch, accumulate(map(len, batch.values())), strict=True))

        def projected(functor: Functor) -> tuple[Functor, Examples]:
            own = batch[functor]
            y = self.projection.project(counts[ends[functor] - len(own) : ends[functor]])
            kept = has_vector(y)
            return functor, Examples.of_nouns(self._space, own[kept, 0], own[kept, 1], y[kept])

        return in_threads(projected, batch)

    def _phrases_of(self, functors: Iterable[Functor], columns: list[str]) -> dict[Functor, np.ndarray]:
        """For each functor, a row for each of its phrases: the noun's row in the space, and these columns."""
        found = dict.fromkeys(functors, np.empty((0, 1 + len(columns)), np.int64))
        where = {"functor": {f.lemma for f in found}, "relation": {f.relation for f in found}}
        for rows in self._snapshot[PHRASES].parts(["relation", "functor", "argument_rank", *columns], where):
            nouns = self._space.rows_of_ranks(numbers(rows["argument_rank"]))
            values = np.column_stack([nouns, *(numbers(rows[name]) for name in columns)])
            # The table keeps a functor's phrases together, in each file that has any.
            changes = [pc.not_equal(rows[name][1:], rows[name][:-1]) for name in ("relation", "functor")]
            starts = [0, *(numbers(pc.indices_nonzero(pc.or_(*changes))) + 1).tolist()] if len(rows) > 1 else [0]
            for start, stop in pairwise([*starts, len(rows)] if len(rows) else []):
                if (functor := Functor(rows["relation"][start].as_py(), rows["functor"][start].as_py())) in found:
                    found[functor] = np.concatenate([found[functor], values[start:stop][nouns[start:stop] >= 0]])
        return found

    def _column(self, phrases: Sequence[Phrase], name: str) -> np.ndarray:
        """A number from each phrase's row of `phrases`, or 0."""
        where = {field: sorted({getattr(phrase, field) for phrase in phrases}) for field in Phrase._fields}
        rows = self._snapshot[PHRASES].read([*Phrase._fields, name], where)
        keys = pc.binary_join_element_wise(*(rows[field] for field in Phrase._fields), "\t")
        found = pc.index_in(pa.array(["\t".join(phrase) for phrase in phrases], pa.string()), keys)
        return pc.fill_null(rows[name].take(found), 0).to_numpy()

    def _phrase_counts(self, ids: np.ndarray) -> "csr_array":
        return self._counts(CountTable.of_phrases(self._snapshot.settings), ids)

    def _counts(self, table: CountTable, ids: np.ndarray) -> "csr_array":
        distinct, back = np.unique(ids, return_inverse=True)
        return count_matrix(table.read(self._snapshot, distinct), distinct, self.projection.contexts)[back]
