"""Checks a warehouse's totals against a count of the CoNLL-U text that shares no code with the product."""

import tomllib
from concurrent.futures import ProcessPoolExecutor
from functools import partial, reduce
from importlib.resources import files
from multiprocessing import get_context

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv
from scipy.sparse import csr_array

from benchmarks.bench import Bench, line, require
from benchmarks.measure import timed
from plfcore.tables.counts import COOCCURRENCES, PHRASES, VOCABULARY, WORDS

_COLUMNS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "label", "deps", "misc"]
_TYPES = {"id": pa.int32(), "head": pa.int32()} | dict.fromkeys(["form", "lemma", "upos", "label"], pa.string())
_WINDOW = 3


def _count(path: str, vocabulary: pa.Array, mends: list[dict]) -> tuple[np.ndarray, csr_array]:
    """Tokens, sentences, each vocabulary word's frequency and each one's sum of co-occurrences; and the amod arcs."""
    rows = csv.read_csv(
        path,
        csv.ReadOptions(column_names=_COLUMNS, use_threads=False),
        csv.ParseOptions(delimiter="\t", quote_char=False, invalid_row_handler=lambda row: "skip"),
        csv.ConvertOptions(include_columns=list(_TYPES), column_types=_TYPES),
    )
    place, upos = rows["id"].to_numpy(), rows["upos"]
    lemma = pc.if_else(pc.equal(rows["lemma"], "_"), rows["form"], rows["lemma"]).dictionary_encode().combine_chunks()
    lemma = pa.array([text.lower() for text in lemma.dictionary.to_pylist()]).take(lemma.indices)
    for mend in mends:
        mended = np.ones(len(rows), bool)
        for column, pattern in mend["when"].items():
            values = (lemma if column == "lemma" else rows[column].combine_chunks()).dictionary_encode()
            matches = pc.match_substring_regex(values.dictionary, f"^(?:{pattern})$").take(values.indices)
            mended &= matches.to_numpy(zero_copy_only=False)
        upos, lemma = (
            pc.if_else(mended, mend[k], v) if k in mend else v for k, v in (("upos", upos), ("lemma", lemma))
        )
    keys = pc.binary_join_element_wise(lemma, pc.if_else(pc.equal(upos, "PROPN"), "NOUN", upos), "/")
    word = pc.index_in(keys, vocabulary).fill_null(-1).to_numpy()
    near = np.zeros(len(vocabulary), np.int64)
    for step in range(1, _WINDOW + 1):
        paired = (place[step:] > step) & (word[step:] >= 0) & (word[:-step] >= 0)
        near += np.bincount(np.append(word[step:][paired], word[:-step][paired]), minlength=len(near))
    freq = np.bincount(word[word >= 0], minlength=len(near))
    head, heir = np.arange(len(place)) - place + rows["head"].to_numpy(), np.arange(len(place))
    # Under spaCy's labels, the dependents of a preposition go to its first object: "such" in "such as cats".
    objects = np.flatnonzero(pc.equal(rows["label"], "pobj"))[::-1]
    heir[head[objects]] = objects
    modifiers = np.flatnonzero(pc.and_(pc.equal(rows["label"], "amod"), pc.equal(upos, "ADJ")))
    arcs = word[[modifiers, heir[head[modifiers]]]]
    arcs = arcs[:, (arcs >= 0).all(axis=0) & np.asarray(pc.ends_with(vocabulary, "/NOUN"))[arcs[1]]]
    pairs = csr_array((np.ones(arcs.shape[1], np.int64), tuple(arcs)), shape=(len(near),) * 2)
    return np.concatenate([[len(place), (place == 1).sum()], freq, near]), pairs


def _sum(a: tuple[np.ndarray, csr_array], b: tuple[np.ndarray, csr_array]) -> tuple[np.ndarray, csr_array]:
    return a[0] + b[0], a[1] + b[1]


def _check_phrases(bench: Bench, arcs: csr_array) -> str:
    """Not exact: of a profile's rules for moving arcs, the recount follows only the commonest."""
    rows = bench.snapshot[PHRASES].read(["functor_rank", "argument_rank", "freq"], {"relation": ["AN"]})
    adjective, noun, freq = (column.to_numpy() for column in rows.columns)
    theirs = arcs[adjective - 1, noun - 1]
    same, kept = (freq == theirs).mean(), (theirs >= freq.min()).sum() / (arcs.data >= freq.min()).sum()
    require(min(same, kept) > 0.99, f"{same:.1%} of the phrases have the same count, and {kept:.1%} are kept")
    return f"{kept:.2%} of its adjective-noun pairs are phrases, and {same:.2%} of our {len(freq):,} have its count"


def recount(bench: Bench) -> None:
    """For clean CoNLL-U with no range lines, under a profile whose mends test only form, lemma and upos."""
    snapshot = bench.snapshot
    words = snapshot[VOCABULARY].read().combine_chunks()
    keys = pc.binary_join_element_wise(words["lemma"], words["pos"], "/").chunk(0)
    profile = tomllib.loads((files("plfcore.corpus") / "data" / f"{bench.profile}.toml").read_text("utf-8"))
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        count = partial(_count, vocabulary=keys, mends=profile.get("mends", []))
        (totals, arcs), seconds = timed(lambda: reduce(_sum, pool.map(count, bench.files)))
    freq, near = np.split(totals[2:], 2)
    stored = np.zeros(len(words))
    for part in snapshot[COOCCURRENCES].parts(["word_id", "count"]):
        stored += np.bincount(pc.index_in(part["word_id"], words["word_id"]), part["count"].to_numpy(), len(words))
    in_words = sum(pc.sum(part["freq"]).as_py() for part in snapshot[WORDS].parts(["freq"]))
    require(totals[0] == snapshot.tokens == in_words, "tokens")
    require(totals[1] == snapshot.stages["sentences"].facts["sentences"], "sentences")
    require(np.array_equal(freq, words["freq"].to_numpy()), "the frequencies of the vocabulary")
    require(np.array_equal(near, stored), "the words' sums of co-occurrences")
    counted = f"{totals[0]:,} tokens, {totals[1]:,} sentences, {near.sum():,} co-occurrences"
    line("independent recount", seconds, counted, "equal, also for each vocabulary word", _check_phrases(bench, arcs))
