"""The report's word sketches and its map of the vector space."""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import Any

import numpy as np
import pyarrow.compute as pc

from plfcore.query.sketch import COLUMNS, Selection, best_collocates
from plfcore.report.budget import within
from plfcore.space.vectors import column_vectors
from plfcore.tables.counts import VOCABULARY
from plfcore.tables.mwe import COLLOCATIONS
from plfcore.tables.space import WORD_VECTORS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between

_SKETCHES, _RELATIONS, _COLLOCATES = 1000, 16, 8
#: A common word's rows grow with the table, so the words read at once are this number over the table's rows.
_READ_BUDGET = 100_000_000
_MAP_WORDS, _FEWEST_MAP_WORDS, _NEIGHBOURS = 1500, 10, 12


def sketches(snapshot: Snapshot) -> list[dict[str, Any]] | None:
    """Of the commonest words."""
    return within("sketches", _sketches(snapshot)) if COLLOCATIONS in snapshot and VOCABULARY in snapshot else None


def _sketches(snapshot: Snapshot) -> Iterator[dict[str, Any]]:
    ranked = snapshot[VOCABULARY].read(["lemma", "pos", "freq"], {"rank": Between(1, _SKETCHES)}).to_pylist()
    words: dict[str, dict[str, Any]] = {}
    for word in ranked:
        same = words.setdefault(word["lemma"], word)
        if same is not word:
            same.update(pos=f"{same['pos']}, {word['pos']}", freq=same["freq"] + word["freq"])
    waiting, at_once = iter(words), min(1 + _READ_BUDGET // max(len(snapshot[COLLOCATIONS]), 1), 100)
    while lemmas := list(islice(waiting, at_once)):
        rows = snapshot[COLLOCATIONS].read(COLUMNS, {"headword": lemmas})
        for lemma in lemmas:
            best = best_collocates(rows.filter(pc.equal(rows["headword"], lemma)), Selection(limit=_COLLOCATES))
            groups = groupby(best.to_pylist(), lambda row: (row["relation"], row["relation_freq"]))
            relations = [
                {
                    "name": name,
                    "freq": freq,
                    "collocates": [
                        (row["collocate"], row["freq"], round(row["log_dice"], 1), row["form"]) for row in members
                    ],
                }
                for (name, freq), members in islice(groups, _RELATIONS)
            ]
            if relations:
                yield words[lemma] | {"relations": relations}


def vector_map(snapshot: Snapshot) -> list[dict[str, Any]] | None:
    """The commonest words, placed in the unit square by t-SNE, each with its nearest among them."""
    if WORD_VECTORS not in snapshot:
        return None
    rows = snapshot[WORD_VECTORS].read(["lemma", "pos", "freq", "vector"], {"rank": Between(1, _MAP_WORDS)})
    # Points name each other by their places, so the list is cut before they are filled in.
    widest = {"x": 0.1234, "y": 0.1234, "near": [(_MAP_WORDS, -0.12)] * _NEIGHBOURS}
    points = within("map", (word | widest for word in rows.drop_columns("vector").to_pylist()))
    if len(points) < _FEWEST_MAP_WORDS:
        return None
    vectors = column_vectors(rows["vector"])[: len(points)]
    cosines = vectors @ vectors.T
    places = _layout(cosines)
    np.fill_diagonal(cosines, -np.inf)
    nearest = np.argsort(-cosines, axis=1)[:, : min(_NEIGHBOURS, len(points) - 1)].tolist()
    for row, (point, (x, y)) in enumerate(zip(points, places.astype(float).round(4).tolist(), strict=True)):
        point.update(x=x, y=y, near=[(other, round(float(cosines[row, other]), 2)) for other in nearest[row]])
    return points


def _layout(cosines: np.ndarray) -> np.ndarray:
    from sklearn.manifold import TSNE

    perplexity = min(25, (len(cosines) - 1) / 3)
    tsne = TSNE(metric="precomputed", init="random", perplexity=perplexity, max_iter=500, angle=0.7, random_state=0)
    places = tsne.fit_transform(np.sqrt(np.maximum(1 - cosines, 0)))
    places -= places.min(axis=0)
    return places / np.maximum(places.max(axis=0), 1e-9)
