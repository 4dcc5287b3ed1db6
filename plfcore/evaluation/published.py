"""The results tables of Medić's thesis (2016), and which of our results belongs beside each figure."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from plfcore.evaluation.gold import POSITIONS
from plfcore.evaluation.hypernym_trials import ANY_RIVAL, SAME_FUNCTOR
from plfcore.evaluation.tasks import THESIS_MODELS
from plfcore.evaluation.tasks.compositionality import LEFT_OUT
from plfcore.evaluation.tasks.deviance import KNOWN
from plfcore.wordnet.augmentation import AUGMENTATIONS

AUGMENTED = tuple(f"plf+{kind}" for kind in AUGMENTATIONS)
#: Not a task of `plf evaluate`: it counts the examples that each kind of augmentation adds.
ADDED_EXAMPLES = "added-examples"


class Trial(NamedTuple):
    """One evaluation."""

    language: str
    task: str
    file: str  #: a pattern for the name of the test set
    models: Sequence[str] = ()


class Cell(NamedTuple):
    table: str
    trial: Trial
    model: str
    subset: str
    metric: str
    published: float | None  #: None for a figure that the thesis does not have


WORDNET = "wordnet-3.0*"
_ANVAN = [Trial("en", "phrase-similarity", f"anvan{n}*", ("default", *THESIS_MODELS, "lf")) for n in (1, 2)]
_AUGMENTED_ANVAN = [trial._replace(models=("plf", *AUGMENTED)) for trial in _ANVAN]
_ONWN = Trial("en", "sentence-similarity", "*onwn*")
_ADDED = Trial("en", ADDED_EXAMPLES, "anvan[12]*")
_BLESS = Trial("en", "inclusion", "bless*")
_HYPERNYMS = Trial("en", "inclusion", WORDNET, ("plf", "add"))
_SUBSTITUTES = Trial("hr", "substitution", "substitutes*")
_REDDY = Trial("en", "compositionality", "reddy*")
_DEVIANCE = Trial("hr", "deviance", "deviance*")

Column = tuple[Trial, str, str]
Figures = Mapping[str, Sequence[float | None]]


def _table(name: str, columns: Sequence[Column], rows: Figures) -> Iterator[Cell]:
    """A row with no figures is one of ours alone."""
    for model, figures in rows.items():
        for (trial, subset, metric), figure in zip(columns, figures or [None] * len(columns), strict=True):
            yield Cell(name, trial, model, subset, metric, figure)


def _cells() -> Iterator[Cell]:
    anvan = [(trial, "all", "spearman") for trial in _ANVAN]
    yield from _table("4.2", anvan, {"add": (0.08, 0.22), "mult": (0.08, -0.04), "lf": (0.15, 0.3), "plf": (0.2, 0.36)})
    yield from _table("4.2", [(_ONWN, "all", "pearson")], {"add": [0.66], "mult": [0.55], "plf": [0.67], "default": ()})
    yield from _table("5.1", anvan, {"plf": (0.206, 0.352), "plf-train": (0.038, 0.17), "plf-test": (0.221, 0.354)})
    added = [(46_893, 46_177, 37_675), (27_119, 48_540, 39_398), (1402, 2860, 3274), (897, 2861, 3282)]
    yield from _table(
        "5.2",
        [(_ADDED, relation, "examples") for relation in ("AN", "SV", "VO")],
        {"plf": (338_508, 150_386, 77_771), **dict(zip(AUGMENTED, [*added, (2494, 3149, 2295), ()], strict=True))},
    )
    reproduced = [(0.0567, 0.2392), (0.0649, -0.0422), (0.1937, 0.3999), (0.0317, 0.1956), (0.1924, 0.3943)]
    yield from _table("5.3", anvan, {**dict(zip(THESIS_MODELS, reproduced, strict=True)), "default": ()})
    augmented = [(0.1811, 0.3582), (0.1098, 0.3447), (0.1838, 0.3474), (0.11, 0.3332), (0.1832, 0.3405), ()]
    yield from _table(
        "5.4",
        [(trial, "all", "spearman") for trial in _AUGMENTED_ANVAN],
        {"plf": (0.1937, 0.3999), **dict(zip(AUGMENTED, augmented, strict=True))},
    )
    yield from _table(
        "5.5",
        [(_BLESS, relation, "average precision") for relation in ("coord", "hyper", "mero", "random")],
        {
            "words ppmi WeedsPrec": (0.45, 0.40, 0.31, 0.32),
            "words ppmi ClarkeDE": (0.45, 0.39, 0.28, 0.33),
            "words ppmi invCL": (0.38, 0.40, 0.31, 0.34),
        },
    )
    for vectors, subset, measure, true, random, wins in (
        ("words", "nouns", "invCL", 0.4821, 0.4884, 0.2016),
        ("words", "nouns", "ClarkeDE", 0.6341, 0.6017, 0.5186),
        ("observed", ANY_RIVAL, "invCL", 0.4779, 0.4949, 0.1099),
        ("observed", ANY_RIVAL, "ClarkeDE", 0.5798, 0.5789, 0.3278),
        ("plf", ANY_RIVAL, "invCL", 0.4086, 0.4890, 0.0042),
        ("plf", ANY_RIVAL, "ClarkeDE", 0.7627, 0.6095, 0.9835),
    ):
        # The thesis's figures for random pairs are those of absolute values: 2 - sqrt(2) for Gaussian vectors.
        model = f"{vectors} absolute {measure}"
        yield from _table(
            "5.6", [(_HYPERNYMS, subset, "true"), (_HYPERNYMS, subset, "random")], {model: (true, random)}
        )
        yield Cell("5.7", _HYPERNYMS, model, subset, "wins", wins)
    yield Cell("5.7", _HYPERNYMS, "plf absolute ClarkeDE", SAME_FUNCTOR, "wins", None)
    overall = zip(THESIS_MODELS, ([0.7396], [0.4768], [0.7543], [0.67], [0.7348]), strict=True)
    yield from _table("6.2", [(_SUBSTITUTES, "all", "accuracy")], {**dict(overall), "default": ()})
    yield from _table(
        "6.3",
        [(_SUBSTITUTES, position, "accuracy") for position in POSITIONS],
        {
            "add": (0.7375, 0.9204, 0.4598, 0.6923, 0.8974),
            "mult": (0.4, 0.6136, 0.3448, 0.3974, 0.6282),
            "plf": (0.75, 0.8523, 0.6551, 0.6538, 0.8589),
            "plf-train": (0.5875, 0.8977, 0.5057, 0.5128, 0.8333),
            "plf-test": (0.725, 0.8523, 0.5977, 0.6538, 0.8461),
            "default": (),
        },
    )
    yield from _table(
        "7.1",
        [(_REDDY, "all", "spearman")],
        {"add": [0.44], "mult": [-0.19], "plf": [0.4], f"plf{LEFT_OUT}": [0.41], "mix": [0.48], "default": ()},
    )
    yield from _table(
        "7.5",
        [(_DEVIANCE, f"median {median}", "density") for median in range(1, 6)],
        {
            "add": (0.7866, 0.7886, 0.7881, 0.8011, 0.8265),
            "mult": (0.842, 0.8417, 0.8403, 0.8413, 0.8425),
            "plf": (0.6693, 0.67, 0.6861, 0.6781, 0.6837),
            "plf-train": (0.2362, 0.2361, 0.2639, 0.2525, 0.3033),
            "plf-test": (0.5633, 0.5479, 0.563, 0.5742, 0.6235),
        },
    )
    yield from _table(
        "7.6",
        [(_DEVIANCE, KNOWN, metric) for metric in ("accuracy", "precision", "recall", "f1")],
        {"svm": (0.5839, 0.6091, 0.7791, 0.6837), "plausibility": (), "baseline:always deviant": ()},
    )


CELLS = tuple(sorted(_cells(), key=lambda cell: cell.table))
TABLES = tuple(dict.fromkeys(cell.table for cell in CELLS))
