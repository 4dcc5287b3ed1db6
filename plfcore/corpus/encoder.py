"""From a buffer of text to a passage."""

import threading
from collections import Counter
from functools import lru_cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus import scanner
from plfcore.corpus.block import Block
from plfcore.corpus.interning import Interner
from plfcore.corpus.layout import MAX_SENTENCE_BYTES, Layout, declared_columns
from plfcore.corpus.machine import fold
from plfcore.corpus.packing import document_numbers
from plfcore.corpus.passage import ARCS, BROKEN_ARC, REJECTED, TAGGED, UNKNOWN_LABEL, UNKNOWN_TAG, Passage, polynomial
from plfcore.corpus.reading import Reading
from plfcore.corpus.scanner import Scan, Scanner
from plfcore.corpus.streams import Unreadable
from plfcore.corpus.strings import string_parts
from plfcore.corpus.tags import RELATION_CODE
from plfcore.corpus.trees import BROKEN_ARCS, Converter, link
from plfcore.corpus.type_store import CLASSES, FORM_HASH, TYPE_HASH, TypeStore
from plfcore.corpus.word_types import TypeReader
from plfcore.ids import GOLDEN
from plfcore.jit import kernel

#: An encoder forgets what it has met when that passes any of these.
_MAX_TYPES, _MAX_TEXT_BYTES, _MAX_LABELS = 1_600_000, 128 << 20, 10_000
_REJECT_TEXT_BYTES = 300
#: The unknown tags and labels of a passage that are tallied by name.
_NAMED = 8

TOO_LONG = (
    f"no sentence ends within {MAX_SENTENCE_BYTES >> 20} MiB. "
    "Sentences must be set apart by blank lines or <s> tags, with one token on each line"
)


@kernel
def _finish(
    starts: np.ndarray, type_: np.ndarray, head: np.ndarray, relation: np.ndarray, facts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The distance to each head; and each sentence's hash of its forms, and of all that is counted in it."""
    distance, hashes = np.empty(len(head), np.int16), np.empty((2, len(starts) - 1), np.int64)
    for sentence in range(len(starts) - 1):
        forms = whole = GOLDEN
        for token in range(np.uint32(starts[sentence]), np.uint32(starts[sentence + 1])):
            distance[token] = (head[token] - np.int64(token)) * (head[token] >= 0)
            row, arc = np.uint32(type_[token]), distance[token] * 256 + relation[token]
            forms = fold(forms ^ np.uint64(facts[row, FORM_HASH]), GOLDEN)
            whole = fold(whole ^ np.uint64(facts[row, TYPE_HASH] + arc), GOLDEN)
        hashes[0, sentence], hashes[1, sentence] = forms, whole
    return distance, hashes


class Encoder:
    def __init__(self, reading: Reading, layout: Layout) -> None:
        self._profile, self._layout = reading.profile, layout
        self._scanner, self._converter = Scanner(layout), Converter(reading.profile)
        self._type_reader = TypeReader(reading, layout)
        self._forget()

    def _forget(self) -> None:
        self._type_numbers, self._types = Interner(), TypeStore()
        self._label_numbers, self._label_names = Interner(), list[str]()

    def encode(
        self, buffer: bytearray, size: int, final: bool, opens_file: bool, lines: int, documents: int, keep_text: bool
    ) -> tuple[Passage, int]:
        """The whole sentences at the start of a buffer, and their size. `lines` and `documents` came before them."""
        if (
            len(self._type_numbers) > _MAX_TYPES
            or self._types.text_bytes > _MAX_TEXT_BYTES
            or len(self._label_numbers) > _MAX_LABELS
        ):
            self._forget()
        scan = self._scanner.scan(buffer, size, final)
        self._check(scan, buffer, lines)
        read, tallies = scan.sentences, Counter[str]()
        kept = read[:, scanner.FAULT] == 0
        opens = read[:, scanner.MARKS] & scanner.OPENS_DOCUMENT > 0
        opens[:1] |= opens_file
        document_starts = (np.cumsum(kept) - kept)[opens]
        try:
            block, content = self._block(scan, buffer, kept, document_starts, documents, tallies)
        except BaseException:  # Keys may have been numbered whose types were not stored.
            self._forget()
            raise
        terms = 1 + read[:, scanner.NOTES].astype(np.int64)
        terms[kept] += content
        passage = Passage(
            block,
            bytes(buffer[: scan.size]) if keep_text else b"",
            lines,
            scan.lines,
            scan.tokens[: len(block) * keep_text, scanner.LINE].copy(),
            document_starts,
            _slices(buffer, read[opens, scanner.PREAMBLE], read[opens, scanner.BODY]),
            _rejects(buffer, read[~kept], tallies),
            polynomial(terms),
            +tallies,
        )
        return passage, scan.size

    def _check(self, scan: Scan, buffer: bytearray, lines: int) -> None:
        declaring = scan.sentences[scan.sentences[:, scanner.MARKS] & scanner.DECLARES_COLUMNS > 0]
        for start, stop in declaring[:, [scanner.PREAMBLE, scanner.BODY]].tolist():
            if declared_columns(bytes(buffer[start:stop])) not in (None, self._layout.columns):
                problem = "a header changes the columns. Keep files with different columns apart"
                raise Unreadable(problem, lines + buffer.count(b"\n", 0, stop))
        if scan.too_long:
            raise Unreadable(TOO_LONG, lines + scan.lines + 1)

    def _block(
        self,
        scan: Scan,
        buffer: bytearray,
        kept: np.ndarray,
        document_starts: np.ndarray,
        documents: int,
        tallies: Counter[str],
    ) -> tuple[Block, np.ndarray]:
        numbers, fresh = self._type_numbers.number(scan.keys)
        if len(fresh):
            self._types.add(self._type_reader.read(_lines(buffer, scan.tokens[fresh])))
        type_, lexicon, facts, unknown_tags = self._types.select(numbers)
        if len(unknown_tags):
            _tally(tallies, UNKNOWN_TAG, Counter(dict(zip(*_counted(unknown_tags), strict=True))))

        starts = np.concatenate([[0], scan.sentences[kept, scanner.TOKENS]]).astype(np.int32)
        label, broken = self._labels(scan, buffer, tallies), np.zeros(len(BROKEN_ARCS), np.int64)
        head = link(scan.tokens[:, scanner.HEAD], starts, label, broken)
        relation = self._converter.relations(head, label, type_, facts[:, CLASSES].copy())
        distance, (sentence_hash, content) = _finish(starts, type_, head, relation, facts)

        tallies.update({f"{BROKEN_ARC}:{why}": count for why, count in zip(BROKEN_ARCS, broken.tolist(), strict=True)})
        tallies[ARCS] = int(np.count_nonzero(relation))
        tallies[TAGGED] = int(np.count_nonzero(lexicon.upos))
        document = document_numbers(document_starts, len(starts) - 1, documents)
        space_after = scan.tokens[:, scanner.SPACE].astype(bool)
        return Block(lexicon, type_, distance, relation, space_after, starts, document, sentence_hash), content

    def _labels(self, scan: Scan, buffer: bytearray, tallies: Counter[str]) -> np.ndarray:
        numbers, fresh = self._label_numbers.number(scan.labels)
        place, names = self._layout.place("DEPREL"), self._label_names
        for start, stop in scan.tokens[fresh, : scanner.STOP + 1].tolist():
            names.append(buffer[start:stop].split(b"\t")[place].decode() if place >= 0 else "")
        known = list(map(self._profile.known_label, names))
        if None in known:
            counts = zip(names, known, np.bincount(numbers, minlength=len(names)).tolist(), strict=True)
            _tally(tallies, UNKNOWN_LABEL, Counter({name[:40]: count for name, label, count in counts if not label}))
        codes = [self._converter.label_code[label] if label else RELATION_CODE["dep"] for label in known]
        return np.array(codes, np.uint8).take(numbers)


@lru_cache(2)
def _encoder(reading: Reading, layout: Layout, thread: int) -> Encoder:
    return Encoder(reading, layout)


def encoder_for(reading: Reading, layout: Layout) -> Encoder:
    """One that lives on in this thread, so that a worker's next task finds its types known."""
    return _encoder(reading, layout, threading.get_ident())


def _slices(buffer: bytearray, starts: np.ndarray, stops: np.ndarray) -> pa.BinaryArray:
    """Copies of rising stretches of a buffer."""
    offsets = np.append(np.column_stack([starts, stops]), stops[-1] if len(stops) else 0).astype(np.int32)
    everything = pa.Array.from_buffers(pa.binary(), len(offsets) - 1, [None, *map(pa.py_buffer, (offsets, buffer))])
    return everything.take(np.arange(0, len(everything), 2))


def _lines(buffer: bytearray, tokens: np.ndarray) -> bytes:
    offsets, data = string_parts(_slices(buffer, tokens[:, scanner.START], tokens[:, scanner.STOP] + 1))
    lines = data.copy()
    lines[offsets[1:] - 1] = ord("\t")
    return lines[:-1].tobytes()


def _rejects(buffer: bytearray, rejected: np.ndarray, tallies: Counter[str]) -> pa.Table:
    reasons, starts = pa.array(scanner.REASONS).take(rejected[:, scanner.FAULT]), rejected[:, scanner.START]
    if len(reasons):
        tallies.update({f"{REJECTED}:{reason}": count for reason, count in zip(*_counted(reasons), strict=True)})
    texts = _slices(buffer, starts, np.minimum(rejected[:, scanner.STOP], starts + _REJECT_TEXT_BYTES))
    return pa.table({"line": rejected[:, scanner.LINE], "reason": reasons, "text": texts})


def _counted(strings: pa.StringArray) -> list[list]:
    return [column.to_pylist() for column in pc.value_counts(strings).flatten()]


def _tally(tallies: Counter[str], kind: str, counts: Counter[str]) -> None:
    named = dict(counts.most_common(_NAMED))
    tallies.update({f"{kind}:{name}": count for name, count in named.items()})
    tallies[f"{kind}:"] += counts.total() - sum(named.values())
