"""The public reviews that have none of our labels, by domain."""

import csv
import html
import re
from collections.abc import Iterator
from pathlib import Path

from .public import PublicText
from .published import read_triplets

SOURCES = ("amazon_24cat_dsc", "subjqa", "hatn_amazon")
# These add restaurants, hotels and laptops. OATS's course reviews stay unseen, to test `adapt` on.
_LABELLED_ELSEWHERE = {"memd": "memd_absa/*/Train.json", "oats": "oats/[ah]*/train.txt"}

# Pre-tokenised text is put back together, since users' text is not tokenised.
_JOINS = (
    (re.compile(r"& (?:# (\d+)|(amp|quot|apos|lt|gt)) ;"), lambda m: f"&{m[2] or '#' + m[1]};"),
    (re.compile(r"`` ?| ?''"), lambda _: '"'),
    (re.compile(r" (?=[.,!?;:)%]|n't\b|'(?:s|m|re|ve|ll|d)\b)|(?<=[($]) ", re.I), lambda _: ""),
)


def read_domains(public: PublicText) -> dict[str, list[str]]:
    """Each domain's distinct reviews."""
    domains: dict[str, dict[str, None]] = {}
    for source in SOURCES:
        for file in public.fetch_source(source):
            is_amazon = source == "amazon_24cat_dsc"
            name = file.stem.rpartition("_")[0].lower() if is_amazon else file.parent.name
            domains.setdefault(f"{source}/{name}", {}).update(dict.fromkeys(read_file(file)))
    for form, pattern in _LABELLED_ELSEWHERE.items():
        for file in public.fetch_matching(pattern):
            texts = (detokenize(labelled.text) for labelled in read_triplets(form, file))
            domains[f"{form}/{file.parent.name.lower()}"] = dict.fromkeys(texts)
    return {name: list(reviews) for name, reviews in domains.items()}


def share_of(domain: str) -> float:
    """Raw text counts treble: it is what users bring, and it has the restaurants and hotels."""
    return 1 if domain.startswith("amazon_24cat_dsc/") else 3


def read_file(file: Path) -> Iterator[str]:
    with file.open(encoding="utf-8", newline="") as lines:
        if file.suffix == ".csv":
            for row in csv.DictReader(lines):
                yield html.unescape(row["review"].removesuffix("ANSWERNOTFOUND").strip())
        elif file.suffix == ".tsv":
            for line in lines:
                yield detokenize(line.rpartition("\t")[0])
        else:
            yield from (html.unescape(line.strip()) for line in lines)


def detokenize(text: str) -> str:
    for pattern, replacement in _JOINS:
        text = pattern.sub(replacement, text)
    return html.unescape(text)
