"""The words and observed phrases nearest to a phrase."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.composition.composer import Composer
from plfcore.composition.models import Model
from plfcore.composition.trees import Parsed
from plfcore.errors import UserError
from plfcore.space.phrases import Phrase
from plfcore.space.vectors import column_vectors, has_vector, numbers
from plfcore.tables.space import PHRASE_VECTORS

Among = Literal["all", "words", "phrases"]

#: The vector of something rarer is a few context words, and so is near to whatever they are near to.
_WORD_FLOOR, _PHRASE_FLOOR = 20, 5
#: A small corpus lowers the floors, so that at least this many words can be neighbours.
_FEWEST_WORDS = 1000


class Neighbour(NamedTuple):
    neighbour: str
    kind: str  #: a word's part of speech or a phrase's relation
    freq: int
    similarity: float


def neighbours(
    composer: Composer,
    phrase: str | Parsed,
    model: str | Model = "default",
    limit: int | None = 10,
    among: Among = "all",
    min_freq: int | None = None,
) -> list[Neighbour]:
    """Nearest first, but for the words asked for and the phrases that hold them all.

    Without `min_freq`, words and phrases too rare to trust are left out too.
    """
    if among not in get_args(Among):
        raise UserError(f"Neighbours cannot be among {among!r}. Choose from {', '.join(get_args(Among))}.")
    parsed, space = composer.require(phrase), composer.space
    (vector,) = composer.compose([parsed], model)
    if not has_vector(vector):
        raise UserError(f"This model gives {parsed.text!r} no vector. Try --model add.")
    common = int(space.freq[:_FEWEST_WORDS].min())
    found: list[Neighbour] = []
    if among != "phrases":
        allowed = space.freq >= (min_freq or min(common, _WORD_FLOOR))
        allowed[[word.row for word in parsed.words if word.row is not None]] = False
        for row, cosine in _best(space.vectors @ vector, allowed, limit):
            found.append(Neighbour(space.lemmas[row], space.pos[row], int(space.freq[row]), cosine))
    if among != "words" and composer.sources.has_corpus:
        for part in composer.sources.snapshot[PHRASE_VECTORS].parts([*Phrase._fields, "freq", "vector"]):
            for rows in filter(len, part.to_batches()):
                found += _phrases(rows, parsed, vector, limit, min_freq or min(common, _PHRASE_FLOOR))
    return sorted(found, key=lambda neighbour: (-neighbour.similarity, neighbour))[:limit]


def _phrases(
    rows: pa.RecordBatch, asked: Parsed, vector: np.ndarray, limit: int | None, min_freq: int
) -> Iterator[Neighbour]:
    freq, holds_all = numbers(rows["freq"]), np.ones(len(rows), bool)
    for lemma in {word.lemma for word in asked.words}:
        holds_all &= np.asarray(pc.or_(pc.equal(rows["functor"], lemma), pc.equal(rows["argument"], lemma)))
    for row, cosine in _best(column_vectors(rows["vector"]) @ vector, ~holds_all & (freq >= min_freq), limit):
        phrase = Phrase(*(rows[name][row].as_py() for name in Phrase._fields))
        yield Neighbour(str(phrase), phrase.relation, int(freq[row]), cosine)


def _best(cosines: np.ndarray, allowed: np.ndarray, limit: int | None) -> list[tuple[int, float]]:
    rows = np.flatnonzero(allowed)
    rows = rows[np.argsort(-cosines[rows], kind="stable")[:limit]]
    return [(row, min(round(float(cosines[row]), 6), 1.0)) for row in rows.tolist()]
