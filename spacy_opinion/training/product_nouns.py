"""Tagging a new domain through its word for the product.

A model that knows "course" only from "of course" misses what most course reviews are about. It
tags them well once that word is replaced by one that it knows.
"""

import re
from collections import Counter
from collections.abc import Sequence

from spacy.lang.en.stop_words import STOP_WORDS
from spacy.language import Language
from spacy.tokens import Doc

from ..records import store
from .edits import Edit, edit_text, move_labels, reverse
from .silver import tag_together

_STAND_IN = "product"
_AFTER_THIS = re.compile(r"\bthis ([a-z]+)\b")
_WORDS_A_MENTION, _FEWEST_MENTIONS = 1000, 5  # "this time" and "this way" are rarer than that
_PREPOSITIONS = ("of", "in", "on", "by", "at")  # with no article, the noun is part of an idiom


def find_product_nouns(reviews: Sequence[str]) -> set[str]:
    counts = Counter(noun for review in reviews for noun in _AFTER_THIS.findall(review.lower()))
    fewest = max(sum(len(r.split()) for r in reviews) / _WORDS_A_MENTION, _FEWEST_MENTIONS)
    return {noun for noun, count in counts.items() if count >= fewest} - STOP_WORDS


def tag_as_products(nlp: Language, reviews: Sequence[str], nouns: set[str]) -> list[Doc]:
    edits = [_find_edits(review, nouns) for review in reviews]
    tagged = tag_together(nlp, map(edit_text, reviews, edits))
    docs = [nlp.make_doc(review) for review in reviews]
    for doc, review, changes, edited in zip(docs, reviews, edits, tagged, strict=True):
        store.write(doc, move_labels(store.read(edited), reverse(review, changes)))
    return docs


def _find_edits(review: str, nouns: set[str]) -> list[Edit]:
    edits, before = [], ""
    for match in re.finditer(r"\w+", review):
        word = match[0].lower()
        if before not in _PREPOSITIONS and {word, word.removesuffix("s")} & nouns:
            edits.append((*match.span(), _STAND_IN + "s" * (word not in nouns)))
        before = word
    return edits
