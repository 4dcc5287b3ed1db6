"""The job behind `plf annotate`: cut texts into pieces, parse those on the executors, and join the results.

The pieces wait in a hidden folder of the output, so that a file is there whole or not at all.
"""

import logging
import posixpath
import re
import uuid
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import pyarrow as pa

from plfcore.corpus.annotate import load_model, paragraphs, parse_texts
from plfcore.corpus.listing import find_files, has_corpus_name
from plfcore.corpus.streams import CODECS, TextFile, Unreadable
from plfcore.errors import CorpusError, UserError
from plfcore.ingest.survey import some_of
from plfcore.location import Location
from plfcore.warehouse.marker import mark
from plfjobs.pipeline.progress import stage_progress
from plfjobs.pipeline.run import Starter, start_spark

log = logging.getLogger(__name__)

#: The text of one task: some seconds of parsing.
PIECE_CHARACTERS = 500_000
MAX_LINE_BYTES = 64 << 20
#: Only a file that says this is ever replaced.
_MARK = "# annotator = plf annotate"
_COUNTS = pa.schema([("sentences", pa.int64()), ("tokens", pa.int64())])


class Piece(NamedTuple):
    file: Location  #: holds a paragraph a line; its CoNLL-U goes beside it
    name: str
    first_paragraph: int
    characters: int

    @property
    def parsed(self) -> Location:
        return Location(f"{self.file}.parsed")


@dataclass(frozen=True)
class Annotated:
    files: int
    sentences: int
    tokens: int
    language: str


def annotate(
    texts: Sequence[str],
    model: str,
    out: Location,
    encoding: str = "utf-8",
    each_line: bool = False,
    start: Starter = start_spark,
) -> Annotated:
    """Write a CoNLL-U file into `out` for each text file, which becomes one document."""
    names = _output_names(_text_files(texts, out))
    for name in names.values():
        target = out / f"{name}.conllu"
        if target.exists() and _MARK.encode() not in TextFile(target).first_bytes:
            raise UserError(f"{target} exists and was not written by `plf annotate`. Move it, or choose another --out.")
    language = load_model(model).lang or ""
    scratch = out / f".pieces-{uuid.uuid4().hex[:8]}"
    try:
        pieces = {
            name: list(_cut(TextFile(Location(path), encoding), name, scratch / str(number), each_line))
            for number, (path, name) in enumerate(names.items())
        }
        work = _tasks([piece for some in pieces.values() for piece in some])
        if not work:
            raise CorpusError(f"There is no text in {some_of(list(names))}.")
        mark(scratch)  # By this, executors show that they see the same folder.
        with start(scratch) as engine, stage_progress("annotate", "1/1", engine.progress, None):
            counts = engine.collect(engine.map(work, lambda some: (_parse(piece, model) for piece in some), _COUNTS))
        for name, some in pieces.items():
            header = f"# newdoc id = {name}\n{_MARK}\n# model = {model}\n".encode()
            (out / f"{name}.conllu").write_pieces(chain([header], (piece.parsed.read_bytes() for piece in some)))
    finally:
        if scratch.exists():
            scratch.fs.delete_dir(scratch.path)
    sentences, tokens = (sum(column.to_pylist()) for column in counts.columns)
    return Annotated(len(names), sentences, tokens, language)


def _text_files(texts: Sequence[str], out: Location) -> list[str]:
    found, skipped = find_files(texts)
    paths = [file.path for file, _ in found if not has_corpus_name(file.path)]
    skipped += [file.path for file, _ in found if has_corpus_name(file.path) and not file.path.startswith(f"{out}/")]
    if not paths:
        raise CorpusError("None of the files is raw text. A parsed corpus goes straight to `plf run`.")
    if skipped:
        log.info("Skipping, as no raw text: %s", some_of(skipped))
    return paths


def _output_names(paths: Sequence[str]) -> dict[str, str]:
    """Each path below the folder that they share, without its endings unless two would then be alike."""
    shared = len(posixpath.commonprefix(paths).rpartition("/")[0]) + 1
    endings = "|".join(re.escape(ending) for ending, _ in CODECS.values())
    whole = {path: re.sub(r"[\r\n:]+", " ", path[shared:]) for path in paths}
    short = {path: re.sub(rf"(\.txt|\.text)?({endings})?$", "", name, count=1) for path, name in whole.items()}
    uses = Counter(short.values())
    return {path: name if uses[name] == 1 else whole[path] for path, name in short.items()}


def _lines(file: TextFile) -> Iterator[str]:
    number, rest = 0, b""
    try:
        for piece in file.pieces():
            *lines, rest = (rest + piece).split(b"\n")
            for line in lines:
                number += 1
                yield line.decode()
            if len(rest) > MAX_LINE_BYTES:
                raise Unreadable(f"a line is longer than {MAX_LINE_BYTES >> 20} MiB. Break it up", number + 1)
        number += 1
        yield rest.decode()
    except Unreadable as error:
        raise CorpusError(f"Cannot read {file.location}: {error}.") from None
    except UnicodeDecodeError:
        raise CorpusError(
            f"{file.location}, line {number}, is not {file.encoding} text. "
            "Name its encoding with --encoding, or leave the file out."
        ) from None


def _cut(file: TextFile, name: str, stem: Location, each_line: bool) -> Iterator[Piece]:
    held: list[str] = []
    first, size = 1, 0

    def piece() -> Piece:
        target = Location(f"{stem}-{first}")
        target.write_bytes("\n".join(held).encode())
        return Piece(target, name, first, size)

    for paragraph in paragraphs(_lines(file), each_line):
        held.append(paragraph)
        size += len(paragraph)
        if size >= PIECE_CHARACTERS:
            yield piece()
            held, first, size = [], first + len(held), 0
    if held:
        yield piece()


def _tasks(pieces: Sequence[Piece]) -> list[list[Piece]]:
    work: dict[int, list[Piece]] = {}
    before = 0
    for piece in pieces:
        work.setdefault(before // PIECE_CHARACTERS, []).append(piece)
        before += piece.characters
    return list(work.values())


def _parse(piece: Piece, model: str) -> pa.Table:
    prefix = re.sub(r"[\s/]+", "_", piece.name) + "-"
    parsed = parse_texts(piece.file.read_text().split("\n"), model, prefix, piece.first_paragraph)
    piece.parsed.write_bytes(parsed)
    return pa.table([[parsed.count(b"\n\n")], [len(re.findall(rb"\n\d", parsed))]], schema=_COUNTS)
