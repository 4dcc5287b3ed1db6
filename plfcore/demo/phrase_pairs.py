"""A test set for the synthetic corpus, scored by what its generator planted."""

import random

from plfcore.demo.corpus import planted_words

COLUMNS = ("a", "b", "score")
_PAIRS_A_SCORE = 40


def synthetic_pairs(seed: int = 0) -> list[tuple[str, str, int]]:
    """Pairs of a verb and its object. One point is for verbs of one frame, and one for objects of one class."""
    words, draws = planted_words(), random.Random(seed)
    phrases = [
        (verb.partition(":")[0], noun.partition(":")[0], number, name)
        for number, frame in enumerate(words["frames"])
        for verb in frame["verbs"].split()
        for name in frame["objects"]
        for noun in words["classes"][name]["nouns"].split()
    ]
    pairs: dict[int, set[tuple[str, str]]] = {score: set() for score in range(3)}
    while any(len(found) < _PAIRS_A_SCORE for found in pairs.values()):
        a, b = draws.sample(phrases, 2)
        found = pairs[(a[2] == b[2]) + (a[3] == b[3])]
        if a[:2] != b[:2] and len(found) < _PAIRS_A_SCORE:
            found.add((" ".join(a[:2]), " ".join(b[:2])))
    return sorted((a, b, score) for score, found in pairs.items() for a, b in found)
