"""The rows of `mwe_candidates`, put together on the driver."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.strings import lower
from plfcore.counting.sums import run_starts
from plfcore.ids import text_ids
from plfcore.mwe.extraction.candidates.association import association, nesting
from plfcore.mwe.extraction.candidates.citation import Wording
from plfcore.mwe.extraction.candidates.portraits import COUNTS
from plfcore.mwe.extraction.dictionary import Dictionary
from plfcore.mwe.extraction.lemma_sets import LemmaSets, padded
from plfcore.mwe.extraction.tally import lists
from plfcore.mwe.grammar.load import LISTED
from plfcore.mwe.grammar.model import Grammar
from plfcore.tables.mwe import MWE_CANDIDATES


def _matched(portraits: pa.Table, grammar: Grammar, dictionary: Dictionary, irregular: pa.StringArray) -> pa.Table:
    wording = Wording(portraits, grammar, dictionary, irregular)
    columns = {
        "words": lists(dictionary.lemmas(wording.numbers()), wording.sizes),
        "tags": wording.tags(),
        "pattern": pa.array([pattern.name for pattern in grammar.patterns] + [LISTED]).take(wording.pattern),
        "headword": wording.headwords(),
        "surface": wording.surfaces(),
        "citation": wording.citations(),
    }
    return pa.table(columns | {name: portraits[name] for name in COUNTS})


def _unseen(words: list[list[str]], schema: pa.Schema) -> pa.Table:
    """Listed candidates that nothing matched stand as they were given."""
    rows = [
        {"words": lemmas, "tags": ["X"] * len(lemmas), "pattern": LISTED, "headword": lemmas[0]}
        | dict.fromkeys(("surface", "citation"), " ".join(lemmas))
        | dict.fromkeys(COUNTS, 0)
        for lemmas in words
    ]
    return pa.Table.from_pylist(rows, schema)


def _twins(citations: pa.ChunkedArray, freq: np.ndarray, ids: np.ndarray) -> pa.Array:
    texts = text_ids(lower(citations))
    order = np.lexsort((ids, -freq, texts))
    starts = run_starts(texts[order])
    first = np.empty(len(order), np.int64)
    first[order] = np.repeat(order[starts], np.diff(starts, append=len(order)))
    return pa.array(ids[first], mask=first == np.arange(len(first)))


def candidate_rows(
    portraits: pa.Table, listed: pa.Table, grammar: Grammar, dictionary: Dictionary, casings: pa.Table, tokens: int
) -> pa.Table:
    """From all buckets' `PORTRAITS` and `CASINGS`, and the rows of `mwe_listed`."""
    rows = _matched(portraits, grammar, dictionary, casings["form"].combine_chunks())
    if len(listed):
        unseen = listed.filter(~np.isin(listed["candidate_id"].to_numpy(), LemmaSets.of_words(rows["words"]).ids))
        rows = pa.concat_tables([rows, _unseen(unseen["words"].to_pylist(), rows.schema)])
    sets, freq = LemmaSets.of_words(rows["words"]), rows["freq"].to_numpy()
    word_freqs = dictionary.freq[dictionary.numbers(sets.flat)]
    measures = association(sets, freq, padded(word_freqs, sets.sizes, 0), tokens)
    return MWE_CANDIDATES.rows(
        candidate_id=sets.ids,
        lemmas=pc.binary_join(rows["words"], " "),
        word_freqs=lists(word_freqs, sets.sizes),
        twin_id=_twins(rows["citation"], freq, sets.ids),
        **dict(zip(rows.schema.names, rows.columns, strict=True)),
        **measures,
        **nesting(sets, freq, measures["dice"].to_numpy()),
    )
