"""`mwe_candidates`."""

import pyarrow.compute as pc

from plfcore.mwe.extraction.candidates.casing import CASINGS, commonest_casings
from plfcore.mwe.extraction.candidates.describe import STREAMS, Wanted, send_descriptions
from plfcore.mwe.extraction.candidates.portraits import PORTRAITS, portraits
from plfcore.mwe.extraction.candidates.rows import candidate_rows
from plfcore.mwe.extraction.dictionary import Dictionary
from plfcore.mwe.extraction.lemma_sets import LemmaSets
from plfcore.tables.corpus import SENTENCES
from plfcore.tables.counts import FORMS, WORDS
from plfcore.tables.mwe import MWE_CANDIDATES, MWE_COUNTS, MWE_LISTED, MWE_SPELLINGS
from plfjobs.pipeline.stage import Context, Outcome, Stage
from plfjobs.stages.grammar import GRAMMAR_SETTINGS, grammar_of


def build(context: Context) -> Outcome:
    engine, inputs, buckets, grammar = context.engine, context.inputs, context.buckets, grammar_of(context)
    listed, examples = inputs[MWE_LISTED].read(), context.settings.mwe.examples
    dictionary = Dictionary.for_candidates(inputs)
    counted = inputs[MWE_COUNTS].read(["candidate_id"])["candidate_id"].to_numpy()
    wanted = Wanted(grammar, counted, LemmaSets.of_words(listed["words"]))
    shared = engine.share((wanted, dictionary))

    described = context.scan(lambda blocks: send_descriptions(blocks, *shared.value, buckets))
    found = described.reduce(lambda parcels: portraits(parcels, *shared.value, examples, buckets), PORTRAITS, STREAMS)
    casings = described.reduce(lambda parcels: [commonest_casings(parcels)], CASINGS, ["casings"])
    rows = candidate_rows(engine.collect(found), listed, grammar, dictionary, engine.collect(casings), inputs.tokens)
    engine.write(MWE_CANDIDATES, rows)

    unseen = rows["lemmas"].filter(pc.equal(rows["freq"], 0))
    notes = [f"Listed expressions not in the corpus: {len(unseen):,}, such as '{unseen[0]}'."] if len(unseen) else []
    return Outcome({"min_count": inputs.facts(MWE_COUNTS)["min_count"]}, notes)


STAGE = Stage(
    build,
    inputs=(SENTENCES, WORDS, FORMS, MWE_COUNTS, MWE_SPELLINGS, MWE_LISTED),
    outputs=(MWE_CANDIDATES,),
    settings=(*GRAMMAR_SETTINGS, "mwe.examples"),
)
