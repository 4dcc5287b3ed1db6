"""Dense numbers for the corpus's lemmas and forms, so that a whole expression's spelling fits in one key."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Lexicon
from plfcore.corpus.strings import has_letter
from plfcore.counting.sums import summed, summed_rows
from plfcore.counting.threshold import HISTOGRAM, histogram, least_threshold
from plfcore.ids import IdIndex, pair_ids, require_distinct, text_ids
from plfcore.mwe.extraction.spellings import Spellings
from plfcore.tables.counts import FORMS, WORDS
from plfcore.tables.mwe import MWE_LISTED, MWE_SPELLINGS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import StoredTable

LEMMA_BITS = 21
LEMMA_MASK = (1 << LEMMA_BITS) - 1
#: A form is stored as its rank among its lemma's forms. The last rank stands for all rarer ones.
FORM_BITS = 6
RARE_FORM = (1 << FORM_BITS) - 1
MOST_FORMS = 3_000_000


def least_freq(stored: StoredTable, most: int) -> int:
    """The least `freq` that at most `most` rows reach."""
    if len(stored) <= most:
        return 1
    counts = [histogram(part["freq"].to_numpy()) for part in stored.parts(["freq"])]
    return least_threshold(pa.concat_tables([HISTOGRAM.empty_table(), *counts]), 1, most)


def commonest_forms(inputs: Snapshot) -> pa.Table:
    """The rows of `forms` whose lemma has a letter; of a very large corpus, the commonest."""
    least = least_freq(inputs[FORMS], MOST_FORMS)
    parts = (part.filter(pc.field("freq") >= least) for part in inputs[FORMS].parts())
    return pa.concat_tables([FORMS.schema.empty_table(), *(part.filter(has_letter(part["lemma"])) for part in parts)])


@dataclass(frozen=True)
class Dictionary:
    """Lemmas are numbered in alphabetical order. Each one's forms lie together, the commonest first."""

    spellings: Spellings
    least_freq: int  #: a word with fewer tokens is left out; 1 unless the corpus has millions of words
    lemma: pa.StringArray
    lemma_id: np.ndarray
    freq: np.ndarray
    own_form: np.ndarray  #: the rank of the form that is spelt as the lemma, or -1 if it is never seen
    form_start: np.ndarray  #: each lemma's first form, and then the number of forms
    form: pa.StringArray
    form_key: np.ndarray
    form_freq: np.ndarray
    form_agreement: np.ndarray  #: the share of the form's tokens that have this lemma

    @classmethod
    def read(cls, inputs: Snapshot, spellings: Spellings, also: Collection[str] = ()) -> "Dictionary":
        """From `words` and `forms`. The lemmas of `also` get numbers even if the corpus lacks them."""
        least = least_freq(inputs[WORDS], LEMMA_MASK - len(also))

        def words(floor: int) -> Iterator[tuple[pa.ChunkedArray, np.ndarray]]:
            for part in inputs[WORDS].parts(["lemma", "pos", "freq"]):
                kept = part.filter(pc.field("freq") >= floor)
                yield spellings.lemmas(kept), kept["freq"].to_numpy()

        common = [chunk for lemmas, _ in words(least) for chunk in lemmas.filter(has_letter(lemmas)).chunks]
        lemma = pa.chunked_array([pa.array(list(also), pa.string()), *common]).unique().sort()
        lemma_id = text_ids(lemma)
        require_distinct(lemma_id, "lemmas")
        index, freq = IdIndex(lemma_id), np.zeros(len(lemma) + 1, np.int64)
        for lemmas, counts in words(1):
            np.add.at(freq, index.lookup(text_ids(lemmas)), counts)

        rows = commonest_forms(inputs)
        numbers = index.lookup(text_ids(spellings.lemmas(rows)))
        form_ids, form_totals = summed(text_ids(rows["form"]), rows["freq"].to_numpy())
        forms = rows.select(["form", "freq"]).append_column("number", pa.array(numbers)).filter(numbers >= 0)
        forms = summed_rows([forms], ["number", "form"])
        forms = forms.sort_by([("number", "ascending"), ("freq", "descending"), ("form", "ascending")])
        number, form_freq, form_id = forms["number"].to_numpy(), forms["freq"].to_numpy(), text_ids(forms["form"])
        starts, own = np.searchsorted(number, np.arange(len(lemma) + 1)), np.flatnonzero(form_id == lemma_id[number])
        own_form = np.full(len(lemma), -1, np.int32)
        own_form[number[own]] = own - starts[number[own]]
        return cls(
            spellings,
            least,
            lemma,
            lemma_id,
            freq[:-1],
            own_form,
            starts.astype(np.int32),
            forms["form"].combine_chunks(),
            pair_ids(lemma_id[number], form_id),
            form_freq,
            (form_freq / form_totals[IdIndex(form_ids).lookup(form_id)]).astype(np.float32),
        )

    @classmethod
    def for_candidates(cls, inputs: Snapshot) -> "Dictionary":
        """With the spellings of `mwe_spellings` merged, and with every lemma of `mwe_listed`."""
        listed = pc.list_flatten(inputs[MWE_LISTED].read()["words"]).unique().to_pylist()
        return cls.read(inputs, Spellings(inputs[MWE_SPELLINGS].read()), listed)

    def __len__(self) -> int:
        return len(self.lemma)

    def __getstate__(self) -> dict[str, object]:
        return {name: getattr(self, name) for name in self.__dataclass_fields__}

    @cached_property
    def _lemma_index(self) -> IdIndex:
        return IdIndex(self.lemma_id)

    @cached_property
    def _form_index(self) -> IdIndex:
        return IdIndex(self.form_key)

    def numbers(self, lemma_ids: np.ndarray) -> np.ndarray:
        """Each lemma's int32 number, or -1."""
        return self._lemma_index.lookup(lemma_ids)

    def encode(self, lexicon: Lexicon) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each type's lemma id, its lemma's number or -1, and its form's rank."""
        ids = self.spellings.lemma_ids(lexicon)
        numbers, rows = self.numbers(ids), self._form_index.lookup(pair_ids(ids, lexicon.form_id))
        return ids, numbers, np.where(rows < 0, RARE_FORM, np.minimum(rows - self.form_start[numbers], RARE_FORM))

    def lemmas(self, numbers: np.ndarray) -> pa.StringArray:
        """Null for -1."""
        return self.lemma.take(pa.array(numbers, mask=numbers < 0))

    def form_rows(self, numbers: np.ndarray, ranks: np.ndarray) -> pa.Array:
        """Where each lemma's form of that rank is in `form`; null for -1, for `RARE_FORM` and past its last."""
        rows = self.form_start[numbers] + ranks
        return pa.array(rows, mask=(numbers < 0) | (ranks >= RARE_FORM) | (rows >= self.form_start[numbers + 1]))

    def forms(self, numbers: np.ndarray, ranks: np.ndarray) -> pa.StringArray:
        """Each lemma's form of that rank, and the lemma itself for `RARE_FORM`; null for -1."""
        return pc.coalesce(self.form.take(self.form_rows(numbers, ranks)), self.lemmas(numbers))
