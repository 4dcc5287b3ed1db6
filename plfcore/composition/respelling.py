"""Reading a typed word as the corpus's own lemma, where the word as typed would have no vector or a stray one."""

from collections.abc import Iterable

from plfcore.composition.sources import Sources
from plfcore.space.function_words import FUNCTION_POS
from plfcore.warehouse.words import Word, readings, readings_with_twins, split_tag

#: A lemma, and its tag if one was typed.
Token = tuple[str, str | None]

#: A lemma seen this often has a sound vector, even if the parser usually gives its form to another.
_WELL_ATTESTED = 100


class Respeller:
    """Each call of `look_up` reads two tables, so give it all the phrases of a batch at once."""

    def __init__(self, sources: Sources) -> None:
        self._sources, self._space = sources, sources.space
        self._readings: dict[str, list[Word]] = {}

    def look_up(self, phrases: Iterable[tuple[str, str | None]]) -> None:
        """Find what `respelt` needs for these phrases, each with its roles or None."""
        if not self._sources.has_corpus:
            return
        tokens = {(word, roles is None) for text, roles in phrases for word in text.split()}
        in_doubt = {split_tag(word)[0] for word, free in tokens if self._in_doubt(*split_tag(word), free)}
        texts = sorted(in_doubt - self._readings.keys())
        if known := [text for text in texts if self._space.rows(text)]:
            self._readings.update(zip(known, readings(self._sources.snapshot, known), strict=True))
        if unknown := [text for text in texts if not self._space.rows(text)]:
            found = readings_with_twins(self._sources.snapshot, unknown)
            self._readings.update({text: found[text] for text in unknown})

    def _in_doubt(self, text: str, tag: str | None, free: bool) -> bool:
        """A tag or a role says that a word is a lemma, and is believed if that lemma has a vector."""
        row = self._space.row(text, tag)
        return row is None or (free and not tag and self._space.freq[row] < _WELL_ATTESTED)

    def respelt(self, token: Token, role: str | None) -> Token:
        """Only the likeliest reading counts: a rare word stays unknown, and does not pass for a form of another."""
        text, tag = token
        found = self._readings.get(text)
        if not found or not self._in_doubt(text, tag, role is None):
            return token
        best = next((word for word in found if word.pos == (tag or role)), None if tag else found[0])
        if best is None or best.lemma == text:
            return token
        if (own := self._space.row(text, tag)) is None and role is None and best.pos in FUNCTION_POS:
            return best.lemma, best.pos
        # Across parts of speech a lemma is no stray: "saw" is a noun, though mostly a form of "see".
        if self._space.row(best.lemma, best.pos) is None or (own is not None and self._space.pos[own] != best.pos):
            return token
        return best.lemma, tag
