import gzip

import pytest

from plfcore.corpus.listing import corpus_files
from plfcore.corpus.reading import Reading
from plfcore.errors import CorpusError
from plfcore.location import Location
from tests.support.conllu import conllu

TEXT = conllu("a//NOUN/0/root").encode()
CORPUS = {"a.conllu": TEXT, "čć [1] (x) %20.CONLLU": TEXT, "sub/deep/b.cupt.gz": TEXT, "sub/bare": gzip.compress(TEXT)}
OTHERS = {
    "README.md": TEXT,
    "LICENSE": b"Free",
    "a.txt": b"Raw text.\n",
    "a-meta.tsv": b"id\ttitle\n1\tA\n",
    "stats.xml": b"<stats>\n<size>1</size>\n</stats>\n",
    "paper.pdf": b"%PDF\0\xff\t",
    "c.conllu.part": TEXT,
    ".git/objects/x": TEXT,
    "._a.conllu": b"\0",
}


@pytest.fixture
def folder(tmp_path):
    top = tmp_path / ".cache" / "my [corpus]"
    for name, data in (CORPUS | OTHERS | {"warehouse/words/x.conllu": TEXT}).items():
        (top / name).parent.mkdir(parents=True, exist_ok=True)
        (top / name).write_bytes(data)
    return top


def listed(folder, *arguments):
    files, skipped = corpus_files([str(a) for a in arguments], Reading.of("ud"), (), Location(folder / "warehouse"))
    return [{path.removeprefix(f"{folder}/") for path in paths} for paths in ([file.path for file in files], skipped)]


def test_a_folder_gives_its_corpus_files_and_reports_the_rest(folder):
    assert listed(folder, folder) == listed(
        folder, f"file://{folder}/".replace(" ", "%20").replace("[", "%5B").replace("]", "%5D")
    )
    assert listed(folder, folder, folder / "a.conllu", f"{folder}/sub/../sub") == [
        set(CORPUS),
        {name.removesuffix("/objects/x") for name in OTHERS},
    ]


def test_a_named_file_is_read_unless_it_is_paperwork_that_the_shell_brought(folder):
    names = {"a.txt", "warehouse/words/x.conllu"}
    assert listed(folder, *(folder / name for name in [*names, "LICENSE"])) == [names, {"LICENSE"}]


@pytest.mark.parametrize(
    ("pattern", "names"),
    [
        ("*.conllu", {"a.conllu"}),
        ("čć [1] (x) %20.CONLLU", {"čć [1] (x) %20.CONLLU"}),
        ("s?b", {"sub/bare", "sub/deep/b.cupt.gz"}),
        ("*/*/[a-c].cupt.*", {"sub/deep/b.cupt.gz"}),
        ("**/[ab].c*", {"a.conllu", "sub/deep/b.cupt.gz"}),
    ],
)
def test_globs(folder, pattern, names):
    assert listed(folder, folder / pattern)[0] == names


@pytest.mark.parametrize("name", ["b.conllu", "*.vert", "nowhere/*", "a.conllu/*", "empty"])
def test_a_path_that_matches_nothing_is_an_error(folder, name):
    (folder / "empty").mkdir()
    with pytest.raises(CorpusError, match="matches no file"):
        listed(folder, folder / "a.conllu", folder / name)


def test_a_damaged_archive_is_not_passed_over(folder):
    (folder / "part2.gz").write_bytes(gzip.compress(TEXT)[:20])
    assert "part2.gz" in listed(folder, folder)[0]
