"""From a word as someone types it to the corpus's lemma."""

import logging
import unicodedata
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from plfcore.corpus.tags import UPOS
from plfcore.errors import UserError
from plfcore.spelling import canonical
from plfcore.tables.counts import FORMS, VOCABULARY, WORDS
from plfcore.warehouse.snapshot import Snapshot
from plfcore.warehouse.stored import Between

log = logging.getLogger(__name__)

#: Parsers leave some forms unlemmatised. A lemma this many times rarer than the same form of another word is one.
_STRAY_LEMMA = 5
_SUGGESTIONS = 3
_NEAR_IN_THE_ALPHABET = 20_000


class Word(NamedTuple):
    lemma: str
    pos: str
    freq: int

    def __str__(self) -> str:
        return f"{self.lemma}/{self.pos}"


@lru_cache(1 << 16)
def split_tag(typed: str) -> tuple[str, str | None]:
    """`Ruka/noun` as the tables spell it: `ruka` and `NOUN`. A slash before anything but a tag is part of the word."""
    word, _, tag = typed.strip().rpartition("/")
    if word and tag.upper() in UPOS:
        return canonical(word), "NOUN" if tag.upper() == "PROPN" else tag.upper()
    return canonical(typed), None


def readings(snapshot: Snapshot, typed: Sequence[str]) -> list[list[Word]]:
    """For each typed word, the words that it is the lemma or a form of, likeliest first; none if it is unknown."""
    asked = [split_tag(word) for word in typed]
    texts = {text for text, _ in asked}
    forms = snapshot[FORMS].read(where={"form": texts}).to_pylist()
    lemmas = texts | {row["lemma"] for row in forms}
    found = snapshot[WORDS].read(Word._fields, {"lemma": lemmas}).to_pylist()
    words = {(row["lemma"], row["pos"]): Word(**row) for row in found}

    weights: dict[str, dict[Word, int]] = {text: {} for text in texts}
    for row in forms:
        weights[row["form"]][words[row["lemma"], row["pos"]]] = row["freq"]
    for word in words.values():
        if word.lemma in texts:
            weights[word.lemma][word] = word.freq * _STRAY_LEMMA

    def ranked(text: str, tag: str | None) -> list[Word]:
        fitting = [word for word in weights[text] if tag in (None, word.pos)]
        return sorted(fitting, key=lambda word: (not (tag and word.lemma == text), -weights[text][word], word))

    return [ranked(text, tag) for text, tag in asked]


def readings_with_twins(snapshot: Snapshot, typed: Sequence[str]) -> dict[str, list[Word]]:
    """As `readings`, but Croatian lemmatisers split an adjective between `državan` and `državni`: try both."""
    definite = {word: f"{lemma[:-2]}ni/ADJ" for word in typed if (lemma := split_tag(word)[0]).endswith("an")}
    asked = [*typed, *definite.values()]
    found = dict(zip(asked, readings(snapshot, asked), strict=True))
    for word, twin in definite.items():
        if found[twin] and split_tag(word)[1] in (None, "ADJ"):
            found[word] = sorted({*found[word], *found[twin]}, key=lambda reading: (-reading.freq, reading))
    return found


def find_word(snapshot: Snapshot, typed: str) -> Word:
    """The word meant by a lemma or an inflected form, in any letter case. `lemma/POS` names a word exactly."""
    text, tag = split_tag(typed)
    found = readings(snapshot, [typed])[0] or readings_with_twins(snapshot, [typed])[typed]
    if not found:
        raise unknown_word(snapshot, typed)
    if found[0].lemma != text:
        itself = next((word for word in found if word.lemma == text and not tag), None)
        log.info("Reading %r as %s.%s", typed, found[0], f" For the rarer lemma, type {itself}." if itself else "")
    return found[0]


def unknown_word(snapshot: Snapshot, typed: str) -> UserError:
    """The error to raise for a word that has no reading."""
    text, tag = split_tag(typed)
    if tag and (others := readings(snapshot, [text])[0]):
        return UserError(f"The corpus has no {text}/{tag}. It has {', '.join(map(str, others[:_SUGGESTIONS]))}.")
    near = " or ".join(map(repr, suggest(snapshot, text)))
    return UserError(f"The corpus has no word {text!r}. {f'Did you mean {near}?' if near else 'Check its spelling.'}")


def suggest(snapshot: Snapshot, word: str) -> list[str]:
    """Lemmas spelt most like `word`, diacritics aside: of the vocabulary, or with a form that starts as it does."""
    from rapidfuzz import fuzz, process

    known = snapshot[VOCABULARY].read(["lemma", "freq"])
    spellings = [(lemma, lemma, freq) for lemma, freq in zip(*known.to_pydict().values(), strict=True)]
    start = word[: max(3, len(word) // 2)]
    near = snapshot[FORMS].read(["form", "lemma", "freq"], {"form": Between(start, start + "\U0010ffff")})
    commonest = near.sort_by([("freq", "descending")]).slice(0, _NEAR_IN_THE_ALPHABET)
    spellings += zip(*commonest.to_pydict().values(), strict=True)

    plain = _without_marks("\0".join(spelling for spelling, _, _ in spellings)).split("\0")
    best: Counter[str] = Counter()
    for _, score, place in process.extract(_without_marks(word), plain, scorer=fuzz.ratio, limit=50, score_cutoff=70):
        _, lemma, freq = spellings[place]
        # A rare near match is often a typing error itself, so each doubling of frequency is worth a point.
        best[lemma] = max(best[lemma], round(score) + freq.bit_length())
    return [lemma for lemma, _ in best.most_common(_SUGGESTIONS + 1) if lemma != word][:_SUGGESTIONS]


def _without_marks(text: str) -> str:
    return unicodedata.normalize("NFD", text).translate(dict.fromkeys(range(0x300, 0x370)) | {ord("đ"): ord("d")})
