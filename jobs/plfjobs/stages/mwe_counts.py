"""`mwe_counts` and `mwe_spellings`."""

from plfcore.mwe.extraction.candidates.frequent import contenders, frequent_sets, send_sets
from plfcore.mwe.extraction.dictionary import commonest_forms
from plfcore.mwe.extraction.spellings import Spellings, find_spellings
from plfcore.tables.corpus import SENTENCES
from plfcore.tables.counts import FORMS
from plfcore.tables.mwe import MWE_COUNTS, MWE_SPELLINGS
from plfjobs.pipeline.stage import Context, Outcome, Stage
from plfjobs.stages.grammar import GRAMMAR_SETTINGS, check_grammar, grammar_of


def build(context: Context) -> Outcome:
    engine, buckets, settings, grammar = context.engine, context.buckets, context.settings.mwe, grammar_of(context)
    min_count, most = settings.min_count, settings.max_candidates
    split = MWE_SPELLINGS.schema.empty_table()
    if grammar.merge_spellings if settings.merge_spellings is None else settings.merge_spellings:
        split = find_spellings(commonest_forms(context.inputs), grammar.odd_lemmas)
    spellings = engine.share(Spellings(split))
    sets = context.scan(lambda blocks: send_sets(blocks, grammar, spellings.value, buckets))
    common = sets.reduce(lambda parcels: [contenders(parcels, min_count, most, buckets)], MWE_COUNTS.schema)
    rows, threshold = frequent_sets(engine.collect(common), min_count, most)
    engine.write(MWE_COUNTS, rows)
    engine.write(MWE_SPELLINGS, split)

    notes = [f"Kept the {len(rows):,} expression candidates seen at least {threshold} times."]
    if len(split):
        notes.append(f"In expressions, {len(split):,} split lemmas count as another; mwe_spellings lists them.")
    return Outcome({"min_count": threshold}, notes)


STAGE = Stage(
    build,
    inputs=(SENTENCES, FORMS),
    outputs=(MWE_COUNTS, MWE_SPELLINGS),
    settings=(*GRAMMAR_SETTINGS, "mwe.min_count", "mwe.max_candidates", "mwe.merge_spellings"),
    survey=check_grammar,
)
