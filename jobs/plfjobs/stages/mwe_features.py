"""`mwe_features` and `ngram_contexts`."""

from itertools import chain

import numpy as np

from plfcore.counting.threshold import HISTOGRAM
from plfcore.mwe.extraction.dictionary import Dictionary
from plfcore.mwe.extraction.evidence.contexts import WORD_WINDOWS, WordWindows, word_windows
from plfcore.mwe.extraction.evidence.dispersion import ChanceSpread, size_histogram
from plfcore.mwe.extraction.evidence.observe import SAMPLE, Known, send_observations
from plfcore.mwe.extraction.evidence.rows import EVIDENCE, STREAMS, Background, evidence_rows, roll_call
from plfcore.tables.corpus import SENTENCES
from plfcore.tables.counts import FORMS, WORDS
from plfcore.tables.mwe import MWE_CANDIDATES, MWE_FEATURES, MWE_LISTED, MWE_SPELLINGS, NGRAM_CONTEXTS
from plfjobs.pipeline.stage import Context, Stage
from plfjobs.stages.grammar import GRAMMAR_SETTINGS, grammar_of

#: A sampled occurrence fills a bucket as much as this many tokens of an ordinary count do.
_TOKENS_A_SAMPLE = 40


def build(context: Context) -> None:
    engine, inputs = context.engine, context.inputs
    rows = inputs[MWE_CANDIDATES].read(Known.COLUMNS)
    samples = int(np.minimum(rows["sentence_freq"].to_numpy(), SAMPLE).sum())
    buckets = context.tasks_for(max(inputs.tokens, _TOKENS_A_SAMPLE * samples))
    dictionary = Dictionary.for_candidates(inputs)
    shared = engine.share((Known.of(rows, grammar_of(context), inputs.tokens, buckets), dictionary))

    observed = engine.exchange(
        context.shards(),
        lambda shard: chain(roll_call(buckets), send_observations(shard.blocks(), *shared.value)),
        buckets,
    )
    windows = engine.collect(observed.reduce(lambda parcels: [word_windows(parcels)], WORD_WINDOWS, ["words"]))
    sizes = engine.collect(observed.reduce(lambda parcels: [size_histogram(parcels)], HISTOGRAM, ["sizes"]))
    background = engine.share(
        Background(
            WordWindows.of(windows, len(dictionary)),
            ChanceSpread.of(sizes),
            inputs.facts(SENTENCES)["has_syntax"],
            context.settings.mwe.examples,
        )
    )
    evidence = engine.keep(
        observed.reduce(lambda parcels: evidence_rows(parcels, *shared.value, background.value), EVIDENCE, STREAMS)
    )
    engine.write(MWE_FEATURES, evidence)
    engine.write(NGRAM_CONTEXTS, evidence)


STAGE = Stage(
    build,
    inputs=(SENTENCES, WORDS, FORMS, MWE_SPELLINGS, MWE_LISTED, MWE_CANDIDATES),
    outputs=(MWE_FEATURES, NGRAM_CONTEXTS),
    settings=(*GRAMMAR_SETTINGS, "mwe.examples"),
)
