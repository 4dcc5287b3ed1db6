"""A seeded generator of parsed Croatian sentences, with planted word classes and expressions."""

import random
import tomllib
from collections.abc import Iterator, Sequence
from importlib.resources import files
from typing import Any

from plfcore.demo import morphology
from plfcore.demo.morphology import Token

SENTENCES = 12_000
_SENTENCES_A_DOCUMENT = 30
_MODALS = ("morati:mora", "željeti:želi", "moći:može")
_ADVERBS = ("danas", "često", "rijetko", "opet", "uvijek", "sada")


def planted_words() -> dict[str, Any]:
    """The word classes, the verbs' frames and the expressions."""
    return tomllib.loads((files("plfcore.demo") / "data" / "croatian.toml").read_text("utf-8"))


class _Writer:
    def __init__(self, seed: int) -> None:
        self._random = random.Random(seed)
        self._words = planted_words()

    def _chance(self, share: float) -> bool:
        return self._random.random() < share

    def _pick(self, entries: str) -> str:
        """Earlier entries are commoner."""
        choices = entries.split()
        return self._random.choices(choices, [1 / (rank + 3) for rank in range(len(choices))])[0]

    def _inflect(
        self, adjective: str | None, noun: str, case: str, verb: Token, relation: str, preposition: str | None
    ) -> list[Token]:
        head = morphology.noun(noun, case).under(verb, "obl" if preposition else relation)
        phrase = [morphology.adjective(adjective, noun, case).under(head, "amod"), head] if adjective else [head]
        if preposition:
            phrase.insert(0, Token(preposition, preposition, "ADP", f"Case={case}").under(head, "case"))
        return phrase

    def _noun_phrase(
        self, classes: Sequence[str], case: str, verb: Token, relation: str, preposition: str | None = None
    ) -> list[Token]:
        name = self._random.choice(classes)
        terms = [term["words"] for term in self._words["terms"] if term["class"] == name]
        if terms and self._chance(0.07):
            adjective, noun = self._random.choice(terms).split()
        else:
            noun = self._pick(self._words["classes"][name]["nouns"])
            adjective = self._pick(self._words["classes"][name]["adjectives"]) if self._chance(0.55) else None
        return self._inflect(adjective, noun, case, verb, relation, preposition)

    def _free_predicate(self, infinitive: bool) -> tuple[Sequence[str], Token, list[Token]]:
        frame = self._random.choice(self._words["frames"])
        verb = morphology.verb(self._pick(frame["verbs"]), infinitive)
        rest = self._noun_phrase(frame["objects"], "Acc", verb, "obj")
        if self._chance(0.4):
            rest += self._noun_phrase(frame["places"], "Loc", verb, "obl", "u")
        return frame["subjects"], verb, rest

    def _idiom(self, infinitive: bool) -> tuple[Sequence[str], Token, list[Token]]:
        idiom = self._random.choice(self._words["idioms"])
        verb, free = morphology.verb(idiom["verb"], infinitive), idiom["free"]
        fixed = self._inflect(None, idiom["noun"], idiom["case"], verb, "obj", idiom.get("preposition"))
        other = self._noun_phrase(free["classes"], free["case"], verb, "obj", free.get("preposition"))
        return ["person"], verb, other + fixed if "preposition" in idiom and self._chance(0.3) else fixed + other

    def sentence(self) -> list[Token]:
        modal = [morphology.verb(self._random.choice(_MODALS))] if self._chance(0.2) else []
        subjects, verb, rest = (self._idiom if self._chance(0.07) else self._free_predicate)(bool(modal))
        root = verb.under(modal[0], "xcomp").head if modal else verb
        assert root is not None
        adverb = self._random.choice(_ADVERBS)
        adverbs = [Token(adverb, adverb, "ADV").under(root, "advmod")] if self._chance(0.25) else []
        subject = self._noun_phrase(subjects, "Nom", root, "nsubj")
        return [*subject, *adverbs, *modal, verb, *rest, Token(".", ".", "PUNCT").under(root, "punct")]


def _lines(tokens: list[Token]) -> Iterator[str]:
    for number, token in enumerate(tokens, 1):
        form = token.form.capitalize() if number == 1 else token.form
        head = tokens.index(token.head) + 1 if token.head else 0
        misc = "SpaceAfter=No" if number == len(tokens) - 1 else "_"
        yield f"{number}\t{form}\t{token.lemma}\t{token.upos}\t_\t{token.feats}\t{head}\t{token.relation}\t_\t{misc}\n"


def synthetic_conllu(sentences: int = SENTENCES, seed: int = 0) -> str:
    """The corpus as CoNLL-U. The same arguments always give the same text."""
    writer, parts = _Writer(seed), []
    for number in range(sentences):
        if number % _SENTENCES_A_DOCUMENT == 0:
            parts.append(f"# newdoc id = synthetic-{seed}-{number // _SENTENCES_A_DOCUMENT + 1}\n")
        parts += [*_lines(writer.sentence()), "\n"]
    return "".join(parts)
