"""What gets composed: a tree of content words."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from plfcore.space.phrases import Phrase

#: The most words in a typed phrase, and the greatest depth of a sentence's tree.
MAX_WORDS = 200
#: A role is a letter that gives a word's place in a phrase.
POS_OF_ROLE = {pos[0]: pos for pos in ("ADJ", "NOUN", "VERB")}
#: The roles of an adjective-noun-verb-adjective-noun phrase.
ANVAN = "ANVAN"


class Word(NamedTuple):
    lemma: str
    pos: str  #: NOUN, VERB or ADJ
    row: int | None  #: in the space; None when it has no vector


class Tree(NamedTuple):
    #: The head: several words when functors are coordinated, and none for a function word.
    words: tuple[Word, ...]
    #: A noun's adjectives (AN) and modifying nouns (NN), nearest first.
    modifiers: tuple[tuple[str, "Tree"], ...] = ()
    #: A verb's subject (SV) and object (VO), in that order.
    arguments: tuple[tuple[str, "Tree"], ...] = ()
    others: tuple["Tree", ...] = ()

    def links(self) -> Iterator[Phrase]:
        """The two-word phrases in the tree, whether or not their words have vectors."""
        for relation, modifier in self.modifiers:
            yield from (Phrase(relation, f.lemma, a.lemma) for f in modifier.words for a in self.words)
            yield from modifier.links()
        for relation, argument in self.arguments:
            yield from (Phrase(relation, f.lemma, a.lemma) for f in self.words for a in argument.words)
            yield from argument.links()
        for other in self.others:
            yield from other.links()


@dataclass(frozen=True)
class Parsed:
    """A phrase or a sentence, ready to compose."""

    text: str
    tree: Tree
    words: tuple[Word, ...]  #: the content words, in the text's order
    unknown: tuple[str, ...]  #: those that have no vector, as typed
    #: True of a sentence. A phrase with an unknown word has no vector.
    skips_unknown: bool = False
    #: The typed words that were read as another lemma, each with that lemma.
    respelt: tuple[tuple[str, str], ...] = ()
