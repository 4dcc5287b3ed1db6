"""The README and the pages under docs/, as the commands, code and links that they show."""

import re
import shlex
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


class Command(NamedTuple):
    words: list[str]
    redirects: dict[str, str]  #: the file after each of <, > and >>
    shown: list[str]  #: the lines that the page gives as its output


def blocks(page):
    """Each fenced block's language and text."""
    return _BLOCK.findall(page.read_text(encoding="utf-8"))


def prose(page):
    return _BLOCK.sub("", page.read_text(encoding="utf-8"))


def code_spans(page):
    return [" ".join(span.split()) for span in re.findall(r"`([^`]+)`", prose(page))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def commands(language, text):
    """The commands of a `sh` or `console` block."""
    found, typed = [], ""
    for line in text.splitlines() if language in ("sh", "console") else ():
        if language == "console" and not typed and not line.startswith("$ "):
            found[-1].shown.append(line)
            continue
        typed += line.removeprefix("$ ")
        try:
            words = shlex.split(typed, comments=True)
        except ValueError:  # A backslash or an open quote continues the line.
            typed = typed.removesuffix("\\") + "\n"
            continue
        typed, redirects = "", {}
        for mark in {"<", ">", ">>"} & set(words):
            at = words.index(mark)
            redirects[mark] = words[at + 1]
            del words[at : at + 2]
        if words:
            found.append(Command(words, redirects, []))
    return found
