"""The Universal Dependencies tags, labels and features that a block stores, and their codes.

The codes are part of the warehouse format: append to these lists, never reorder them.
"""

from enum import IntFlag
from typing import NamedTuple

import numpy as np

UPOS = (
    "X", "NOUN", "VERB", "ADJ", "ADV", "PROPN", "ADP", "AUX", "CCONJ", "DET", "INTJ", "NUM", "PART", "PRON",
    "PUNCT", "SCONJ", "SYM",
)  # fmt: skip
UPOS_CODE = {tag: code for code, tag in enumerate(UPOS)}

#: UPOS code to the code of a word's part of speech, in which PROPN is NOUN.
POS_OF_UPOS = np.array([UPOS_CODE["NOUN" if tag == "PROPN" else tag] for tag in UPOS], np.uint8)

#: The parts of speech that can enter the vocabulary.
CONTENT_POS = ("NOUN", "VERB", "ADJ")

#: Code 0 is a token with no arc. A subtype that is not listed is stored as its base label.
RELATIONS = (
    "_", "root", "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound", "conj",
    "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat", "goeswith", "iobj", "list",
    "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan", "parataxis", "punct", "reparandum", "vocative",
    "xcomp", "nsubj:pass", "aux:pass", "compound:prt", "nmod:poss",
)  # fmt: skip
RELATION_CODE = {label: code for code, label in enumerate(RELATIONS)}


def relation_codes(label: str) -> list[int]:
    """The codes that count as `label`: itself and its subtypes, except that a passive subject is no `nsubj`."""
    return [
        code
        for code, known in enumerate(RELATIONS)
        if known == label or (known.startswith(f"{label}:") and known != "nsubj:pass")
    ]


class Feature(NamedTuple):
    """A morphological feature packed into some bits of a type's `feats`. Value 0 is absent or unlisted."""

    shift: int
    values: tuple[str, ...]

    @property
    def mask(self) -> int:
        return ((1 << len(self.values).bit_length()) - 1) << self.shift

    def bits(self, value: str) -> int:
        """What `feats & mask` equals when the feature has this value."""
        return (self.values.index(value) + 1) << self.shift if value in self.values else 0


FEATURES = {
    "Case": Feature(
        0,
        (
            "Nom", "Gen", "Dat", "Acc", "Voc", "Loc", "Ins", "Abl", "Abs", "Erg", "Par", "Ess", "Tra", "Com", "Abe",
            "Ine", "Ill", "Ela", "Add", "Ade", "All", "Sup", "Sub", "Del", "Lat", "Tem", "Ter", "Cau", "Ben", "Dis",
            "Equ",
        ),
    ),
    "Number": Feature(5, ("Sing", "Plur", "Dual")),
    "Gender": Feature(7, ("Masc", "Fem", "Neut")),
    "VerbForm": Feature(9, ("Fin", "Inf", "Part", "Conv", "Ger", "Sup", "Vnoun")),
    "Degree": Feature(12, ("Pos", "Cmp", "Sup")),
    "Definite": Feature(14, ("Def", "Ind", "Cons")),
}  # fmt: skip


class Flag(IntFlag):
    """The yes-or-no bits of a type's `feats`."""

    FOREIGN = 1 << 16
    REFLEXIVE = 1 << 17
    NEGATIVE = 1 << 18
    POSSESSIVE = 1 << 19
    ORDINAL = 1 << 20
    #: On the user's stop list: it takes up a place, but enters no vocabulary, collocation or expression.
    STOP = 1 << 21


#: The features that are stored as one bit, each with the value that sets it.
FLAGS = {
    "Foreign": ("Yes", Flag.FOREIGN),
    "Reflex": ("Yes", Flag.REFLEXIVE),
    "Poss": ("Yes", Flag.POSSESSIVE),
    "Polarity": ("Neg", Flag.NEGATIVE),
    "NumType": ("Ord", Flag.ORDINAL),
}
