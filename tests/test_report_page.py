"""The report as a reader meets it, in headless Chromium."""

import shutil
from datetime import date

import polars as pl
import pytest
from playwright.sync_api import sync_playwright
from report_corpus import frames, opinion, plain_reviews, planted, write

CHROMIUM = shutil.which("chromium")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


def visit(browser):
    """Yield a function that opens a report. Afterwards, nothing has failed or been fetched."""
    page, problems = browser.new_page(offline=True, has_touch=True), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: problems.append(error.stack))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda r: r.is_navigation_request() or problems.append(r.url))
    yield lambda path: page.goto(path.as_uri()) and page
    page.close()
    assert problems == []


@pytest.fixture
def open_report(browser, tmp_path):
    for go in visit(browser):
        yield lambda *data, go=go, **options: go(write(tmp_path / "report.html", *data, **options))


@pytest.fixture(scope="module")
def planted_page(browser, tmp_path_factory):
    for go in visit(browser):
        yield go(write(tmp_path_factory.mktemp("report") / "report.html", *planted()))


@pytest.fixture
def page(planted_page):
    yield planted_page
    planted_page.evaluate("document.querySelector('dialog').close()")


def listed(page, part="blockquote"):
    return page.locator(f"#list {part}").all_inner_texts()


def test_it_opens_with_what_to_fix_first(page):
    assert page.inner_text("h1") == "Fix first: battery"
    assert "Battery (“swollen”)" in page.inner_text("header")
    assert "association" in page.inner_text("#ratings")
    assert "More criticism of screen" in page.inner_text("#groups li >> nth=0")
    assert "Brio" in page.inner_text("#groups li >> nth=0")
    assert "4,800 analysed, 2 empty" in page.inner_text("footer")


def test_every_number_leads_to_highlighted_quotes(page):
    counts = page.locator("main .figure").evaluate_all(
        """(figures) => figures.map((figure) => {
            figure.click();
            document.querySelector("dialog").close();
            return document.querySelectorAll("#list mark.o").length;
        })"""
    )
    assert len(counts) > 40
    assert min(counts) > 0


def test_a_rise_leads_to_its_own_quotes(page):
    page.locator("#rising li", has_text="swollen").locator(".figure").first.click()
    assert set(listed(page, "mark.o")) == {"swollen"}
    assert {cite.split(" · ")[1] for cite in listed(page, "cite")} == {
        *("Oct 2024", "Nov 2024", "Dec 2024")
    }


@pytest.mark.parametrize("gesture", ["click", "tap"])
@pytest.mark.parametrize(
    ("point", "expected"),
    [("#criticised .point >> nth=3", "the strap on mine"), ("#trend .point >> nth=12", "Jan 2024")],
)
def test_a_chart_leads_to_quotes(page, gesture, point, expected):
    getattr(page, gesture)(point, force=True)
    page.wait_for_selector("dialog[open]")
    assert {expected in quote for quote in listed(page)} == {True}


def test_search_and_filters_narrow_the_quotes(page):
    page.fill("#search input", "LETDOWN")
    page.press("#search input", "Enter")
    assert set(listed(page, "mark.o")) == {"a letdown"}
    for name, label in {"category": "Zoom", "group": "Coda", "rating": "4★"}.items():
        page.select_option(f"#filters [name={name}]", label=label)
    assert set(listed(page, "p")) == {"Frankly, the zoom on mine is a letdown."}
    assert {cite.startswith("4★") and "Coda" in cite for cite in listed(page, "cite")} == {True}
    page.select_option("#filters [name=polarity]", label="Praise")
    assert listed(page) == []


def test_a_product_has_a_report_of_its_own(page):
    page.select_option("#scope", label="Brio")
    page.locator(".card", has_text="Screen").locator(".figure").first.click()
    assert {"Brio" in cite for cite in listed(page, "cite")} == {True}
    page.click("#close")
    page.select_option("#scope", label="All reviews")


def test_it_fits_a_phone(page):
    page.set_viewport_size({"width": 360, "height": 720})
    page.wait_for_function("() => document.documentElement.scrollWidth === 360")


def test_users_text_stays_text(open_report):
    text = "<b>B</b>&lt;$script"
    sentence = "</script><!--<script>alert(1) 电池 <x onclick> 很差"
    opinions, reviews = planted(300)
    chinese, _ = frames([opinion(row, "电池", "很差", sentence=sentence) for row in range(99)], [])
    opinions = pl.concat([opinions.with_columns(pl.col("category") + text), chinese])
    reviews = reviews.with_columns(pl.col("group") + text)
    page = open_report(opinions, reviews, source=text, group_name=text, lang="zh")
    assert page.inner_text("h1") == f"Fix first: battery{text}"
    assert page.inner_text("#source") == text
    assert f"Aria{text}" in page.inner_text("#groups")
    assert "Price<b>B</b>&lt;" in page.text_content("#criticised .chart")
    page.locator("#categories tr", has_text="电池").locator(".figure").first.click()
    assert listed(page, "p:lang(zh)")[0].endswith("<!--<script>alert(1) 电池 <x onclick> 很差")
    assert listed(page, "mark")[:2] == ["电池", "很差"]


def test_a_few_reviews_get_counts_but_no_verdict(open_report):
    reviews = plain_reviews(12, date=date(2024, 5, 1), rating=2, group="Aria")
    page = open_report(*frames([opinion(row, "zoom") for row in range(9)], reviews))
    assert page.inner_text("h1") == "Too few reviews to say what to fix"
    assert page.locator("section:visible h2").all_inner_texts() == ["Categories"]
    assert "%" not in page.inner_text("#categories")
    page.click("#categories .figure >> nth=0")
    assert len(listed(page)) == 9


@pytest.mark.parametrize(
    ("n_reviews", "n_opinions", "answer"),
    [(0, 0, "Too few reviews"), (50, 0, "No complaint stands out"), (50, 9, "Fix first: zoom")],
)
def test_bare_text_needs_no_date_rating_or_product(open_report, n_reviews, n_opinions, answer):
    opinions = [opinion(row, "zoom") for row in range(n_opinions)]
    page = open_report(*frames(opinions, plain_reviews(n_reviews)), group_name=None)
    assert page.inner_text("h1").startswith(answer)
    assert not any(word in page.inner_text("body") for word in ("null", "NaN", "undefined", "★"))
