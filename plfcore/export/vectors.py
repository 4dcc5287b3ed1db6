"""Vectors in word2vec's text and binary formats."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain

import pyarrow as pa
import pyarrow.compute as pc

from plfcore.compression import write_by_name
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.space.vectors import column_vectors
from plfcore.tables.schema import Table
from plfcore.tables.space import PHRASE_VECTORS, WORD_VECTORS
from plfcore.threads import in_threads
from plfcore.warehouse.snapshot import Snapshot

_BATCH_ROWS = 2_000


def needs(phrases: bool) -> list[Table]:
    return [WORD_VECTORS, PHRASE_VECTORS] if phrases else [WORD_VECTORS]


def export_vectors(snapshot: Snapshot, out: Location, binary: bool | None, tags: bool, phrases: bool) -> int:
    """Write words, and then observed phrases, commonest first. Returns how many.

    A name that ends in `.bin` or `.bin.gz` is binary unless `binary` says otherwise, and `.gz` compresses.
    """
    words = snapshot[WORD_VECTORS].read(["lemma", "pos", "vector"])
    if not len(words):
        raise UserError(f"Run {snapshot.run} has no vectors: its corpus has too few nouns, verbs and adjectives.")
    keys = list(_word_keys(words["lemma"].to_pylist(), words["pos"].to_pylist(), tags))
    chunks = words["vector"].chunks
    if phrases:
        rows = snapshot[PHRASE_VECTORS].read().sort_by([("freq", "descending")])
        keys += (_phrase_key(**row) for row in rows.select(["relation", "functor", "argument"]).to_pylist())
        chunks += rows["vector"].chunks
    table = pa.table({"key": list(_distinct(keys)), "vector": pa.chunked_array(chunks)})

    name = str(out).lower()
    lines = _binary if (name.removesuffix(".gz").endswith(".bin") if binary is None else binary) else _text
    header = f"{len(table)} {len(words['vector'][0])}\n".encode()
    pieces = in_threads(lambda part: lines(part["key"].to_pylist(), part["vector"]), table.to_batches(_BATCH_ROWS))
    write_by_name(out, chain([header], pieces))
    return len(table)


def _word_keys(lemmas: list[str], tags: list[str], always_tag: bool) -> Iterator[str]:
    """As in a typed phrase, a bare lemma is its commonest part of speech."""
    seen = set()
    for lemma, tag in zip(lemmas, tags, strict=True):
        yield f"{lemma}/{tag}" if always_tag or lemma in seen else lemma
        seen.add(lemma)


def _phrase_key(relation: str, functor: str, argument: str) -> str:
    return f"{argument} {functor}/{relation}" if relation == "SV" else f"{functor} {argument}/{relation}"


def _distinct(keys: Iterable[str]) -> Iterator[str]:
    """Both formats end a key at a space, so spaces become underscores. Keys that then collide are numbered."""
    seen: Counter[str] = Counter()
    for key in (re.sub(r"\s", "_", key) for key in keys):
        seen[key] += 1
        yield key if seen[key] == 1 else f"{key}#{seen[key]}"


def _text(keys: list[str], vectors: pa.ListArray) -> bytes:
    numbers = pc.binary_join(vectors.cast(pa.list_(pa.string())), " ").to_pylist()
    return "".join(f"{key} {row}\n" for key, row in zip(keys, numbers, strict=True)).encode()


def _binary(keys: list[str], vectors: pa.ListArray) -> bytes:
    matrix = column_vectors(pa.chunked_array([vectors])).astype("<f4")
    return b"".join(b"%s %s\n" % (key.encode(), row.tobytes()) for key, row in zip(keys, matrix, strict=True))
