import gzip
import itertools
import random

import numpy as np
import pytest

from plfcore.corpus.reader import read_blocks
from plfcore.corpus.reading import Reading
from plfcore.demo.corpus import synthetic_conllu
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.tagging.cupt import read_marked
from plfcore.mwe.tagging.learnt import LearntTagger
from plfcore.mwe.tagging.listed import ListTagger
from plfcore.mwe.tagging.scoring import cross_validate
from plfcore.mwe.tagging.spans import Matcher, looseness, padded
from plfcore.mwe.tagging.tag import file_tagger, lexicon_tagger, tag_corpus
from plfcore.warehouse.runs import open_run
from tests.support.conllu import conllu, write_conllu
from tests.support.shared import shared

UD = Reading.of("ud")
BROKEN = "Računa/račun/NOUN/5/obj on//PRON/5/nsubj baš//ADV/4/advmod uvijek//ADV/5/advmod vodi/voditi/VERB/0/root"
CHANCE = "Vodi/voditi/VERB/0/root psa/pas/NOUN/1/obj i//CCONJ/4/cc plati//VERB/1/conj taj//DET/6/det račun//NOUN/4/obj"
STATES = "Sjedinjene/sjedinjen/ADJ/3/amod Američke/američki/ADJ/3/amod Države/država/NOUN/0/root"
HEADER = "# global.columns = ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC PARSEME:MWE\n"


def block_of(*sentences):
    return next(read_blocks(conllu(*sentences).encode()))


def codes(path):
    return [line.split("\t")[-1] for line in path.read_text("utf-8").split("\n") if line[:1].isdigit()]


def random_trees(rng, count):
    for _ in range(count):
        order = rng.sample(range(1, (size := rng.randint(1, 9)) + 1), size)
        heads = {number: rng.choice(order[:place]) if place else 0 for place, number in enumerate(order)}
        yield " ".join(f"{rng.choice('abcdef')}//NOUN/{heads[number]}/dep" for number in range(1, size + 1))


def test_the_matcher_finds_exactly_the_sentences_that_hold_the_lemmas():
    block = block_of(*random_trees(random.Random(0), 200))
    lemmas = np.array(block.lexicon.lemma.to_pylist())[block.type]
    expressions = ["ab", "aac", "bdef", "cz", "ee"]
    sentence = np.searchsorted(block.starts, np.arange(len(block)), side="right") - 1
    spans = [span[span >= 0] for span in Matcher(expressions).spans(block)]
    assert all((np.diff(span) > 0).all() and len(set(sentence[span])) == 1 for span in spans)
    assert {(sentence[span[0]], "".join(sorted(lemmas[span]))) for span in spans} == {
        (number, wanted)
        for number in range(sentence[-1] + 1)
        for wanted in expressions
        if all((lemmas[sentence == number] == lemma).sum() >= wanted.count(lemma) for lemma in wanted)
    }


def test_looseness_equals_a_search_of_the_tree():
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import minimum_spanning_tree, shortest_path

    for sentence in random_trees(random.Random(1), 25):
        block = block_of(sentence)
        tokens = np.arange(len(block))
        arcs = coo_matrix((np.ones(len(block)), (tokens, tokens + block.head)), shape=(len(block),) * 2)
        distance = np.minimum(shortest_path(arcs.tocsr(), directed=False), 3)
        spans = [span for size in (2, 3, 4) for span in itertools.combinations(tokens, size)]
        expected = [minimum_spanning_tree(distance[np.ix_(span, span)]).max() for span in spans]
        assert looseness(padded(spans), block.head).tolist() == expected


def test_a_list_marks_broken_expressions_and_the_longest_but_no_chance_meetings():
    tagger = ListTagger([("voditi", "račun"), ("sjedinjen", "američki"), ("sjedinjen", "američki", "država")])
    assert [mark.tokens for mark in tagger.tag(block_of(BROKEN, CHANCE, STATES))] == [(0, 4), (11, 12, 13)]


def test_without_syntax_the_words_must_be_adjacent_and_in_order():
    texts = ["voditi račun", "račun voditi", "voditi taj račun"]
    block = block_of(*(" ".join(f"{word}//X/_/_" for word in text.split()) for text in texts))
    assert [mark.tokens for mark in ListTagger([("voditi", "račun")]).tag(block)] == [(0, 1)]


def test_the_output_is_the_input_with_one_more_column(tmp_path):
    ranged = conllu(STATES).replace("1\tSj", "1-2\tSA" + "\t_" * 8 + "\n1\tSj")
    (tmp_path / "a.conllu").write_bytes(conllu("# text = č", BROKEN).rstrip().replace("\n", "\r\n").encode("utf-8-sig"))
    (tmp_path / "b.conllu").write_text(ranged, "utf-8")
    (tmp_path / "list.csv").write_text("Lemmas;Label\nVoditi račun;da\namerički država;0\n", "utf-8")
    out, again = tmp_path / "out.cupt", tmp_path / "again.cupt"
    tag_corpus([f"{tmp_path}/*.conllu"], UD, file_tagger(str(tmp_path / "list.csv"), None), Location(out))
    assert codes(out) == ["1:MWE", "*", "*", "*", "1", "*", "*", "*", "*"]
    lines = [line.rpartition("\t")[0] or line for line in out.read_text("utf-8").split("\n")]
    assert "\n".join(lines) == HEADER + conllu("# text = č", BROKEN) + ranged
    assert [mark.tokens for text in read_marked(str(out), UD) for mark in text.marks] == [(0, 4)]

    tag_corpus([str(out)], UD, ListTagger([("američki", "država")]), Location(again))
    assert codes(again) == ["*"] * 7 + ["1:MWE", "1"]
    assert again.read_text("utf-8").count("global.columns") == 1
    with pytest.raises(UserError, match="one of the files to tag"):
        tag_corpus([str(out)], UD, ListTagger([("a", "b")]), Location(out))


def test_a_vertical_stays_a_vertical(tmp_path):
    lines = ['<text id="a">', "<s>", "He\the\tPP\t1\t2\tSBJ", "took\ttake\tVVD\t2\t0\tROOT", "<g/>"]
    lines += ["part\tpart\tNN\t3\t2\tOBJ", "#\t#\t#\t4\t2\tP", "</s>", "<s>", "torn\tline", "</s>", "</text>"]
    (tmp_path / "a.vert").write_text("\n".join([*lines[:8] * 40, *lines]) + "\n")
    out = tmp_path / "out.vert.gz"
    tag_corpus([str(tmp_path / "a.vert")], Reading.of("ukwac"), ListTagger([("take", "part")]), Location(out))
    cells = ["", "", "\t*", "\t1:MWE", "", "\t1", "\t*", "", "", "\t_", "", ""]
    expected = [line + cell for line, cell in zip(lines, cells, strict=True)]
    assert gzip.decompress(out.read_bytes()).decode().strip().split("\n") == [*expected[:8] * 40, *expected]


def test_what_cannot_be_marked_is_named(tmp_path, caplog):
    (tmp_path / "list.txt").write_text("voditi račun\nračun\na b c d e f g h i\n")
    (tmp_path / "a.conllu").write_text(conllu(*[BROKEN] * 40) + "1\ttorn\n\n")
    tagger = file_tagger(str(tmp_path / "list.txt"), None)
    tag_corpus([str(tmp_path / "a.conllu")], UD, tagger, Location(tmp_path / "out.cupt"))
    assert all(text in caplog.text for text in ("'račun'", "'a b c d e f g h i'", "marked `_`: 1."))


def test_the_warehouse_gives_the_lexicon_and_the_lemmas_of_inflected_entries(tmp_path, demo_warehouse):
    corpus, out = write_conllu(tmp_path / "a.conllu", BROKEN), tmp_path / "out.cupt"
    (tmp_path / "list.txt").write_text("vodi računa\n", "utf-8")
    snapshot = open_run(Location(demo_warehouse))
    for tagger in (file_tagger(str(tmp_path / "list.txt"), snapshot), lexicon_tagger(snapshot)):
        tag_corpus([str(corpus)], UD, tagger, Location(out))
        assert codes(out) == ["1:MWE", "*", "*", "*", "1"]


def test_learning_finds_a_planted_shape_in_words_that_it_never_saw(tmp_path):
    def reflexive(verb):
        return f"{verb}//VERB/0/root se/sebe/PRON/1/expl"

    plain = "".join(line + "\t*" * line[:1].isdigit() + "\n" for line in synthetic_conllu(100).split("\n"))
    marked = conllu(*(reflexive(f"v{n}") for n in range(10)), *["v//VERB/0/root ga/on/PRON/1/expl"] * 10).split("\n\n")
    rows = [sentence.split("\n") for sentence in marked[:-1]]
    text = [f"{a}\t1:IRV\n{b}\t1\n\n" if "sebe" in b else f"{a}\t*\n{b}\t*\n\n" for a, b in rows]
    (tmp_path / "train.cupt").write_text(HEADER + plain + "".join(random.Random(0).sample(text * 3, 60)), "utf-8")
    tagger = LearntTagger(read_marked(str(tmp_path / "train.cupt"), UD))
    assert tagger.tag(block_of(reflexive("nov"), "nov//VERB/0/root ga/on/PRON/1/expl")) == [((0, 1), "IRV")]


def test_a_file_with_no_marks_is_refused(tmp_path):
    with pytest.raises(UserError, match="no PARSEME:MWE column"):
        read_marked(str(write_conllu(tmp_path / "a.conllu", BROKEN)), UD)


def test_learning_beats_look_up_on_parseme():
    marked = read_marked(str(shared("gold/hr/parseme-1.1-train.cupt.xz")), UD)
    assert sum(len(text.marks) for text in marked) == 1450
    f1 = {score.tagger: score.f1 for score in cross_validate(marked, 5)}
    assert f1["learnt"] >= f1["look-up"] + 0.1
