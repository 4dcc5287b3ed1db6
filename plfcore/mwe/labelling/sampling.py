"""Drawing candidates for annotators, and writing their sheets (Buljan 2016, section 4.1)."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.mwe.labelling.labels import Key, key_of
from plfcore.mwe.twins import twins
from plfcore.sheets import read_sheet, write_sheet
from plfcore.sheets.cells import Path
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.warehouse.snapshot import Snapshot

Strategy = Literal["bands", "uncertain", "top"]

DEFINITION = """\
What is an expression?

Write 1 in the label column if the row is, as a whole, one of these, and its kind in the type column:

idiom: its meaning does not follow from its words (crna ovca, spill the beans).
fixed phrase: its meaning follows, but its words cannot be swapped for synonyms (zračna luka, take a walk).
term: it belongs to the vocabulary of a field (lisna uš, prime number).
foreign: it is taken whole from another language (de facto).
name: it names a person, a place or an institution (Europska unija, New York).

Write 0 if it is none of them, and also if it is:

a free combination, however common (velika kuća, next year);
a fragment of an expression (zavod za zaštitu, United States of);
an expression with extra words (pregovori s Europskom unijom, large prime number).

Leave the label empty if you cannot tell.
If the form is not what a dictionary would print, write the right one in the citation column.
Do not change the lemmas column: it identifies the row.
"""

KEY_FILE = "key.tsv"
BANDS = ("low", "fairly low", "fairly high", "high")
_SHEET = ("lemmas", "form", "label", "type", "citation", "note", "surface", "example")
_KEY = ("lemmas", "pattern", "drawn", "freq", "dice", "score")
#: A band's rows are drawn from this many times as many of its most frequent candidates.
_POOL = 2
_MOST_ANNOTATORS = 100


@dataclass(frozen=True)
class Sample:
    rows: pa.Table  #: rows of the lexicon, with `surface`, and `drawn`: the band, the strategy or "control"
    seed: int = 0

    def write(self, folder: Path, annotators: Sequence[str] | int = 1, suffix: str = "xlsx") -> list[Location]:
        """A sheet for each annotator, in an order of its own and with no hint of score or controls.

        Beside them go the definition of an expression, and the key that `Agreement` reads. Returns the sheets.
        """
        count = annotators if isinstance(annotators, int) else len(annotators)
        if not 1 <= count <= _MOST_ANNOTATORS:
            raise UserError(f"Sheets can be written for 1 to {_MOST_ANNOTATORS} annotators, not {count}.")
        annotators = [f"annotator{n + 1}" for n in range(count)] if isinstance(annotators, int) else annotators
        names = [name.casefold() for name in annotators]
        if len({*names, "key"}) <= len(names) or not all(
            name.replace("-", "").replace("_", "").isalnum() for name in names
        ):
            raise UserError("Give each annotator a different name of letters and digits, other than 'key'.")
        where = Location(folder)
        sheets = [where / f"{name}.{suffix}" for name in annotators]
        if taken := next((file for file in (*sheets, where / KEY_FILE) if file.exists()), None):
            raise UserError(f"{taken} exists, and may hold someone's work. Name another folder with --out.")
        rows = self.rows.to_pylist()
        blanks = [None] * (_SHEET.index("surface") - _SHEET.index("label"))
        cells = [[r["lemmas"], r["citation"], *blanks, r["surface"], (r["examples"] or [""])[0]] for r in rows]
        for number, sheet in enumerate(sheets):
            order = np.random.default_rng([self.seed, number]).permutation(len(cells))
            write_sheet(sheet, _SHEET, [cells[place] for place in order], note=DEFINITION)
        write_sheet(where / KEY_FILE, _KEY, [[row[name] for name in _KEY] for row in rows])
        (where / "definition.txt").write_bytes(DEFINITION.encode())
        return sheets


def read_key(path: Path) -> tuple[dict[Key, str], set[Key]]:
    """Each sampled row's pattern, and the controls."""
    rows = {key_of(row["lemmas"]): row for row in read_sheet(path, _KEY[:3])}
    controls = {key for key, row in rows.items() if row["drawn"] == "control"}
    return {key: row["pattern"] for key, row in rows.items()}, controls


def draw_sample(
    snapshot: Snapshot,
    size: int,
    strategy: Strategy = "bands",
    controls: Collection[int] = (),
    skipped: Collection[int] = (),
    seed: int = 0,
) -> Sample:
    """`size` unjudged candidates that are no twins, and one of the `controls` for every ten of them."""
    if strategy not in get_args(Strategy):
        raise UserError(f"There is no strategy {strategy!r}. Choose from: {', '.join(get_args(Strategy))}.")
    random = np.random.default_rng(seed)
    rows = snapshot[MWE_LEXICON].read(["candidate_id", "freq", "dice", "score", "verdict"])
    rows = rows.filter(pc.field("freq") > 0)
    known = np.intersect1d(rows["candidate_id"].to_numpy(), np.array(list(controls), np.int64))
    if controls and not len(known):
        raise UserError("None of the controls is a candidate in this corpus. Check that they are in its language.")
    taken = pa.array([*controls, *skipped, *twins(snapshot)["candidate_id"].to_pylist()], pa.int64())
    rows = rows.filter(pc.field("verdict").is_null() & ~pc.field("candidate_id").isin(taken))
    if not len(rows):
        raise UserError("No unjudged candidate is left to sample. Lower mwe.min_count, or add text.")

    if strategy == "bands":
        places = _from_bands(rows["dice"].to_numpy(), rows["freq"].to_numpy(), size, random)
    else:
        score = rows["score"].to_numpy()
        distance = abs(score - snapshot.settings["mwe.threshold"]) if strategy == "uncertain" else -score
        places = dict.fromkeys(np.argsort(distance, kind="stable")[:size].tolist(), strategy)
    ids = rows["candidate_id"].to_numpy()
    drawn = {int(ids[place]): why for place, why in places.items()}
    drawn |= dict.fromkeys(random.permutation(known)[: -(-len(drawn) // 10)].tolist(), "control")
    chosen = snapshot[MWE_LEXICON].read(where={"candidate_id": drawn.keys()})
    return Sample(chosen.append_column("drawn", [[drawn[id_] for id_ in chosen["candidate_id"].to_pylist()]]), seed)


def _from_bands(dice: np.ndarray, freq: np.ndarray, size: int, random: np.random.Generator) -> dict[int, str]:
    """Evenly from the most frequent candidates of each quarter by Dice."""
    places: dict[int, str] = {}
    quarters = np.array_split(np.argsort(dice, kind="stable"), len(BANDS))
    for number, (band, members) in enumerate(zip(BANDS, quarters, strict=True)):
        wanted = len(range(number, size, len(BANDS)))
        pool = members[np.argsort(-freq[members], kind="stable")[: _POOL * wanted]]
        places |= dict.fromkeys(random.permutation(pool)[:wanted].tolist(), band)
    return places
