"""Categories learned from the reviews' aspects."""

from collections import Counter, defaultdict

import polars as pl

from .file import OTHER, OVERALL, Grouping, read_bundled, split_sign
from .heads import COMMONEST, count_aspects, find_heads
from .matching import Matcher
from .phrases import Splitter, is_han
from .product import find_brands, find_main_nouns, find_other_nouns
from .similarity import find_alike

_MOST_HEADS = 400  # aspects with a rarer head, and no bundled term, count as OTHER
_MUCH_DISCUSSED = 0.005  # share of the mentions
_DOUBTFUL = "?"


class Learner:
    def __init__(self, opinions: pl.LazyFrame, products: pl.Series, splitter: Splitter) -> None:
        self._opinions, self._splitter = opinions, splitter
        self._bundled = read_bundled(splitter.lang, "categories")
        listed = {name: [name, *terms] for name, terms in self._bundled.aspects.items()}
        self._aspects = count_aspects(opinions, splitter)
        self._listed = {splitter.key(term) for terms in listed.values() for term in terms}
        self._heads = find_heads(self._aspects, splitter, self._listed)
        ignored = set(map(splitter.key, [OTHER, *splitter.cues["ignored"]]))
        keys = [key for key in self._heads if key not in ignored and (len(key) > 1 or is_han(key))]
        self._common = {key: self._heads[key] for key in keys[:_MOST_HEADS]}
        self._weights = Counter({name: self._weigh(terms) for name, terms in listed.items()})
        self._category = {  # by key, with the term as it is written
            splitter.key(term): (name, term)
            for name, terms in self._settle(listed).items()
            for term in terms
        }
        self.brands = find_brands(opinions, products, self._common)
        self._add_product()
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
            match = matcher.match_aspect(aspect)
            if match.term:
                aspects[match.category][match.term] += mentions
            if match.is_product:
                products.append(aspect)
        for opinion, polarity, count in self._count_verdicts(products).iter_rows():
            if (match := matcher.match_opinion(opinion, polarity)).term:
                implied[match.category][match.term] += count

        used = Grouping({OVERALL: []})
        names = dict.fromkeys([*aspects, *implied])
        for name in sorted(names, key=lambda name: -aspects[name].total() - implied[name].total()):
            terms = [self._respell(term) for term, _ in aspects[name].most_common()]
            # Not "picture quality" for the photos on a hotel's website.
            fits = name == OVERALL or name in aspects[name] or implied[name]
            label = self._respell(name) if fits else terms[0]
            if terms:
                used.aspects.setdefault(label, []).extend(terms)
            if implied[name]:
                used.implied[label] = [term for term, _ in implied[name].most_common()]
        return used

    def _weigh(self, terms: list[str]) -> int:
        keys = {self._splitter.key(term) for term in terms if not term.startswith(_DOUBTFUL)}
        return sum(self._heads[key].mentions for key in keys & self._heads.keys())

    def _settle(self, listed: dict[str, list[str]]) -> dict[str, list[str]]:
        """Each bundled term under the most discussed of the categories that claim it."""
        enough = max(2, _MUCH_DISCUSSED * self._aspects["mentions"].sum())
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

    def _add_product(self) -> None:
        """File the words for the product itself under OVERALL, with their synonyms."""
        vague = {key for key, (name, _) in self._category.items() if name == OVERALL}
        vague |= self._splitter.generic
        heads = {key: head for key, head in self._common.items() if key not in vague}
        most = max((head.after_this for head in self._heads.values()), default=0)
        main = find_main_nouns(heads, most)
        other = find_other_nouns({key: heads[key] for key in heads if key not in self._listed})
        kinds = self._splitter.cues["products"]
        if main:
            found = [self._category[key][0] for key in main if key in self._category]
        else:  # the reviews are few, or speak of "this place"
            found = [name for name, _ in (+self._weights).most_common(6) if name in kinds][:1]
        for key, (name, term) in self._category.items():
            if name in found and name in kinds:
                self._category[key] = OVERALL, term
        for word in [*(heads[key].spelling for key in main + other), *self.brands]:
            self._category[self._splitter.key(word)] = OVERALL, word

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

    def _count_verdicts(self, products: list[str]) -> pl.DataFrame:
        """The commonest opinions on no aspect or on the product."""
        aspect = pl.col("aspect").str.to_lowercase()
        return (
            self._opinions.filter(aspect.is_null() | aspect.is_in(products))
            .group_by(pl.col("opinion").str.to_lowercase(), "prior_polarity")
            .len()
            .sort("len", "opinion", "prior_polarity", descending=[True, False, False])
            .head(COMMONEST)
            .collect(engine="streaming")
        )

    def _respell(self, term: str) -> str:
        """A Chinese term in the reviewers' script."""
        head = self._heads.get(self._splitter.key(term))
        return head.spelling if head and is_han(term) else term
