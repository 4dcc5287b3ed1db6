"""Word sketches, in one pass.

Each match of a two-word tree pattern adds one key under its head and one under its dependent:

    headword | collocate | variant | the head comes first | dependent's case | dependent's form
"""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Block
from plfcore.corpus.tags import FEATURES
from plfcore.counting.counter import Counter, Merger
from plfcore.counting.parcels import Parcel
from plfcore.counting.sums import summed
from plfcore.mwe.extraction.dictionary import LEMMA_BITS, LEMMA_MASK, RARE_FORM, Dictionary
from plfcore.mwe.extraction.sketches.relations import CASES, FORMS, VARIANT_BITS, Relations
from plfcore.mwe.extraction.tally import CAPACITY, Tally
from plfcore.mwe.grammar.matcher import Matcher
from plfcore.mwe.grammar.type_tests import usable_types
from plfcore.tables.mwe import COLLOCATIONS

_STREAMS = ("heads", "dependents")
_CASE, _HEAD_FIRST, _VARIANT = 4, 9, 10
_COLLOCATE = _VARIANT + VARIANT_BITS
_HEADWORD = _COLLOCATE + LEMMA_BITS
_RELATION_BITS = 18
#: In choosing a row's form, a match in the nominative outweighs all others, and one with the bare lemma a few.
_NOMINATIVE_WEIGHT, _LEMMA_WEIGHT = 1 << 20, 4


def _keys(block: Block, matcher: Matcher, relations: Relations, dictionary: Dictionary) -> Iterator[np.ndarray]:
    """For each pattern, the keys of the two streams."""
    _, numbers, ranks = dictionary.encode(block.lexicon)
    numbers, ranks = numbers.astype(np.int64), np.minimum(ranks, FORMS - 1)
    inflections = (block.lexicon.feats & FEATURES["Case"].mask) << _CASE | ranks
    for number, matches in enumerate(matcher.by_pattern(block, usable_types(block.lexicon) & (numbers >= 0))):
        pattern, places = relations.patterns[number], matches.T
        types, marker = [block.type.take(tokens) for tokens in places], pattern.place_of("marker")
        head, dependent = numbers.take(types[pattern.head]), numbers.take(types[pattern.collocate])
        if marker >= 0:
            detail = numbers.take(types[marker])
        else:
            detail = ranks.take(types[pattern.head]) * ("as-lemma" not in pattern.words[pattern.head].roles)
        # With a marker, the head is printed on the marker's side: "uhvatiti za ruku", but "ruku za uhvatiti".
        head_first = places[pattern.head if marker < 0 else marker] < places[pattern.collocate]
        variant = relations.variants(number, detail.astype(np.int64))
        low = variant << _VARIANT | head_first << _HEAD_FIRST | inflections.take(types[pattern.collocate])
        keys = np.array([head << _HEADWORD | dependent << _COLLOCATE, dependent << _HEADWORD | head << _COLLOCATE])
        yield (keys | low).compress(variant >= 0, axis=1)


def send_collocations(
    blocks: Iterable[Block], relations: Relations, dictionary: Dictionary, buckets: int
) -> Iterator[Parcel]:
    matcher = Matcher(relations.patterns)
    counters = [Counter(stream, buckets, _HEADWORD, CAPACITY) for stream in _STREAMS]
    for block in blocks:
        for keys in _keys(block, matcher, relations, dictionary):
            for counter, some in zip(counters, keys, strict=True):
                yield from counter.add(some)
    for counter in counters:
        yield from counter.flush()


def collocation_rows(
    parcels: Iterable[Parcel], relations: Relations, dictionary: Dictionary, min_count: int
) -> pa.Table:
    """A bucket's rows of `collocations`."""
    mergers = {stream: Merger() for stream in _STREAMS}
    for parcel in parcels:
        mergers[parcel.stream].add(parcel.data)
    runs = [merger.result() for merger in mergers.values()]
    keys, counts = map(np.concatenate, zip(*runs, strict=True))
    # A variant number with the side above it, and the bits below it.
    detail = keys.view(np.int64) & (1 << _COLLOCATE) - 1
    detail[len(runs[0][0]) :] |= 1 << _COLLOCATE
    names, name_of = relations.names(dictionary)
    side, variant, case = _fields(detail)
    row_keys = (keys >> _COLLOCATE).view(np.int64) << _RELATION_BITS | name_of[side, variant, case]

    rows, freq = summed(row_keys, counts)
    margin = ~(LEMMA_MASK << _RELATION_BITS)
    margins, margin_freq = summed(rows & margin, freq)
    rows, freq = rows[freq >= min_count], freq[freq >= min_count]
    relation_freq = margin_freq[np.searchsorted(margins, rows & margin)]
    headword, collocate = rows >> _RELATION_BITS + LEMMA_BITS, rows >> _RELATION_BITS & LEMMA_MASK

    row = np.searchsorted(rows, row_keys)
    kept = np.append(rows, -1)[row] == row_keys
    row, detail = row[kept], detail[kept]
    head = np.where(detail >> _COLLOCATE, collocate[row], headword[row])
    weights = counts[kept] * _weights(detail, head, relations, dictionary)
    chosen = Tally(row, detail, weights, len(rows)).commonest(detail)

    side, variant, _ = _fields(chosen)
    head, dependent = np.where(side, collocate, headword), np.where(side, headword, collocate)
    head_pos = relations.texts(pattern.words[pattern.head].pos for pattern in relations.patterns).take(variant)
    other_pos = relations.texts(pattern.words[pattern.collocate].pos for pattern in relations.patterns).take(variant)
    named = names.take(rows & (1 << _RELATION_BITS) - 1)
    return COLLOCATIONS.rows(
        headword=dictionary.lemmas(headword),
        pos=pc.if_else(side > 0, other_pos, head_pos),
        collocate=dictionary.lemmas(collocate),
        collocate_pos=pc.if_else(side > 0, head_pos, other_pos),
        freq=freq,
        log_dice=14 + np.log2(2 * freq / (relation_freq + dictionary.freq[collocate])),
        form=_forms(chosen, head, dependent, relations, dictionary),
        relation_freq=relation_freq,
        pattern=relations.texts(pattern.name for pattern in relations.patterns).take(variant),
        **dict(zip(named.schema.names, named.columns, strict=True)),
    )


def _fields(detail: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    return detail >> _COLLOCATE, detail >> _VARIANT & (1 << VARIANT_BITS) - 1, detail >> _CASE & len(CASES) - 1


def _prints_head_form(relations: Relations) -> np.ndarray:
    """For each variant, whether its head is printed as found. If not, it is printed as its lemma."""
    return relations.spread(
        pattern.place_of("marker") < 0
        and "as-lemma" not in pattern.words[pattern.head].roles
        and not (pattern.by_case and "nominative" in pattern.words[pattern.head].roles)
        for pattern in relations.patterns
    )


def _weights(detail: np.ndarray, head: np.ndarray, relations: Relations, dictionary: Dictionary) -> np.ndarray:
    _, variant, case = _fields(detail)
    nouns = relations.spread("nominative" in p.words[p.head].roles and not p.by_case for p in relations.patterns)
    is_lemma = (nouns & _prints_head_form(relations))[variant] & (
        relations.detail[variant] == dictionary.own_form[head]
    )
    nominative = nouns[variant] & (case == CASES.index("Nom"))
    return np.where(nominative, _NOMINATIVE_WEIGHT, 1) * np.where(is_lemma, _LEMMA_WEIGHT, 1)


def _forms(
    detail: np.ndarray, head: np.ndarray, dependent: np.ndarray, relations: Relations, dictionary: Dictionary
) -> pa.StringArray:
    def spelt(lemmas: np.ndarray, ranks: np.ndarray, as_found: np.ndarray) -> pa.StringArray:
        return dictionary.forms(lemmas, np.where(as_found & (ranks < FORMS - 1), ranks, RARE_FORM))

    patterns, (_, variant, _) = relations.patterns, _fields(detail)
    heads = spelt(head, relations.detail[variant], _prints_head_form(relations)[variant])
    as_found = relations.spread("as-lemma" not in pattern.words[pattern.collocate].roles for pattern in patterns)
    # A dependent that agrees with a head printed as its lemma is printed so too: "uprava i samouprava".
    agrees = relations.spread("agrees" in pattern.words[pattern.collocate].roles for pattern in patterns)
    as_found &= ~agrees | _prints_head_form(relations)
    dependents = spelt(dependent, detail & FORMS - 1, as_found[variant])
    ordered = relations.spread(relations.in_pattern_order and p.place_of("as-lemma") >= 0 for p in patterns)
    listed_first = relations.spread(pattern.head < pattern.collocate for pattern in patterns)
    head_first = np.where(ordered[variant], listed_first[variant], detail >> _HEAD_FIRST & 1 > 0)
    first, last = pc.if_else(head_first, heads, dependents), pc.if_else(head_first, dependents, heads)
    return pc.binary_join_element_wise(
        first, relations.markers(dictionary).take(variant), last, " ", null_handling="skip"
    )
