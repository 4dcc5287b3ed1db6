"""The notation for one word of a pattern, such as `NOUN|PROPN obj>1 Case!=Nom`."""

import re
from collections.abc import Collection, Mapping, Sequence

from plfcore.corpus.tags import FEATURES, FLAGS, RELATION_CODE, UPOS, UPOS_CODE, relation_codes
from plfcore.errors import UserError, did_you_mean
from plfcore.mwe.grammar.model import Choice, TypeTest, Word
from plfcore.spelling import canonical

ROLES = ("head", "marker", "before", "after", "capital", "nominative", "agrees", "as-lemma")


def known(typed: str, names: Collection[str], what: str) -> str:
    """The name that was typed, in any letter case."""
    for name in names:
        if name.lower() == typed.lower():
            return name
    hint = did_you_mean(typed.lower(), map(str.lower, names)) or f" Choose from: {', '.join(names)}."
    raise UserError(f"There is no {what} {typed!r}.{hint}")


def parse_word(text: str, lists: Mapping[str, Sequence[str]]) -> Word:
    first, *parts = re.sub(r"\s*(!=|[=>|])\s*", r"\1", text).split() or [""]
    tags = list(UPOS) if first == "*" else [known(tag, UPOS, "tag") for tag in first.split("|")]
    parent, relations, without = None, frozenset[int](), frozenset[int]()
    lemmas, features, roles = [], [], set()
    for part in parts:
        if test := re.fullmatch(r"(\w+)(!?=)(.+)", part):
            name = known(test[1], ["lemma", "without", *FEATURES, *FLAGS], "test")
            negated, values = test[2] == "!=", test[3].split("|")
            if name == "lemma":
                lemmas.append(Choice(_lemmas(values, lists), negated))
            elif name != "without":
                mask, bits = _feature(name, values)
                features.append((mask, Choice(bits, negated)))
            elif negated:
                raise UserError("`without` takes `=`, as in without=case.")
            else:
                without |= _relations(values)
        elif arc := re.fullmatch(r"(.+)>(\d+)", part):
            if parent is not None:
                raise UserError("A word has one arc. Give a choice of labels as in obj|iobj>1.")
            parent, relations = int(arc[2]) - 1, _relations(arc[1].split("|"))
        elif part.lower() in RELATION_CODE:
            raise UserError(f"An arc names the word that it depends on, as in {part}>1.")
        else:
            roles.add(known(part, ROLES, "role"))
    type_test = TypeTest(frozenset(UPOS_CODE[tag] for tag in tags), tuple(lemmas), tuple(features), "capital" in roles)
    return Word(type_test, "NOUN" if tags[0] == "PROPN" else tags[0], parent, relations, without, frozenset(roles))


def _lemmas(values: Sequence[str], lists: Mapping[str, Sequence[str]]) -> frozenset[str]:
    named = (lists[known(value[1:], lists, "list")] if value.startswith("@") else [value] for value in values)
    return frozenset(canonical(lemma) for lemmas in named for lemma in lemmas)


def _relations(labels: Sequence[str]) -> frozenset[int]:
    return frozenset(code for label in labels for code in relation_codes(known(label, RELATION_CODE, "arc label")))


def _feature(name: str, values: Sequence[str]) -> tuple[int, frozenset[int]]:
    if name in FLAGS:
        only, flag = FLAGS[name]
        known("|".join(values), [only], f"{name} value")
        return int(flag), frozenset([int(flag)])
    feature = FEATURES[name]
    return feature.mask, frozenset(feature.bits(known(value, feature.values, f"{name} value")) for value in values)
