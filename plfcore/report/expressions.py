"""The report's share of the lexicon, with each entry's evidence, and the classifier that scored it."""

from collections import Counter
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow.compute as pc

from plfcore.mwe.classifiers.evidence import Evidence, EvidenceStore
from plfcore.mwe.classifiers.features import FEATURES
from plfcore.mwe.classifiers.model import Model
from plfcore.mwe.classifiers.network import CLASS, THESIS_EDGES
from plfcore.mwe.ranking.explain import run_model, weight_rows
from plfcore.report.budget import within
from plfcore.tables.lexicon import MWE_LEXICON, MWE_MODEL
from plfcore.tables.mwe import NGRAM_CONTEXTS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between

_BEST, _COMMONEST, _OF_A_PATTERN = 2000, 1500, 25
_SAMPLE, _IMPORTANT = 2000, 12
_EXAMPLES, _FORMS, _WEIGHTS, _SCORE_BINS, _PATTERNS = 3, 4, 6, 20, 12
_COLUMNS = (
    "rank", "candidate_id", "citation", "lemmas", "pattern", "freq", "doc_freq", "log_dice", "score", "is_mwe",
    "verdict", "type", "examples",
)  # fmt: skip
#: The columns of evidence that read well as a bar from 0 to 1. Of a value for each word, the mean is shown.
_EVIDENCE = {
    "unbroken_share": "Words side by side",
    "reordered_share": "In another order",
    "form_repeat": "Keeps one form",
    "caps_shares": "Capitalised",
    "fossil_shares": "Its words occur only in it",
    "comp_add": "Used as its words are",
}


def lexicon(snapshot: Snapshot) -> dict[str, Any] | None:
    if MWE_LEXICON not in snapshot:
        return None
    meanings: dict[str, str] = {}
    entries = within("entries", _entries(snapshot, _chosen_ranks(snapshot), meanings))
    about = {"candidates": len(snapshot[MWE_LEXICON]), "evidence": list(_EVIDENCE.values()), "meanings": meanings}
    return about | {"entries": entries}


def _chosen_ranks(snapshot: Snapshot) -> list[int]:
    """The best candidates, the commonest expressions and each pattern's best, in turn, so that a cut list has all."""
    rows = snapshot[MWE_LEXICON].read(["rank", "freq", "pattern", "is_mwe"]).sort_by("rank")
    commonest = rows.filter(rows["is_mwe"]).sort_by([("freq", "descending")])
    lists = [rows["rank"][:_BEST], commonest["rank"][:_COMMONEST]]
    lists += [rows["rank"].filter(pc.equal(rows["pattern"], name))[:_OF_A_PATTERN] for name in rows["pattern"].unique()]
    return list(
        dict.fromkeys(rank for _, rank in sorted(pair for ranks in lists for pair in enumerate(ranks.to_pylist())))
    )


def _entries(snapshot: Snapshot, ranks: list[int], meanings: dict[str, str]) -> Iterator[dict[str, Any]]:
    """The meaning of each feature that an entry names is added to `meanings`."""
    if not ranks:
        return
    rows = {row["rank"]: row for row in snapshot[MWE_LEXICON].read(_COLUMNS, {"rank": ranks}).to_pylist()}
    ids = [row["candidate_id"] for row in rows.values()]
    contexts = snapshot[NGRAM_CONTEXTS].read(["candidate_id", "forms", "forms_counts"], {"candidate_id": ids})
    forms = {
        row["candidate_id"]: list(zip(row["forms"] or (), row["forms_counts"] or (), strict=True))[:_FORMS]
        for row in contexts.to_pylist()
    }
    evidence = EvidenceStore.of(snapshot).read(ids)
    place = {id_: number for number, id_ in enumerate(evidence.ids.tolist())}
    shown, weights = _shown_evidence(evidence), weight_rows(run_model(snapshot), evidence)
    for rank in ranks:
        row = rows[rank]
        id_ = row.pop("candidate_id")
        heaviest = sorted(weights[place[id_]][1:], key=lambda weight: -abs(weight[2]))[:_WEIGHTS]
        meanings.update((name, meaning) for name, _, _, meaning in heaviest)
        yield row | {
            "citation": row["citation"] or row["lemmas"],
            "examples": (row["examples"] or [])[:_EXAMPLES],
            "forms": forms.get(id_, []),
            "evidence": shown[place[id_]],
            "weights": [(name, value, round(weight, 1)) for name, value, weight, _ in heaviest if abs(weight) >= 0.05],
        }


def _shown_evidence(evidence: Evidence) -> list[list[float | None]]:
    def share(value: float | list[float | None] | None) -> float | None:
        known = [item for item in (value if isinstance(value, list) else [value]) if item is not None]
        return round(sum(known) / len(known), 2) if known else None

    return [[share(value) for value in row.values()] for row in evidence.rows.select(list(_EVIDENCE)).to_pylist()]


def classifier(snapshot: Snapshot) -> dict[str, Any] | None:
    if MWE_LEXICON not in snapshot:
        return None
    model = run_model(snapshot)
    rows = snapshot[MWE_LEXICON].read(["candidate_id", "pattern", "score", "is_mwe"])
    totals = rows.group_by("pattern", use_threads=False).aggregate([("is_mwe", "sum"), ("is_mwe", "count")])
    patterns = totals.sort_by([("is_mwe_sum", "descending"), ("pattern", "ascending")])[:_PATTERNS]
    return {
        "name": model.classifier,
        "is_default": snapshot[MWE_MODEL].read(["source"])["source"].to_pylist() == ["default"],
        "positives": model.positives,
        "negatives": model.negatives,
        "threshold": snapshot.settings["mwe.threshold"],
        "expressions": pc.sum(rows["is_mwe"]).as_py() or 0,
        "is_network": bool(model.edges),
        "edges": model.edges or [*((CLASS, name) for name in FEATURES["thesis"]), *THESIS_EDGES],
        "importance": _importance(snapshot, model, rows["candidate_id"].to_numpy()),
        "features": {name: feature.meaning for name, feature in FEATURES["thesis"].items()}
        | (model.scorer.meanings if model.edges else {}),
        "scores": np.histogram(rows["score"].to_numpy(), _SCORE_BINS, (0, 1))[0].tolist(),
        "patterns": within("patterns", zip(*patterns.to_pydict().values(), strict=True)),
    }


def _importance(snapshot: Snapshot, model: Model, ids: np.ndarray) -> list[tuple[str, str, float]]:
    """The features of greatest mean absolute weight. Ids are hashes, so the lowest are a random sample."""
    if not len(ids):
        return []
    sample = np.sort(ids)[:_SAMPLE].tolist()
    totals: Counter[tuple[str, str]] = Counter()
    for weights in weight_rows(model, EvidenceStore.of(snapshot).read(Between(sample[0], sample[-1]))):
        totals.update({(name, meaning): abs(weight) for name, _, weight, meaning in weights[1:]})
    return [(name, meaning, total / len(sample)) for (name, meaning), total in totals.most_common(_IMPORTANT)]
