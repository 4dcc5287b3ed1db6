import gzip

import pytest

from plfcore.corpus.annotate import MAX_PARAGRAPH, paragraphs, parse_texts
from plfcore.corpus.reader import read_blocks
from plfcore.errors import UserError
from plfcore.location import Location
from plfjobs.workflows.annotate import annotate
from tests.support.corpora import Token, decoded, rows_of
from tests.support.inline_engine import start_inline
from tests.support.runs import build

spacy = pytest.importorskip("spacy")


def run(*texts, out, model="blank:hr", **options):
    return annotate([str(text) for text in texts], model, Location(out), start=start_inline, **options)


def test_texts_become_a_corpus_whatever_the_size_of_a_task(tmp_path, monkeypatch):
    (tmp_path / "in" / "sub").mkdir(parents=True)
    (tmp_path / "in" / "a.txt").write_bytes("\ufeffPas\tlaje,\r\nmačka  ne. Kraj.\r\n \r\n# Naslov".encode())
    (tmp_path / "in" / "sub" / "b.txt.gz").write_bytes(gzip.compress(b"Drugi tekst."))
    (tmp_path / "in" / "README").write_text("No text")
    done = run(tmp_path / "in", out=tmp_path / "out")
    assert (done.files, done.sentences, done.tokens, done.language) == (2, 4, 13, "hr")
    assert next(read_blocks(tmp_path / "out" / "a.conllu")).text(0, 10) == "Pas laje, mačka ne. Kraj. # Naslov"
    snapshot = build(tmp_path / "wh", tmp_path / "out", only=["documents"]).snapshot
    assert sorted(rows_of(snapshot, "documents", "name", "tokens")) == [("a", 10), ("sub/b", 3)]

    whole = (tmp_path / "out" / "a.conllu").read_text()
    monkeypatch.setattr("plfjobs.workflows.annotate.PIECE_CHARACTERS", 1)
    run(tmp_path / "in", out=tmp_path / "out")
    assert (tmp_path / "out" / "a.conllu").read_text() == whole
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["a.conllu", "sub"]


def test_tags_and_trees_are_written(monkeypatch):
    words = {"words": ["Hej", "Psi", "laju"], "lemmas": ["hej", "pas", "lajati"], "pos": ["INTJ", "NOUN", "VERB"]}
    pipeline = spacy.blank("hr")
    parsed = spacy.tokens.Doc(pipeline.vocab, heads=[0, 2, 2], deps=["ROOT", "nsubj", "ROOT"], **words)
    monkeypatch.setattr("plfcore.corpus.annotate.load_model", lambda _: pipeline)
    assert [tokens for _, tokens in decoded(read_blocks(parse_texts([parsed], "any")))] == [
        [Token("Hej", "hej", "INTJ", 0, "root")],
        [Token("Psi", "pas", "NOUN", 2, "nsubj"), Token("laju", "lajati", "VERB", 0, "root")],
    ]


def test_paragraphs_end_at_blank_lines_or_each_line_and_are_bounded():
    assert list(paragraphs(["a", "b", "", "c"])) == ["a b", "c"]
    assert list(paragraphs(["a", "b", "", "c"], each_line=True)) == ["a", "b", "c"]
    lines = ["Jedna rečenica. " * 4000, "x" * 50_000, *["red"] * 9000]
    cut = list(paragraphs(lines))
    assert max(map(len, cut)) <= MAX_PARAGRAPH and cut[0].endswith(".")
    assert "".join(cut).replace(" ", "") == "".join(lines).replace(" ", "")


def test_mistakes_are_named_and_no_other_file_is_replaced(tmp_path):
    (tmp_path / "a.txt").write_bytes("Dan.\nČaj.".encode("cp1250"))
    with pytest.raises(UserError, match=r"a\.txt, line 2, is not utf-8 text"):
        run(tmp_path / "a.txt", out=tmp_path)
    with pytest.raises(UserError, match="spacy download"):
        run(tmp_path / "a.txt", out=tmp_path, model="no_such_model")
    assert run(tmp_path, out=tmp_path, encoding="cp1250").tokens == 4
    (tmp_path / "a.conllu").write_text("# corrected by me")
    with pytest.raises(UserError, match="was not written by"):
        run(tmp_path / "a.txt", out=tmp_path, encoding="cp1250")
