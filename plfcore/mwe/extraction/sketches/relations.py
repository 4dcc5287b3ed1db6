"""The relations of word sketches: a grammar's two-word tree patterns, each preposition and case apart."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.tags import FEATURES, POS_OF_UPOS, UPOS
from plfcore.ids import IdIndex, text_ids
from plfcore.mwe.extraction.dictionary import LEMMA_BITS, Dictionary
from plfcore.mwe.grammar.model import Grammar, Pattern
from plfcore.warehouse.stored import StoredTable

CASES = (None, *FEATURES["Case"].values)
#: Forms of a lemma that a key tells apart. The last rank stands for all rarer ones, and is printed as the lemma.
FORMS = 16
VARIANT_BITS = 12


def _details(pattern: Pattern, words: StoredTable, dictionary: Dictionary) -> tuple[np.ndarray, np.ndarray]:
    """What tells a pattern's variants apart, and how much each deserves a number."""
    if pattern.place_of("marker") < 0:
        return np.arange(FORMS), np.full(FORMS, np.iinfo(np.int64).max)
    test = pattern.words[pattern.place_of("marker")].test
    where = {"pos": {UPOS[POS_OF_UPOS[tag]] for tag in test.tags}}
    if allowed := [choice.values for choice in test.lemmas if not choice.negated]:
        where["lemma"] = set(allowed[0])
    numbers = np.unique(dictionary.numbers(text_ids(words.read(["lemma"], where)["lemma"])))
    return numbers[numbers >= 0], dictionary.freq[numbers[numbers >= 0]]


@dataclass(frozen=True)
class Relations:
    """A variant is a pattern with one of its markers or, where it has none, with one form of its head."""

    patterns: tuple[Pattern, ...]
    in_pattern_order: bool
    least_marker_freq: int  #: a rarer marker is left out; 1 unless there are thousands
    # One value a variant
    pattern: np.ndarray
    detail: np.ndarray  #: the number of the marker's lemma, or else the rank of the head's form

    @classmethod
    def of(cls, grammar: Grammar, words: StoredTable, dictionary: Dictionary) -> "Relations":
        patterns = tuple(pattern for pattern in grammar.patterns if pattern.collocate >= 0)
        variants = [np.empty((3, 0), np.int64)]
        for number, pattern in enumerate(patterns):
            details, freq = _details(pattern, words, dictionary)
            variants.append(np.array([np.full(len(details), number), details, freq]))
        numbers, details, freq = np.concatenate(variants, axis=1)
        least = int(np.sort(freq)[-(1 << VARIANT_BITS) - 1]) + 1 if len(freq) > 1 << VARIANT_BITS else 1
        return cls(patterns, grammar.cite_in_pattern_order, least, numbers[freq >= least], details[freq >= least])

    @cached_property
    def _index(self) -> IdIndex:
        return IdIndex(self.pattern << LEMMA_BITS | self.detail)

    def variants(self, pattern: int, details: np.ndarray) -> np.ndarray:
        """-1 for a marker that is left out."""
        return self._index.lookup(pattern << LEMMA_BITS | details).astype(np.int64)

    def spread(self, values: Iterable[bool]) -> np.ndarray:
        """From a value for each pattern, one for each variant."""
        return np.array(list(values), np.bool_)[self.pattern]

    def texts(self, values: Iterable[str]) -> pa.StringArray:
        return pa.array(list(values), pa.string()).take(self.pattern)

    def markers(self, dictionary: Dictionary) -> pa.StringArray:
        """Each variant's marker, or null."""
        return dictionary.lemmas(
            np.where(self.spread(p.place_of("marker") >= 0 for p in self.patterns), self.detail, -1)
        )

    def names(self, dictionary: Dictionary) -> tuple[pa.Table, np.ndarray]:
        """The distinct relations, and the row there for each side (head, dependent), variant and case."""
        variants = np.tile(np.repeat(np.arange(len(self.pattern)), len(CASES)), 2)
        sides = pa.concat_arrays(
            [self.texts(getattr(p, side) for p in self.patterns) for side in ("relation", "inverse")]
        )
        template = sides.take(np.repeat(np.arange(len(sides)), len(CASES)))
        named = pc.match_substring(template, "{}")
        by_case = pc.and_(named, self.spread(pattern.by_case for pattern in self.patterns)[variants])
        marker = pc.if_else(named, self.markers(dictionary).take(variants), None)
        case = pc.if_else(by_case, pa.array(CASES).take(np.arange(len(variants)) % len(CASES)), None)
        detail = pc.coalesce(pc.binary_join_element_wise(marker, case, "+"), marker, case, "")
        before, after = (pc.replace_substring_regex(template, part, "") for part in (r"\{\}.*", r"^.*?(\{\}|$)"))
        relation = pc.utf8_trim_whitespace(pc.binary_join_element_wise(before, detail, after, ""))
        _, first, rows = np.unique(text_ids(relation), return_index=True, return_inverse=True)
        names = pa.table({"relation": relation, "marker": marker, "grammatical_case": case})
        return names.take(first), rows.reshape(2, len(self.pattern), len(CASES))
