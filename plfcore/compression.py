"""Writing a file that is compressed if its name says so."""

import gzip
from collections.abc import Iterable

from plfcore.location import Location


def write_by_name(out: Location, pieces: Iterable[bytes]) -> None:
    """With gzip if the name ends in `.gz`. Each piece is a member of its own, so that memory stays flat."""
    compress = str(out).lower().endswith(".gz")
    out.write_pieces(gzip.compress(piece, 3, mtime=0) if compress else piece for piece in pieces)
