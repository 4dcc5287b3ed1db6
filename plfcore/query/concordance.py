"""Keyword-in-context lines: what a typed phrase asks for, and a page of its matches."""

import logging
import posixpath
import unicodedata
from collections.abc import Iterator, Sequence
from typing import Any

import pyarrow as pa

from plfcore.errors import UserError
from plfcore.query.matching import Slot
from plfcore.query.scanning import Hit, Query, hits_at_random, hits_in_order
from plfcore.tables.corpus import DOCUMENTS, SENTENCES
from plfcore.tables.counts import FORMS, VOCABULARY, WORDS
from plfcore.tables.mwe import COLLOCATIONS, MWE_CANDIDATES, MWE_SPELLINGS
from plfcore.tables.schema import Table
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.words import find_word, readings, split_tag, unknown_word

log = logging.getLogger(__name__)

SCHEMA = pa.schema((name, pa.string()) for name in ("document", "left", "match", "right", "file"))
MAX_WORDS = 8

Lines = list[dict[str, Any]]


def needs(relation: str | None) -> list[Table]:
    return [SENTENCES, DOCUMENTS, WORDS, FORMS, VOCABULARY, *([COLLOCATIONS] if relation else [])]


def concordance(
    snapshot: Snapshot,
    phrase: str,
    relation: str | None = None,
    limit: int | None = 20,
    page: int = 1,
    seed: int | None = None,
) -> Iterator[Lines]:
    """A page of lines, handed out as they are found: in the corpus's order, or with a seed in a random one."""
    if page < 1 or (page > 1 and not limit):
        raise UserError(f"There is no page {page}. Pages count from 1, and with no limit the first has every line.")
    if seed is not None and seed < 0:
        raise UserError(f"A seed cannot be {seed}. Give a whole number from 0 up.")
    if relation:
        from plfcore.query.sketch_rows import sketch_row_query  # The grammar takes a while to import.

        query = sketch_row_query(snapshot, phrase, relation)
    else:
        query = _typed_phrase(snapshot, phrase)
    skip, stop = ((page - 1) * limit, page * limit) if limit else (0, None)
    found = hits_in_order(snapshot, query, stop) if seed is None else hits_at_random(snapshot, query, stop, seed)
    seen = 0
    for hits in found:
        if shown := hits[max(skip - seen, 0) :]:
            yield _with_documents(snapshot, shown)
        seen += len(hits)
    if seen <= skip:
        log.info("%s", f"There is no page {page}: the lines end at {seen:,}." if seen else "No sentence matches.")


def _typed_phrase(snapshot: Snapshot, phrase: str) -> Query:
    typed = [part for word in phrase.split() for part in _parts(snapshot, word)]
    if not 0 < len(typed) <= MAX_WORDS:
        raise UserError(f"A concordance takes from 1 to {MAX_WORDS} words, not {len(typed)}.")
    if len(typed) == 1:
        lemma, tag = find_word(snapshot, typed[0]).lemma, split_tag(typed[0])[1]
        freqs = snapshot[WORDS].read(["freq"], {"lemma": [lemma]} | ({"pos": [tag]} if tag else {}))
        return Query([Slot(frozenset([lemma]), tag)], total=sum(freqs["freq"].to_pylist()))

    found = readings(snapshot, typed)
    as_lemmas = all(words and words[0].lemma == split_tag(word)[0] for word, words in zip(typed, found, strict=True))
    if not as_lemmas and (cited := _lemmas_of_citation(snapshot, phrase)):
        typed, lemmas = cited, [{lemma} for lemma in cited]
    elif all(found):
        lemmas = [{words[0].lemma, split_tag(word)[0]} for word, words in zip(typed, found, strict=True)]
    else:
        raise unknown_word(snapshot, typed[found.index([])])
    if MWE_SPELLINGS in snapshot:
        merged = snapshot[MWE_SPELLINGS].read(["lemma", "spelling"], {"spelling": set.union(*lemmas)}).to_pylist()
        lemmas = [own | {row["lemma"] for row in merged if row["spelling"] in own} for own in lemmas]
    tagged = map(split_tag, typed)
    slots = [Slot(frozenset(own), tag, text) for own, (text, tag) in zip(lemmas, tagged, strict=True)]
    return Query(slots)


def _lemmas_of_citation(snapshot: Snapshot, phrase: str) -> list[str]:
    """A dictionary's form of an expression may never occur in the text, or suggest other lemmas."""
    text = unicodedata.normalize("NFC", " ".join(phrase.split()))
    spelt = {"citation": {text, text.lower(), text.capitalize(), text.title()}}
    rows = snapshot[MWE_CANDIDATES].read(["freq", "words"], spelt).to_pylist() if MWE_CANDIDATES in snapshot else []
    return max(rows, key=lambda row: row["freq"])["words"] if rows else []


def _parts(snapshot: Snapshot, word: str) -> list[str]:
    """A citation form has `well-known` where the corpus may have three tokens."""
    parts = word.split("-")
    return parts if len(parts) > 1 and all(parts) and not readings(snapshot, [word])[0] else [word]


def _with_documents(snapshot: Snapshot, hits: Sequence[Hit]) -> Lines:
    rows = snapshot[DOCUMENTS].read(["document", "name", "file"], {"document": {hit.document for hit in hits}})
    sources = {
        row["document"]: {"document": row["name"] or posixpath.basename(row["file"]), "file": row["file"]}
        for row in rows.to_pylist()
    }
    return [hit._asdict() | sources[hit.document] for hit in hits]
