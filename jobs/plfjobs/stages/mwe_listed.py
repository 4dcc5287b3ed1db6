"""`mwe_listed`. It is a stage of its own so that labels on existing candidates cost no pass over the corpus."""

from plfcore.mwe.extraction.candidates.listed import listed_rows, read_entries
from plfcore.mwe.grammar.model import MAX_WORDS
from plfcore.mwe.labelling.labels import left_out, read_labels
from plfcore.settings import Settings
from plfcore.tables.counts import FORMS, WORDS
from plfcore.tables.mwe import MWE_COUNTS, MWE_LISTED, MWE_SPELLINGS
from plfcore.warehouse.snapshot import Snapshot
from plfjobs.pipeline.fingerprint import fingerprint
from plfjobs.pipeline.stage import Context, Outcome, Request, Stage

_SETTINGS = ("mwe.candidates", "mwe.labels", "mwe.verdicts")


def survey(settings: Settings, request: Request, previous: Snapshot | None) -> list[tuple[str, ...]]:
    return read_entries(settings.files(_SETTINGS).values(), settings.mwe.candidates)


def build(context: Context) -> Outcome:
    rows = listed_rows(context.survey, context.inputs)
    context.engine.write(MWE_LISTED, rows)
    notes: list[str] = []
    for file in dict.fromkeys(context.settings.files(_SETTINGS).values()):
        labels = read_labels(file, unjudged=file == context.settings.mwe.candidates, tell=notes.append)
        if long := [label for label in labels if len(label.words) > MAX_WORDS]:
            notes.append(left_out(long, f"a candidate has at most {MAX_WORDS} words"))
    return Outcome(notes=notes, contents={MWE_LISTED.name: fingerprint(rows["words"].to_pylist())})


STAGE = Stage(
    build, inputs=(WORDS, FORMS, MWE_COUNTS, MWE_SPELLINGS), outputs=(MWE_LISTED,), settings=_SETTINGS, survey=survey
)
