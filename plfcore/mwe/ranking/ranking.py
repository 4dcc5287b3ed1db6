"""From the classifier's scores and the verdicts to the rows of the lexicon."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.mwe.classifiers.evidence import Evidence, joined
from plfcore.mwe.classifiers.model import Model
from plfcore.mwe.classifiers.scorer import probability
from plfcore.mwe.grammar.model import MAX_WORDS
from plfcore.mwe.labelling.labels import Label
from plfcore.mwe.ranking.doubts import FRAGMENT_SHARE, NEAR_MISS, doubt_weights, wraps_a_name
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.warehouse.stored import Between, StoredTable

SCORED = pa.schema(
    {
        "candidate_id": pa.int64(),
        "freq": pa.int64(),
        "score": pa.float64(),
        "lives_in": pa.int64(),
        "wraps_a_name": pa.bool_(),
    }
)
#: Keeps a model's score, and a share of it, apart from the 0 and 1 of a verdict.
_LEAST, _GREATEST = 1e-200, 1 - 1e-9
#: A fragment scores at most this share of the candidate that it lives in.
_UNDER = 0.99


def scored(evidence: Evidence, model: Model) -> pa.Table:
    """Each candidate on its own evidence."""
    log_odds = model.log_odds(evidence)
    score = np.clip(probability(log_odds + sum(doubt_weights(evidence, log_odds).values())), _LEAST, _GREATEST)
    longer = pc.if_else(evidence.number("longer_share") >= FRAGMENT_SHARE, evidence.rows["longer_id"], None)
    return pa.table([evidence.ids, evidence.rows["freq"], score, longer, wraps_a_name(evidence)], schema=SCORED)


def ranked(scores: pa.Table, judged: Mapping[int, Label], threshold: float) -> pa.Table:
    """The columns of the lexicon that depend on other candidates or on verdicts, for all rows of `SCORED`."""
    ids = scores["candidate_id"].combine_chunks()
    model_score = _with_fragments_lowered(scores)

    labels = list(judged.values())
    places = pc.index_in(ids, pa.array(list(judged), pa.int64()))
    verdict = pa.array([label.label for label in labels], pa.bool_()).take(places)
    score = pc.coalesce(verdict.cast(pa.float64()), pa.array(model_score)).to_numpy()
    rank = np.empty(len(ids), np.int32)
    rank[np.lexsort((ids.to_numpy(), -scores["freq"].to_numpy(), -model_score, -score))] = np.arange(1, len(ids) + 1)
    return pa.table(
        {
            "candidate_id": ids,
            "rank": rank,
            "score": score,
            "is_mwe": score >= threshold,
            "model_score": model_score,
            "verdict": verdict,
            "type": pa.array([label.type or None for label in labels], pa.string()).take(places),
            "corrected": pa.array([label.citation or None for label in labels], pa.string()).take(places),
        }
    )


def _with_fragments_lowered(scores: pa.Table) -> np.ndarray:
    """Hold each fragment under the candidate that it lives in, which may be a fragment itself."""
    longer = pc.fill_null(pc.index_in(scores["lives_in"], scores["candidate_id"]), -1).to_numpy()
    fragments = np.flatnonzero((longer >= 0) & ~scores["wraps_a_name"].to_numpy()[longer])
    held = scores["score"].to_numpy().copy()
    held[fragments] *= NEAR_MISS
    for _ in range(MAX_WORDS):
        held[fragments] = np.minimum(held[fragments], _UNDER * held[longer[fragments]])
    return held


@dataclass(frozen=True)
class LexiconSource:
    """The tables that give a ranked candidate its text."""

    candidates: StoredTable
    contexts: StoredTable

    def rows(self, ids: Between, ranks: pa.Table) -> pa.Table:
        """The rows of `mwe_lexicon` with these ids."""
        where = {"candidate_id": ids}
        names = [name for name in MWE_LEXICON.schema.names if name in self.candidates.table.schema.names]
        rows = joined(self.candidates.read(names, where), self.contexts.read(["candidate_id", "examples"], where))
        rows = joined(rows, ranks)
        citation = pc.coalesce(rows["corrected"], rows["citation"])
        return rows.drop_columns("citation").append_column("citation", citation).select(MWE_LEXICON.schema.names)
