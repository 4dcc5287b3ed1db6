"""How well a candidate's contexts follow from its words."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.composition.models.base import Argument
from plfcore.composition.models.lexical import Plf
from plfcore.mwe.semantics.words import by_role, tagged
from plfcore.space.phrases import FUNCTOR_POS, Functor
from plfcore.space.vectors import cosines, has_vector
from plfcore.space.words import Space
from plfcore.warehouse.stored import Between, StoredTable


def each_word(vectors: np.ndarray, rows: np.ndarray, space: Space) -> np.ndarray:
    """The cosine of each candidate's unit vector with each of its words, which are rows of the space or -1."""
    similarity = np.full(rows.shape, np.nan)
    usable = has_vector(vectors)
    for place, column in enumerate(rows.T):
        known = np.flatnonzero((column >= 0) & usable)
        similarity[known, place] = np.einsum("ij,ij->i", vectors[known], space.vectors[column[known]])
    return similarity


def against_words(observed: np.ndarray, rows: np.ndarray, space: Space) -> dict[str, np.ndarray]:
    """The cosines that need only word vectors."""
    total = np.zeros_like(observed)
    for column in rows.T:
        total[column >= 0] += space.vectors[column[column >= 0]]
    words = (rows >= 0).sum(axis=1)
    # The squared length of a sum of n unit vectors is n plus the cosines of all their ordered pairs.
    pairs = np.where(words > 1, words * (words - 1), np.nan)
    return {
        "comp_add": cosines(observed, total),
        **by_role("comp", each_word(observed, rows, space)),
        "word_similarity": (np.einsum("ij,ij->i", total, total) - words) / pairs,
    }


def against_plf(
    observed: np.ndarray, functor: np.ndarray, argument: np.ndarray, relations: np.ndarray, space: Space, plf: Plf
) -> np.ndarray:
    """The cosine with the composed vector, for each candidate that has a relation."""
    similarity = np.full(len(observed), np.nan)
    related = np.flatnonzero(relations != "")
    pairs = set(zip(relations[related].tolist(), functor[related].tolist(), strict=True))
    # One read for all relations, whose matrices share the table's row groups.
    wanted = [Functor(relation, space.lemmas[row]) for relation, row in pairs]
    held = plf.with_matrices(dict.fromkeys(wanted) | plf.matrices(wanted))
    for relation in FUNCTOR_POS:
        if len(own := np.flatnonzero(relations == relation)):
            lemmas = [(space.lemmas[row],) for row in functor[own].tolist()]
            vectors = space.vectors[argument[own]]
            nouns = Argument(relation, lemmas, vectors, vectors)
            similarity[own] = cosines(observed[own], held.apply(space.vectors[functor[own]], [nouns]))
    return similarity


def phrase_relations(functor: np.ndarray, argument: np.ndarray, space: Space, phrases: StoredTable) -> np.ndarray:
    """The commonest relation that joins each pair of rows in `phrases`; empty for none, and for a row of -1."""
    relations = np.full(len(functor), "", object)
    pairs = np.flatnonzero(functor >= 0)
    if not len(pairs):
        return relations
    lemmas, pos = pa.array(space.lemmas), pa.array(space.pos)
    wanted = [lemmas.take(functor[pairs]), pos.take(functor[pairs]), lemmas.take(argument[pairs])]
    span = Between(pc.min(wanted[0]).as_py(), pc.max(wanted[0]).as_py())
    rows = phrases.read(["relation", "functor", "argument", "freq"], {"functor": span})
    rows = rows.sort_by([("freq", "descending"), ("relation", "ascending")])
    tags = pa.array(FUNCTOR_POS.values()).take(pc.index_in(rows["relation"], pa.array(FUNCTOR_POS.keys())))
    found = pc.index_in(tagged(*wanted), tagged(rows["functor"], tags, rows["argument"]))
    relations[pairs] = pc.fill_null(rows["relation"].take(found), "").to_numpy()
    return relations
