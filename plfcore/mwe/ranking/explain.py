"""Why a candidate has its score."""

from dataclasses import dataclass
from itertools import permutations, product, repeat
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.strings import lower
from plfcore.errors import UserError
from plfcore.mwe.classifiers.evidence import Evidence, EvidenceStore
from plfcore.mwe.classifiers.model import Model
from plfcore.mwe.classifiers.scorer import logit
from plfcore.mwe.grammar.model import MAX_WORDS
from plfcore.mwe.labelling.matching import lemma_readings
from plfcore.mwe.ranking import listing
from plfcore.mwe.ranking.doubts import DOUBTS, doubt_weights
from plfcore.mwe.ranking.ranking import scored
from plfcore.mwe.twins import cited_twins
from plfcore.spelling import canonical
from plfcore.tables.counts import FORMS
from plfcore.tables.lexicon import MWE_LEXICON, MWE_MODEL
from plfcore.tables.mwe import MWE_CANDIDATES, NGRAM_CONTEXTS
from plfcore.warehouse.snapshot import Snapshot

_MOST_READINGS = 8

#: A feature, its value, its weight in log odds, and what it means.
Weight = tuple[str, str, float, str]


@dataclass(frozen=True)
class Explanation:
    row: dict[str, Any]  #: of the lexicon, with its `examples`
    classifier: str
    weights: pa.Table  #: feature, value, weight and meaning; the weights add up to the log odds of `model_score`
    forms: pa.Table  #: form and freq
    contexts: pa.Table  #: place (before, after or window), lemma and freq


def run_model(snapshot: Snapshot) -> Model:
    """The model that scored a run's lexicon."""
    return Model.from_json(snapshot[MWE_MODEL].read(["model"])["model"][0].as_py(), f"The model of run {snapshot.run}")


def explain(snapshot: Snapshot, phrase: str) -> Explanation:
    row, model = find_row(snapshot, phrase), run_model(snapshot)
    evidence = EvidenceStore.of(snapshot).read([row["candidate_id"]])
    (weights,) = weight_rows(model, evidence)
    own = scored(evidence, model).to_pylist()[0]
    if own["lives_in"] is not None and (held := logit(row["model_score"]) - logit(own["score"])) < -1e-3:
        longer = snapshot[MWE_CANDIDATES].read(["citation"], {"candidate_id": [own["lives_in"]]})["citation"][0]
        weights.append(("fragment", longer.as_py(), float(held), "It lives inside this longer candidate"))
    weights.sort(key=lambda weight: (weight[0] != "base", -abs(weight[2])))

    (seen,) = snapshot[NGRAM_CONTEXTS].read(where={"candidate_id": [row["candidate_id"]]}).to_pylist()
    contexts = [
        {"place": place, "lemma": lemma, "freq": freq}
        for place in ("before", "after", "window")
        for lemma, freq in zip(seen[place] or (), seen[f"{place}_counts"] or (), strict=True)
    ]
    return Explanation(
        row,
        model.classifier,
        pa.table(list(zip(*weights, strict=True)), names=["feature", "value", "weight", "meaning"]),
        pa.table({"form": seen["forms"] or [], "freq": seen["forms_counts"] or []}),
        pa.Table.from_pylist(contexts, pa.schema({"place": pa.string(), "lemma": pa.string(), "freq": pa.int64()})),
    )


def weight_rows(model: Model, evidence: Evidence) -> list[list[Weight]]:
    """Each candidate's weights on its own evidence, the base first."""
    meanings, values, weights = model.scorer.meanings, model.scorer.values(evidence), model.scorer.weights(evidence)
    doubts = doubt_weights(evidence, model.log_odds(evidence))
    features = [zip(repeat(name), values[name], w.tolist(), repeat(meanings[name])) for name, w in weights.items()]
    features += [zip(repeat(name), repeat(""), w.tolist(), repeat(DOUBTS[name].meaning)) for name, w in doubts.items()]
    base = ("base", "", model.base, "The log odds before any evidence")
    return [[base, *(w for w in row if w[2] or w[0] not in doubts)] for row in zip(*features, strict=True)]


def find_row(snapshot: Snapshot, phrase: str) -> dict[str, Any]:
    """The lexicon's row for some lemmas or inflected words, in any order."""
    words = canonical(phrase).split()
    if len(words) < 2:
        raise UserError(
            f"A candidate has two words or more. To see those with one word: plf mwe list --word {phrase!r}"
        )
    readings = lemma_readings([words], snapshot[FORMS])[0][:_MOST_READINGS] if len(words) <= MAX_WORDS else []
    spelt = listing.spellings(snapshot, [lemma for reading in readings for lemma in reading])
    preference: dict[str, int] = {}
    for number, reading in enumerate(readings):
        for respelt in product(*(spelt[lemma] for lemma in reading)):
            for order in permutations(respelt):
                preference.setdefault(" ".join(order), number)
    found = snapshot[MWE_LEXICON].read(where={"lemmas": preference.keys()}).to_pylist()
    found = found or _cited(snapshot, " ".join(words))
    if not found and len(words) > MAX_WORDS:
        raise UserError(f"{phrase!r} is not a candidate: a candidate has at most {MAX_WORDS} words.")
    if not found:
        raise UserError(
            f"{phrase!r} is not a candidate: no pattern matches it often enough. `plf mwe list --word {words[-1]}` "
            "shows those that are, and a run with it in mwe.verdicts or mwe.labels keeps it."
        )
    row = min(found, key=lambda row: (row["freq"] == 0, preference.get(row["lemmas"], 0), row["rank"]))
    main = cited_twins(snapshot, [row["candidate_id"]]).get((row["candidate_id"], " ".join(words)))
    return row if main is None else snapshot[MWE_LEXICON].read(where={"candidate_id": [main]}).to_pylist()[0]


def _cited(snapshot: Snapshot, text: str) -> list[dict[str, Any]]:
    """A citation form need not occur in the corpus, and a lexicographer's may have other words."""
    rows = snapshot[MWE_LEXICON].read(["rank", "citation"])
    ranks = rows.filter(pc.equal(lower(rows["citation"]), text))["rank"].to_pylist()
    return snapshot[MWE_LEXICON].read(where={"rank": ranks}).to_pylist()
