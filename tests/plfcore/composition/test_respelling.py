import numpy as np
import pytest

from plfcore.composition.composer import Composer
from plfcore.warehouse.words import find_word
from tests.support.conllu import write_conllu
from tests.support.runs import build

SENTENCES = {
    "državnu/državni/ADJ/2/amod ruku/ruka/NOUN/0/root": 30,
    "radni//ADJ/2/amod dan//NOUN/3/nsubj vodi/voditi/VERB/0/root ruku/ruka/NOUN/3/obj": 30,
    "radan//ADJ/2/amod dan//NOUN/0/root": 2,
    "ruku//NOUN/0/root dan//NOUN/1/nmod": 2,
    "u//ADP/2/case vodi/voda/NOUN/0/root je/biti/AUX/2/cop dan//NOUN/2/nsubj": 40,
    "saw/see/VERB/0/root dan//NOUN/1/obj": 30,
    "saw//NOUN/0/root dan//NOUN/1/nmod": 2,
    "dani/dan/NOUN/0/root ruku/ruka/NOUN/1/nmod": 600,
    "dani//NOUN/0/root ruku/ruka/NOUN/1/nmod": 100,
    "limun//NOUN/0/root": 3,
    "limun/lim/NOUN/0/root dan//NOUN/1/nmod": 1,
}


@pytest.fixture(scope="module")
def composer(tmp_path_factory):
    folder = tmp_path_factory.mktemp("respelling")
    corpus = write_conllu(folder / "c.conllu", *(text for text, times in SENTENCES.items() for _ in range(times)))
    return Composer(build(folder / "wh", corpus, only=["word_vectors"]).snapshot)


@pytest.mark.parametrize(
    ("typed", "roles", "lemmas"),
    [
        ("Državnu ruka", None, "državni ruka"),
        ("državan ruka", None, "državni ruka"),
        ("državan/ADJ ruka", None, "državni ruka"),
        ("državan ruka", "AN", "državni ruka"),
        ("radan dan", None, "radan dan"),  # It has a vector of its own.
        ("ruku", None, "ruka"),  # A stray lemma gives way...
        ("ruku/NOUN", None, "ruku"),  # ...unless it is asked for.
        ("ruku", "N", "ruku"),
        ("dani", None, "dani"),  # It is well attested.
        ("saw", None, "saw"),
        ("vodi", None, "voda"),
        ("dan vodi", "NV", "dan voditi"),
        ("dan je u vodi", None, "dan voda"),
    ],
)
def test_a_typed_word_is_read_as_the_corpus_has_it(composer, typed, roles, lemmas):
    parsed = composer.parse(typed, roles)
    assert (" ".join(word.lemma for word in parsed.words), parsed.unknown) == (lemmas, ())


def test_it_composes_as_its_lemma_and_says_so(composer):
    assert composer.parse("državan ruku").respelt == (("državan", "državni"), ("ruku", "ruka"))
    np.testing.assert_array_equal(*composer.compose(["državan ruku", "državni ruka"], "add"))


def test_a_rare_word_is_not_taken_for_the_lemma_that_it_was_once_given(composer):
    assert composer.space.row("lim") is not None
    assert composer.parse("limun").unknown == ("limun",)
    assert composer.parse("državan/NOUN").unknown == ("državan/NOUN",)


def test_a_query_finds_the_other_spelling_too(composer):
    assert [str(find_word(composer.sources.snapshot, word)) for word in ("državan", "radan")] == [
        "državni/ADJ",
        "radan/ADJ",
    ]
