"""The same text in each layout and compression, small and large, through `plf run` and through `read_blocks`."""

import bz2
import gzip
import lzma
from collections.abc import Callable, Iterator
from pathlib import Path

import pyarrow as pa

from benchmarks.bench import Bench, line, require
from benchmarks.measure import timed
from plfcore.corpus.layout import CONLLU
from plfcore.corpus.reader import read_blocks

_MEGABYTES = (1, 100)
_CODECS: dict[str, Callable[[bytes], bytes]] = {
    "zst": lambda text: pa.compress(text, "zstd", asbytes=True),
    "gz": lambda text: gzip.compress(text, 1),
    "bz2": lambda text: bz2.compress(text, 1),
    "xz": lambda text: lzma.compress(text, preset=0),
}


def _sentences(text: bytes, places: range, more: bytes = b"") -> list[bytes]:
    """The words of each sentence, with only some of their columns."""
    rows = ([row.split(b"\t") for row in sentence.split(b"\n")] for sentence in text.split(b"\n\n")[:-1])
    return [
        b"".join(b"\t".join(c[places.start : places.stop]) + more + b"\n" for c in s if c[0].isdigit()) for s in rows
    ]


def _files(bench: Bench, folder: Path, megabytes: int) -> Iterator[tuple[str, Path, str]]:
    """Each format's name, its file and the profile that reads it."""
    text = bench.sample(folder, megabytes).read_bytes()
    header = f"# global.columns = {' '.join(CONLLU)} PARSEME:MWE\n".encode()
    layouts = {
        "conllu": (text, CONLLU),
        "cupt": (header + b"\n".join(_sentences(text, range(10), b"\t*")), CONLLU),
        "conllx": (b"\n".join(_sentences(text, range(8), b"\t_\t_")), (*CONLLU[:8], "PHEAD", "PDEPREL")),
        "vert": (b"".join(b"<s>\n%s</s>\n" % words for words in _sentences(text, range(1, 8))), CONLLU[1:8]),
        **{f"conllu.{ending}": (pack(text), CONLLU) for ending, pack in _CODECS.items()},
    }
    for name, (data, columns) in layouts.items():
        (file := folder / f"text.{name}").write_bytes(data)
        (profile := folder / f"{name}.toml").write_text(f"extends = '{bench.profile}'\ncolumns = '{' '.join(columns)}'")
        yield name, file, str(profile)


def formats(bench: Bench) -> None:
    """The API reads on one core, with its kernels loaded. The command's time is mostly Spark's start."""
    for megabytes in _MEGABYTES:
        with bench.folder() as folder:
            expected = sum(map(len, read_blocks(bench.sample(folder, megabytes), bench.profile)))
            for name, file, profile in _files(bench, folder, megabytes):
                tokens, api = timed(lambda: sum(map(len, read_blocks(file, profile))))  # noqa: B023
                options = "--only", "sentences", "--profile", profile
                measured, summary = bench.run(folder / f"{name}.tables", *options, corpus=str(file))
                require(expected == tokens == summary["corpus"]["tokens"], f"the tokens of {name}")
                line(
                    f"{name}, {tokens:,} tokens",
                    measured.seconds,
                    f"API {api:.2f} s, {1e9 * api / tokens:.0f} ns a token",
                )
