"""Expressions that a user listed or labelled: which candidate each one means, and which must be added."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np
import pyarrow as pa

from plfcore.errors import UserError
from plfcore.ids import text_ids
from plfcore.mwe.extraction.tally import Tally
from plfcore.mwe.grammar.model import MAX_WORDS
from plfcore.mwe.labelling.labels import read_labels
from plfcore.mwe.labelling.matching import lemma_readings
from plfcore.tables.counts import FORMS
from plfcore.tables.mwe import MWE_COUNTS, MWE_LISTED, MWE_SPELLINGS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.words import readings

#: With `MOST_CANDIDATES`, this fills the bits that a key has for a candidate's number.
MOST_LISTED = 140_000

Lemmas = tuple[str, ...]


def _ids(entries: Sequence[Lemmas]) -> np.ndarray:
    owner = np.repeat(np.arange(len(entries)), [len(lemmas) for lemmas in entries])
    ids = text_ids([lemma for lemmas in entries for lemma in lemmas])
    return Tally(owner, ids, ids, len(entries)).total()


def resolve(entries: Sequence[Sequence[str]], snapshot: Snapshot) -> tuple[list[Lemmas], np.ndarray]:
    """The lemmas and the `candidate_id` that each entry of lemmas or inflected words stands for.

    That is its first reading that is in `mwe_counts`, as typed before lemmatised, and otherwise each
    word's likeliest lemma. The snapshot needs `words`, `forms`, `mwe_counts` and `mwe_spellings`.
    """
    if not entries:
        return [], np.empty(0, np.int64)
    rows = snapshot[MWE_SPELLINGS].read().sort_by("freq").to_pylist()
    of_word = {(row["lemma"], row["pos"]): row["spelling"] for row in rows}
    of_lemma = {row["lemma"]: row["spelling"] for row in rows}

    def spelt(choices: list[Lemmas]) -> Iterator[Lemmas]:
        for lemmas in choices:
            yield from dict.fromkeys([lemmas, tuple(of_lemma.get(lemma, lemma) for lemma in lemmas)])

    choices = [list(spelt(found)) for found in lemma_readings(entries, snapshot[FORMS])]
    every = [lemmas for found in choices for lemmas in found]
    is_counted = np.isin(_ids(every), snapshot[MWE_COUNTS].read(["candidate_id"])["candidate_id"].to_numpy())
    counted = {lemmas for lemmas, kept in zip(every, is_counted, strict=True) if kept}

    typed = list({word for words in entries for word in words})
    likeliest = {
        word: of_word.get((found[0].lemma, found[0].pos), found[0].lemma) if found else word
        for word, found in zip(typed, readings(snapshot, typed), strict=True)
    }
    chosen = [
        next((lemmas for lemmas in found if lemmas in counted), tuple(likeliest[word] for word in words))
        for words, found in zip(entries, choices, strict=True)
    ]
    return chosen, _ids(chosen)


def read_entries(files: Iterable[str], candidates: str | None) -> list[Lemmas]:
    """The distinct entries of label files and lists, whatever their labels; of `candidates`, also those with none."""
    entries = sorted({label.words for file in files for label in read_labels(file, unjudged=file == candidates)})
    if len(entries) > MOST_LISTED:
        raise UserError(
            f"{len(entries):,} expressions are listed or labelled, and the most is {MOST_LISTED:,}. Shorten the files."
        )
    return entries


def listed_rows(entries: Sequence[Sequence[str]], snapshot: Snapshot) -> pa.Table:
    """The rows of `mwe_listed`. Entries of more than `MAX_WORDS` words are left out."""
    lemmas, ids = resolve([words for words in entries if len(words) <= MAX_WORDS], snapshot)
    counted = snapshot[MWE_COUNTS].read(["candidate_id"])["candidate_id"].to_numpy()
    distinct, first = np.unique(ids, return_index=True)
    new = ~np.isin(distinct, counted)
    return MWE_LISTED.rows(candidate_id=distinct[new], words=[lemmas[place] for place in first[new]])
