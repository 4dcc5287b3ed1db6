"""The rows of `mwe_semantics`. Candidates travel as integers to the task that reads their functors' matrices."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.composition.models.lexical import Plf
from plfcore.composition.sources import Sources
from plfcore.counting.parcels import Parcel, table_parcels, unpack_table
from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.semantics.compositionality import against_plf, against_words, each_word, phrase_relations
from plfcore.mwe.semantics.words import CANDIDATE_COLUMNS, CandidateWords, by_role, word_measures
from plfcore.space.projection import Projection
from plfcore.space.vectors import unit
from plfcore.space.words import Space
from plfcore.tables.counts import FORMS, PHRASES
from plfcore.tables.lexicon import MWE_SEMANTICS
from plfcore.tables.mwe import MWE_CANDIDATES, NGRAM_CONTEXTS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between

#: Few, so that their vectors stay in the processor's cache.
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Measurer:
    """What the driver works out once. Its arrays have a row for each candidate, in rising order of id."""

    snapshot: Snapshot
    lemmas: pa.Array  #: by row of the space
    words: CandidateWords
    measured: dict[str, np.ndarray]
    functor: np.ndarray  #: the row of the space, for two words that could be a phrase; else -1
    argument: np.ndarray
    bucket: np.ndarray

    @classmethod
    def of(cls, snapshot: Snapshot, space: Space, buckets: int) -> "Measurer":
        candidates = snapshot[MWE_CANDIDATES].read(CANDIDATE_COLUMNS).sort_by("candidate_id")
        words, lemmas = CandidateWords.of(candidates, space), pa.array(space.lemmas, pa.string())
        measured = {
            k: v.astype(np.float32) for k, v in word_measures(candidates, words, space, snapshot[FORMS]).items()
        }

        head, other = words.rows[:, 0], words.rows[:, 1]
        is_noun = np.array(space.pos) == "NOUN"
        functor, argument = np.where(is_noun[head], other, head), np.where(is_noun[head], head, other)
        functor = np.where(words.is_pair & (head >= 0) & (other >= 0) & is_noun[argument], functor, -1)

        # A bucket has a range of functors' lemmas, as a file of `functors` has.
        alphabet = pc.sort_indices(lemmas).to_numpy()
        load = np.cumsum(np.bincount(functor[functor >= 0], minlength=len(space))[alphabet])
        of_word = np.empty(len(space), np.int64)
        of_word[alphabet] = buckets * load // (load[-1] + 1)
        bucket = np.where(functor >= 0, of_word[functor], words.ids % buckets).astype(np.int32)
        return cls(snapshot, lemmas, words, measured, functor, argument, bucket)

    def send(self, ids: Between) -> Iterator[Parcel]:
        """Each candidate's place, with its contexts as rows of the space."""
        own = Evidence(
            self.snapshot[NGRAM_CONTEXTS].read(["candidate_id", "window", "window_counts"], {"candidate_id": ids})
        )
        if not len(own):
            return
        lemmas, owner, _ = own.items("window")
        # A lemma counts as its commonest part of speech, which is its first in the space.
        rows = pc.index_in(lemmas, self.lemmas)
        known = rows.is_valid()
        ends = np.searchsorted(owner[known.to_numpy(zero_copy_only=False)], np.arange(len(own) + 1)).astype(np.int32)
        counts = own.items("window_counts")[0].filter(known).cast(pa.int32())
        place = np.searchsorted(self.words.ids, own.ids)
        lists = [pa.ListArray.from_arrays(ends, values) for values in (rows.filter(known), counts)]
        yield from table_parcels("", pa.table([place, *lists], names=["place", "rows", "counts"]), self.bucket[place])

    @cached_property
    def _sources(self) -> Sources:
        """Read once by each worker, as the projection is."""
        return Sources(self.snapshot)

    @cached_property
    def _projection(self) -> Projection | None:
        """A space of dependency contexts has no columns for nearby words."""
        return None if self.snapshot.settings["space.contexts"] == "dependency" else Projection.load(self.snapshot)

    def receive(self, parcels: Iterable[Parcel]) -> Iterator[pa.Table]:
        received = [unpack_table(parcel.data) for parcel in parcels]
        if not received:
            return
        table, space = pa.concat_tables(received), self._sources.space
        places = table["place"].to_numpy()
        plf = Plf(self._sources) if "plf" in self.snapshot.settings["functors.models"] else None
        relations = phrase_relations(self.functor[places], self.argument[places], space, self.snapshot[PHRASES])
        # In the order of `functors`, so that a batch's matrices lie together.
        order = np.lexsort((places, pc.rank(self.lemmas).to_numpy()[self.functor[places]] * (relations != "")))
        table = table.append_column("relation", pa.array(relations, pa.string())).take(order).combine_chunks()
        yield pa.concat_tables(self._rows(batch, plf) for batch in table.to_batches(_ROWS_AT_ONCE)).combine_chunks()

    def _rows(self, batch: pa.RecordBatch, plf: Plf | None) -> pa.Table:
        from scipy.sparse import csr_array

        space, place, ends = self._sources.space, batch["place"].to_numpy(), batch["rows"].offsets.to_numpy()
        counts, contexts = (batch[name].flatten().to_numpy() for name in ("counts", "rows"))
        near = csr_array((np.sqrt(counts, dtype=np.float32), contexts, ends - ends[0]), (len(batch), len(space)))
        observed = topic = unit(near @ space.vectors)
        if self._projection:
            shape = (len(batch), len(self._projection.contexts))
            observed = self._projection.project(csr_array((counts, space.rank[contexts] - 1, ends - ends[0]), shape))

        rows, relations = self.words.rows[place], batch["relation"].to_numpy(zero_copy_only=False)
        values = {name: column[place] for name, column in self.measured.items()}
        values |= against_words(observed, rows, space) | by_role("topic", each_word(topic, rows, space))
        values["comp_plf"] = np.full(len(batch), np.nan)
        if plf:
            values["comp_plf"] = against_plf(observed, self.functor[place], self.argument[place], relations, space, plf)
        # Rounded, because the last bits of a matrix product depend on how the rows were batched.
        columns = {name: pa.array(v.round(4).astype(np.float32), mask=np.isnan(v)) for name, v in values.items()}
        return MWE_SEMANTICS.rows(candidate_id=self.words.ids[place], **columns)
