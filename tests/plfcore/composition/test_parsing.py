import numpy as np
import pytest

from plfcore.composition.composer import Composer
from plfcore.composition.typed import parse_typed
from plfcore.errors import UserError
from plfcore.space.words import Space
from tests.support.conllu import conllu

FREQ = {
    "dog/NOUN": 900, "cat/NOUN": 800, "big/ADJ": 700, "file/NOUN": 600, "chase/VERB": 500, "red/ADJ": 400,
    "red/NOUN": 100, "file/VERB": 90, "bite/VERB": 80, "čist/ADJ": 70, "house/NOUN": 60, "the/NOUN": 2,
}  # fmt: skip
LEMMAS, TAGS = zip(*(word.split("/") for word in FREQ), strict=True)
RANKS = np.arange(1, len(FREQ) + 1)
SPACE = Space(LEMMAS, TAGS, np.eye(len(FREQ), dtype=np.float32), np.array(list(FREQ.values())), RANKS, RANKS)


def shown(tree):
    parts = [f"{name}={shown(part)}" for name, part in (*tree.modifiers, *tree.arguments)] + list(
        map(shown, tree.others)
    )
    return "+".join(word.lemma for word in tree.words) + (f"({' '.join(parts)})" if parts else "")


def typed(text, roles=None):
    return parse_typed(text, SPACE, {"the", "of"}, roles)


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("big red dog chase house cat", "chase(SV=dog(AN=red AN=big) VO=cat(NN=house))"),
        ("dog chase", "chase(SV=dog)"),
        ("chase the cat", "chase(VO=cat)"),
        ("big red", "red(AN=big)"),  # Only the noun fits.
        ("dog file cat", "cat(NN=file NN=dog)"),
        ("dog file/verb cat", "file(SV=dog VO=cat)"),
        ("big dog file big cat", "file(SV=dog(AN=big) VO=cat(AN=big))"),
        ("big dog big cat", "(dog(AN=big) cat(AN=big))"),
        ("chase bite cat", "(chase bite(VO=cat))"),
        ("dog big", "(dog big)"),
        ("  ČIST\tDog ", "dog(AN=čist)"),
        ("dog with/ADP cat", "cat(NN=dog)"),
        ("big wolf chase cat", "chase(SV=wolf(AN=big) VO=cat)"),
    ],
)
def test_a_typed_phrase(text, tree):
    assert shown(typed(text).tree) == tree


def test_a_word_alone_takes_its_commonest_part_of_speech():
    assert [typed(text).words[0].pos for text in ("red", "file", "the")] == ["ADJ", "NOUN", "NOUN"]


def test_a_role_borrows_another_part_of_speech_and_a_tag_does_not():
    parsed = typed("house dog file red cat", "ANVAN")
    assert (shown(parsed.tree), parsed.unknown) == ("file(SV=dog(AN=house) VO=cat(AN=red))", ())
    assert typed("house/ADJ dog").unknown == ("house/ADJ",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cist dog", "'cist' has no vector. Did you mean 'čist'"),
        ("house/ADJ dog", "Did you mean 'house/NOUN'"),
        ("big/ADV dog", "Did you mean 'big/ADJ'"),
        (" ", "no noun, verb or adjective"),
        ("dog " * 201, "can have 200 words"),
    ],
)
def test_a_phrase_with_no_vector_says_why(text, message):
    with pytest.raises(UserError, match=message):
        Composer(SPACE).require(text)


@pytest.mark.parametrize(
    ("sentence", "tree"),
    [
        (
            "The//DET/3/det big//ADJ/3/amod dog//NOUN/5/nsubj red//ADJ/3/amod chase//VERB/0/root cat//NOUN/5/obj "
            "in//ADP/8/case house//NOUN/5/obl .//PUNCT/5/punct",
            "chase(SV=dog(AN=big AN=red) VO=cat house)",
        ),
        (
            "dog//NOUN/2/nsubj chase//VERB/0/root and//CCONJ/4/cc bite//VERB/2/conj cat//NOUN/4/obj",
            "chase+bite(SV=dog VO=cat)",
        ),
        ("dog//NOUN/2/nsubj chase//VERB/0/root cat//NOUN/2/obj bite//VERB/2/conj", "chase(SV=dog VO=cat bite)"),
        ("dog//NOUN/2/nsubj chase//VERB/0/root cat//NOUN/4/nsubj bite//VERB/2/conj", "chase(SV=dog bite(SV=cat))"),
        ("big//ADJ/3/amod red//ADJ/1/conj dog//NOUN/0/root cat//NOUN/3/conj", "dog+cat(AN=big+red)"),
        ("dog//NOUN/0/root big//ADJ/3/amod cat//NOUN/1/conj", "dog(cat(AN=big))"),
        ("cat//NOUN/2/nsubj:pass chase//VERB/0/root", "chase(cat)"),
        ("it//PRON/0/root big//ADJ/1/amod dog//NOUN/0/root", "((big) dog)"),
    ],
)
def test_a_parsed_sentence(sentence, tree):
    (parsed,) = Composer(SPACE).read_conllu(conllu(sentence).encode())
    assert shown(parsed.tree) == tree


def test_a_sentence_skips_an_unknown_word_and_keeps_what_hangs_from_it():
    composer = Composer(SPACE)
    text = conllu("big//ADJ/2/amod wolf//NOUN/3/nsubj chase//VERB/0/root", "wolf//NOUN/0/root")
    sentences = composer.read_conllu(text.encode())
    assert sentences[0].unknown == ("wolf",)
    np.testing.assert_allclose(composer.similarity(sentences, ["big chase"] * 2, "add"), [1, np.nan], atol=1e-6)


def test_a_tree_too_deep_is_refused():
    chain = " ".join(f"dog//NOUN/{place}/{'nmod' if place else 'root'}" for place in range(250))
    with pytest.raises(UserError, match="200 arcs deep"):
        Composer(SPACE).read_conllu(conllu(chain).encode())


def test_imported_words_need_no_tags():
    space = Space.from_vectors(["Dog", "dog", "nothing", "big"], np.array([[2, 0], [0, 1], [0, 0], [0, 3]]))
    vectors = Composer(space).compose(["big/ADJ dog", "nothing"], "add", unit=False)
    np.testing.assert_allclose(vectors, [[1, 1], [np.nan, np.nan]])


def test_raw_texts_are_parsed_by_spacy_and_keep_their_places(tmp_path):
    pipeline = pytest.importorskip("spacy").blank("en")
    nouns = {"dogs": "dog", "cats": "cat"}
    ruler = pipeline.add_pipe("attribute_ruler")
    for form, lemma in nouns.items():
        ruler.add([[{"LOWER": form}]], {"LEMMA": lemma, "POS": "NOUN"})
    pipeline.to_disk(tmp_path / "model")
    parsed = Composer(SPACE).parse_text(
        ["Dogs bark. Cats do not.", " ", "Cats!\n\nMore cats."], str(tmp_path / "model")
    )
    assert [[word.lemma for word in text.words] for text in parsed] == [["dog", "cat"], [], ["cat", "cat"]]


def test_raw_text_keeps_vowel_signs_inside_their_word():
    (parsed,) = Composer(Space.from_vectors(["किताब", "पानी"], np.eye(2))).parse_text(["किताब, पानी। हिंदी"])
    assert ([word.lemma for word in parsed.words], parsed.unknown) == (["किताब", "पानी", "हिंदी"], ("हिंदी",))
