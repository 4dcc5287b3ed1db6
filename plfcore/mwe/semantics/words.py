"""A candidate's words as rows of the space, and what can be measured from all candidates' words at once."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.strings import lower
from plfcore.ids import text_ids
from plfcore.mwe.classifiers.evidence import Evidence
from plfcore.mwe.grammar.model import MAX_WORDS
from plfcore.mwe.semantics.slots import slot_fits
from plfcore.mwe.semantics.substitutes import Variants
from plfcore.space.words import Space
from plfcore.warehouse.stored import Between, StoredTable

CANDIDATE_COLUMNS = ("candidate_id", "words", "tags", "headword", "surface", "freq")
_ROWS_AT_ONCE = 8192
#: A form seen less often than this is most likely a slip of the pen.
_SOLID_FREQ = Between(2, 1 << 62)


@dataclass(frozen=True, eq=False)
class CandidateWords:
    ids: np.ndarray
    #: A row for each candidate: its head and then its other words, with -1 for no word or no vector.
    rows: np.ndarray
    is_pair: np.ndarray  #: it has two words

    @classmethod
    def of(cls, candidates: pa.Table, space: Space) -> "CandidateWords":
        lists = Evidence(candidates)
        words, owner, place = lists.items("words")
        tags = pc.replace_substring(lists.items("tags")[0], "PROPN", "NOUN")
        found = pc.index_in(tagged(words, tags), tagged(pa.array(space.lemmas), pa.array(space.pos)))
        rows = np.full((len(candidates), MAX_WORDS), -1, np.int32)
        rows[owner, place] = pc.fill_null(found, -1).to_numpy()
        is_head = np.zeros(rows.shape, bool)
        is_head[owner, place] = pc.fill_null(pc.equal(words, candidates["headword"].take(owner)), False).to_numpy()
        head_first = np.take_along_axis(rows, np.argsort(~is_head, axis=1, kind="stable"), axis=1)
        return cls(lists.ids, head_first, np.bincount(owner, minlength=len(rows)) == 2)


def tagged(*columns: pa.Array) -> pa.Array:
    """One text key from several columns."""
    return pc.binary_join_element_wise(*columns, "\t")


def by_role(name: str, values: np.ndarray) -> dict[str, np.ndarray]:
    """From a value for each word, head first: the head's, and the least of the others'."""
    return {f"{name}_head": values[:, 0], f"{name}_other": np.fmin.reduce(values[:, 1:], axis=1)}


def word_measures(
    candidates: pa.Table, words: CandidateWords, space: Space, forms: StoredTable
) -> dict[str, np.ndarray]:
    """The columns of `mwe_semantics` that compare candidates with each other, and need no contexts."""
    ids, freq = words.ids, candidates["freq"].to_numpy()
    variants = Variants.of(candidates, space)
    parts = [slice(start, start + _ROWS_AT_ONCE) for start in range(0, len(ids), _ROWS_AT_ONCE)]
    swaps = [variants.measure(ids[part], freq[part], words.rows[part]) for part in parts]
    fit, share = slot_fits(ids, freq, words.rows, text_ids(list(space.lemmas)), space)
    return {
        **{name: np.concatenate([part[name] for part in swaps]) for name in swaps[0]},
        **by_role("slot_fit", fit),
        **by_role("slot_share", share),
        "solid_share": _solid_shares(candidates["surface"], freq, forms),
    }


def _solid_shares(surfaces: pa.ChunkedArray, freq: np.ndarray, forms: StoredTable) -> np.ndarray:
    solid = pc.replace_substring_regex(lower(surfaces), "[ -]", "").dictionary_encode()
    times = np.zeros(len(solid.dictionary) + 1)
    for part in forms.parts(["form", "freq"], {"freq": _SOLID_FREQ}):
        np.add.at(
            times, pc.fill_null(pc.index_in(part["form"], solid.dictionary), -1).to_numpy(), part["freq"].to_numpy()
        )
    times[-1] = 0
    own = times[pc.fill_null(solid.indices, -1).to_numpy()]
    return own / np.maximum(own + freq, 1)
