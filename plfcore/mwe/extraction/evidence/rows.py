"""A bucket's rows of `mwe_features` and `ngram_contexts`, from the third pass's keys."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.counting.parcels import Parcel
from plfcore.ids import text_ids
from plfcore.mwe.extraction.candidates.portraits import unpacked
from plfcore.mwe.extraction.dictionary import FORM_BITS, Dictionary
from plfcore.mwe.extraction.evidence import observe as o
from plfcore.mwe.extraction.evidence.contexts import WordWindows, context_columns, run_lengths, shape_columns
from plfcore.mwe.extraction.evidence.dispersion import ChanceSpread
from plfcore.mwe.extraction.examples import chosen_examples
from plfcore.mwe.extraction.lemma_sets import LemmaSets, padded, present
from plfcore.mwe.extraction.spellings import is_misshapen
from plfcore.mwe.extraction.tally import VALUE_BITS, Received, Tally, lists, share
from plfcore.mwe.extraction.traits import ORDERINGS
from plfcore.mwe.grammar.model import MAX_WORDS, Grammar
from plfcore.tables.mwe import MWE_FEATURES, NGRAM_CONTEXTS

#: Both tables' columns.
EVIDENCE = pa.unify_schemas([MWE_FEATURES.schema, NGRAM_CONTEXTS.schema])
_COUNTED = {"forms": VALUE_BITS, "marks": VALUE_BITS, "contexts": o.CONTEXT_BITS}
STREAMS = (*_COUNTED, "examples", "roll")

_INFLECTING = ("NOUN", "PROPN", "VERB", "AUX", "ADJ", "DET", "PRON", "NUM")
_STORED_FORMS = 8
#: Candidates that are worked on together. With their contexts, the arrays stay small enough for the processor's cache.
_AT_A_TIME = 1500

Columns = dict[str, pa.Array | np.ndarray]


def roll_call(buckets: int) -> Iterator[Parcel]:
    """Tells each bucket its number, since its candidates need rows even if none of them is ever seen."""
    return (Parcel(bucket, "roll", b"") for bucket in range(buckets))


@dataclass(frozen=True)
class Background:
    """What every bucket needs beside its candidates."""

    windows: WordWindows
    spread: ChanceSpread
    has_syntax: bool
    examples: int


class _Words:
    """The words of a bucket's candidates, one after another."""

    def __init__(self, candidates: pa.Table, dictionary: Dictionary) -> None:
        sets = LemmaSets.of_words(candidates["words"])
        self.sizes, self.number = sets.sizes, dictionary.numbers(sets.flat)
        self.lemma, self.tag = (pc.list_flatten(candidates[name]).combine_chunks() for name in ("words", "tags"))
        self.members = padded(self.number, self.sizes, -1)
        self._starts = np.cumsum(self.sizes) - self.sizes

    def of_slots(self, values: Iterable[np.ndarray]) -> np.ndarray:
        """From an array over the candidates for each slot."""
        return np.column_stack(list(values))[present(self.sizes)]

    def listed(self, values: np.ndarray | pa.Array) -> pa.ListArray:
        return lists(values, self.sizes)

    def shares(self, part: np.ndarray, whole: np.ndarray) -> pa.ListArray:
        return self.listed((part / np.maximum(whole, 1)).astype(np.float32))

    def each(self, values: np.ndarray) -> np.ndarray:
        """A candidate's value for each of its words."""
        return np.repeat(values, self.sizes)

    def least(self, values: np.ndarray) -> np.ndarray:
        return np.minimum.reduceat(values, self._starts)

    def any(self, values: np.ndarray | pa.Array) -> np.ndarray:
        return np.logical_or.reduceat(np.asarray(values, np.bool_), self._starts)


def evidence_rows(
    parcels: Iterable[Parcel], known: o.Known, dictionary: Dictionary, background: Background
) -> Iterator[pa.Table]:
    received = Received(parcels, _COUNTED, known.buckets)
    if received.bucket is None or not len(candidates := known.of_bucket(received.bucket)):
        return
    examples = chosen_examples(received.held.pop("examples", []), known.buckets, len(candidates), background.examples)
    for start in range(0, len(candidates), _AT_A_TIME):
        some = candidates.slice(start, _AT_A_TIME)
        words = _Words(some, dictionary)
        forms, marks, contexts = (received.tally(stream, start, start + len(some)) for stream in _COUNTED)
        sampled = marks.total(marks.field(o.SAMPLED, 1))
        columns = {
            "candidate_id": some["candidate_id"],
            "sampled": sampled,
            "examples": examples.take(np.arange(start, start + len(some))),
            **_lexical_columns(words, dictionary, known.grammar),
            **_form_columns(forms, words, dictionary),
            **_word_columns(marks, words, dictionary),
            **_placing_columns(marks, words, dictionary, background.has_syntax),
            **background.spread.columns(some),
            **context_columns(contexts, sampled, words.members, background.windows, dictionary),
        }
        yield pa.table(columns, schema=EVIDENCE)


def _lexical_columns(words: _Words, dictionary: Dictionary, grammar: Grammar) -> Columns:
    inflects = pc.is_in(words.tag, pa.array(_INFLECTING))
    compares = pc.is_in(words.lemma, pa.array(grammar.comparison, pa.string()))
    is_content = pc.is_in(words.tag, pa.array(["NOUN", "PROPN", "VERB"]))
    odd = (dictionary.own_form[words.number] < 0) | is_misshapen(words.lemma, words.tag, grammar.odd_lemmas)
    return {
        "syntax": pc.binary_join(words.listed(words.tag), " "),
        "simile": words.any(pc.and_not(compares, is_content)),
        "has_hyphen": words.any(pc.match_substring(words.lemma, "-")),
        "inflects": words.listed(inflects),
        "odd_lemma": words.any(odd),
    }


def _form_columns(forms: Tally, words: _Words, dictionary: Dictionary) -> Columns:
    occurrences, reordered = forms.total(), forms.total(forms.value >> o.ORDER != 0)
    by_slot = [forms.by(forms.field(FORM_BITS * slot, FORM_BITS)) for slot in range(MAX_WORDS)]
    ranks, times = (words.of_slots(values) for values in zip(*(slot.best() for slot in by_slot), strict=True))
    rows = dictionary.form_rows(words.number, ranks).fill_null(-1).to_numpy()
    known = (rows >= 0) & (times > 0)
    usual, agreement = np.zeros(len(rows)), np.ones(len(rows), np.float32)
    usual[known], agreement[known] = dictionary.form_freq[rows[known]], dictionary.form_agreement[rows[known]]

    ranked = forms.ranked()
    stored = ranked.first(_STORED_FORMS)
    slots, sizes = np.argsort(ORDERINGS, axis=1)[stored.value >> o.ORDER], words.sizes[stored.owner]
    numbers, stored_ranks = (
        np.take_along_axis(values, slots, axis=1)[present(sizes)]
        for values in (words.members[stored.owner], unpacked(stored.value, FORM_BITS))
    )
    texts = pc.binary_join(lists(dictionary.forms(numbers, stored_ranks), sizes), " ")
    return {
        "occurrences": occurrences,
        "reordered": reordered,
        "reordered_share": share(reordered, occurrences),
        "word_forms": words.listed(words.of_slots(slot.distinct() for slot in by_slot)),
        "frozen_shares": words.shares(times, words.each(occurrences)),
        "usual_shares": words.shares(usual, dictionary.freq[words.number]),
        "lemma_agreement": pa.array(words.least(agreement), mask=occurrences == 0),
        "forms": lists(texts, stored.distinct()),
        "forms_counts": lists(stored.times, stored.distinct()),
        **shape_columns("form", run_lengths(ranked)),
    }


def _word_columns(marks: Tally, words: _Words, dictionary: Dictionary) -> Columns:
    def totals(bits: np.ndarray) -> np.ndarray:
        return np.column_stack([marks.total(bits >> slot & 1) for slot in range(MAX_WORDS)])

    later, is_word = ~marks.value >> o.FIRST_WORD, present(words.sizes)
    capitalised, foreign = totals(marks.value >> o.CAPITAL & later)[is_word], totals(marks.value >> o.FOREIGN)[is_word]
    # A lemma that a candidate has twice is inside it in either slot.
    same = words.members[:, :, None] == words.members[:, None, :]
    inside, freq = (
        (same * totals(marks.value >> o.FRESH)[:, None, :]).sum(axis=2)[is_word],
        dictionary.freq[words.number],
    )
    return {
        "capitalised": words.listed(capitalised),
        "caps_shares": words.shares(capitalised, totals(later)[is_word]),
        "foreign": words.listed(foreign),
        "foreign_shares": words.shares(foreign, words.each(marks.total())),
        "outside": words.listed(freq - inside),
        "fossil_shares": words.shares(inside, freq),
    }


def _placing_columns(marks: Tally, words: _Words, dictionary: Dictionary, has_syntax: bool) -> Columns:
    def total(bit: int) -> np.ndarray:
        return marks.total(marks.field(bit, 1))

    joined = dictionary.numbers(text_ids(pc.binary_join(words.listed(words.lemma), "-")))
    as_one_token, occurrences = np.where(joined < 0, 0, dictionary.freq[joined]), marks.total()
    hyphenated, unbroken = total(o.HYPHENATED) + as_one_token, total(o.UNBROKEN)
    return {
        "hyphenated": hyphenated,
        "hyphen_share": share(hyphenated, occurrences + as_one_token),
        "unbroken": unbroken,
        "unbroken_share": share(unbroken, occurrences),
        "head_modified_share": share(total(o.HEAD_MODIFIED), occurrences * has_syntax),
        "inner_modified_share": share(total(o.INNER_MODIFIED), occurrences * has_syntax),
        "bound_share": share(total(o.BOUND), occurrences * has_syntax),
    }
