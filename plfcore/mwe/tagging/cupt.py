"""PARSEME's .cupt format: CoNLL-U Plus with a last column that numbers each sentence's expressions."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.layout import BOM
from plfcore.corpus.passage import Passage
from plfcore.corpus.reader import layout_of, read_passages
from plfcore.corpus.reading import Reading
from plfcore.corpus.streams import TextFile
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.tagging.marks import UNTYPED, Mark, Marked, Tagger

COLUMN = "PARSEME:MWE"
_CODES = re.compile(r"\d+(:[^;]+)?(;\d+(:[^;]+)?)*")
#: In a vertical: an empty line, a structure tag or a comment.
_NO_TOKEN = r"^\s*(<.*>\s*)?$|^#[^\t]*$"


def _columns(path: str, reading: Reading) -> tuple[str, ...]:
    return layout_of(TextFile(Location(path), reading.encoding).head, reading).columns


def read_marked(path: str, reading: Reading) -> list[Marked]:
    """A .cupt file's sentences with their expressions. A sentence with `_` in that column was not annotated."""
    columns = _columns(path, reading)
    if COLUMN not in columns:
        raise UserError(f"{path} has no {COLUMN} column. Learn from a .cupt file with its `# global.columns` line.")
    texts = [_marked(path, passage, columns.index(COLUMN)) for passage in read_passages(path, reading)]
    if not any(text.marks for text in texts):
        raise UserError(f"{path} marks no expression, so there is nothing to learn from it.")
    return [text for text in texts if len(text.block)]


def _marked(path: str, passage: Passage, column: int) -> Marked:
    block, lines = passage.block, passage.text.split(b"\n")
    cells = [b"".join(lines[line].split(b"\t")[column : column + 1]).decode().strip() for line in passage.token_lines]
    sentence = np.repeat(np.arange(len(block.starts) - 1), np.diff(block.starts))
    tokens: defaultdict[tuple[int, str], list[int]] = defaultdict(list)
    categories = {}
    for token, cell in enumerate(cells):
        if cell in ("*", "_", ""):
            continue
        if not _CODES.fullmatch(cell):
            line = passage.first_line + passage.token_lines[token] + 1
            raise UserError(f"{path}, line {line}: {cell!r} is no {COLUMN} code. Write *, 1 or 1:VID.")
        for number, _, category in (code.partition(":") for code in cell.split(";")):
            tokens[sentence[token], number].append(token)
            if category:
                categories[sentence[token], number] = category
    blind = sentence[[token for token, cell in enumerate(cells) if cell in ("_", "")]]
    marks = [Mark(tuple(places), categories.get(key, UNTYPED)) for key, places in tokens.items()]
    return Marked(block, marks, ~np.isin(sentence, blind))


def tagged_text(paths: Sequence[str], reading: Reading, tagger: Tagger, counts: Counter[str]) -> Iterator[bytes]:
    """The files' own lines with one more column, piece by piece. `counts` gains the `marks` and `unreadable` sentences.

    Files that number their tokens become one .cupt file, and a vertical stays a vertical.
    Marks that the files had are replaced. The tokens of an unreadable sentence get `_`.
    """
    layouts = [_columns(path, reading) for path in paths]
    kept = [[name for name in columns if name != COLUMN] for columns in layouts]
    for path, names in zip(paths, kept, strict=True):
        if names != kept[0]:
            raise UserError(f"{path} has other columns than {paths[0]}. Tag them into separate files.")
    if kept[0][0] == "ID" or tuple(kept[0]) != reading.profile.layout(None).columns:
        yield f"# global.columns = {' '.join(kept[0])} {COLUMN}\n".encode()
    for path, columns in zip(paths, layouts, strict=True):
        ending = b"\n\n"
        for passage in read_passages(path, reading):
            marks = tagger.tag(passage.block) if len(passage.block) else []
            counts.update(marks=len(marks), unreadable=len(passage.rejects))
            text = _with_marks(passage, marks, columns)
            ending = (ending + text[-2:])[-2:]
            yield text
        yield b"\n" * (2 - len(ending) + len(ending.rstrip(b"\n")))


def _with_marks(passage: Passage, marks: Sequence[Mark], columns: Sequence[str]) -> bytes:
    text = passage.text.replace(b"\r\n", b"\n") if b"\r" in passage.text else passage.text
    text = text.removeprefix(BOM).replace(b"\n" + BOM, b"\n")
    lines = pc.split_pattern(pa.array([text], pa.large_binary()), "\n").values
    cells = [b"", b"\t_", b"\t*"]
    chosen = np.full(len(lines), 2)
    others = np.delete(np.arange(len(lines)), passage.token_lines)

    def matching(pattern: str) -> np.ndarray:
        return np.asarray(pc.match_substring_regex(lines.take(others), pattern))

    if columns[0] == "ID":  # Range lines and empty nodes are in no expression.
        chosen[others] = matching(r"^\d").astype(int) + matching(r"^\d+[-.]")
    else:
        chosen[others] = ~matching(_NO_TOKEN)
    headers = others[matching(r"^#\s*global\.columns")]
    for token, codes in _codes(marks, passage.block.starts).items():
        chosen[passage.token_lines[token]] = len(cells)
        cells.append(f"\t{';'.join(codes)}".encode())
    if COLUMN in columns:
        old = rf"^((?:[^\t]*\t){{{columns.index(COLUMN) - 1}}}[^\t]*)\t[^\t]*"
        lines = pc.if_else(chosen > 0, pc.replace_substring_regex(lines, old, r"\1", max_replacements=1), lines)
    nothing, newline = (pa.scalar(value, lines.type) for value in (b"", b"\n"))
    lines = pc.binary_join_element_wise(lines, pa.array(cells, lines.type).take(chosen), nothing)
    if len(headers):
        lines = lines.take(np.delete(np.arange(len(lines)), headers))
    return pc.binary_join(pa.LargeListArray.from_arrays([0, len(lines)], lines), newline)[0].as_py()


def _codes(marks: Sequence[Mark], starts: np.ndarray) -> dict[int, list[str]]:
    codes: defaultdict[int, list[str]] = defaultdict(list)
    numbers: defaultdict[int, int] = defaultdict(int)
    sentences = np.searchsorted(starts, [mark.tokens[0] for mark in marks], side="right").tolist()
    for mark, sentence in zip(marks, sentences, strict=True):
        numbers[sentence] += 1
        for token in mark.tokens:
            codes[token].append(f"{numbers[sentence]}{f':{mark.category}' if token == mark.tokens[0] else ''}")
    return codes
