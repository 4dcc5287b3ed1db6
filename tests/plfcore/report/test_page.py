"""The report in headless Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import Error, expect, sync_playwright

from plfcore import Warehouse
from plfcore.demo.corpus import synthetic_conllu
from plfcore.report import budget
from plfcore.report.page import render, report_data
from tests.support.conllu import conllu, write_conllu
from tests.support.runs import build

TABS = ("Overview", "Lexicon", "Word sketches", "Vector map", "Classifier", "Evaluation")
MARKUP = "</script><script>alert(1)</script>"


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        try:
            yield playwright.chromium.launch(executable_path=shutil.which("chromium"))
        except Error:
            pytest.skip("Chromium is not installed")


@contextmanager
def opened(browser, file):
    """The page, which must neither log, fail, open a dialog nor ask for anything but itself."""
    page, events = browser.new_page(), []
    for event in ("console", "pageerror", "dialog"):
        page.on(event, events.append)
    page.on("request", lambda request: request.url == file.as_uri() or events.append(request))
    page.goto(file.as_uri())
    yield page
    page.close()
    assert events == []


def tab(page, name):
    page.locator("nav").get_by_text(name).click()
    expect(page.locator("nav [aria-current]")).to_have_text(name)
    return page.locator("section:visible")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Synthetic text with words that look like markup, a rejected sentence and one evaluation."""
    folder = tmp_path_factory.mktemp("report")
    odd = conllu(*(f"<script>//ADJ/2/amod MARKUP//NOUN/3/nsubj {verb}//VERB/0/root" for verb in "abcdefgh"))
    text = synthetic_conllu(1500) + odd.replace("MARKUP", MARKUP).replace("markup", MARKUP) + "1\t<img src=x>\n\n"
    (folder / "c.conllu").write_text(text, encoding="utf-8")
    snapshot = build(folder / "wh", folder / "c.conllu", settings={"corpus.profile": "hr"}).snapshot
    (folder / "<b>.tsv").write_text("pas\tmačka\t9\npas\tkruh\t2\nkruh\tsir\t8\nvlak\tsir\t1\nvlak\tbrod\t7\n", "utf-8")
    Warehouse(folder / "wh").evaluate("word-similarity", folder / "<b>.tsv", save=True)
    Warehouse(folder / "wh").report(folder / "report.html", title="<script>")
    return snapshot, folder / "report.html"


@pytest.fixture
def page(browser, run):
    with opened(browser, run[1]) as page:
        yield page


def column(section, number):
    return section.locator(f".pane tbody td:nth-child({number})").all_text_contents()


def test_the_overview_has_the_runs_figures(page, run):
    overview = tab(page, "Overview")
    for text in (f"{run[0].tokens:,}", "Stage times", "Rejected sentences", "<img src=x>"):
        expect(overview).to_contain_text(text)


def test_search_ignores_case_and_diacritics_and_shows_the_evidence(page):
    lexicon = tab(page, "Lexicon")
    lexicon.get_by_role("searchbox").fill("ZRACNA luka")
    assert "zračna luka" in column(lexicon, 1) and all("luk" in text for text in column(lexicon, 1))
    lexicon.get_by_role("cell", name="zračna luka", exact=True).click()
    expect(lexicon.locator("aside .headword")).to_have_text("zračna luka")
    expect(lexicon.locator("aside")).to_contain_text("Words side by side")
    assert "".join(lexicon.locator("blockquote").first.locator("mark").all_text_contents()).lower().startswith("zračn")
    lexicon.get_by_role("searchbox").fill("qqq")
    expect(lexicon).to_contain_text("Nothing here matches")


def test_sorting_and_filtering(page):
    lexicon = tab(page, "Lexicon")
    lexicon.get_by_label("Pattern").select_option("verb-object")
    assert set(column(lexicon, 2)) == {"verb-object"}
    for descending in (True, False):
        lexicon.get_by_role("button", name="Frequency").click()
        freqs = [int(text) for text in column(lexicon, 3)]
        assert freqs == sorted(freqs, reverse=descending) and freqs[0] != freqs[-1]


def test_sketches_link_to_one_another_and_to_the_map(page):
    sketches = tab(page, "Word sketches")
    sketches.get_by_role("searchbox").fill("ruka")
    expect(sketches).to_contain_text("uhvatiti za ruku")
    sketches.locator(".relations").get_by_role("link", name="uhvatiti").first.click()
    expect(sketches.locator(".headword")).to_have_text("uhvatiti")
    sketches.get_by_role("link", name="on the map").click()
    expect(page.locator("[data-view=map] .headword")).to_have_text("uhvatiti")
    assert page.locator("canvas").evaluate(
        "c => c.getContext('2d').getImageData(0, 0, c.width, c.height).data.some(Boolean)"
    )


def test_the_network_and_the_evaluation_are_drawn(page):
    assert tab(page, "Classifier").locator("svg .node").count() >= 15
    evaluation = tab(page, "Evaluation")
    expect(evaluation).to_contain_text("<b>.tsv · 5 items")
    assert evaluation.locator("svg .interval").count() == 1


def test_markup_in_the_corpus_is_shown_as_text(page):
    expect(page.locator("h1")).to_have_text("<script>")
    for name in ("Lexicon", "Word sketches", "Vector map"):
        section = tab(page, name)
        section.get_by_role("searchbox").fill("<script>")
        expect(section.locator(".headword")).to_contain_text("<script>")
        expect(section).to_contain_text(MARKUP)
    assert page.locator("script").count() == 2


@pytest.mark.parametrize("only", [["sentences"], []])
def test_a_run_with_few_tables_or_empty_ones_has_a_report(browser, tmp_path, only):
    build(tmp_path / "wh", write_conllu(tmp_path / "c.conllu", "pas//NOUN/0/root"), only=only)
    Warehouse(tmp_path / "wh").report(tmp_path / "report.html")
    with opened(browser, tmp_path / "report.html") as page:
        shown = page.locator("nav a").all_text_contents()
        assert shown == [name for name in TABS if name != "Evaluation"]
        assert all(tab(page, name).inner_text() for name in shown)


def test_the_page_stays_under_ten_megabytes(run, monkeypatch):
    """With every share at nothing, what remains does not grow with the corpus."""
    total = sum(budget.SHARES.values())
    monkeypatch.setattr(budget, "SHARES", dict.fromkeys(budget.SHARES, 0))
    assert len(render(report_data(run[0]), "", "").encode()) < 100_000 < 10_000_000 - total


def test_a_list_is_cut_to_its_share():
    rows = budget.within("rejects", iter(lambda: {"text": "č<" * 10_000}, None))
    assert 0.8 < len(budget.as_json(rows).encode()) / budget.SHARES["rejects"] <= 1
