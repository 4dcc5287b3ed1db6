"""Each command that reads a warehouse, from a cold start, and the same calls through the API."""

import random
import statistics
from collections.abc import Callable, Iterator
from operator import methodcaller

from benchmarks.bench import Bench, line
from benchmarks.measure import PLF, measure
from plfcore.composition.models import MODELS
from plfcore.sheets import write_sheet
from plfcore.tables.counts import VOCABULARY
from plfcore.tables.lexicon import MWE_LEXICON
from plfcore.warehouse.stored import Between

_FEW, _SOME, _MANY = 10, 20, 10_000
#: A model that takes longer than this for the few pairs fits its matrices on demand, and is not given the many.
_QUICK_SECONDS = 1.2
_REPEATS = 3


class _Material:
    """Words and phrases of the warehouse itself, so that any language will do."""

    def __init__(self, bench: Bench) -> None:
        words = bench.snapshot[VOCABULARY].read(["lemma", "pos"], {"rank": Between(1, 5000)}).to_pylist()
        self._by_pos = {pos: [w["lemma"] for w in words if w["pos"] == pos] for pos in ("ADJ", "NOUN", "VERB")}
        self._random = random.Random(0)
        self.noun = self._by_pos["NOUN"][len(self._by_pos["NOUN"]) // 50]
        self.expression = bench.snapshot[MWE_LEXICON].read(["lemmas"], {"rank": [10]})["lemmas"][0].as_py()

    def phrase(self) -> str:
        tags = ("ADJ", "NOUN", "VERB", "ADJ", "NOUN")
        return " ".join(f"{self._random.choice(self._by_pos[pos])}/{pos}" for pos in tags)


def _queries(material: _Material) -> Iterator[tuple[list[object], Callable | None]]:
    noun, expression, phrase, other = material.noun, material.expression, material.phrase(), material.phrase()
    query = "SELECT * FROM collocations WHERE headword = '{}'".format(noun.replace("'", "''"))
    yield ["status"], lambda w: w.tables()
    yield ["sketch", noun], lambda w: w.sketch(noun)
    yield ["concordance", expression], lambda w: w.concordance(expression)
    yield ["concordance", expression, "--sample"], lambda w: w.concordance(expression, sample=True)
    yield ["neighbours", phrase], lambda w: w.neighbours(phrase)
    yield ["similarity", phrase, other], lambda w: w.similarity(phrase, other)
    yield ["plausibility", phrase], lambda w: w.plausibility([phrase])
    yield ["mwe", "list", "--word", noun], lambda w: w.expressions(noun)
    yield ["mwe", "explain", expression], lambda w: w.explain(expression)
    yield ["sql", query], lambda w: w.sql(query)


def queries(bench: Bench) -> None:
    line("plf --help", statistics.median(measure([*PLF, "--help"]).seconds for _ in range(_REPEATS)))
    material = _Material(bench)
    for arguments, call in _queries(material):
        given = [str(argument) for argument in arguments]
        name = " ".join(given[: 2 if given[0] == "mwe" else 1] + ["--sample"] * ("--sample" in given))
        bench.command(name, arguments, call, _REPEATS)


def models(bench: Bench) -> None:
    """Pairs of five-word phrases under each composition model."""
    material = _Material(bench)

    def report(model: str, size: int) -> float:
        pairs = [(material.phrase(), material.phrase()) for _ in range(size)]
        with bench.folder() as folder:
            write_sheet(file := folder / "pairs.tsv", ("a", "b"), pairs)
            call = methodcaller("similarity", *zip(*pairs, strict=True), model=model)
            arguments = ["similarity", "--pairs", file, "--model", model]
            return bench.command(f"similarity, {size:,} pairs, {model}", arguments, call)

    for model in MODELS:
        report(model, _MANY if report(model, _FEW) < _QUICK_SECONDS else _SOME)
