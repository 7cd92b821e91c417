"""Deriving the bundled thesaurus.

WordNet proposes the pairs. Reviews choose the sense: a pair stands
only if reviewers use the two words alike, as they do "picture" and "photo" and do not "battery"
and "assault". A polarity lexicon keeps "cheap" from "inexpensive".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import product

import numpy as np
from spacy.lang.en.stop_words import STOP_WORDS

from ..corpora.wordnet import Synset
from ..lang.inflection import ADJECTIVE, NOUN, VERB, find_lemmas
from ..lang.normalize import normalize
from ..lang.thesaurus import Group
from .usage import Usage

# Cosines, chosen by reading the groups of the training set's commonest aspects and opinions.
_ALIKE = 0.6
_ALIKE_IN_ONE_POLARITY = 0.53
_SHARE_OF_USES = 0.25
_FEWEST_LISTED_USES, _FEWEST_FIXED_USES = 5, 20
_SELDOM = 0.15

Pair = tuple[str, str]
Words = tuple[str, ...]


def derive_groups(
    synsets: Sequence[Synset],
    uses: Mapping[str, Counter[str]],
    usage: Usage,
    polarities: Mapping[str, str],
) -> list[Group]:
    """Groups that share no word within a part of speech, each led by its commonest word."""

    def is_usable(word: str, pos: str) -> bool:
        if word not in usage.rows or len(word) < 3 or word in STOP_WORDS:
            return False
        if word not in find_lemmas(word).get(pos, [word]):  # "smaller"
            return False
        tagged = uses.get(word, Counter())
        if tagged[pos] < _SHARE_OF_USES * tagged.total():
            return False
        if pos in (NOUN, ADJECTIVE):
            return True
        # Verbs and adverbs differ in their grammar, so only plain verdicts are taken.
        return word in polarities and (tagged[pos] > 0 if pos == VERB else word.endswith("ly"))

    usable = [s._replace(words=[w for w in s.words if is_usable(w, s.pos)]) for s in synsets]
    groups = [
        Group(pos, next((polarities[word] for word in words if word in polarities), None), words)
        for pos, pairs in _propose_pairs(usable, polarities).items()
        for words in _cluster(pairs, usage, polarities)
    ]
    nouns = {word for synset in usable if synset.pos == NOUN for word in synset.words}
    listed = {word for s in synsets if s.pos == NOUN for word in s.words if " " in word}
    groups += [Group(NOUN, None, (noun,)) for noun in _find_compounds(groups, nouns, listed, usage)]
    return sorted(groups, key=lambda group: (group.pos, group.words))


def _propose_pairs(
    synsets: Sequence[Synset], polarities: Mapping[str, str]
) -> dict[str, set[Pair]]:
    """Words that share a sense which is the first of one of them: not "king" and "queen"."""
    under_head: dict[tuple[str, str], list[Synset]] = defaultdict(list)
    for synset in synsets:
        if synset.words:
            under_head[synset.pos, synset.head].append(synset)
    pairs: dict[str, set[Pair]] = defaultdict(set)
    for (pos, head), similar in under_head.items():
        for left, right in product(similar, repeat=2):
            for a, b in product(left.first_sense_of.intersection(left.words), right.words):
                # Verdicts under one head are synonyms, but other adjectives are not: "red", "blue".
                close = head in (left.offset, right.offset) or left is right
                if (close or (a in polarities and b in polarities)) and not _share_a_lemma(a, b):
                    pairs[pos].add((a, b))
    return pairs


def _share_a_lemma(a: str, b: str) -> bool:
    return not {a}.union(*find_lemmas(a).values()).isdisjoint({b}.union(*find_lemmas(b).values()))


def _cluster(pairs: Iterable[Pair], usage: Usage, polarities: Mapping[str, str]) -> set[Words]:
    """Join groups along the pairs, the most alike first, while all their words stay alike."""

    def vectors(words: Words) -> np.ndarray:
        return usage.vectors[[usage.rows[word] for word in words]]

    def likeness(left: Words, right: Words) -> float:
        return float((vectors(left) @ vectors(right).T).min())

    group_of: dict[str, Words] = {}
    for _, a, b in sorted(((likeness((a,), (b,)), a, b) for a, b in pairs), reverse=True):
        left, right = group_of.get(a, (a,)), group_of.get(b, (b,))
        if left == right or len({polarities.get(word) for word in left + right} - {None}) > 1:
            continue
        enough = _ALIKE_IN_ONE_POLARITY if a in polarities and b in polarities else _ALIKE
        if likeness(left, right) >= enough:
            joined = tuple(sorted(left + right, key=usage.rows.__getitem__))
            group_of.update(dict.fromkeys(joined, joined))
    return set(group_of.values())


def _find_compounds(
    groups: Sequence[Group], nouns: set[str], listed: Iterable[str], usage: Usage
) -> set[str]:
    """Pairs of words that must not be swapped one by one.

    WordNet lists some ("hot spot"). Others show in the reviews, which often have "film camera"
    and seldom "movie camera", where "picture quality" and "image quality" are both common.
    """
    group_of = {word: group.words for group in groups if group.pos == NOUN for word in group.words}
    compounds = {
        compound
        for compound in listed
        if len(words := [normalize(word) for word in compound.split()]) == 2
        and not group_of.keys().isdisjoint(words)
        and usage.count_after(words[0])[words[1]] >= _FEWEST_LISTED_USES
    }
    for modifier, group in group_of.items():
        others = [usage.count_after(word) for word in group if word != modifier]
        for head, count in usage.count_after(modifier).items():
            swapped = sum(counts[head] for counts in others)
            if head in nouns and count >= _FEWEST_FIXED_USES and swapped < _SELDOM * count:
                compounds.add(f"{modifier} {head}")
    return compounds
