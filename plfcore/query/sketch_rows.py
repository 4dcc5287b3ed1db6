"""Finding exactly the matches that a row of a word sketch counts, with the patterns that counted them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import product

import numpy as np

from plfcore.corpus.block import Block
from plfcore.corpus.tags import FEATURES
from plfcore.errors import UserError
from plfcore.mwe.grammar.load import load_grammar
from plfcore.mwe.grammar.model import Grammar, Pattern
from plfcore.mwe.grammar.type_tests import passing_types, usable_types
from plfcore.query.matching import Match, Search, Slot
from plfcore.query.scanning import Query
from plfcore.query.sketch import matching_relations
from plfcore.tables.corpus import FILES
from plfcore.tables.mwe import COLLOCATIONS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.words import find_word, readings, split_tag


@dataclass(frozen=True)
class _Way:
    """One pattern that gives a row: the lemma at each of its places, and the dependent's case if that matters."""

    pattern: Pattern
    lemmas: dict[int, str]
    case: int | None


def sketch_row_query(snapshot: Snapshot, phrase: str, relation: str) -> Query:
    """For a headword and then its collocate: their rows in the relations that a name stands for."""
    if len(typed := phrase.split()) != 2:
        raise UserError("With --relation, give a sketch's headword and then its collocate, as in: ruka uhvatiti.")
    head, collocate = find_word(snapshot, typed[0]).lemma, typed[1]
    meant = [split_tag(collocate)[0], *(word.lemma for word in readings(snapshot, [collocate])[0])]
    rows = snapshot[COLLOCATIONS].read(where={"headword": [head], "collocate": meant}).to_pylist()
    if not rows:
        raise UserError(f"The sketch of {head!r} has no {collocate!r}. Leave out --relation to search for the two.")
    other = min((row["collocate"] for row in rows), key=meant.index)
    names = matching_relations(relation, (row["relation"] for row in rows if row["collocate"] == other))
    rows = [row for row in rows if row["collocate"] == other and row["relation"] in names]
    grammar = load_grammar(snapshot.facts(FILES)["language"], snapshot.settings["mwe.patterns"])
    search = partial(_RowSearch, ways=[way for row in rows for way in _ways(grammar, row)])
    return Query([Slot(frozenset([head])), Slot(frozenset([other]))], search, sum(row["freq"] for row in rows))


def _ways(grammar: Grammar, row: dict) -> Iterator[_Way]:
    marker, case = row["marker"], row["grammatical_case"]
    detail = "+".join(filter(None, (marker, case)))
    for pattern in (pattern for pattern in grammar.patterns if pattern.collocate >= 0):
        sides = (pattern.relation, pattern.head, pattern.collocate), (pattern.inverse, pattern.collocate, pattern.head)
        for template, own, other in sides:
            has_marker, has_case = (
                "{}" in template and part for part in (pattern.place_of("marker") >= 0, pattern.by_case)
            )
            if template.replace("{}", detail).strip() == row["relation"] and has_marker == bool(marker):
                lemmas = {own: row["headword"], other: row["collocate"]}
                lemmas |= {pattern.place_of("marker"): marker} if has_marker else {}
                yield _Way(pattern, lemmas, FEATURES["Case"].bits(case) if has_case else None)


class _RowSearch(Search):
    """Tries every choice of tokens. Few have the right lemmas, so that is quicker than loading the compiled matcher."""

    def __init__(self, block: Block, slots: Sequence[Slot], ways: Sequence[_Way]) -> None:
        super().__init__(block, slots)
        self._ways = ways

    def matches(self, sentence: int) -> list[Match]:
        start, stop = self.block.starts[sentence : sentence + 2].tolist()
        types, found = self.block.type[start:stop], []
        for way, passing in zip(self._ways, self._passing, strict=True):
            choices = product(*((start + np.flatnonzero(fits[types])).tolist() for fits in passing))
            found += [tuple(sorted(tokens)) for tokens in choices if self._is_tree(way.pattern, tokens, start, stop)]
        return sorted(found)

    @cached_property
    def _passing(self) -> list[list[np.ndarray]]:
        """For each word of each way, the types that can be it."""
        lexicon, found = self.block.lexicon, []
        usable = usable_types(lexicon)
        for way in self._ways:
            passing = passing_types(lexicon, usable, [word.test for word in way.pattern.words])
            for place, lemma in way.lemmas.items():
                passing[place] &= Slot(frozenset([lemma])).types(lexicon)
            if way.case is not None:
                passing[way.pattern.collocate] &= lexicon.feats & FEATURES["Case"].mask == way.case
            found.append(passing)
        return found

    def _is_tree(self, pattern: Pattern, tokens: Sequence[int], start: int, stop: int) -> bool:
        """Whether the tokens of a sentence, one for each word, are joined and placed as the pattern asks."""
        distances, labels = self.block.head[start:stop], self.block.relation[start:stop]
        heads = np.where(distances != 0, np.arange(start, stop) + distances, -1)
        for word, token in zip(pattern.words, tokens, strict=True):
            if not word.without.isdisjoint(labels[heads == token].tolist()):
                return False
            if word.parent is not None:
                parent = tokens[word.parent]
                misplaced = ("before" if token > parent else "after") in word.roles
                if misplaced or heads[token - start] != parent or labels[token - start] not in word.relations:
                    return False
        return len(set(tokens)) == len(tokens) and max(tokens) - min(tokens) < pattern.span
