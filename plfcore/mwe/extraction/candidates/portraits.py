"""From the second pass's keys to each candidate's commonest order, pattern and forms, still as numbers."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa

from plfcore.corpus.tags import UPOS_CODE
from plfcore.counting.parcels import Parcel
from plfcore.errors import CorpusError
from plfcore.mwe.extraction import traits as t
from plfcore.mwe.extraction.candidates import describe as d
from plfcore.mwe.extraction.dictionary import FORM_BITS, LEMMA_BITS, LEMMA_MASK, RARE_FORM, Dictionary
from plfcore.mwe.extraction.examples import cutoffs
from plfcore.mwe.extraction.tally import VALUE_BITS, Received, Tally
from plfcore.mwe.grammar.model import MAX_WORDS, Grammar

LEMMA_COLUMNS = tuple(f"lemma_{slot}" for slot in range(MAX_WORDS))
_PACKED = (
    "order",  # code of the slots' commonest order
    "shape",  # the commonest pattern, with its commonest roles and tags, as in a key
    "style",  # each slot's casing and filler and the particles that dominate, as in a key
    "surface",  # the commonest order and forms together, as in a key
    "cited",  # the forms of the citation, as in a key
    "as_found",  # 1 if its verb is cited as found, and not as its lemma
    "decline",  # gender and number, as in an inflection, where the citation must be put in the nominative; else -1
)
COUNTS = ("freq", "doc_freq", "top_doc_freq", "sentence_freq", "example_cutoff")
PORTRAITS = pa.schema((name, pa.int64()) for name in ("owner", *LEMMA_COLUMNS, *_PACKED, *COUNTS))

#: The share of matches from which an expression is cited in the plural, and with a reflexive or a negation.
_PLURAL_SHARE, _PARTICLE_SHARE = 0.8, 2 / 3
#: The share of matches from which a verb is cited as the participle that it is found as: "according to".
_PARTICIPLE_SHARE = 0.9
#: In choosing a citation, a match counts this many times if the word to decline is spelt as its lemma, and again
#: for each other noun that is. Taggers often miss the case of names and loans: "Los Angeles", "web stranica".
_HEAD_WEIGHT, _NOUN_WEIGHT = 10, 5


def unpacked(values: np.ndarray, bits: int, start: int = 0) -> np.ndarray:
    """A field for each slot."""
    return values[:, None] >> start + bits * np.arange(MAX_WORDS) & (1 << bits) - 1


def slot_roles(shape: np.ndarray, table: np.ndarray) -> np.ndarray:
    """Which slots have a role, given a `describe.role_table`."""
    return table[shape[:, None] >> d.PATTERN, t.ORDERINGS[shape >> d.ROLES & (1 << t.ORDER_BITS) - 1]]


def portraits(
    parcels: Iterable[Parcel], wanted: d.Wanted, dictionary: Dictionary, examples: int, buckets: int
) -> Iterator[pa.Table]:
    """A row for each of a bucket's candidates that was matched."""
    received = Received(parcels, dict.fromkeys(d.STREAMS, VALUE_BITS), buckets)
    if received.bucket is None:
        return
    owner, grammar = np.arange(received.bucket, len(wanted), buckets), wanted.grammar
    forms, shapes, styles, documents, sentences, lemmas = (
        received.tally(stream, 0, len(owner)) for stream in d.STREAMS
    )
    if (styles.by(styles.value >> d.CHECK).distinct() > 1).any():
        raise CorpusError(
            "Two different sets of lemmas have the same id, so their counts would mix. "
            "Raise mwe.min_count to leave them out."
        )
    members = np.full((len(owner), MAX_WORDS), -1)
    members[lemmas.owner, lemmas.value >> LEMMA_BITS] = lemmas.value & LEMMA_MASK
    freq, top_doc_freq = documents.total(), documents.best()[1]
    pattern = shapes.commonest(shapes.value >> d.PATTERN)
    shape = shapes.where(shapes.value >> d.PATTERN == pattern[shapes.owner]).best()[0]
    order = forms.commonest(forms.field(d.ORDER, t.ORDER_BITS))
    columns = {
        "owner": owner,
        **dict(zip(LEMMA_COLUMNS, members.T, strict=True)),
        "order": order,
        "shape": shape,
        "style": _style(styles, freq),
        "surface": forms.commonest(forms.field(0, d.INFLECTION)),
        **_citation(forms, shape, order, dictionary.own_form[members], grammar),
        "freq": freq,
        "doc_freq": documents.distinct(),
        "top_doc_freq": top_doc_freq,
        "sentence_freq": sentences.distinct(),
        "example_cutoff": cutoffs(sentences, top_doc_freq / np.maximum(freq, 1), examples),
    }
    yield pa.table(columns, schema=PORTRAITS).filter(freq > 0)


def _style(styles: Tally, freq: np.ndarray) -> np.ndarray:
    style = np.zeros(styles.size, np.int64)
    for slot in range(MAX_WORDS):
        casing, filler = styles.field(2 * slot, 2), styles.field(d.FILLERS + 3 * slot, 3)
        style |= np.argmax([styles.total(casing == kind) for kind in (t.LOWER, t.TITLE, t.IRREGULAR)], 0) << 2 * slot
        filled = styles.where(filler > 0)
        commonest, times = filled.by(filler[filler > 0]).best()
        style |= commonest * (2 * times > freq) << d.FILLERS + 3 * slot
    for particle in t.REFLEXIVE, t.NEGATED:
        dominates = styles.total(styles.field(d.PARTICLES, 2) & particle > 0) > _PARTICLE_SHARE * freq
        style |= dominates * particle << d.PARTICLES
    return style


def _citation(
    forms: Tally, shape: np.ndarray, order: np.ndarray, own_forms: np.ndarray, grammar: Grammar
) -> dict[str, np.ndarray]:
    """The commonest forms among the matches that come nearest to the nominative; see `_PACKED`."""
    as_lemma, nominative, agrees = (slot_roles(shape, d.role_table(grammar, role)) for role in d.CITING_ROLES)
    as_found = forms.total(forms.field(d.INFLECTION, 3) & t.PARTICIPLE > 0) >= _PARTICIPLE_SHARE * forms.total()
    lemma_mask = (as_lemma & ~as_found[:, None]) @ (RARE_FORM << FORM_BITS * np.arange(MAX_WORDS))
    forms = forms.where((forms.field(d.ORDER, t.ORDER_BITS) == order[forms.owner]) | (lemma_mask > 0)[forms.owner])
    inflection, declines, tags = forms.value >> d.INFLECTION, nominative.sum(axis=1) > 0, unpacked(shape, 4)
    is_plural, is_nominative = inflection & t.PLURAL > 0, inflection & t.NOMINATIVE > 0
    plural = forms.total(is_plural) >= _PLURAL_SHARE * forms.total()
    right_number = is_plural == plural[forms.owner]

    # A language with rules for the nominative needs the right number from its source, and others the right case.
    halfway = right_number if grammar.nominative else is_nominative
    grade = (1 * halfway + (right_number & is_nominative)) * declines[forms.owner]
    best_grade = np.zeros(forms.size, np.int64)
    np.maximum.at(best_grade, forms.owner, grade)
    chosen, is_noun = forms.where(grade == best_grade[forms.owner]), np.isin(tags, t.NOUNS)
    weights = np.where(nominative, _HEAD_WEIGHT, np.where(is_noun & declines[:, None], _NOUN_WEIGHT, 1))
    is_lemma = unpacked(chosen.value, FORM_BITS) == own_forms[chosen.owner]
    chosen = chosen._replace(times=chosen.times * np.where(is_lemma, weights[chosen.owner], 1).prod(axis=1))

    gender = forms.commonest(inflection >> t.GENDER)
    has_rule = np.where(is_noun, ~plural[:, None], (tags == UPOS_CODE["ADJ"]) & (gender > 0)[:, None])
    possible = (has_rule | ~agrees).all(axis=1) & bool(grammar.nominative)
    return {
        "cited": chosen.commonest(chosen.field(0, d.ORDER) | lemma_mask[chosen.owner]),
        "as_found": as_found.astype(np.int64),
        "decline": np.where(declines & (best_grade < 2) & possible, gender << t.GENDER | t.PLURAL * plural, -1),
    }
