"""`mwe_lexicon` and `mwe_model`."""

import numpy as np

from plfcore.mwe.classifiers.evidence import EVIDENCE_TABLES, EvidenceStore, id_slices
from plfcore.mwe.classifiers.model import Model, default_model
from plfcore.mwe.classifiers.training import TooFewLabels, labelled, require_enough, train
from plfcore.mwe.grammar.model import MAX_WORDS
from plfcore.mwe.judged import MATCHING_TABLES, by_candidate, overridden
from plfcore.mwe.labelling.labels import Label, left_out, read_labels
from plfcore.mwe.ranking.ranking import SCORED, LexiconSource, ranked, scored
from plfcore.settings import MweSettings, Settings
from plfcore.tables.lexicon import MWE_LEXICON, MWE_MODEL
from plfcore.tables.mwe import MWE_CANDIDATES, NGRAM_CONTEXTS
from plfjobs.pipeline.stage import Context, Outcome, Stage


def survey(settings: Settings, *_: object) -> None:
    """Read the user's files, so that a mistake in one stops the run before it starts."""
    for path in filter(None, (settings.mwe.labels, settings.mwe.verdicts)):
        read_labels(path)
    if settings.mwe.model:
        Model.load(settings.mwe.model)


def build(context: Context) -> Outcome:
    engine, inputs, settings = context.engine, context.inputs, context.settings.mwe
    labels, verdicts = (by_candidate(read_labels(p), inputs) if p else {} for p in (settings.labels, settings.verdicts))
    store = EvidenceStore.of(inputs)
    judged = overridden(labels, verdicts)
    model, source, notes = _choose_model(settings, store, {id_: judged[id_] for id_ in labels})
    model = model.with_prior(settings.prior)

    slices = id_slices(len(store))
    scores = engine.collect(engine.map(slices, lambda ids: [scored(store.read(ids), model)], SCORED))
    ranks = ranked(scores, judged, settings.threshold)
    shared, texts = engine.share(ranks), LexiconSource(inputs[MWE_CANDIDATES], inputs[NGRAM_CONTEXTS])
    engine.write(MWE_LEXICON, engine.map(slices, lambda ids: [texts.rows(ids, shared.value)], MWE_LEXICON.schema))
    engine.write(
        MWE_MODEL, MWE_MODEL.rows(classifier=[model.classifier], source=[source], model=[model.model_dump_json()])
    )
    facts = {"expressions": int(ranks["is_mwe"].to_numpy().sum()), "judged": len(ranks) - ranks["verdict"].null_count}
    if settings.verdicts and all(label.label is None for label in verdicts.values()):
        notes.append(f"{settings.verdicts} holds no verdict. Fill in its label column to give some.")
    is_candidate = np.isin(list(judged), ranks["candidate_id"].to_numpy()) if judged else ()
    absent = [label for label, found in zip(judged.values(), is_candidate, strict=True) if not found]
    if unexplained := [label for label in absent if len(label.words) <= MAX_WORDS]:  # `mwe_listed` names the others.
        notes.append(left_out(unexplained, "they are no candidates of this run"))
    return Outcome(facts, notes)


def _choose_model(
    settings: MweSettings, store: EvidenceStore, labels: dict[int, Label]
) -> tuple[Model, str, list[str]]:
    """The model, where it came from, and what the user should know of it."""
    if settings.model:
        unused = "mwe.model scores the candidates, so mwe.labels only gives verdicts. To train, add --set mwe.model="
        return Model.load(settings.model), "file", [unused] if settings.labels else []
    if not settings.labels:
        return default_model(), "default", []
    data = labelled(store, labels)
    try:
        model = train(require_enough(data), settings.classifier, settings.features)
    except TooFewLabels as error:
        return default_model(), "default", [*data.notes, f"The default model scores the candidates. {error}"]
    trained = (
        f"Trained the {model.classifier} classifier on {model.positives:,} expressions and {model.negatives:,} others."
    )
    return model, "labels", [*data.notes, trained]


STAGE = Stage(
    build,
    inputs=(*EVIDENCE_TABLES, NGRAM_CONTEXTS, *(t for t in MATCHING_TABLES if t not in EVIDENCE_TABLES)),
    outputs=(MWE_LEXICON, MWE_MODEL),
    settings=tuple(
        f"mwe.{name}" for name in ("labels", "verdicts", "model", "classifier", "features", "prior", "threshold")
    ),
    survey=survey,
)
