"""New test items, made as the thesis made its own: typical phrases of chosen verbs, and corrupted copies."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from plfcore.composition.composer import Composer
from plfcore.composition.trees import ANVAN, POS_OF_ROLE
from plfcore.errors import UserError
from plfcore.evaluation.gold import POSITIONS, Typed
from plfcore.plausibility.judgement import COMMONEST, MOST_CORRUPTED
from plfcore.space.phrases import Functor, Phrase
from plfcore.spelling import canonical
from plfcore.tables.counts import PHRASES
from plfcore.warehouse.snapshot import Snapshot

#: The right answer must beat this many random ones.
RIVALS = 3

_ROLES = {"AN": "AN", "SV": "NV", "VO": "VN", "NN": "NN"}


class Item(NamedTuple):
    phrase: str
    original: str
    corrupted: int  #: how many words were replaced
    positions: str  #: which, such as "A1 V"


def typed(phrase: Phrase) -> Typed:
    return Typed(str(phrase), _ROLES[phrase.relation])


def is_typable(lemma: str) -> bool:
    """Whether a lemma reads back as one word in a typed phrase."""
    return lemma.split() == [lemma] and "/" not in lemma


def make_items(
    snapshot: Snapshot, composer: Composer, verbs: Sequence[str], per_verb: int = 3, copies: int = 4, seed: int = 0
) -> list[Item]:
    """For each verb, its commonest subjects and objects, each with its commonest adjective; then corrupted copies.

    The copies of a phrase have one, two, three and four words replaced, in turn.
    """
    space, random = composer.space, np.random.default_rng(seed)
    pools = {
        role: [space.lemmas[row] for row in space.commonest(pos, COMMONEST) if is_typable(space.lemmas[row])]
        for role, pos in POS_OF_ROLE.items()
    }
    items = []
    for verb in dict.fromkeys(map(canonical, verbs)):
        if space.row(verb, "VERB") is None:
            raise UserError(space.why_unknown(f"{verb}/VERB"))
        for words in _typical_phrases(snapshot, composer, verb, per_verb):
            original = " ".join(words)
            items.append(Item(original, original, 0, ""))
            for copy in range(copies):
                places = sorted(random.choice(len(words), copy % MOST_CORRUPTED + 1, replace=False))
                changed = list(words)
                for place in places:
                    others = [word for word in pools[ANVAN[place]] if word != words[place]]
                    if not others:
                        raise UserError(f"The corpus has no other word to put in place of {words[place]!r}.")
                    changed[place] = others[random.integers(len(others))]
                items.append(Item(" ".join(changed), original, len(places), " ".join(POSITIONS[p] for p in places)))
    return items


def _typical_phrases(snapshot: Snapshot, composer: Composer, verb: str, count: int) -> list[list[str]]:
    slots = [Functor("SV", verb), Functor("VO", verb)]
    arguments = composer.observed.arguments(slots)
    nouns = sorted({noun for slot in slots for noun in arguments[slot] if is_typable(noun)})
    rows = snapshot[PHRASES].read(["functor", "argument", "freq"], {"relation": ["AN"], "argument": nouns})
    rarest_first = rows.sort_by([("freq", "ascending"), ("functor", "descending")]).to_pylist()
    adjectives = {row["argument"]: row["functor"] for row in rarest_first if is_typable(row["functor"])}

    def ranked(freq: Mapping[str, int]) -> list[str]:
        return sorted(freq.keys() & adjectives.keys(), key=lambda noun: (-freq[noun], noun))

    subjects, objects = (ranked(arguments[slot]) for slot in slots)
    phrases = []
    for subject in subjects[:count]:
        if (noun := next((noun for noun in objects if noun != subject), None)) is not None:
            objects.remove(noun)
            phrases.append([adjectives[subject], subject, verb, adjectives[noun], noun])
    if not phrases:
        raise UserError(f"The corpus does not show {verb!r} with both a subject and an object. Choose another verb.")
    return phrases
