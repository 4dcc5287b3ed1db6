"""Reading a typed phrase: lemmas that fit (ADJ* NOUN+)? VERB? (ADJ* NOUN+)? are a subject, a verb and an object."""

import math
import re
from collections.abc import Callable, Container, Sequence

from plfcore.composition.respelling import Token
from plfcore.composition.trees import MAX_WORDS, POS_OF_ROLE, Parsed, Tree, Word
from plfcore.corpus.tags import CONTENT_POS
from plfcore.errors import UserError
from plfcore.space.function_words import FUNCTION_POS
from plfcore.space.words import ANY_POS, Space
from plfcore.warehouse.words import split_tag

_CLAUSE = re.compile(r"(A*N+)?(V)(A*N+)?|A*N+|A")

#: The pattern as an automaton: the state that each tag leads to. States 6 and 7 are two noun phrases with no verb.
_NEXT: tuple[dict[str, int], ...] = (
    {"ADJ": 1, "NOUN": 2, "VERB": 3},
    {"ADJ": 1, "NOUN": 2},
    {"NOUN": 2, "VERB": 3, "ADJ": 6},
    {"ADJ": 4, "NOUN": 5},
    {"ADJ": 4, "NOUN": 5},
    {"NOUN": 5},
    {"ADJ": 6, "NOUN": 7},
    {"NOUN": 7},
)
#: The log-odds of ending in a state. A verb is wanted in "private company file annual account", if a rarer one.
_ENDINGS = {2: 0.0, 3: 0.0, 5: 0.0, 7: -math.log(50)}
#: A word that could be anything, because it is unknown or was imported without a tag, is most likely a noun.
_UNTAGGED = {"NOUN": 0.0, "VERB": -0.1, "ADJ": -0.2}


def parse_typed(
    text: str,
    space: Space,
    function_words: Container[str],
    roles: str | None = None,
    respelt: Callable[[Token, str | None], Token] = lambda token, role: token,
) -> Parsed:
    """`respelt` gives the word that is meant by a typed one in the place of a part of speech."""
    typed = [split_tag(token) for token in text.split()]
    if len(typed) > MAX_WORDS:
        raise UserError(f"A phrase can have {MAX_WORDS} words, and {text[:40]!r}... has {len(typed):,}.")

    def is_content(token: Token) -> bool:
        return token[1] not in FUNCTION_POS if token[1] else token[0] not in function_words

    if roles is None:
        read = [(token, respelt(token, None)) for token in typed if is_content(token)]
        read = [pair for pair in read if pair[1][1] not in FUNCTION_POS] or [(token, token) for token in typed]
        tags = _tags([_readings(*token, space) for _, token in read])
        words = [
            Word(lemma, pos, space.row(lemma, tag or pos)) for (_, (lemma, tag)), pos in zip(read, tags, strict=True)
        ]
    elif len(roles) == len(typed) and set(roles) <= POS_OF_ROLE.keys():
        tags = [POS_OF_ROLE[role] for role in roles]
        read = [(token, respelt(token, pos)) for token, pos in zip(typed, tags, strict=True)]
        words = [
            Word(lemma, pos, space.row(lemma, tag)) if tag else nearest_word(lemma, pos, space)
            for (_, (lemma, tag)), pos in zip(read, tags, strict=True)
        ]
    else:
        raise UserError(f"{text!r} does not fit the roles {roles!r}, which are A, N or V for each word.")
    unknown = ("/".join(filter(None, old)) for (old, _), word in zip(read, words, strict=True) if word.row is None)
    changed = tuple((old[0], new[0]) for old, new in read if old != new)
    return Parsed(text, flat_tree([words]), tuple(words), tuple(unknown), respelt=changed)


def nearest_word(lemma: str, pos: str, space: Space) -> Word:
    """A word in the place of `pos`, with the vector of the lemma's commonest part of speech if it lacks that one."""
    row = space.row(lemma, pos)
    return Word(lemma, pos, space.row(lemma) if row is None else row)


def _readings(lemma: str, tag: str | None, space: Space) -> dict[str, float]:
    """The logarithm of how common each possible part of speech is."""
    if tag in CONTENT_POS:
        return {tag: 0.0}
    rows = [] if tag else [row for row in space.rows(lemma) if space.pos[row] != ANY_POS]
    return {space.pos[row]: math.log1p(space.freq[row]) - 1e-9 * row for row in reversed(rows)} or _UNTAGGED


def _tags(readings: Sequence[dict[str, float]]) -> list[str]:
    """The likeliest tags that fit the pattern; if none do, each word's commonest."""
    if all(len(reading) == 1 for reading in readings):
        return [pos for reading in readings for pos in reading]
    paths: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for reading in readings:
        longer = [
            (score + reading[pos], [*tags, pos], following)
            for state, (score, tags) in paths.items()
            for pos, following in _NEXT[state].items()
            if pos in reading
        ]
        paths = {state: (score, tags) for score, tags, state in sorted(longer)}
    fitting = [(score + _ENDINGS[state], tags) for state, (score, tags) in paths.items() if state in _ENDINGS]
    return max(fitting)[1] if fitting and len(readings) > 1 else [max(r, key=r.__getitem__) for r in readings]


def flat_tree(runs: Sequence[Sequence[Word]]) -> Tree:
    """The tree of runs of tagged words that have no arcs: each stretch that fits the pattern, and those added."""
    parts = []
    for words in runs:
        for match in _CLAUSE.finditer("".join(word.pos[0] for word in words)):
            if match[2]:
                spans = [(name, match.span(group)) for name, group in (("SV", 1), ("VO", 3)) if match[group]]
                arguments = tuple((name, _noun_phrase(words[start:stop])) for name, (start, stop) in spans)
                parts.append(Tree((words[match.start(2)],), arguments=arguments))
            else:
                parts.append(_noun_phrase(words[match.start() : match.end()]))
    return parts[0] if len(parts) == 1 else Tree((), others=tuple(parts))


def _noun_phrase(words: Sequence[Word]) -> Tree:
    modifiers = tuple(("AN" if word.pos == "ADJ" else "NN", Tree((word,))) for word in reversed(words[:-1]))
    return Tree((words[-1],), modifiers)
