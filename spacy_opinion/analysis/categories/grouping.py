"""Categories learned from the reviews' aspects."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property

import polars as pl

from ...lang.zh import fold_script
from .file import OTHER, OVERALL, Grouping, read_bundled, split_sign
from .heads import COMMONEST, Head, count_aspects, find_heads
from .matching import Matcher
from .phrases import Splitter, is_han
from .product import count_after_this, find_brands, find_product_nouns, sample_sentences
from .similarity import find_alike

_MOST_HEADS = 400  # aspects with a rarer head, and no bundled term, count as OTHER
_MOST_NEEDED = 5  # mentions of a head: one in a small file, and up to this in a large one
_MUCH_DISCUSSED = 0.005  # share of the opinions
_DOUBTFUL = "?"


class Learner:
    def __init__(self, opinions: pl.LazyFrame, products: pl.Series, splitter: Splitter) -> None:
        self._opinions, self._splitter = opinions, splitter
        self._bundled = read_bundled(splitter.lang, "categories")
        listed = {name: [name, *terms] for name, terms in self._bundled.aspects.items()}
        self._listed = {splitter.key(term) for terms in listed.values() for term in terms}
        self._aspects = count_aspects(opinions, splitter)
        self._size = int(self._aspects["mentions"].sum())
        self._heads = find_heads(self._aspects, splitter, self._listed)
        self._common = self._choose_heads()
        self._weights = self._weigh(listed)
        self._category = {  # by key, with the term as it is written
            splitter.key(term): (name, term)
            for name, terms in self._settle(listed).items()
            for term in terms
        }
        sentences = sample_sentences(opinions, self._size, splitter)
        self.brands = find_brands(sentences, products, self._common)
        self._add_product(sentences)
        self._add_heads()

    def find_all(self) -> Grouping:
        """Every term that would apply to these reviews, whether or not they use it."""
        aspects: dict[str, list[str]] = {}
        for name, term in self._category.values():
            aspects.setdefault(name, []).append(term)
        return Grouping(aspects, self._settle(self._bundled.implied))

    def find_used(self) -> Grouping:
        """The terms that some opinion falls under. The commonest come first."""
        matcher = Matcher(self.find_all(), self._splitter)
        aspects: dict[str, Counter[str]] = defaultdict(Counter)
        implied: dict[str, Counter[str]] = defaultdict(Counter)
        products = []
        for aspect, mentions in self._aspects.select("aspect", "mentions").iter_rows():
            if (match := matcher.match_aspect(aspect)).term:
                aspects[match.category][match.term] += mentions
            if match.is_product:
                products.append(aspect)
        for opinion, polarity, count in _count_verdicts(self._opinions, products):
            if (match := matcher.match_opinion(opinion, polarity)).term:
                implied[match.category][match.term] += count

        used = Grouping({OVERALL: []})
        names = dict.fromkeys([*aspects, *implied])
        for name in sorted(names, key=lambda name: -aspects[name].total() - implied[name].total()):
            terms = [self._respell(term) for term, _ in aspects[name].most_common()]
            # Not "picture quality" for the photos on a hotel's website.
            fits = name == OVERALL or implied[name] or any(name in term for term in aspects[name])
            label = self._respell(name) if fits else terms[0]
            if terms:
                used.aspects.setdefault(label, []).extend(terms)
            if implied[name]:
                used.implied[label] = [term for term, _ in implied[name].most_common()]
        return used

    def _choose_heads(self) -> dict[str, Head]:
        """Those that may be categories."""
        ignored = set(map(self._splitter.key, [OTHER, *self._splitter.cues["ignored"]]))
        needed = min(1 + self._size // 3000, _MOST_NEEDED)
        chosen = [
            (key, head)
            for key, head in self._heads.items()
            if head.mentions >= needed and key not in ignored and (key[1:] or is_han(key))
        ]
        return dict(chosen[:_MOST_HEADS])

    def _weigh(self, listed: dict[str, list[str]]) -> Counter[str]:
        """How often the reviews use the sure terms of each bundled category."""
        to_key, weights = self._splitter.key, Counter[str]()
        for name, terms in listed.items():
            keys = {to_key(term) for term in terms if not term.startswith(_DOUBTFUL)}
            weights[name] = sum(self._heads[key].mentions for key in keys & self._heads.keys())
        sure = {
            name: [term for term in terms if not term.startswith(_DOUBTFUL)]
            for name, terms in self._bundled.implied.items()
        }
        matcher = Matcher(Grouping(implied=sure), self._splitter)
        for opinion, polarity, count in _count_verdicts(self._opinions, [])[:1000]:
            weights[matcher.match_opinion(opinion, polarity).category] += count
        return weights

    def _settle(self, listed: dict[str, list[str]]) -> dict[str, list[str]]:
        """Each bundled term under the most discussed of the categories that claim it."""
        enough = max(2, _MUCH_DISCUSSED * self._size)
        settled: dict[str, list[str]] = {}
        taken: set[tuple[str, str]] = set()
        for name in sorted(listed, key=lambda name: (name != OVERALL, -self._weights[name])):
            for term in listed[name]:
                words, polarities = split_sign(term)
                senses = {(self._splitter.key(words), polarity) for polarity in polarities}
                applies = self._weights[name] >= enough or not term.startswith(_DOUBTFUL)
                if applies and taken.isdisjoint(senses):
                    taken |= senses
                    settled.setdefault(name, []).append(term.removeprefix(_DOUBTFUL))
        return settled

    def _add_product(self, sentences: pl.Series) -> None:
        """File the words for the product itself under OVERALL, with their synonyms."""
        to_key = self._splitter.key
        vague = {key for key, (name, _) in self._category.items() if name == OVERALL}
        heads = {key: head for key, head in self._common.items() if key not in vague}
        heads = {key: head for key, head in heads.items() if key not in self._splitter.generic}
        most = max((head.after_this for head in self._heads.values()), default=0)
        nouns = [heads[key].spelling for key in find_product_nouns(heads, most, self._listed)]

        # Few reviews tell little by their aspects alone, so whole sentences have a say too.
        candidates = {head.spelling: self._find_kind(key) for key, head in heads.items()}
        counts = count_after_this(sentences, list(candidates), self._splitter)
        scores = {
            noun: count * (3 if candidates[noun] else 1)
            for noun, count in counts.items()
            if candidates[noun] or to_key(noun) not in self._listed
        }
        best = max(scores, key=scores.__getitem__, default="")
        if scores.get(best, 0) > max(1, most / 10):
            nouns.append(best)
        elif not nouns:
            parts = self._splitter.cues["often parts"]
            ranked = enumerate(candidates.items())
            nouns = [
                noun for rank, (noun, kind) in ranked if kind and not (rank and kind in parts)
            ][:1]

        kinds = {candidates[noun] for noun in nouns}
        for key, (name, term) in self._category.items():
            if name in kinds:
                self._category[key] = OVERALL, term
        self._category |= {to_key(word): (OVERALL, word) for word in nouns + self.brands}

    def _find_kind(self, key: str) -> str | None:
        """The bundled kind of product that this head names, if any: "hotel" for "inn"."""
        name, _ = self._category.get(key, (None, None))
        return name if name in self._splitter.cues["products"] else None

    def _add_heads(self) -> None:
        """Each other head is a category, unless it is a form or a synonym of a commoner one."""
        to_key, generic = self._splitter.key, self._splitter.generic
        words = [head.spelling for key, head in self._common.items() if key not in generic]
        is_english = self._splitter.lang == "en"
        alike = find_alike(words, list(self._bundled.aspects)) if is_english else {}
        for key, head in self._common.items():
            word = head.spelling
            twins = [alike.get(word, word)]
            if word.endswith("ing"):  # "zooming", "pricing"
                twins = [word[:-3], f"{word[:-3]}e", *twins]
            names = (self._category.get(to_key(twin), [OVERALL])[0] for twin in twins)
            name = next((name for name in names if name != OVERALL), word)
            self._category.setdefault(key, (name, word))

    def _respell(self, term: str) -> str:
        """A bundled Chinese term in the reviewers' script."""
        if not is_han(term):
            return term
        if head := self._heads.get(self._splitter.key(term)):
            return head.spelling
        return self._to_own_script(term)

    @cached_property
    def _to_own_script(self) -> Callable[[str], str]:
        from opencc import OpenCC

        text = "".join(head.spelling for head in self._common.values())
        changed = sum(map(str.__ne__, text, fold_script(text)))
        return OpenCC("s2tw").convert if changed > len(text) / 10 else str


def _count_verdicts(opinions: pl.LazyFrame, products: list[str]) -> list[tuple[str, str, int]]:
    """The commonest opinions on no aspect or on the product, with prior polarity and count."""
    aspect = pl.col("aspect").str.to_lowercase()
    return (
        opinions.filter(
            aspect.is_null() | aspect.is_in(pl.Series(products, dtype=pl.String).implode())
        )
        .group_by(pl.col("opinion").str.to_lowercase(), "prior_polarity")
        .len()
        .sort("len", "opinion", "prior_polarity", descending=[True, False, False])
        .head(COMMONEST)
        .collect(engine="streaming")
        .rows()
    )
