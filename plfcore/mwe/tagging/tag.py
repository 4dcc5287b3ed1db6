"""Tagging corpus files: which expressions to mark, and where the result goes."""

import logging
import sys
from collections import Counter
from collections.abc import Collection, Sequence

from plfcore.compression import write_by_name
from plfcore.corpus.listing import corpus_files
from plfcore.corpus.reading import READING_SETTINGS, Reading
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.extraction.candidates.listed import resolve
from plfcore.mwe.extraction.spellings import Spellings
from plfcore.mwe.judged import MATCHING_TABLES, by_candidate
from plfcore.mwe.labelling.labels import left_out, read_labels
from plfcore.mwe.tagging.cupt import read_marked, tagged_text
from plfcore.mwe.tagging.learnt import LearntTagger
from plfcore.mwe.tagging.listed import ListTagger
from plfcore.mwe.tagging.marks import Tagger
from plfcore.mwe.tagging.spans import WIDTH
from plfcore.mwe.twins import twins
from plfcore.settings.load import load_settings
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.tables.mwe import MWE_CANDIDATES, MWE_SPELLINGS
from plfcore.tables.schema import Table
from plfcore.warehouse.snapshot import Snapshot

log = logging.getLogger(__name__)


def needs(lexicon: str | None) -> list[Table]:
    return [*MATCHING_TABLES] if lexicon else [*MATCHING_TABLES, MWE_LEXICON]


def reading_for(snapshot: Snapshot | None, profile: str | None) -> Reading:
    """As the run read its corpus, but with this profile."""
    stored = {key: snapshot.settings[key] for key in READING_SETTINGS} if snapshot else {}
    return Reading.of(load_settings(stored, pairs=[f"corpus.profile={profile}"] if profile else []).corpus)


def tag(
    corpus: Sequence[str],
    out: Location | None,
    snapshot: Snapshot | None,
    lexicon: str | None,
    learn: str | None,
    profile: str | None,
) -> int:
    """Mark what the `learn` file teaches, the `lexicon` file lists, or else the run's expressions. Returns how many."""
    if lexicon and learn:
        raise UserError("Give a list to mark or marked text to learn from, not both.")
    if out and (source := lexicon or learn) and out == Location(source):
        raise UserError(f"{out} is the file that says what to mark. Give --out another name.")
    reading = reading_for(snapshot, profile)
    tagger: Tagger
    if learn:
        tagger = LearntTagger(read_marked(learn, reading))
    elif lexicon:
        tagger = file_tagger(lexicon, snapshot)
    else:
        assert snapshot is not None
        tagger = lexicon_tagger(snapshot)
    return tag_corpus(corpus, reading, tagger, out)


def lexicon_tagger(snapshot: Snapshot) -> Tagger:
    """Marks the rows of `mwe_lexicon` that are expressions."""
    lexicon = snapshot[MWE_LEXICON]
    accepted = lexicon.read(["candidate_id"], {"is_mwe": [True]})["candidate_id"].to_pylist()
    rejected = lexicon.read(["candidate_id"], {"verdict": [False]})["candidate_id"].to_pylist()
    return _list_tagger(_with_twins(snapshot, set(accepted), set(rejected)), snapshot)


def file_tagger(path: str, snapshot: Snapshot | None) -> Tagger:
    """Marks a label file's expressions. With a warehouse, inflected entries find their lemmas."""
    labels = read_labels(path, tell=log.warning)
    if long := [label for label in labels if label.label and len(label.words) > WIDTH]:
        log.warning(left_out(long, f"a marked expression has at most {WIDTH} words"))
    entries: list[Sequence[str]] = [label.words for label in labels if label.label and len(label.words) <= WIDTH]
    if snapshot is not None:
        judged = by_candidate(labels, snapshot)
        accepted, rejected = ({id_ for id_, label in judged.items() if label.label is v} for v in (True, False))
        entries += [*resolve(entries, snapshot)[0], *_with_twins(snapshot, accepted, rejected)]
    return _list_tagger(entries, snapshot)


def _with_twins(snapshot: Snapshot, accepted: set[int], rejected: Collection[int]) -> list[list[str]]:
    """The lemmas of the accepted candidates, and of their twins that are not rejected."""
    pairs = zip(*twins(snapshot).to_pydict().values(), strict=True)
    ids = accepted | {id_ for id_, main in pairs if main in accepted and id_ not in rejected}
    return snapshot[MWE_CANDIDATES].read(["words"], {"candidate_id": ids})["words"].to_pylist()


def _list_tagger(expressions: Sequence[Sequence[str]], snapshot: Snapshot | None) -> Tagger:
    if not expressions:
        raise UserError("There is no expression to mark. Give a list with --lexicon, or marked text with --learn.")
    spellings = Spellings(snapshot[MWE_SPELLINGS].read() if snapshot else None)
    return ListTagger(list(dict.fromkeys(map(tuple, expressions))), spellings)


def tag_corpus(corpus: Sequence[str], reading: Reading, tagger: Tagger, out: Location | None) -> int:
    """Write one file for all the files, folders, globs and URLs named; with no `out`, to standard output."""
    files, skipped = corpus_files(corpus, reading)
    paths = [file.path for file in files]
    if skipped:
        log.info("Files that are no part of a corpus, and are skipped: %d, such as %s.", len(skipped), skipped[0])
    if not paths:
        raise UserError(f"There is no corpus file in {', '.join(corpus)}.")
    if str(out) in paths:
        raise UserError(f"{out} is one of the files to tag. Give --out another name, outside the corpus.")
    counts: Counter[str] = Counter()
    pieces = tagged_text(paths, reading, tagger, counts)
    if out is None:
        sys.stdout.buffer.writelines(pieces)
    else:
        write_by_name(out, pieces)
    log.info("Marked %s expressions.", f"{counts['marks']:,}")
    if counts["unreadable"]:
        log.warning("Sentences that could not be read, whose tokens are marked `_`: %s.", f"{counts['unreadable']:,}")
    return counts["marks"]
