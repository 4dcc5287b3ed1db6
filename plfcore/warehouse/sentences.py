"""Reading the encoded corpus: where each block lies, and shards of blocks for tasks. It needs no compiler."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from plfcore.corpus.block import Block
from plfcore.corpus.packing import BLOCK_COLUMNS, concatenate, keep_sentences, unpack_block
from plfcore.location import Location
from plfcore.tables.corpus import FILES, REPEATS, SENTENCES
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between, DataFile, StoredTable

#: The blocks of small files are read, and handed out, together until they have about this many tokens.
_LEAST_BLOCK = 100_000
_TOKENS_A_READ = 1_000_000
_LEXICON = "lexicon_data"


class Entry(NamedTuple):
    """A stored block: where it lies, its size, and what comes before it."""

    file: Location
    row_group: int
    row: int
    source: int
    part: int
    tokens: int
    sentences: int
    documents: int
    lines: int
    first_sentence: int = 0  #: in the corpus
    first_document: int = 0  #: the documents that start before it in the corpus
    first_line: int = 0  #: in its file


_Row = tuple[Entry, dict[str, pa.Scalar], np.ndarray]


def stored_entries(table: StoredTable) -> list[Entry]:
    """Every row of `sentences`, whether it counts or not, in no order."""
    with ThreadPoolExecutor(16 if table.warehouse.scheme else 1) as pool:
        return [entry for entries in pool.map(_entries, (file.location for file in table.files)) for entry in entries]


@lru_cache(4096)
def _entries(location: Location) -> list[Entry]:
    """A Parquet file never changes, and each stage of a run asks for the same ones."""
    with _open(location) as file:
        sizes = [file.metadata.row_group(group).num_rows for group in range(file.num_row_groups)]
        columns = file.read(["source", "part", "tokens", "sentences", "documents", "lines"], use_threads=False)
    places = ((group, row) for group, size in enumerate(sizes) for row in range(size))
    values = zip(*columns.to_pydict().values(), strict=True)
    return [Entry(location, *place, *row) for place, row in zip(places, values, strict=True)]


def _open(location: Location) -> pq.ParquetFile:
    return pq.ParquetFile(location.fs.open_input_file(location.path), metadata=_footer(location))


@lru_cache(256)
def _footer(location: Location) -> pq.FileMetaData:
    """Parsing a footer costs more than reading a block."""
    with location.fs.open_input_file(location.path) as file:
        return pq.read_metadata(file)


def in_order(table: StoredTable, sources: Sequence[int]) -> list[Entry]:
    """The blocks of these sources, one source after another."""
    rank = {source: number for number, source in enumerate(sources)}
    wanted = (entry for entry in stored_entries(table) if entry.source in rank)
    entries: list[Entry] = []
    sentences = documents = lines = 0
    for entry in sorted(wanted, key=lambda entry: (rank[entry.source], entry.part)):
        lines = lines if entries and entries[-1].source == entry.source else 0
        entries.append(entry._replace(first_sentence=sentences, first_document=documents, first_line=lines))
        sentences, documents, lines = sentences + entry.sentences, documents + entry.documents, lines + entry.lines
    return entries


def corpus_entries(snapshot: Snapshot) -> list[Entry]:
    """The blocks that count. Files go in the order of their texts' hashes, so their names decide nothing."""
    files = snapshot[FILES].read(["source", "text_hash"], {"status": ["counted"]}).sort_by("text_hash")
    return in_order(snapshot[SENTENCES], files["source"].to_pylist())


@dataclass(frozen=True)
class Shard:
    """Some blocks of the corpus, in its order. It pickles, so a task can read it."""

    entries: Sequence[Entry]
    repeats: Sequence[DataFile] = ()

    @property
    def tokens(self) -> int:
        return sum(entry.tokens for entry in self.entries)

    def blocks(self, words: Sequence[Collection[str]] = ()) -> Iterator[Block]:
        """In corpus order, without the repeats that were dropped. None is empty.

        Each of `words` is some forms or lemmas. Blocks that surely have none of one word's are left out, unread.
        """
        held: list[Block] = []
        tokens = 0
        for entry, row, kept in self._rows_with(words) if words else self.rows(BLOCK_COLUMNS):
            block = unpack_block(row, entry.first_document)
            held.append(block if kept.all() else keep_sentences(block, kept))
            tokens += len(held[-1])
            if tokens >= _LEAST_BLOCK:
                yield concatenate(held)
            if tokens >= _LEAST_BLOCK or not tokens:
                held, tokens = [], 0
        if held:
            yield concatenate(held)

    def _rows_with(self, words: Sequence[Collection[str]]) -> Iterator[_Row]:
        """A lexicon holds its strings as they are, so searching its bytes can only err by finding too much."""
        lexicons = {}
        for entry, row, _ in self.rows([_LEXICON]):
            data = row[_LEXICON].as_py()
            if all(any(text.encode() in data for text in spellings) for spellings in words):
                lexicons[entry] = row
        rest = Shard(list(lexicons), self.repeats).rows([name for name in BLOCK_COLUMNS if name != _LEXICON])
        return ((entry, row | lexicons[entry], kept) for entry, row, kept in rest)

    def rows(self, columns: Sequence[str]) -> Iterator[_Row]:
        """Each block's values in some columns, and a mask of its sentences that are no dropped repeats."""
        schema = pa.schema(map(SENTENCES.schema.field, columns))
        for entries in _runs(self.entries, 1 + self.tokens // _TOKENS_A_READ):
            groups: dict[tuple[Location, int], list[Entry]] = defaultdict(list)
            for entry in entries:
                groups[entry.file, entry.row_group].append(entry)
            rows = {}
            for (location, group), members in groups.items():
                with _open(location) as file:  # Files that `deltalake` rewrote ask for other types.
                    table = file.read_row_group(group, columns, use_threads=False).select(columns).cast(schema)
                if len(table) > 1:  # A copy lets the rest of the group be freed.
                    table = table.take([entry.row for entry in members])
                for place, entry in enumerate(members):
                    rows[entry] = {name: column[place] for name, column in zip(columns, table.columns, strict=True)}
            for entry in entries:
                yield entry, rows.pop(entry), self._kept(entry)

    def _kept(self, entry: Entry) -> np.ndarray:
        first, count = entry.first_sentence, entry.sentences
        steps = np.zeros(count + 1, np.int8)
        for file in self.repeats if count else ():
            if file.may_hold({"start": Between(0, first + count - 1), "stop": Between(first + 1, math.inf)}):
                starts, stops = _repeated(file.location)
                runs = slice(np.searchsorted(stops, first, "right"), np.searchsorted(starts, first + count))
                steps[np.maximum(starts[runs] - first, 0)] += 1
                steps[np.minimum(stops[runs] - first, count)] -= 1
        return np.cumsum(steps[:-1], dtype=np.int8) == 0


@lru_cache(4)
def _repeated(location: Location) -> tuple[np.ndarray, np.ndarray]:
    """The starts and the stops in a file of `repeats`. Both rise, since the table is sorted and no runs overlap."""
    with _open(location) as file:
        runs = file.read(["start", "stop"], use_threads=False)
    return runs["start"].to_numpy(), runs["stop"].to_numpy()


def _runs(entries: Sequence[Entry], count: int) -> list[Sequence[Entry]]:
    """At most `count` runs of like size."""
    tokens = np.array([entry.tokens for entry in entries], np.int64)
    run = (np.cumsum(tokens) - (tokens + 1) // 2) * count // (tokens.sum() + 1)
    bounds = [0, *(np.flatnonzero(np.diff(run)) + 1).tolist(), len(entries)]
    return [entries[start:stop] for start, stop in pairwise(bounds) if start < stop]


def split_entries(entries: Sequence[Entry], count: int, repeats: Sequence[DataFile] = ()) -> list[Shard]:
    return [Shard(run, repeats) for run in _runs(entries, count)]


def shards(snapshot: Snapshot, count: int) -> list[Shard]:
    """The corpus in order, as at most `count` shards of like size."""
    return split_entries([entry for entry in corpus_entries(snapshot) if entry.tokens], count, snapshot[REPEATS].files)
