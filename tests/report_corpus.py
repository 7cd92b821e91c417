"""Model-written reviews with known opinions, in the frames that the report reads."""

import json
import random
import re
from datetime import date

import polars as pl

from spacy_opinion.analysis.extract import SCHEMA
from spacy_opinion.analysis.report.page import write_report

PRODUCTS = ["Aria", "Brio", "Coda"]
# The share of reviews that criticise each category, and the stars that those lose.
COMPLAINTS = {
    "price": (0.2, 0.2),
    "battery": (0.12, 1.5),
    "screen": (0.08, 0.5),
    "strap": (0.05, 0),
    "zoom": (0.05, 0),
}
_OPINIONS = SCHEMA | {"category": pl.String, "inferred": pl.Boolean, "rival": pl.Boolean}
_REVIEWS = {"row": pl.Int64, "date": pl.Date, "rating": pl.Float64, "group": pl.String}


def opinion(row, category, words="poor", polarity="negative", sentence=None, **fields):
    sentence = sentence or f"Frankly, the {category} on mine is {words}."
    record = {"row": row, "category": category, "polarity": polarity, "sentence": sentence}
    record |= {"sentence_start": 7, "confidence": 0.9, "inferred": False, "rival": False}
    for name, text in (("aspect", category), ("opinion", words)):
        if text in sentence:
            start = 7 + sentence.rindex(text)
            record |= {name: text, f"{name}_start": start, f"{name}_end": start + len(text)}
    return record | fields


def frames(opinions, reviews):
    return pl.LazyFrame(opinions, _OPINIONS), pl.LazyFrame(reviews, _REVIEWS)


def plain_reviews(n, **fields):
    return [{"row": row, **fields} for row in range(n)]


def planted(n=4800, seed=0):
    """Two years of reviews. Brio's screen is worse, complaints of the strap grow all along, and
    in the last three months a few batteries are swollen."""
    rng, opinions, reviews = random.Random(seed), [], []
    for row in range(n):
        month, product, stars = 24 * row // n, rng.choice(PRODUCTS), rng.gauss(4.3, 0.5)
        for category, (rate, loss) in COMPLAINTS.items():
            rate *= 2.5 if (category, product) == ("screen", "Brio") else 1
            rate *= 0.3 + month / 10 if category == "strap" else 1
            if rng.random() < rate:
                opinions.append(opinion(row, category, rng.choice(["poor", "awful", "a letdown"])))
                stars -= loss
            elif rng.random() < 0.2:
                opinions.append(opinion(row, category, "great", "positive"))
        if row % (50 if month >= 21 else 1000) == 0:
            opinions.append(opinion(row, "battery", "swollen"))
        day = date(2023 + month // 12, month % 12 + 1, rng.randint(1, 28))
        rating = min(5, max(1, round(stars)))
        reviews.append({"row": row, "date": day, "rating": rating, "group": product})
    return frames(opinions, reviews)


def write(path, opinions, reviews, **changed):
    rows = {"analysed": reviews.collect().height, "empty": 2}
    options = {"source": "reviews.csv", "group_name": "product", "rows": rows, "lang": "en"}
    write_report(path, opinions, reviews, **options | changed)
    return path


def embedded(path, name):
    return json.loads(re.search(f'id="{name}-data">(.*?)</script>', path.read_text("utf-8"))[1])
