"""The tasks. Each is a function from a bench and a test set to an evaluation.

They are named and not imported here, so that the command's help can list them at no cost.
"""

from collections.abc import Sequence
from typing import NamedTuple

#: The models that the thesis compares.
THESIS_MODELS = ("add", "mult", "plf", "plf-train", "plf-test")


class Task(NamedTuple):
    function: str  #: `module:name`, in this package
    models: Sequence[str]  #: those compared unless others are named


TASKS = {
    "substitution": Task("substitution:substitution", ("default", *THESIS_MODELS)),
    "phrase-similarity": Task("similarity:phrase_similarity", ("default", *THESIS_MODELS)),
    "sentence-similarity": Task("similarity:sentence_similarity", ("default", "add", "mult", "plf")),
    "word-similarity": Task("similarity:word_similarity", ("default",)),
    "inclusion": Task("inclusion:inclusion", ("plf", "add")),
    "compositionality": Task("compositionality:compositionality", ("default", "add", "mult", "mix", "plf")),
    "deviance": Task("deviance:deviance", THESIS_MODELS),
}
