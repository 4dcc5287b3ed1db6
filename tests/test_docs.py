"""What the pages show exists, and their examples work on the demo. The SQL recipes have a test of their own."""

import json
import re
import shutil
from pathlib import Path

import openpyxl
import pytest
from typer.main import get_command
from typer.testing import CliRunner

from plfcore import Warehouse
from plfcore.demo.phrase_pairs import COLUMNS, synthetic_pairs
from plfcore.settings import Settings
from plfcore.sheets import write_sheet
from plfjobs.cli import app
from plfjobs.workflows.demo import TEST_SET
from tests.support.inline_engine import start_inline
from tests.support.pages import PAGES, ROOT, anchors, blocks, code_spans, commands, prose

each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)

PLF = get_command(app)
#: Examples that need a store, a download, a JVM or a real corpus. Their commands and options are still checked.
NEEDS_MORE = re.compile(r"s3://|hr_core_news|wordnet-3\.0|parseme|gold/|(-w|--hr|--en) (hr|en)\b|spark\.sql")
#: A run that would build more stages than this is only planned, which checks all its settings and files.
MOST_STAGES = 2
#: The files whose options the pages name beside those of `plf`.
OTHER_TOOLS = ("deploy/pack.py", "deploy/submit", "benchmarks/__main__.py", "benchmarks/expression_quality.py")


def options(command):
    own = {name for parameter in command.params for name in (*parameter.opts, *parameter.secondary_opts)}
    return own.union({"--help"}, *map(options, getattr(command, "commands", {}).values()))


def shown_commands(page):
    in_blocks = [command.words for block in blocks(page) for command in commands(*block)]
    spans = [span.split() for span in code_spans(page) if re.match(r"plf [a-z-]", span)]  # A model is `plf` too.
    return [words for words in in_blocks + spans if words[0] == "plf"]


@each_page
def test_every_command_has_the_options_shown_with_it(page):
    assert not [text for language, text in blocks(page) if not language and re.search(r"^(\$ )?plf ", text, re.M)]
    for _, *words in shown_commands(page):
        command = PLF
        while hasattr(command, "commands") and words and not words[0].startswith("-"):
            assert words[0] in command.commands, words
            command = command.commands[words.pop(0)]
        assert {word for word in words if re.fullmatch(r"--?[a-z][a-z-]*", word)} <= options(command), words


@each_page
def test_every_option_setting_variable_and_path_exists(page):
    text = page.read_text(encoding="utf-8")
    other_tools = "".join((ROOT / name).read_text() for name in OTHER_TOOLS)
    alone = {found[0] for span in code_spans(page) if (found := re.match(r"--[a-z][a-z-]*", span))}
    assert [name for name in alone - options(PLF) if name not in other_tools] == []

    settings = Settings().flat()
    sections = "|".join({key.split(".")[0] for key in settings})
    assert set(re.findall(rf"(?:`|--set )((?:{sections})\.[a-z_]+)[`=]", text)) <= settings.keys()

    source = "".join(file.read_text(encoding="utf-8") for file in (ROOT / "jobs").rglob("*.py"))
    assert [name for name in re.findall(r"\bPLF_[A-Z_]+", text) if f'"{name}"' not in source] == []

    paths = re.findall(r"(?<![\w/.])(?:plfcore|jobs|deploy|conf|tests|benchmarks)/[\w/.-]*[\w/]", text)
    assert [path for path in paths if not (ROOT / path).exists()] == []


@each_page
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_every_command_is_shown_and_every_page_is_listed():
    shown = {" ".join(words[1:end]) for page in PAGES for words in shown_commands(page) for end in (2, 3)}
    for name, command in PLF.commands.items():
        assert {name, *(f"{name} {inner}" for inner in getattr(command, "commands", ()))} <= shown
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in prose(PAGES[0])] == []


@pytest.fixture
def folder(demo_warehouse, demo_corpus, tmp_path, monkeypatch):
    """A user's folder after `plf demo`, with the files that the pages name."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("PLF_WAREHOUSE", raising=False)
    monkeypatch.setattr("plfjobs.spark.session.start_engine", start_inline)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    shutil.copytree(demo_warehouse, "demo")
    Path("warehouse").symlink_to("demo")
    shutil.copy(demo_corpus, "demo")
    write_sheet(f"demo/{TEST_SET}", COLUMNS, synthetic_pairs())
    sentences = "\n\n".join(demo_corpus.read_text(encoding="utf-8").split("\n\n")[:20]) + "\n\n"
    files = {
        "corpus/a.conllu": sentences,
        "UD_Croatian-SET/a.conllu": sentences,
        "crawl/day/a.conllu": sentences,
        "parsed/a.conllu": sentences,
        "fixes.tsv": "kažem\tkazati\n",
        "stop.txt": "danas\n",
        "known.txt": "crna ovca\nvoditi računa\n",
        "pairs.tsv": "hladan pivo\ttopao čaj\n",
        "query.sql": "SELECT count(*) FROM words",
    }
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def plf(words, typed=None):
    result = CliRunner().invoke(app, words, input=typed, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout_bytes


def fill_in_labels(folder):
    """What the annotators do between `plf mwe sample` and `plf mwe agreement`."""
    best = set(Warehouse("demo").expressions(limit=400)["lemmas"])
    for file in Path(folder).glob("*.xlsx"):
        book = openpyxl.load_workbook(file)
        header, *rows = book.worksheets[0].rows
        lemmas, label = ([cell.value for cell in header].index(name) for name in ("lemmas", "label"))
        for row in rows:
            row[label].value = int(row[lemmas].value in best)
        book.save(file)


def follow(command):
    words, redirects = command.words[1:], command.redirects
    if words[0] == "run" and "--dry-run" not in words:
        steps = json.loads(plf([*words, "--dry-run", "--format", "json"]))
        if sum(step["action"] == "build" for step in steps) > MOST_STAGES:
            return
    printed = plf(words, Path(redirects["<"]).read_bytes() if "<" in redirects else None)
    assert printed or "--out" in words, words
    for mark, mode in ((">", "wb"), (">>", "ab")):
        if mark in redirects:
            with open(redirects[mark], mode) as file:
                file.write(printed)
    if "--out" in words:
        assert Path(words[words.index("--out") + 1]).exists()
    if words[:2] == ["mwe", "sample"]:
        fill_in_labels(words[words.index("--out") + 1])
    if command.shown:
        assert printed.decode().splitlines()[0].split() == command.shown[0].split()


def examples(page):
    """In the page's order: `plf` commands, Python code, and files whose first line is a comment with their name."""
    for language, text in blocks(page):
        if language == "python" and not NEEDS_MORE.search(text):
            yield language, text
        elif named := re.match(r"# (\S+\.\w+)\n", text):
            yield "file", (named[1], text)
        for command in commands(language, text):
            if command.words[0] == "plf" and not NEEDS_MORE.search(" ".join(command.words)):
                yield "plf", command


@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.stem)
@pytest.mark.usefixtures("folder")
def test_the_examples_work(page):
    if "plf compare" in str(blocks(page)):
        for threshold in (0.6, 0.4):
            plf(["run", "--set", f"mwe.threshold={threshold}"])
    for kind, example in examples(page):
        if kind == "plf":
            follow(example)
        elif kind == "python":
            exec(example, {})
        else:
            Path(example[0]).write_text(example[1], encoding="utf-8")
