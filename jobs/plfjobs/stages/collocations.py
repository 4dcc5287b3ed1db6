"""`collocations`."""

from collections.abc import Iterator

from plfcore.mwe.extraction.dictionary import Dictionary
from plfcore.mwe.extraction.sketches.collocations import collocation_rows, send_collocations
from plfcore.mwe.extraction.sketches.relations import Relations
from plfcore.mwe.extraction.spellings import Spellings
from plfcore.tables.corpus import SENTENCES
from plfcore.tables.counts import FORMS, WORDS
from plfcore.tables.mwe import COLLOCATIONS
from plfjobs.pipeline.stage import Context, Outcome, Stage
from plfjobs.stages.grammar import GRAMMAR_SETTINGS, check_grammar, grammar_of


def build(context: Context) -> Outcome:
    engine, buckets, min_count = context.engine, context.buckets, context.settings.mwe.min_collocation_count
    if not context.inputs.facts(SENTENCES)["has_syntax"]:
        engine.write(COLLOCATIONS, COLLOCATIONS.schema.empty_table())
        return Outcome(notes=["The corpus has no syntax, so there are no word sketches."])
    dictionary = Dictionary.read(context.inputs, Spellings())
    relations = Relations.of(grammar_of(context), context.inputs[WORDS], dictionary)
    shared = engine.share((relations, dictionary))
    pairs = context.scan(lambda blocks: send_collocations(blocks, *shared.value, buckets))
    rows = pairs.reduce(lambda parcels: [collocation_rows(parcels, *shared.value, min_count)], COLLOCATIONS.schema)
    engine.write(COLLOCATIONS, rows)
    return Outcome(notes=list(_notes(dictionary, relations, min_count)))


def _notes(dictionary: Dictionary, relations: Relations, min_count: int) -> Iterator[str]:
    if dictionary.least_freq > min_count:
        yield f"Word sketches leave out the words seen under {dictionary.least_freq} times."
    if relations.least_marker_freq > min_count:
        yield f"Word sketches leave out prepositions and conjunctions seen under {relations.least_marker_freq} times."


STAGE = Stage(
    build,
    inputs=(SENTENCES, WORDS, FORMS),
    outputs=(COLLOCATIONS,),
    settings=(*GRAMMAR_SETTINGS, "mwe.min_collocation_count"),
    survey=check_grammar,
)
