"""Which candidates a label file speaks of."""

from collections.abc import Sequence

from plfcore.mwe.extraction.candidates.listed import resolve
from plfcore.mwe.labelling.labels import Label, merged
from plfcore.mwe.twins import cited_twins
from plfcore.tables.counts import FORMS, WORDS
from plfcore.tables.mwe import MWE_CANDIDATES, MWE_COUNTS, MWE_SPELLINGS
from plfcore.warehouse.snapshot import Snapshot

MATCHING_TABLES = (WORDS, FORMS, MWE_COUNTS, MWE_SPELLINGS, MWE_CANDIDATES)


def by_candidate(labels: Sequence[Label], snapshot: Snapshot) -> dict[int, Label]:
    """Each entry under the id that it has, or would have, as a candidate."""
    ids = resolve([label.words for label in labels], snapshot)[1].tolist()
    named, cited = set(ids), cited_twins(snapshot, ids)

    def meant(id_: int, label: Label) -> int:
        """A file that also names the commoner candidate tells the two apart."""
        main = cited.get((id_, label.text), id_)
        return id_ if main in named else main

    return merged((meant(id_, label), label) for id_, label in zip(ids, labels, strict=True))


def overridden(labels: dict[int, Label], verdicts: dict[int, Label]) -> dict[int, Label]:
    """Both files' entries. Where both speak of a candidate, whatever `verdicts` says wins."""
    return labels | {id_: v.filled_from(labels[id_]) if id_ in labels else v for id_, v in verdicts.items()}
