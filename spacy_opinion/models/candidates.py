"""The aspects that each verdict could be about, and sparse features of each choice."""

from typing import NamedTuple

import numpy as np

from ..chain.jit import Array, kernel
from ..records.annotation import NOTHING
from .attributes import fold
from .hashing import GOLDEN, hash_string, mix
from .scheme import ASPECT, VERDICT, Spans
from .words import Words

REACH = 5  # aspects on each side of a verdict, within its sentence
FEATURE_BITS = 17
_DISTANCES = np.array([0, 1, 2, 3, 4, 5, 5, 6, 6, 6, 7, 7, 7, 7, 7, 8])  # words between -> bucket
N_PLACES = 1 + 2 * 3 * 9  # none, or side x rank x distance
_JOINTS = {"and", "but", "or", "because", "although", "though", "while", "which", "that", "with"}

# What is known of a choice. "gap" is the words between the two spans; a name with "+1" is the
# word after that span. Where there is no aspect, its columns are zero.
_COLUMNS = (
    "nothing", "side", "place", "rivals", "crossed", "gap", "joints",
    "gap1", "gap2", "gap3", "gap-2", "gap-1",
    "verdict", "verdict_label", "verdict-2", "verdict-1", "verdict+1", "verdict+2",
    "aspect", "aspect_label", "aspect-2", "aspect-1", "aspect+1", "aspect+2",
)  # fmt: skip
_FEATURES = [
    *(("side", column) for column in _COLUMNS),
    ("place", "rivals"), ("place", "crossed"), ("place", "verdict_label"),
    ("place", "aspect_label"), ("place", "verdict"), ("place", "verdict+1"),
    ("place", "verdict-1"), ("place", "aspect-1"), ("place", "aspect+1"),
    ("side", "joints", "crossed"), ("side", "rivals", "verdict+1"),
    ("side", "verdict-1", "verdict+1"), ("side", "verdict-2", "verdict-1"),
    ("side", "verdict+1", "verdict+2"), ("side", "aspect-1", "aspect+1"),
    ("side", "aspect-2", "aspect-1"), ("side", "verdict", "verdict+1"),
    ("side", "gap1", "gap-1"), ("verdict", "aspect"), ("verdict", "aspect_label"),
]  # fmt: skip
_FEATURE_COLUMNS = np.array(
    [[_COLUMNS.index(name) for name in (*names, "nothing")[:3]] for names in _FEATURES]
)
_SHIFT = np.uint64(64 - FEATURE_BITS)


class Choices(NamedTuple):
    """C choices, sorted by verdict. Each verdict's first choice is no aspect."""

    verdicts: Array  # [C] span numbers
    aspects: Array  # [C] span numbers, or NOTHING
    places: Array  # [C] below N_PLACES
    features: Array  # [C, features] below 2 ** FEATURE_BITS


def find_choices(words: Words, spans: Spans, roles: Array) -> Choices:
    """`roles` has one entry for each span."""
    sentences = words.sentence_of[spans.firsts]
    is_aspect = roles == ASPECT
    aspect_spans, verdict_spans = is_aspect.nonzero()[0], (roles == VERDICT).nonzero()[0]
    pairs = np.empty((len(verdict_spans) * (2 * REACH + 1), 4), np.int64)
    n_choices = _pair_up(spans, sentences, verdict_spans, aspect_spans, pairs)
    features = np.empty((n_choices, len(_FEATURES)), np.int64)
    known = np.zeros(len(_COLUMNS), np.uint64)
    hashes = words.describe(_describe_words)
    _describe_pairs(hashes, words.sentence_of, spans, roles, pairs, known, features)
    verdicts, aspects, places, _ = pairs[:n_choices].T
    return Choices(verdicts, aspects, places, features)


def count_joints(words: Words) -> Array:
    """[N] how many conjunctions and punctuation marks there are up to each word."""
    return words.describe(_describe_words)[:, 1].cumsum(dtype=np.int64)


def _describe_words(spellings: list[str]) -> Array:
    """Each word's hash, and whether it joins clauses or list items."""
    rows = [
        (hash_string(word), word in _JOINTS or not word[0].isalnum())
        for word in map(fold, spellings)
    ]
    return np.array(rows, np.uint64).reshape(-1, 2)


@kernel
def _pair_up(spans: Spans, sentences: Array, verdicts: Array, aspects: Array, pairs: Array) -> int:
    """Fill rows of (verdict, aspect, place, distances of the nearest aspects on both sides)."""
    n_pairs = following = 0
    for verdict in verdicts:
        while following < len(aspects) and aspects[following] < verdict:
            following += 1
        first_pair, rivals = n_pairs, 0
        pairs[n_pairs, 0], pairs[n_pairs, 1], pairs[n_pairs, 2] = verdict, NOTHING, 0
        n_pairs += 1
        for n in range(max(following - REACH, 0), min(following + REACH, len(aspects))):
            aspect, after = aspects[n], n >= following
            if sentences[aspect] == sentences[verdict]:
                gap = spans.firsts[max(aspect, verdict)] - spans.lasts[min(aspect, verdict)]
                distance = _DISTANCES[min(gap, len(_DISTANCES) - 1)]
                rank = n - following if after else following - 1 - n
                if rank == 0:
                    rivals += (1 + distance) * (10 if after else 1)
                pairs[n_pairs, 0], pairs[n_pairs, 1] = verdict, aspect
                pairs[n_pairs, 2] = 1 + 27 * after + 9 * min(rank, 2) + distance
                n_pairs += 1
        for n in range(first_pair, n_pairs):
            pairs[n, 3] = rivals
    return n_pairs


@kernel
def _describe_pairs(
    hashes: Array,
    sentence_of: Array,
    spans: Spans,
    roles: Array,
    pairs: Array,
    known: Array,
    features: Array,
) -> None:
    """`known` is a buffer for one choice's _COLUMNS."""
    for n in range(len(features)):
        verdict, aspect = pairs[n, 0], pairs[n, 1]
        for column in range(len(known)):
            known[column] = 0
        known[2], known[3] = pairs[n, 2], pairs[n, 3]
        if aspect != NOTHING:
            left, right = min(verdict, aspect), max(verdict, aspect)
            known[1] = 1 + (aspect > verdict)
            for span in range(left + 1, min(right, left + 4)):
                known[4] = mix(known[4], np.uint64(1 + roles[span]))
            first, last = spans.lasts[left], spans.firsts[right]
            for word in range(first, last):
                if last - first <= 4:
                    known[5] = mix(known[5], hashes[word, 0])
                if hashes[word, 1]:
                    known[6] = mix(known[6], hashes[word, 0])
                if word - first < 3:
                    known[7 + word - first] = hashes[word, 0]
                if last - word <= 2:
                    known[12 - (last - word)] = hashes[word, 0]
        for which in range(1 + (aspect != NOTHING)):
            span, column = pairs[n, which], 12 + 6 * which
            first, last = spans.firsts[span], spans.lasts[span]
            known[column], known[column + 1] = hashes[last - 1, 0], 1 + spans.labels[span]
            for k in range(4):
                word = first - 2 + k if k < 2 else last - 2 + k
                if 0 <= word < len(hashes) and sentence_of[word] == sentence_of[first]:
                    known[column + 2 + k] = hashes[word, 0]
        for feature in range(len(_FEATURE_COLUMNS)):
            key = np.uint64(feature + 1) * GOLDEN
            for k in range(3):
                key = mix(key, known[_FEATURE_COLUMNS[feature, k]])
            features[n, feature] = key >> _SHIFT
