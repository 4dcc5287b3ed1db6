"""Synonyms and hypernyms, from WordNet files that the user names, read by NLTK."""

import io
import math
import shutil
import tarfile
import tempfile
import warnings
from collections.abc import Iterable
from functools import cache
from pathlib import Path as LocalPath
from typing import Any

from plfcore.collector import without_collector
from plfcore.errors import SetupError, UserError
from plfcore.location import Location
from plfcore.sheets.cells import Path
from plfcore.spelling import canonical

LEAST_LEACOCK_CHODOROW = 2.5
#: The depths of WordNet 3.0's hierarchies, as NLTK counts them. Finding them takes a pass over every synset.
_DEPTH = {"NOUN": 19, "VERB": 13}
_LETTERS = {"NOUN": "n", "VERB": "v", "ADJ": "as"}


class WordNet:
    """Princeton WordNet 3.0, as a folder or an archive.

    `lemmas` is a tab file of the Open Multilingual Wordnet. It gives another language's words to Princeton's synsets.
    """

    @without_collector()
    def __init__(self, database: Path, lemmas: Path | None = None) -> None:
        self._unpacked = tempfile.TemporaryDirectory()
        self._reader = _reader(_folder(Location(database), self._unpacked.name))
        self._language = "eng" if lemmas is None else _add_lemmas(self._reader, Location(lemmas))
        self._synsets = cache(self._find_synsets)
        self._words = cache(self._find_words)
        self._near = cache(self._find_near)
        self._children = cache(lambda synset: frozenset(synset.hyponyms() + synset.instance_hyponyms()))

    def first_synset(self, lemma: str, pos: str) -> set[str]:
        """The other words of the lemma's first sense."""
        return self._others(self._synsets(lemma, pos)[:1], lemma)

    def near(self, lemma: str, pos: str) -> set[str]:
        """The other words with a sense whose Leacock-Chodorow similarity to the lemma's first is at least 2.5.

        That is -log((edges + 1) / (2 depth)), over a path through a shared hypernym. Adjectives share any synset.
        """
        edges = int(2 * _DEPTH[pos] * math.exp(-LEAST_LEACOCK_CHODOROW)) - 1 if pos in _DEPTH else 0
        return set(self._near(tuple(self._synsets(lemma, pos)[: 1 if edges else None]), edges)) - {lemma}

    def _find_near(self, synsets: tuple[Any, ...], edges: int) -> tuple[str, ...]:
        above = reached = set(synsets)
        for _ in range(edges):
            above = {parent for synset in above for parent in _parents(synset)}
            reached = reached.union(above, *map(self._children, reached))
        return tuple({word for synset in reached for word in self._words(synset)})

    def hypernyms(self, noun: str) -> set[str]:
        """The words of the direct hypernyms of all the noun's senses."""
        return self._others((parent for synset in self._synsets(noun, "NOUN") for parent in synset.hypernyms()), noun)

    def _others(self, synsets: Iterable[Any], lemma: str) -> set[str]:
        return {word for synset in synsets for word in self._words(synset)} - {lemma}

    def _find_words(self, synset: Any) -> list[str]:
        return [canonical(name) for name in synset.lemma_names(self._language)]

    def _find_synsets(self, lemma: str, pos: str) -> list[Any]:
        with warnings.catch_warnings(action="ignore"):  # Other languages list a few offsets that are no synset.
            found = self._reader.synsets(lemma, _LETTERS[pos][0] if self._language == "eng" else None, self._language)
        # NLTK also returns the synsets of whatever the lemma could be an inflection of.
        return [synset for synset in found if synset and synset.pos() in _LETTERS[pos] and lemma in self._words(synset)]


def _parents(synset: Any) -> list[Any]:
    return synset.hypernyms() + synset.instance_hypernyms()


def is_wordnet(path: Path) -> bool:
    """Whether a path is a folder or an archive, as a WordNet database is and a sheet is not."""
    suffixes = tuple(suffix for _, suffixes, _ in shutil.get_unpack_formats() for suffix in suffixes)
    return str(path).endswith(suffixes) or LocalPath(str(Location(path))).is_dir()


def _folder(where: Location, scratch: str) -> LocalPath:
    advice = "Name Princeton WordNet 3.0's folder or archive, on a local disk."
    root = LocalPath(str(where))
    if where.scheme or not root.exists():
        raise UserError(f"There is no WordNet at {where}. {advice}")
    if root.is_file():
        try:
            options: dict[str, Any] = {} if root.suffix == ".zip" else {"filter": "data"}
            shutil.unpack_archive(root, scratch, **options)
        except (shutil.ReadError, tarfile.TarError, EOFError):
            raise UserError(
                f"{where} is not a whole archive. {advice} Another language's tab file goes after --wordnet-lemmas."
            ) from None
        root = LocalPath(scratch)
    for pattern in ("data.noun", "*/data.noun", "*/*/data.noun"):
        if found := sorted(root.glob(pattern)):
            return found[0].parent.resolve()
    raise UserError(f"{where} holds no file data.noun. {advice}")


def _reader(folder: LocalPath) -> Any:
    try:
        import nltk
        from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError
    except ImportError:
        raise SetupError("Reading WordNet needs NLTK. Install it with: pip install 'plfcore[wordnet]'") from None

    class Reader(WordNetCorpusReader):
        def map_wn(self, version: str = "wordnet") -> None:
            """NLTK would map offsets to a copy of WordNet that it downloads. These files are the only ones used."""

    # NLTK reads corpora only from the folders on its data path.
    if str(folder) not in nltk.data.path:
        nltk.data.path.append(str(folder))
    try:
        with warnings.catch_warnings(action="ignore"):  # It warns of having no multilingual data of its own.
            return Reader(str(folder), None)
    except (OSError, ValueError, WordNetError) as error:
        raise UserError(f"Cannot read WordNet: {error}. Use a whole copy of Princeton WordNet 3.0.") from None


def _add_lemmas(reader: Any, where: Location) -> str:
    """Returns the code of the file's language."""
    text = where.read_text()
    labels = (cells[1] for line in text.splitlines() if len(cells := line.split("\t")) > 2 and line[0].isdigit())
    label = next((label for label in labels if label.endswith("lemma")), None)
    if label is None:
        raise UserError(f"{where} has no lines such as `00001740-n<tab>hrv:lemma<tab>entitet`. Name an OMW tab file.")
    if (version := reader.get_version()) != "3.0":
        raise UserError(f"{where} points into WordNet 3.0, but the database is version {version}. Use 3.0.")
    language = label.partition(":")[0] if ":" in label else "und"
    with warnings.catch_warnings(action="ignore"):
        reader.custom_lemmas(io.StringIO(canonical(text)), language)
    return language
