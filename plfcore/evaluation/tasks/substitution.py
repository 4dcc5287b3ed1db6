"""Is a phrase nearer to its copy with a human's substitute than to three copies with a random word?"""

import zlib

import numpy as np

from plfcore.composition.trees import ANVAN, POS_OF_ROLE
from plfcore.errors import UserError
from plfcore.evaluation.bench import Bench, pair_questions
from plfcore.evaluation.gold import POSITIONS, Substitute, Typed, read_substitutes
from plfcore.evaluation.items import RIVALS, is_typable
from plfcore.evaluation.results import BASELINE, Evaluation, compare
from plfcore.evaluation.statistics import mcnemar, mean
from plfcore.plausibility.judgement import COMMONEST
from plfcore.sheets.cells import Path

DRAWS = 10


def substitution(bench: Bench, path: Path) -> Evaluation:
    listed = read_substitutes(path)
    items = [item for item in listed if item.substitute != item.words[item.place]]
    if not items:
        raise UserError(f"Every substitute in {path} is the word that it replaces. Check the position column.")
    pools = {role: _pool(bench, pos) for role, pos in POS_OF_ROLE.items()}
    rivals = [_rivals(item, pools[ANVAN[item.place]], bench.seed) for item in items]
    changed = [
        _with(item, word) for item, words in zip(items, rivals, strict=True) for word in [item.substitute, *words]
    ]
    choices = 1 + DRAWS * RIVALS
    originals = [_with(item, item.words[item.place]) for item in items for _ in range(choices)]
    scores = bench.similarities(originals, changed)
    scores[f"{BASELINE}random"] = np.random.default_rng(bench.seed).random(len(changed))
    right = {name: share_right(values.reshape(len(items), choices)) for name, values in scores.items()}

    results = compare(right, None, {"accuracy": mean}, bench.seed, test=mcnemar)
    places = np.array([item.place for item in items])
    for place in np.unique(places):
        here = {name: values[places == place] for name, values in right.items()}
        results += compare(here, None, {"accuracy": mean}, bench.seed, POSITIONS[place], test=mcnemar)
    columns = {
        "phrase": [" ".join(item.words) for item in items],
        "position": [POSITIONS[item.place] for item in items],
        "substitute": [item.substitute for item in items],
        "rivals": [" ".join(words) for words in rivals],
    }
    notes = bench.word_notes(originals[::choices] + changed[::choices])
    if skipped := len(listed) - len(items):
        notes.append(f"Substitutes skipped because they equal their word: {skipped}.")
    return Evaluation(results, {**columns, **right}, notes, pair_questions(originals, changed))


def share_right(similarities: np.ndarray) -> np.ndarray:
    """The share of each item's draws that the substitute, in column 0, wins. A tie is lost.

    It is NaN unless the substitute and all its rivals have a score.
    """
    best_rival = similarities[:, 1:].reshape(len(similarities), DRAWS, RIVALS).max(axis=2)
    return np.where(np.isnan(similarities).any(axis=1), np.nan, (similarities[:, :1] > best_rival).mean(axis=1))


def _pool(bench: Bench, pos: str) -> list[str]:
    """The commonest words of a part of speech, less those that some imported vectors lack."""
    space = bench.composer.space
    lemmas = [space.lemmas[row] for row in space.commonest(pos, COMMONEST)]
    known = [lemma for lemma in lemmas if all(other.composer.space.rows(lemma) for other in bench.imported)]
    return [lemma for lemma in known if is_typable(lemma)]


def _rivals(item: Substitute, pool: list[str], seed: int) -> list[str]:
    """An item's rivals depend on the item and the seed, and not on the rest of the file."""
    others = [word for word in pool if word not in (item.substitute, item.words[item.place])]
    if len(others) < RIVALS:
        raise UserError(
            f"Only {len(others)} words can be rivals at {POSITIONS[item.place]}, and {RIVALS} are needed. "
            "Use a larger corpus, and imported vectors of its language."
        )
    random = np.random.default_rng([seed, zlib.crc32(repr(tuple(item)).encode())])
    return [others[place] for _ in range(DRAWS) for place in random.choice(len(others), RIVALS, replace=False)]


def _with(item: Substitute, word: str) -> Typed:
    """A substitute of several words leaves the shape to the parser."""
    text = " ".join([*item.words[: item.place], word, *item.words[item.place + 1 :]])
    return Typed(text, None if " " in word else ANVAN)
