"""The report's figures, and the size of its page."""

import random
from datetime import date

import numpy as np
import polars as pl
import pytest
from report_corpus import embedded, frames, opinion, plain_reviews, planted, write
from scipy import stats

from spacy_opinion.analysis.report.figures import compute_figures
from spacy_opinion.analysis.report.statistics import keep_higher
from spacy_opinion.analysis.report.table import category_table


@pytest.fixture(scope="module")
def corpus():
    return planted()


def rising(opinions, reviews):
    found = compute_figures(opinions, reviews).rising.filter(scope=0)
    return set(found.select("category", "words").rows())


def test_shares_and_rating_differences_agree_with_scipy():
    opinions, reviews = planted(300)
    ratings = reviews.collect()["rating"].to_numpy()
    table = category_table(opinions, reviews)
    assert len(table) == 5
    for row in table.iter_rows(named=True):
        said = opinions.filter(category=row["category"], polarity="negative").collect()
        criticises = np.isin(np.arange(300), said["row"])
        wilson = stats.binomtest(criticises.sum(), 300).proportion_ci(method="wilson")
        welch = stats.ttest_ind(ratings[criticises], ratings[~criticises], equal_var=False)
        for name, (low, high) in {
            "criticised_share": wilson,
            "rating_difference": welch.confidence_interval(),
        }.items():
            assert (row[f"{name}_low"], row[f"{name}_high"]) == pytest.approx((low, high), abs=1e-3)


def test_exact_test_agrees_with_scipy():
    rng = np.random.default_rng(0)
    n_a, n_b = (10 ** rng.uniform(1.5, 5, (2, 300))).astype(int)
    rate = rng.uniform(0.001, 0.55, 300) ** 2
    a, b = rng.binomial(n_a, 2 * rate), rng.binomial(n_b, rate)
    pairs = pl.DataFrame({"a": a, "a_total": n_a, "b": b, "b_total": n_b})
    p = stats.hypergeom.sf(a - 1, n_a + n_b, a + b, n_a)
    expected = (p * 10 <= 0.01) & (a >= 5) & (a / n_a >= 1.5 * b / n_b)
    assert 50 < expected.sum() < 250
    assert keep_higher(pairs, "a", "b", 10)["p"].to_numpy() == pytest.approx(p[expected], rel=1e-5)


def test_a_review_counts_once_and_rivals_do_not_count():
    opinions = [
        *(opinion(0, "battery", words) for words in ("poor", "Poor", "weak")),
        opinion(0, "battery", "cheap", "positive"),
        opinion(1, "battery", "good", negations="isn't", inferred=True, aspect="camera"),
        opinion(2, "battery", "okay", "neutral"),
        opinion(3, "battery", "dreadful", rival=True),
    ]
    [row] = category_table(*frames(opinions, plain_reviews(10, rating=3))).to_dicts()
    expected = {
        **{"reviews": 3, "criticised": 2, "praised": 1, "mixed": 1, "criticised_share": 0.2},
        **{"complaints": "poor | weak | not good", "praise": "cheap", "aspects": "battery"},
        **{"inferred_opinions": 1, "rival_opinions": 1, "rating_difference": None},
    }
    assert {name: row[name] for name in expected} == expected


def test_unrated_reviews_stay_out_of_the_rating_difference():
    reviews = [{"row": row, "rating": [1, 5, None][row % 3]} for row in range(60)]
    opinions = [opinion(row, "zoom") for row in range(60) if row % 3 != 1]
    table = category_table(*frames(opinions, reviews))
    assert table.select("^rating_difference.*$").row(0) == (-4, -4, -4)


def test_the_costliest_complaint_comes_first_or_without_ratings_the_commonest(corpus):
    opinions, reviews = corpus
    unrated = reviews.with_columns(rating=pl.lit(None, pl.Float64))
    for table, first in (reviews, "battery"), (unrated, "price"):
        assert compute_figures(opinions, table).categories["category"][0] == first
        assert category_table(opinions, table).filter(priority=1)["category"].item() == first
    assert category_table(opinions, reviews.head(29))["priority"].count() == 0


def test_planted_rises_are_found_and_nothing_else(corpus):
    assert rising(*corpus) == {("strap", ""), ("battery", "swollen")}


def test_a_mistyped_year_hides_no_rise(corpus):
    opinions, reviews = corpus
    mistyped = pl.when(row=5).then(date(2203, 1, 1)).otherwise("date")
    assert ("battery", "swollen") in rising(opinions, reviews.with_columns(date=mistyped))


def test_a_spike_that_has_passed_is_not_rising(corpus):
    opinions, reviews = corpus
    spike, _ = frames([opinion(row, "hinge") for row in range(2600, 2900, 3)], [])
    assert rising(pl.concat([opinions, spike]), reviews) == rising(*corpus)


def test_the_planted_product_difference_is_found(corpus):
    figures = compute_figures(*corpus)
    assert set(figures.differences["category"]) == {"screen"}
    [worse] = figures.differences.filter("more").to_dicts()
    assert (figures.groups[worse["scope"] - 1], worse["polarity"]) == ("Brio", "negative")
    assert worse["own_share_low"] < 0.2 < worse["own_share_high"]


def test_a_small_product_with_a_problem_is_shown_among_many():
    reviews = [{"row": row, "group": f"model {row // 40}"} for row in range(4035)]
    opinions = [opinion(row, "hinge") for row in [*range(0, 4000, 50), *range(4000, 4020)]]
    figures = compute_figures(*frames(opinions, reviews))
    assert [figures.groups[scope - 1] for scope in figures.differences["scope"]] == ["model 100"]


@pytest.mark.parametrize("seed", range(10))
def test_shuffled_dates_and_products_raise_no_alert(corpus, seed):
    opinions, reviews = corpus
    shuffled = reviews.with_columns(pl.col("date", "group").shuffle(seed)).collect().lazy()
    figures = compute_figures(opinions, shuffled)
    assert (len(figures.rising), len(figures.differences)) == (0, 0)


def test_thin_data_gives_no_finding():
    reviews = [
        {"row": row, "date": date(2024, 1 + row // 20, 1), "group": "AB"[row // 20]}
        for row in range(40)
    ]
    figures = compute_figures(*frames([opinion(row, "zoom") for row in range(20, 40)], reviews))
    assert [len(figures.rising), len(figures.differences), len(figures.trends)] == [0, 0, 0]
    assert figures.scopes["scope"].to_list() == [0]


def test_trends_count_each_month_or_longer_where_months_are_thin(corpus):
    opinions, reviews = corpus
    figures = compute_figures(opinions, reviews)
    trend = figures.trends.filter(scope=0, category="zoom", polarity="negative", words="")
    rows = opinions.filter(category="zoom", polarity="negative").collect()["row"].to_numpy()
    assert trend["count"].to_list() == np.bincount(rows // 200).tolist()
    assert (figures.unit, set(trend["total"])) == ("month", {200})
    assert compute_figures(*planted(400)).unit == "quarter"


def test_the_page_is_the_same_each_time(corpus, tmp_path):
    first, second = (write(tmp_path / name, *corpus).read_bytes() for name in "ab")
    assert first == second


def test_quotes_are_highlighted_without_their_markup(tmp_path):
    opinions = [
        opinion(0, "zoom", "good", sentence="😀 Q&amp;A: zoom is not <b>good</b>", negations="not"),
        opinion(1, "zoom", sentence=f"{'Well, ' * 999}zoom is poor{', yes' * 999}"),
        opinion(2, "zoom", rival=True),
    ]
    page = write(tmp_path / "report.html", *frames(opinions, plain_reviews(3)))
    short, long = sorted((quote[-2:] for quote in embedded(page, "quotes")), reverse=True)
    assert short == [["😀 Q&A: ", "zoom", " is ", "not", " ", "good", ""], "aoo"]
    assert long[0][1:4] == ["zoom", " is ", "poor"]
    assert len("".join(long[0])) < 400


def test_the_page_stays_under_10_mb_with_many_and_long_names(tmp_path):
    rng, wide = random.Random(0), "<😀" * 100  # six and four bytes each, on the page
    reviews = [
        {
            "row": row,
            "date": date(1900 + row % 120, 1, 1) if row % 9 == 0 else date(2024, row % 12 + 1, 1),
            "rating": rng.randint(1, 5),
            "group": f"{row if row % 7 == 0 else row // 400}{wide}",
        }
        for row in range(20_000)
    ]
    opinions = [
        opinion(row, f"{kind}{wide}", f"{rng.randrange(4)}{wide}", polarity)
        for row in range(20_000)
        for kind, polarity in (
            (row // 400 * 20 + rng.randrange(12), "negative"),
            (rng.randrange(60), "positive"),
        )
    ]
    page = write(tmp_path / "report.html", *frames(opinions, reviews), source=wide * 100)
    assert 9_000_000 < page.stat().st_size < 10_000_000
    assert len(embedded(page, "quotes")) > 100
