"""From the files, folders, globs and URLs that a user names to the corpus files in them."""

import posixpath
import re
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import dropwhile
from typing import NamedTuple

import pyarrow as pa
import pyarrow.fs as pafs

from plfcore.corpus.fit import column_problem
from plfcore.corpus.reading import Reading
from plfcore.corpus.streams import CODECS, TextFile, Unreadable
from plfcore.errors import CorpusError
from plfcore.location import Location

_PACKED = "|".join(re.escape(ending) for ending, _ in CODECS.values())
_CORPUS_NAME = re.compile(rf".*\.(conll[-_]?[uxp]*|cupt|vert|vrt)({_PACKED})?", re.IGNORECASE | re.DOTALL)
_PAPERWORK = re.compile(r"(readme|licen[cs]e|copying|contributing|changelog|notice|citation)([-_.].*)?", re.IGNORECASE)
_UNFINISHED = (".part", ".crdownload", ".tmp", ".bak", ".orig", "~")
_WILDCARD = re.compile(r"[*?\[]")


class CorpusFile(NamedTuple):
    """A file counts as unchanged for as long as all three stay the same."""

    path: str
    size: int
    modified: int  #: in nanoseconds


class Found(NamedTuple):
    file: CorpusFile
    named: bool  #: by its own name, not through a folder or a glob


def find_files(arguments: Sequence[str], exclude: Location | None = None) -> tuple[list[Found], list[str]]:
    """The files that the arguments name, by path; and the paths of hidden ones and paperwork, which are left out."""
    found: dict[str, Found] = {}
    skipped: set[str] = set()
    for argument in arguments:
        if not argument.strip():
            raise CorpusError("An empty path was given. Name a file, a folder, a glob or a URL.")
        where = Location(argument)
        try:
            files = [(below, _described(where, info)) for below, info in _matches(where)]
        except (OSError, pa.ArrowInvalid) as error:
            raise CorpusError(f"Cannot list {where}: {error}") from None
        if exclude:
            files = [(below, file) for below, file in files if below is None or not file.path.startswith(f"{exclude}/")]
        if not files:
            raise CorpusError(f"{where} matches no file. Check the path; quote a glob, as in 'corpus/*.conllu'.")
        for below, file in files:
            if below is None:
                found[file.path] = Found(file, True)
            elif _is_no_text(below):
                skipped.add(_shown(file.path, below))
            else:
                found.setdefault(file.path, Found(file, False))
    return [found[path] for path in sorted(found)], sorted(skipped - found.keys())


def corpus_files(
    arguments: Sequence[str], reading: Reading, known: Collection[str] = (), exclude: Location | None = None
) -> tuple[list[CorpusFile], list[str]]:
    """As `find_files`, but a file that a folder or glob brings must have a corpus's name or columns, or be `known`."""
    found, skipped = find_files(arguments, exclude)
    files = []
    for file, named in found:
        # A shell hands over the files of `corpus/*` one by one.
        if named and len(found) > 1 and _is_paperwork(posixpath.basename(file.path)):
            skipped.append(file.path)
        elif named or file.path in known or has_corpus_name(file.path) or _has_columns(file, reading):
            files.append(file)
        else:
            skipped.append(file.path)
    return files, sorted(skipped)


def current_state(path: str) -> CorpusFile | None:
    """The file as it is now, if it is still there."""
    where = Location(path)
    info = where.info()
    return _described(where, info) if info.is_file else None


def has_corpus_name(path: str) -> bool:
    return bool(_CORPUS_NAME.fullmatch(path))


def _is_paperwork(name: str) -> bool:
    return bool(_PAPERWORK.fullmatch(name)) and not has_corpus_name(name)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name in ("__MACOSX", "_temporary")


def _shown(path: str, below: str) -> str:
    """A hidden folder, such as .git, stands for all that is in it."""
    inside = list(dropwhile(lambda part: not _is_hidden(part), below.split("/")))[1:]
    return path.rsplit("/", len(inside))[0]


def _is_no_text(below: str) -> bool:
    *folders, name = below.split("/")
    return (
        any(map(_is_hidden, (*folders, name)))
        or _is_paperwork(name)
        or name.endswith(_UNFINISHED)
        or name == "_SUCCESS"
    )


def _has_columns(file: CorpusFile, reading: Reading) -> bool:
    try:
        head = TextFile(Location(file.path), reading.encoding).head
    except Unreadable as error:  # A damaged archive may be a corpus, and must not be passed over.
        return "zip or tar" not in error.problem and "it is UTF-8" not in error.problem
    has_tokens = b"\t" in head or len(reading.profile.columns) == 1 or head.startswith(b"# global.columns")
    return has_tokens and not column_problem(head, reading.profile)


def _described(where: Location, info: pafs.FileInfo) -> CorpusFile:
    return CorpusFile(str(where).removesuffix(where.path) + info.path, info.size, info.mtime_ns or 0)


def _matches(where: Location) -> Iterator[tuple[str | None, pafs.FileInfo]]:
    """Each file with its path below the folder or glob, or None if it was named. A real name wins over a glob."""
    info = where.info()
    if info.is_file:
        yield None, info
    elif info.type == pafs.FileType.Unknown:
        raise OSError("it is a pipe or a device. Save the text as a file")
    elif info.type == pafs.FileType.Directory:
        yield from _below(where.fs, info.path, info.path)
    elif _WILDCARD.search(where.path):
        folder = posixpath.dirname(where.path)
        while _WILDCARD.search(folder) and where.fs.get_file_info(folder).type != pafs.FileType.Directory:
            folder = posixpath.dirname(folder)
        for match in _glob(where.fs, folder, where.path[len(folder) :].strip("/").split("/")):
            if match.is_file:
                yield posixpath.relpath(match.path, folder), match
            else:
                yield from _below(where.fs, match.path, folder)


def _below(fs: pafs.FileSystem, folder: str, top: str) -> Iterator[tuple[str, pafs.FileInfo]]:
    entries = fs.get_file_info(pafs.FileSelector(folder, recursive=True))
    return ((info.path[len(top) :].lstrip("/"), info) for info in entries if info.is_file)


def _glob(fs: pafs.FileSystem, folder: str, parts: list[str]) -> Iterator[pafs.FileInfo]:
    first, rest = parts[0], parts[1:]
    if first == "**" and rest:
        yield from _glob(fs, folder, rest)
    for info in fs.get_file_info(pafs.FileSelector(folder, allow_not_found=True)):
        if info.base_name == first or fnmatchcase(info.base_name, first):
            is_folder = info.type == pafs.FileType.Directory
            if not rest and (is_folder or info.is_file):
                yield info
            elif is_folder:
                yield from _glob(fs, info.path, parts if first == "**" else rest)
