"""`words`, `vocabulary` and `forms`."""

from plfcore.counting import words
from plfcore.ids import IdIndex
from plfcore.tables.corpus import SENTENCES
from plfcore.tables.counts import FORMS, VOCABULARY, WORDS
from plfjobs.pipeline.stage import Context, Outcome, Stage

#: A text has so many times fewer distinct forms than pairs of words, and needs as many times fewer buckets.
_FEWER_THAN_PAIRS = 8


def build(context: Context) -> Outcome:
    engine, size = context.engine, context.settings.space.vocabulary
    buckets = context.tasks_for(context.inputs.tokens // _FEWER_THAN_PAIRS)
    types = engine.exchange(context.shards(), lambda shard: words.send_types(shard.blocks(), buckets), buckets)
    contenders = types.reduce(lambda parcels: [words.vocabulary_contenders(parcels, size)], VOCABULARY.schema)
    vocabulary = words.rank_words(engine.collect(contenders), size)
    index = engine.share(IdIndex(vocabulary["word_id"].to_numpy()))
    engine.write(VOCABULARY, vocabulary)
    engine.write(WORDS, types.reduce(lambda parcels: [words.word_rows(parcels, index.value)], WORDS.schema))
    engine.write(FORMS, types.reduce(lambda parcels: [words.form_rows(parcels)], FORMS.schema))
    empty = "No word is tagged as a noun, verb or adjective, so there are no vectors or phrases."
    return Outcome(notes=[] if len(vocabulary) else [empty])


STAGE = Stage(build, inputs=(SENTENCES,), outputs=(WORDS, VOCABULARY, FORMS), settings=("space.vocabulary",))
