"""The way in: look up words, parse phrases and compose them, from a warehouse and with no Spark."""

import os
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from plfcore.collector import without_collector
from plfcore.composition.batch import compose_trees
from plfcore.composition.models import Model, model_class
from plfcore.composition.respelling import Respeller
from plfcore.composition.sentences import unparsed_sentences
from plfcore.composition.sources import Sources
from plfcore.composition.trees import Parsed
from plfcore.composition.typed import parse_typed
from plfcore.errors import UserError
from plfcore.location import Location
from plfcore.space import vectors
from plfcore.space.function_words import load_function_words
from plfcore.space.observed import Observed
from plfcore.space.words import Space
from plfcore.tables.counts import FORMS, PHRASE_CONTEXTS, PHRASES, WORDS
from plfcore.tables.space import FUNCTORS, MODELS, PHRASE_VECTORS, RELATION_MODELS, WORD_VECTORS
from plfcore.warehouse.runs import open_run
from plfcore.warehouse.snapshot import Snapshot

#: What to ask of `open_run`.
NEEDS = (WORDS, FORMS, WORD_VECTORS, MODELS, PHRASES, PHRASE_CONTEXTS, PHRASE_VECTORS, RELATION_MODELS, FUNCTORS)

#: Words composed at a time, which bounds the memory of the steps between words and phrases.
_WORDS_AT_ONCE = 100_000
_PAIRS_AT_ONCE = 10_000


class Composer:
    def __init__(self, source: Snapshot | Space) -> None:
        """From a run's tables; or from vectors alone, which serve `add`, `mult` and plug-in models."""
        self.sources = Sources(source)
        self.space = self.sources.space
        self._respeller = Respeller(self.sources)
        self._models: dict[type[Model], Model] = {}

    @classmethod
    def open(cls, warehouse: "str | os.PathLike[str] | Location", run: int | None = None) -> "Composer":
        """From the newest run of a warehouse, or the given one."""
        return cls(open_run(Location(warehouse), NEEDS, run))

    @property
    def observed(self) -> Observed:
        return self.sources.observed

    @cached_property
    def function_words(self) -> frozenset[str]:
        return load_function_words(self.sources.snapshot) if self.sources.has_corpus else frozenset()

    def model(self, name: str = "default") -> Model:
        """One of `models.MODELS`, or `package:Class`."""
        kind = model_class(name)
        if kind not in self._models:
            self._models[kind] = kind(self.sources)
        return self._models[kind]

    def parse(self, text: str, roles: str | None = None) -> Parsed:
        """Lemmas separated by spaces, each optionally `lemma/POS`. An inflected form is read as its lemma.

        `roles`, such as "ANVAN", gives each word's place; a lemma that lacks that part of speech takes its commonest.
        """
        return self.parse_all([(text, roles)])[0]

    @without_collector()
    def parse_all(self, phrases: Sequence[str | Parsed | tuple[str, str | None]]) -> list[Parsed]:
        """As `parse`, and much quicker for many: each is a text, a text with its roles, or already parsed."""
        given = [(phrase, None) if isinstance(phrase, str) else phrase for phrase in phrases]
        typed = dict.fromkeys(phrase for phrase in given if not isinstance(phrase, Parsed))
        self._respeller.look_up(typed)
        parsed = {
            (text, roles): parse_typed(text, self.space, self.function_words, roles, self._respeller.respelt)
            for text, roles in typed
        }
        return [phrase if isinstance(phrase, Parsed) else parsed[phrase] for phrase in given]

    def require(self, phrase: str | Parsed) -> Parsed:
        """As `parse`, but a phrase that can have no vector raises an error that says why."""
        (parsed,) = self.parse_all([phrase])
        if not parsed.words:
            raise UserError(f"{parsed.text!r} has no noun, verb or adjective. Give at least one.")
        if parsed.unknown and (not parsed.skips_unknown or len(parsed.unknown) == len(parsed.words)):
            raise UserError(" ".join(map(self.space.why_unknown, dict.fromkeys(parsed.unknown[:5]))))
        return parsed

    def read_conllu(self, source: "str | os.PathLike[str] | Location | bytes") -> list[Parsed]:
        """The sentences of a CoNLL-U file, or of its bytes."""
        from plfcore.composition.documents import conllu_sentences

        return conllu_sentences(source, self.sources)

    def parse_text(self, texts: Sequence[str], spacy_model: str | None = None) -> list[Parsed]:
        """Raw texts, parsed by a spaCy model or, without one, lemmatised through the corpus's own forms."""
        if spacy_model is None:
            return unparsed_sentences(texts, self.space, self.sources.snapshot if self.sources.has_corpus else None)
        from plfcore.composition.documents import spacy_texts

        return spacy_texts(texts, spacy_model, self.sources)

    @without_collector()
    def compose(self, phrases: Sequence[str | Parsed], model: str | Model = "default", unit: bool = True) -> np.ndarray:
        """A row for each phrase, of NaN where it has no vector. With `unit` off, rows keep the model's length."""
        if isinstance(phrases, str):
            raise TypeError("compose takes a list of phrases")
        chosen = self.model(model) if isinstance(model, str) else model
        parsed = self.parse_all(phrases)
        trees = [None if one.unknown and not one.skips_unknown else one.tree for one in parsed]
        batch = np.cumsum([len(one.words) for one in parsed]) // (_WORDS_AT_ONCE + 1)
        parts = np.split(np.arange(len(parsed)), np.flatnonzero(np.diff(batch)) + 1)
        composed = np.concatenate([compose_trees([trees[row] for row in rows], chosen) for rows in parts])
        composed[~vectors.has_vector(composed)] = np.nan
        return vectors.unit(composed) if unit else composed

    def similarity(
        self, a: Sequence[str | Parsed], b: Sequence[str | Parsed], model: str | Model = "default"
    ) -> np.ndarray:
        """The cosine of each pair; NaN where either phrase has no vector."""
        if isinstance(a, str) or isinstance(b, str):
            raise TypeError("similarity takes two lists of phrases")
        if len(a) != len(b):
            raise UserError(f"The two sides have {len(a):,} and {len(b):,} phrases. Give each one to compare with.")
        cosines = np.empty(len(a), np.float32)
        for start in range(0, len(a), _PAIRS_AT_ONCE):
            pairs = slice(start, start + _PAIRS_AT_ONCE)
            cosines[pairs] = vectors.cosines(*np.split(self.compose([*a[pairs], *b[pairs]], model, unit=False), 2))
        return cosines
