"""Each evaluation task, through the command and the API, on sets made of the warehouse's own words.

The ratings are random, so only the times mean anything.
"""

import random
from collections.abc import Callable, Sequence
from functools import partial
from operator import methodcaller

from benchmarks.bench import Bench
from plfcore.composition.trees import ANVAN, POS_OF_ROLE
from plfcore.evaluation.gold import POSITIONS
from plfcore.evaluation.tasks import TASKS
from plfcore.sheets import write_sheet
from plfcore.tables.counts import VOCABULARY
from plfcore.tables.space import PHRASE_VECTORS
from plfcore.warehouse.stored import Between

_SIZES = (40, 400)
_RELATA_A_CONCEPT = 20

Item = Callable[[int], Sequence[object]]


def _layouts(bench: Bench) -> dict[str, tuple[str, Item]]:
    """For each task, its columns and what gives the row with some number."""
    draw = random.Random(0)
    words = bench.snapshot[VOCABULARY].read(["lemma", "pos"], {"rank": Between(1, 5000)}).to_pylist()
    pools = {
        role: [word["lemma"] for word in words if word["pos"] == pos and word["lemma"].isalpha()]
        for role, pos in POS_OF_ROLE.items()
    }
    observed = bench.snapshot[PHRASE_VECTORS].read(["functor", "argument"], {"relation": ["AN"]}).to_pylist()
    pairs = [" ".join(row.values()) for row in observed if all(map(str.isalpha, row.values()))]
    rating = partial(draw.randint, 1, 5)

    def phrase(roles: str) -> str:
        return " ".join(draw.choice(pools[role]) for role in roles)

    def relatum(number: int) -> Sequence[object]:
        concept = pools["N"][number // _RELATA_A_CONCEPT % len(pools["N"])]
        return concept, phrase("N"), draw.choice(["hyper", "coord", "mero", "random-n"])

    return {
        "substitution": (
            "phrase position substitute",
            lambda n: (phrase(ANVAN), POSITIONS[n % 5], phrase(ANVAN[n % 5])),
        ),
        "phrase-similarity": ("a b score", lambda _: (phrase(ANVAN), phrase(ANVAN), rating())),
        "sentence-similarity": (
            "score a b",
            lambda _: (rating(), *(f"{phrase(ANVAN)}, {phrase('VAN')}." for _ in "ab")),
        ),
        "word-similarity": ("a b score", lambda _: (phrase("N"), phrase("N"), rating())),
        "inclusion": ("word1 word2 relation", relatum),
        "compositionality": ("phrase rating", lambda _: (draw.choice(pairs), rating())),
        "deviance": ("phrase median", lambda _: (phrase(ANVAN), rating())),
    }


def evaluation(bench: Bench) -> None:
    """Once each, with the task's usual models. The API's time is on a freshly opened warehouse, after its imports."""
    layouts = _layouts(bench)
    with bench.folder() as folder:
        for task in TASKS:
            columns, item = layouts[task]
            for size in _SIZES:
                write_sheet(path := folder / "set.tsv", columns.split(), map(item, range(size)))
                arguments = ["evaluate", task, path, "--no-save"]
                bench.command(f"evaluate {task}, {size:,} items", arguments, methodcaller("evaluate", task, path))
