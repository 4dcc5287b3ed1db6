"""Candidates as text: their lemmas, their commonest written form and their citation form."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.tags import FEATURES, UPOS, UPOS_CODE
from plfcore.mwe.extraction import traits as t
from plfcore.mwe.extraction.candidates import describe as d
from plfcore.mwe.extraction.candidates.casing import recased
from plfcore.mwe.extraction.candidates.portraits import LEMMA_COLUMNS, slot_roles, unpacked
from plfcore.mwe.extraction.dictionary import FORM_BITS, RARE_FORM, Dictionary
from plfcore.mwe.extraction.tally import lists
from plfcore.mwe.grammar.model import Grammar

_ORDER_MASK = (1 << t.ORDER_BITS) - 1


class Wording:
    """Spells rows of `PORTRAITS`. Its arrays have a row for each candidate and a column for each slot."""

    def __init__(self, rows: pa.Table, grammar: Grammar, dictionary: Dictionary, irregular: pa.StringArray) -> None:
        self._grammar, self._dictionary, self._irregular = grammar, dictionary, irregular
        self._packed = {name: rows[name].to_numpy() for name in rows.schema.names}
        self._members = np.column_stack([self._packed[name] for name in LEMMA_COLUMNS])
        self._present = self._members >= 0
        shape, style = self._packed["shape"], self._packed["style"]
        self._tags, self._roles = unpacked(shape, 4), t.ORDERINGS[shape >> d.ROLES & _ORDER_MASK]
        self._casing, self._filler = unpacked(style, 2), unpacked(style, 3, d.FILLERS)
        self._order = t.ORDERINGS[self._packed["order"]]
        self.sizes: np.ndarray = self._present.sum(axis=1)
        self.pattern: np.ndarray = shape >> d.PATTERN

    def _arranged(self, values: np.ndarray, order: np.ndarray) -> np.ndarray:
        """The values of every candidate's words, one after another. `order` gives each slot's place."""
        arranged = np.empty_like(values)
        np.put_along_axis(arranged, order, values, axis=1)
        return arranged[self._present]

    def numbers(self) -> np.ndarray:
        """The number of each word's lemma, in each candidate's commonest order."""
        return self._arranged(self._members, self._order)

    def tags(self) -> pa.ListArray:
        return lists(pa.array(UPOS).take(self._arranged(self._tags, self._order)), self.sizes)

    def headwords(self) -> pa.StringArray:
        is_head = self._roles == d.head_places(self._grammar)[self.pattern][:, None]
        # A listed candidate has no pattern to name its head: take its first verb, or else its first noun.
        nouns = np.isin(self._tags, t.NOUNS)
        likely = 16 * (self._tags == UPOS_CODE["VERB"]) + 8 * nouns - self._order
        slot = np.where(self.pattern < len(self._grammar.patterns), is_head.argmax(axis=1), likely.argmax(axis=1))
        return self._dictionary.lemmas(self._members[np.arange(len(slot)), slot])

    def surfaces(self) -> pa.StringArray:
        order = t.ORDERINGS[self._packed["surface"] >> d.ORDER]
        return self._text(self._words(unpacked(self._packed["surface"], FORM_BITS), order), order)

    def citations(self) -> pa.StringArray:
        grammar, decline = self._grammar, self._packed["decline"]
        shape = self._packed["shape"]
        as_lemma, nominative, agrees = (slot_roles(shape, d.role_table(grammar, role)) for role in d.CITING_ROLES)
        as_lemma &= self._packed["as_found"][:, None] == 0
        in_pattern_order = as_lemma.any(axis=1, keepdims=True) & grammar.cite_in_pattern_order
        order = np.where(in_pattern_order, self._roles, self._order)
        singular = (decline >= 0) & (decline & t.PLURAL == 0)
        bare = (nominative | agrees) & np.isin(self._tags, t.NOUNS) & singular[:, None]
        ranks = np.where(bare, RARE_FORM, unpacked(self._packed["cited"], FORM_BITS))
        paradigm = np.where((agrees | nominative) & ~bare, decline[:, None], -1)
        words = _declined(
            self._words(ranks, order), self._arranged(self._tags, order), self._arranged(paradigm, order), grammar
        )
        verbs = as_lemma & np.isin(self._tags, [UPOS_CODE["VERB"], UPOS_CODE["AUX"]])
        first_verb = verbs & (order == np.where(verbs, order, len(UPOS)).min(axis=1, keepdims=True))
        particles = self._arranged(first_verb * (self._packed["style"] >> d.PARTICLES & 3)[:, None], order)
        return self._text(words, order, particles)

    def _words(self, ranks: np.ndarray, order: np.ndarray) -> pa.StringArray:
        return self._dictionary.forms(self._arranged(self._members, order), self._arranged(ranks, order))

    def _text(self, words: pa.StringArray, order: np.ndarray, particles: np.ndarray | None = None) -> pa.StringArray:
        """The words in their usual letter case, with what usually stands between them."""
        starts = np.cumsum(self.sizes) - self.sizes
        gaps = self._arranged(self._filler, order) + 1
        gaps[starts] = 0
        pieces = [
            pa.array(["", " ", *self._grammar.fillers]).take(gaps),
            recased(words, self._arranged(self._casing, order), self._irregular),
        ]
        if particles is not None:
            negation, reflexive = self._grammar.negation, self._grammar.reflexive
            pieces.insert(1, self._added(f"{negation} ", words, particles & t.NEGATED > 0, starts))
            pieces.append(self._added(f" {reflexive}", words, particles & t.REFLEXIVE > 0, starts))
        return pc.binary_join(lists(pc.binary_join_element_wise(*pieces, ""), self.sizes), "")

    def _added(self, particle: str, words: pa.StringArray, wanted: np.ndarray, starts: np.ndarray) -> pa.StringArray:
        """The particle where it is wanted and not already one of the candidate's words; elsewhere nothing."""
        has_it = np.logical_or.reduceat(t.flags(pc.equal(words, particle.strip())), starts)
        return pc.if_else(wanted & ~np.repeat(has_it, self.sizes), particle, "")


def _declined(words: pa.StringArray, tags: np.ndarray, paradigm: np.ndarray, grammar: Grammar) -> pa.StringArray:
    """Put the words that have a gender and number in `paradigm` into the nominative."""
    for key, rules in grammar.nominative.items():
        tag, gender, number = key.split()
        code = FEATURES["Gender"].values.index(gender) + 1 << t.GENDER | t.PLURAL * (number == "Plur")
        chosen = pa.array((paradigm == code) & (tags == UPOS_CODE[tag]))
        words = pc.replace_with_mask(words, chosen, _rewritten(words.filter(chosen), rules))
    return words


def _rewritten(words: pa.StringArray, rules: Sequence[tuple[str, str]]) -> pa.StringArray:
    for expression, replacement in rules:
        words = pc.replace_substring_regex(words, expression, replacement)
    return words
