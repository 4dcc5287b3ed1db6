"""Which candidates there are, and how they are written."""

import pytest

from plfcore.errors import UserError
from plfcore.mwe.extraction.candidates import frequent
from plfcore.mwe.extraction.candidates.listed import MOST_LISTED
from plfcore.mwe.grammar.matcher import Matcher
from plfcore.tables.mwe import COLLOCATIONS, MWE_CANDIDATES
from tests.support.expressions import candidates_of, run_on

ONLY = ("mwe_candidates",)


def phrase(adjective, noun, case, gender="Fem", number="Sing", times=5):
    feats = f"Case={case}|Gender={gender}|Number={number}"
    return [f"Evo//INTJ/0/root {adjective}/ADJ/3/amod/{feats} {noun}/NOUN/1/dep/{feats}"] * times


CROATIAN = [
    *["vlade/vlada/NOUN/0/root/Case=Gen i//CCONJ/3/cc ministra/ministar/NOUN/1/conj/Case=Gen"] * 5,
    *phrase("lisne/lisan", "uši/uš", "Gen", times=9),
    *phrase("lisnu/lisan", "uš/", "Acc"),
    *phrase("lisna/lisan", "uš/", "Nom", times=1),
    *phrase("nadmorskoj/nadmorski", "visini/visina", "Loc"),
    *phrase("dnevnog/dnevni", "reda/red", "Gen", "Masc"),
    *phrase("vrućem/vruć", "ljetu/ljeto", "Loc", "Neut"),
    *phrase("ljudskih/ljudski", "prava/pravo", "Gen", "Neut", "Plur", times=9),
    *phrase("ljudsko/ljudski", "pravo/", "Nom", "Neut", times=1),
    *phrase("oružanim/oružan", "snagama/snaga", "Ins", number="Plur"),
    *phrase("Europske/europski", "unije/unija", "Gen"),
    *phrase("ovršnog/ovršni", "zakona/zakon", "Gen", "Masc", times=3),
    *phrase("ovršni/", "zakon/", "Nom", "Masc", times=2),
    *phrase("ovršnog/", "zakona/zakon", "Gen", "Masc", times=6),
    *phrase("ovršnog/ovršn", "zakona/zakon", "Gen", "Masc", times=1),
    *phrase("bijeli/bijel", "luk/", "Nom", "Masc", times=6),
    *phrase("bijelog/bijel", "luka/luk", "Gen", "Masc", times=3),
    *phrase("zračna/zračan", "luka/", "Nom", times=20),
    *phrase("zračnoj/zračan", "luci/luka", "Loc"),
    *["Evo//INTJ/0/root Ovršnog//PROPN/1/dep zakona/zakon/NOUN/2/flat"] * 2,
    *["web//NOUN/0/root/Case=Nom stranici/stranica/NOUN/1/nmod/Case=Loc"] * 5,
    *["web//NOUN/0/root/Case=Nom stranica//NOUN/1/nmod/Case=Gen"] * 2,
    *["Klub//NOUN/0/root/Case=Nom HDZ-a/hdz/PROPN/1/nmod/Case=Gen"] * 5,
    *["Računa/račun/NOUN/2/obj/Case=Gen vodi/voditi/VERB/0/root"] * 4,
    *["Vodimo/voditi/VERB/0/root račune/račun/NOUN/1/obj/Case=Acc"] * 2,
    *["On//PRON/3/nsubj se/sebe/PRON/3/expl:pv boji/bojati/VERB/0/root mraka/mrak/NOUN/3/obj"] * 5,
    *["Ne//PART/2/advmod dolazi/dolaziti/VERB/0/root u//ADP/4/case obzir//NOUN/2/obl/Case=Acc"] * 5,
    *["Za//ADP/2/case ruku/ruka/NOUN/3/obl/Case=Acc uhvati/uhvatiti/VERB/0/root"] * 5,
    *["Uhvati/uhvatiti/VERB/0/root za//ADP/3/case rukom/ruka/NOUN/1/obl/Case=Ins"] * 2,
    *["Na//ADP/2/case raspolaganju/raspolaganje/NOUN/0/root/Case=Loc je/biti/AUX/2/cop"] * 5,
]


@pytest.fixture(scope="module")
def croatian(tmp_path_factory):
    return run_on(tmp_path_factory.mktemp("croatian"), CROATIAN, (*ONLY, "collocations"), "hr").snapshot


@pytest.mark.parametrize(
    ("lemmas", "surface", "citation"),
    [
        ("lisan uš", "lisne uši", "lisna uš"),
        ("nadmorski visina", "nadmorskoj visini", "nadmorska visina"),
        ("dnevni red", "dnevnog reda", "dnevni red"),
        ("vruć ljeto", "vrućem ljetu", "vruće ljeto"),
        ("ljudski pravo", "ljudskih prava", "ljudska prava"),
        ("oružan snaga", "oružanim snagama", "oružane snage"),
        ("europski unija", "Europske unije", "Europska unija"),
        ("web stranica", "web stranici", "web stranica"),
        ("klub hdz", "klub HDZ-a", "klub HDZ-a"),
        ("račun voditi", "računa vodi", "voditi računa"),
        ("sebe bojati", "se boji", "bojati se"),
        ("bojati mrak", "boji mraka", "bojati se mraka"),
        ("dolaziti u obzir", "dolazi u obzir", "ne dolaziti u obzir"),
        ("na raspolaganje biti", "na raspolaganju je", "biti na raspolaganju"),
    ],
)
def test_croatian_citation_forms(croatian, lemmas, surface, citation):
    row = candidates_of(croatian)[lemmas]
    assert (row["surface"], row["citation"]) == (surface, citation)


def test_split_lemmas_are_one_row_and_homographs_are_two(croatian):
    rows = candidates_of(croatian)
    assert {lemmas: row["freq"] for lemmas, row in rows.items() if "zakon" in lemmas} == {"ovršni zakon": 14}
    assert (rows["bijel luk"]["freq"], rows["zračan luka"]["freq"]) == (9, 25)


def test_a_sketch_has_both_directions_with_a_readable_form(croatian):
    def sketch(headword):
        rows = croatian[COLLOCATIONS].read(where={"headword": [headword]}).to_pylist()
        return {(row["relation"], row["collocate"]): (row["form"], row["freq"]) for row in rows}

    assert sketch("ruka")["pp_of_verb za+Acc", "uhvatiti"] == ("uhvatiti za ruku", 5)
    assert sketch("uhvatiti") == {("verb_pp za+Acc", "ruka"): ("uhvatiti za ruku", 5)}
    assert sketch("uš") == {("modifier", "lisan"): ("lisna uš", 15)}
    assert sketch("vlada") == {("and/or", "ministar"): ("vlada i ministar", 5)}


def test_english_citation_forms_keep_articles_and_flag_twins(tmp_path):
    sentences = [
        *["He//PRON/2/nsubj kicked/kick/VERB/0/root the//DET/4/det bucket//NOUN/2/obj"] * 5,
        *["sparkling/sparkle/VERB/0/root/VerbForm=Ger wine//NOUN/1/obj"] * 5,
        *["See//VERB/0/root Parkinson~//PROPN/4/nmod:poss 's//PART/2/case disease//NOUN/1/dep"] * 5,
        *["operating//NOUN/2/compound systems/system/NOUN/0/root/Number=Plur"] * 6,
        *["operating//NOUN/2/compound system//NOUN/0/root/Number=Sing"] * 3,
        *["operating/operate/VERB/2/amod system//NOUN/0/root/Number=Sing"] * 5,
    ]
    rows = candidates_of(run_on(tmp_path, sentences, ONLY, "en").snapshot)
    assert rows["kick bucket"]["citation"] == "kick the bucket"
    assert rows["sparkle wine"]["citation"] == "sparkling wine"
    assert rows["parkinson disease"]["citation"] == "Parkinson's disease"
    assert (rows["operating system"]["citation"], rows["operating system"]["twin_id"]) == ("operating system", None)
    assert rows["operate system"]["twin_id"] == rows["operating system"]["candidate_id"]


GRADED = [line for times, noun in enumerate("abcde", 4) for line in phrase("nov/", f"{noun}/", "Nom", times=times)]


@pytest.mark.parametrize(
    ("settings", "least", "nouns"),
    [({}, 5, "bcde"), ({"max_candidates": 2}, 7, "de"), ({"max_candidates": 2, "min_count": 4}, 4, "abcde")],
)
def test_the_threshold(tmp_path, settings, least, nouns):
    snapshot = run_on(tmp_path, GRADED, ONLY, **settings).snapshot
    assert candidates_of(snapshot).keys() == {f"nov {noun}" for noun in nouns}
    assert snapshot.facts(MWE_CANDIDATES)["min_count"] == least


def test_listed_expressions_are_kept_however_rare(tmp_path):
    listed = tmp_path / "list.txt"
    listed.write_text("Zračna luka\nnov a\n24 sata\nčardak ni na nebu\na b c d e f\n", "utf-8")
    sentences = [
        *GRADED,
        *phrase("zračna/zračan", "luka/", "Nom", times=1),
        *["24//NUM/0/root sata/sat/NOUN/1/dep"] * 2,
    ]
    result = run_on(tmp_path, sentences, candidates=listed)
    rows = candidates_of(result.snapshot)
    found = {
        lemmas: (row["pattern"], row["freq"], row["occurrences"]) for lemmas, row in rows.items() if row["freq"] < 5
    }
    assert found == {
        "zračan luka": ("adjective-noun", 1, 1),
        "nov a": ("adjective-noun", 4, 4),
        "24 sat": ("listed", 2, 2),
        "čardak ni na nebu": ("listed", 0, 0),
    }
    assert (rows["24 sat"]["citation"], rows["24 sat"]["examples"]) == ("24 sata", ["24 sata"])
    assert (rows["čardak ni na nebu"]["dice"], rows["čardak ni na nebu"]["log_dice"]) == (0, None)
    notes = " ".join(note for built in result.snapshot.stages.values() for note in built.notes)
    assert "'a b c d e f'" in notes
    assert "'čardak ni na nebu'" in notes


def test_a_half_filled_sheet_lists_all_its_rows(tmp_path):
    (tmp_path / "sheet.csv").write_text("lemmas;label\nnov b;1\nnov a;\n", "utf-8")
    assert "nov a" in candidates_of(run_on(tmp_path, GRADED, ONLY, candidates=tmp_path / "sheet.csv").snapshot)


def test_only_labels_on_new_candidates_cost_a_pass_over_the_corpus(tmp_path):
    labels = tmp_path / "labels.tsv"
    run_on(tmp_path, GRADED)
    labels.write_text("lemmas\tlabel\nnov b\t1\nnov c\t0\n", "utf-8")
    assert run_on(tmp_path, GRADED, labels=labels).seconds.keys() <= {"sentences", "documents", "mwe_listed"}
    labels.write_text("lemmas\tlabel\nnov b\t1\nnov a\t0\n", "utf-8")
    result = run_on(tmp_path, GRADED, labels=labels)
    assert candidates_of(result.snapshot)["nov a"]["occurrences"] == 4
    assert "mwe_counts" not in result.seconds


def test_a_users_pattern_gives_candidates_and_sketch_rows(tmp_path):
    patterns = tmp_path / "mine.toml"
    patterns.write_text('drop = ["*"]\n[patterns.greeting]\nwords = ["INTJ", "NOUN dep>1 Case=Nom"]\n', "utf-8")
    snapshot = run_on(tmp_path, GRADED, (*ONLY, "collocations"), patterns=patterns).snapshot
    assert {row["pattern"] for row in candidates_of(snapshot).values()} == {"greeting"}
    rows = snapshot[COLLOCATIONS].read(["relation", "collocate", "form"], {"headword": ["e"]}).to_pylist()
    assert rows == [{"relation": "greeting_of", "collocate": "evo", "form": "evo e"}]


def test_a_grammar_with_no_patterns_gives_empty_tables(tmp_path):
    (tmp_path / "mine.toml").write_text('drop = ["*"]', "utf-8")
    snapshot = run_on(tmp_path, GRADED, ("mwe_features", "collocations"), patterns=tmp_path / "mine.toml").snapshot
    assert (candidates_of(snapshot), len(snapshot[COLLOCATIONS])) == ({}, 0)


def test_a_faulty_pattern_file_stops_the_run_before_any_work(tmp_path):
    (tmp_path / "mine.toml").write_text('[patterns.x]\nwords = ["ADJ", "NOUNS"]', "utf-8")
    with pytest.raises(UserError, match="Did you mean 'noun'"):
        run_on(tmp_path, GRADED, patterns=tmp_path / "mine.toml")
    assert not (tmp_path / "wh" / "sentences").exists()


def test_two_lemma_sets_with_one_id_stop_the_run(tmp_path, monkeypatch):
    find = Matcher.find
    monkeypatch.setattr(Matcher, "find", lambda *given: (found := find(*given))._replace(key=found.key * 0))
    with pytest.raises(UserError, match="same id"):
        run_on(tmp_path, [*phrase("lisna/lisan", "uš/", "Nom"), *phrase("zračna/zračan", "luka/", "Nom")], ONLY)


def test_more_candidates_than_a_key_can_number_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(frequent, "MOST_CANDIDATES", 3)
    with pytest.raises(UserError, match="min_count=1 leaves over 3 candidates"):
        run_on(tmp_path, CROATIAN, ONLY, min_count=1)


def test_too_long_a_list_is_refused_before_any_work(tmp_path):
    (tmp_path / "list.txt").write_text("".join(f"a{number} b\n" for number in range(MOST_LISTED + 1)), "utf-8")
    with pytest.raises(UserError, match="140,001 expressions are listed"):
        run_on(tmp_path, GRADED, ONLY, candidates=tmp_path / "list.txt")
    assert not (tmp_path / "wh" / "sentences").exists()
