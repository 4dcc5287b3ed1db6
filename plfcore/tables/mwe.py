"""Collocations, expression candidates and what the corpus says about them, with no labels.

`mwe_candidates`, `mwe_features` and `ngram_contexts` have the same rows, each in rising order of `candidate_id`.
A list with a value for each word follows the order of `lemmas`. A share of nothing is null.
"""

import pyarrow as pa

from plfcore.tables.schema import Column, Table

_COUNTS, _SHARES, _TEXTS = pa.list_(pa.int64()), pa.list_(pa.float32()), pa.list_(pa.string())
_CANDIDATE = Column("candidate_id", pa.int64(), "Hash of the lemmas, in any order")

COLLOCATIONS = Table(
    "collocations",
    "Word sketches: two lemmas that a two-word tree pattern joins, listed under each of them.",
    (
        Column("headword", pa.string(), "Lemma that the row is listed under"),
        Column("pos", pa.string(), "Its part of speech in this relation"),
        Column("relation", pa.string(), "What the collocate is to the headword, with any preposition and case"),
        Column("collocate", pa.string(), "The other lemma"),
        Column("collocate_pos", pa.string(), "Its part of speech in this relation"),
        Column("freq", pa.int64(), "Times seen"),
        Column("log_dice", pa.float64(), "14 + log2(2 freq / (f(headword, relation) + f(collocate)))"),
        Column("form", pa.string(), "The pair as it is read, such as uhvatiti za ruku"),
        Column("relation_freq", pa.int64(), "Times the headword is seen in this relation, with any collocate"),
        Column("pattern", pa.string(), "Name of the pattern"),
        Column("marker", pa.string(), "Lemma of the preposition, where the relation has one"),
        Column("grammatical_case", pa.string(), "Case of the dependent word, where the relation names one"),
    ),
    key=("headword", "relation", "collocate"),
    order=("headword", "relation", "collocate"),
    row_group_bytes=1 << 20,
)

MWE_COUNTS = Table(
    "mwe_counts",
    "The lemma sets that patterns match at least mwe.min_count times.",
    (_CANDIDATE, Column("freq", pa.int64(), "Distinct token sets matched")),
    key=("candidate_id",),
)

MWE_SPELLINGS = Table(
    "mwe_spellings",
    "Lemmas that the lemmatiser split off from another, and that expressions count as that other.",
    (
        Column("lemma", pa.string(), "Lemma as the corpus has it"),
        Column("pos", pa.string(), "Its part of speech, as in words"),
        Column("spelling", pa.string(), "The lemma that stands for it in expressions"),
        Column("freq", pa.int64(), "Its tokens"),
    ),
    key=("lemma", "pos"),
    order=("lemma", "pos"),
)

MWE_LISTED = Table(
    "mwe_listed",
    "Listed and labelled expressions that are not in mwe_counts, and are candidates all the same.",
    (_CANDIDATE, Column("words", _TEXTS, "Its lemmas, in the order given")),
    key=("candidate_id",),
    order=("candidate_id",),
)

MWE_CANDIDATES = Table(
    "mwe_candidates",
    "Sets of two to five lemmas that match a pattern often enough, or that a user listed.",
    (
        _CANDIDATE,
        Column("lemmas", pa.string(), "Lemmas in their commonest order, joined by spaces"),
        Column("pattern", pa.string(), "The pattern that finds it most often, or listed"),
        Column("headword", pa.string(), "Lemma of that pattern's head"),
        Column("surface", pa.string(), "Commonest written form"),
        Column("citation", pa.string(), "Form that a dictionary would print"),
        Column("freq", pa.int64(), "Distinct token sets matched, by any pattern; 0 if listed and never seen"),
        Column("doc_freq", pa.int64(), "Documents with a match"),
        Column("dice", pa.float64(), "n freq / the sum of its n words' frequencies"),
        Column("log_dice", pa.float64(), "14 + log2(dice)"),
        Column("pmi", pa.float64(), "log2 of freq over what independent words would give"),
        Column("log_likelihood", pa.float64(), "G2 at its weakest split in two; negative if the parts repel"),
        Column("t_score", pa.float64(), "t-score at that split"),
        Column("delta_p", pa.float64(), "P(second part | first) - P(second part | no first) at that split"),
        Column("delta_p_back", pa.float64(), "The same with the parts exchanged"),
        Column("words", _TEXTS, "The lemmas as a list"),
        Column("tags", _TEXTS, "Each word's UPOS tag, in the commonest tagging"),
        Column("word_freqs", _COUNTS, "Each lemma's tokens in the corpus"),
        Column("top_doc_freq", pa.int64(), "Matches in the document that has most"),
        Column("sentence_freq", pa.int64(), "Sentences with a match, a repeated sentence counted once"),
        Column("longer_id", pa.int64(), "The commonest candidate that has all its lemmas and more"),
        Column("longer_share", pa.float32(), "That one's freq over its own, at most 1; near 1 it is a fragment"),
        Column("shorter_id", pa.int64(), "The candidate of highest Dice among those made of some of its lemmas"),
        Column("shorter_share", pa.float32(), "Its freq over that one's, at most 1; near 0 it has extra words"),
        Column("shorter_dice", pa.float32(), "That one's Dice"),
        Column("twin_id", pa.int64(), "A commoner candidate with the same citation form but other lemmas"),
        Column("example_cutoff", pa.int64(), "Sentences that rank up to this are considered as examples"),
    ),
    key=("candidate_id",),
    order=("candidate_id",),
    varied=("candidate_id", "lemmas", "surface", "citation", "longer_id", "shorter_id", "example_cutoff"),
)


def _histogram(name: str, what: str) -> tuple[Column, ...]:
    """A sorted distribution, run-length coded: `np.repeat(shares, runs)` spells it out."""
    return (
        Column(f"{name}_shares", _SHARES, f"The distinct shares, falling, of {what}"),
        Column(f"{name}_runs", pa.list_(pa.int32()), "How many have each of those shares"),
        Column(f"{name}_repeat", pa.float32(), "Chance that two draws from that distribution are the same"),
    )


MWE_FEATURES = Table(
    "mwe_features",
    "Label-free evidence from each candidate's occurrences: its matches, and its lemmas within twice its length.",
    (
        _CANDIDATE,
        Column("occurrences", pa.int64(), "Occurrences"),
        Column("syntax", pa.string(), "Its tags, joined by spaces"),
        Column("simile", pa.bool_(), "Has a comparison word"),
        Column("has_hyphen", pa.bool_(), "One of its lemmas has a hyphen"),
        Column("hyphenated", pa.int64(), "Times seen with a hyphen between its words, also as one token"),
        Column("hyphen_share", pa.float32(), "The share of those"),
        Column("unbroken", pa.int64(), "Occurrences with nothing but hyphens between the words"),
        Column("unbroken_share", pa.float32(), "The share of those"),
        Column("reordered", pa.int64(), "Occurrences in another order than that of lemmas"),
        Column("reordered_share", pa.float32(), "The share of those"),
        Column("capitalised", _COUNTS, "Per word: occurrences with a capital, sentence starts aside"),
        Column("caps_shares", _SHARES, "Per word: their share of those that start no sentence; 0 if all do"),
        Column("foreign", _COUNTS, "Per word: occurrences in which it is tagged foreign"),
        Column("foreign_shares", _SHARES, "Per word: the share of those"),
        Column("outside", _COUNTS, "Per word: tokens of its lemma outside the expression; 0 for a fossil"),
        Column("fossil_shares", _SHARES, "Per word: the share of its lemma's tokens that are inside"),
        Column("inflects", pa.list_(pa.bool_()), "Per word: its part of speech is one that inflects"),
        Column("word_forms", _COUNTS, "Per word: its distinct lower-cased forms inside the expression"),
        Column("frozen_shares", _SHARES, "Per word: the share of its commonest form inside the expression"),
        Column("usual_shares", _SHARES, "Per word: that form's share of its lemma in the whole corpus"),
        *_histogram("form", "its whole lower-cased forms"),
        Column("sampled", pa.int64(), "Occurrences that the context histograms come from"),
        *_histogram("before", "the content lemma before it, from 0.1% up"),
        *_histogram("after", "the content lemma after it, from 0.1% up"),
        *_histogram("window", "five content lemmas each side and any in between, from 0.1% up"),
        Column("comp", pa.float32(), "Cosine of that window histogram and the sum of its words' own"),
        Column("overlap", pa.float32(), "Share of that histogram's lemmas that its words' own have"),
        Column("left_share", pa.float32(), "Share of sampled occurrences right after one and the same word"),
        Column("right_share", pa.float32(), "Share of sampled occurrences right before one and the same word"),
        Column("head_modified_share", pa.float32(), "Share in which its topmost word has a modifier outside it"),
        Column("inner_modified_share", pa.float32(), "Share in which another of its words has one"),
        Column("bound_share", pa.float32(), "Share in which it is part of a longer name, compound or fixed phrase"),
        Column("top_doc_share", pa.float32(), "top_doc_freq / freq"),
        Column("doc_share", pa.float32(), "doc_freq over what as many matches spread by chance would reach"),
        Column("repeated_share", pa.float32(), "1 - sentence_freq / freq: high for boilerplate"),
        Column("lemma_agreement", pa.float32(), "Least, over its words, share of the form's tokens given this lemma"),
        Column("odd_lemma", pa.bool_(), "A lemma is never seen as a form, or is not shaped as its part of speech asks"),
    ),
    key=("candidate_id",),
)


def _commonest(name: str, what: str) -> tuple[Column, ...]:
    return Column(name, _TEXTS, f"The commonest {what}"), Column(f"{name}_counts", _COUNTS, "How often each is seen")


NGRAM_CONTEXTS = Table(
    "ngram_contexts",
    "What each candidate looks like in the text: its commonest forms and contexts, and example sentences.",
    (
        _CANDIDATE,
        *_commonest("forms", "lower-cased forms of its occurrences"),
        *_commonest("before", "content lemmas before it, in the sampled occurrences"),
        *_commonest("after", "content lemmas after it"),
        *_commonest("window", "content lemmas among five each side and any in between"),
        Column("examples", _TEXTS, "Whole, distinct sentences, of readable length and different documents if possible"),
    ),
    key=("candidate_id",),
)
