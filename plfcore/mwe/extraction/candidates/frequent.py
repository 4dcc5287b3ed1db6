"""The first pass: which lemma sets are matched often enough to be candidates. It counts nothing but their ids."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.corpus.block import Block
from plfcore.counting.counter import count, merge
from plfcore.counting.parcels import Parcel
from plfcore.counting.threshold import histogram, least_threshold
from plfcore.errors import UserError
from plfcore.mwe.extraction.spellings import Spellings
from plfcore.mwe.grammar.matcher import Matcher
from plfcore.mwe.grammar.model import Grammar
from plfcore.mwe.grammar.type_tests import usable_types
from plfcore.settings.mwe import MOST_CANDIDATES
from plfcore.tables.mwe import MWE_COUNTS

LEAST_DEFAULT_COUNT = 5


def send_sets(blocks: Iterable[Block], grammar: Grammar, spellings: Spellings, buckets: int) -> Iterator[Parcel]:
    matcher = Matcher(grammar.patterns)

    def keys(block: Block) -> np.ndarray:
        return matcher.find(block, usable_types(block.lexicon), spellings.lemma_ids(block.lexicon).take(block.type)).key

    return count(map(keys, blocks), "sets", buckets)


def contenders(parcels: Iterable[Parcel], min_count: int | None, most: int, buckets: int) -> pa.Table:
    """A bucket's commonest sets. Ids are hashes, so no bucket holds twice its share of those that will be kept."""
    keys, counts = merge(parcels, min_count or LEAST_DEFAULT_COUNT)
    limit = 2 * (MOST_CANDIDATES if min_count else most) // buckets + 1000
    kept = np.argsort(-counts, kind="stable")[:limit]
    return MWE_COUNTS.rows(candidate_id=keys[kept].view(np.int64), freq=counts[kept])


def frequent_sets(rows: pa.Table, min_count: int | None, most: int) -> tuple[pa.Table, int]:
    """The rows of `mwe_counts` from all buckets' contenders, and the threshold."""
    if min_count and len(rows) > MOST_CANDIDATES:
        raise UserError(
            f"mwe.min_count={min_count} leaves over {MOST_CANDIDATES:,} candidates, which is the most there can be. "
            "Raise it, or unset it with --set mwe.min_count=."
        )
    threshold = min_count or least_threshold(histogram(rows["freq"].to_numpy()), LEAST_DEFAULT_COUNT, most)
    return rows.filter(pc.field("freq") >= threshold), threshold
