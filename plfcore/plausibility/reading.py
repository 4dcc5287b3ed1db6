"""Reading a typed phrase generously, so that as many of its links as possible can be judged."""

from collections.abc import Mapping, Sequence

from plfcore.composition.composer import Composer
from plfcore.composition.trees import ANVAN, POS_OF_ROLE, Parsed
from plfcore.composition.typed import parse_typed
from plfcore.corpus.tags import CONTENT_POS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.words import Word, readings_with_twins, split_tag


def read_phrases(texts: Sequence[str], composer: Composer, snapshot: Snapshot) -> list[tuple[Parsed, list[str]]]:
    """Each phrase's parse, with forms and stray lemmas read as the corpus's own lemma; and notes that say so."""
    found = readings_with_twins(snapshot, sorted({token for text in texts for token in text.split()}))
    return [_read(text.split(), found, composer) for text in texts]


def _read(every: Sequence[str], found: Mapping[str, list[Word]], composer: Composer) -> tuple[Parsed, list[str]]:
    space = composer.space

    def with_vector(token: str, pos: str | None = None) -> Word | None:
        fitting = (word for word in found[token] if pos in (None, word.pos))
        return next((word for word in fitting if space.row(word.lemma, word.pos) is not None), None)

    def is_content(token: str) -> bool:
        lemma, tag = split_tag(token)
        pos = tag or (found[token][0].pos if found[token] else None)
        return pos is None or pos in CONTENT_POS or space.row(lemma, tag) is not None

    def spelt(token: str) -> str:
        """A word with no vector still tells its part of speech, if the corpus has it."""
        if space.row(*split_tag(token)) is not None or not found[token]:
            return token
        return str(with_vector(token) or found[token][0])

    typed = list(filter(is_content, every))
    tokens = [spelt(token) for token in typed]
    parsed = parse_typed(" ".join(tokens), space, composer.function_words)
    if len(parsed.words) == len(tokens) > 0:
        roles = "".join(word.pos[0] for word in parsed.words)
        # A tagger's mistake in one word should not cost the phrase its shape.
        if parsed.tree.others and len(roles) == len(ANVAN) and sum(map(str.__ne__, roles, ANVAN)) == 1:
            roles = ANVAN
        tokens = [
            str(with_vector(old, POS_OF_ROLE[role]) or (old if split_tag(old)[1] else split_tag(new)[0]))
            for old, new, role in zip(typed, tokens, roles, strict=True)
        ]
        parsed = parse_typed(" ".join(tokens), space, composer.function_words, roles)

    lemmas = dict.fromkeys((split_tag(old)[0], split_tag(new)[0]) for old, new in zip(typed, tokens, strict=True))
    changes = {
        "Read": [f"{old} as {new}" for old, new in lemmas if old != new],
        "Left out": [token for token in every if not is_content(token)],
    }
    return parsed, [f"{verb} {', '.join(words)}." for verb, words in changes.items() if words]
