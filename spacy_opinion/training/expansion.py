"""Word expansion (Qi and Chen, III.D): more labelled sentences, by putting in synonyms."""

import random
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from itertools import accumulate, islice, product
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span
from spacy.training import Example
from spacy.util import registry

from ..errors import OpinionError
from ..lang.inflection import choose_article
from ..lang.thesaurus import Thesaurus
from ..pipes.word_extensions import require_english
from ..records import store

DEFAULT_CAP = 4
_TOKEN_ATTRIBUTES: list[int | str] = ["TAG", "POS", "MORPH"]


class _Slot(NamedTuple):
    """Tokens that may be replaced."""

    start: int
    end: int
    synonyms: list[str]


@registry.augmenters("spacy_opinion.Synonyms.v1")
def make_augmenter(
    cap: int = DEFAULT_CAP, groups: Sequence[Sequence[str]] = (), seed: int = 0
) -> Callable[[Language, Example], Iterator[Example]]:
    """Yields each example, and then up to `cap` variants of it."""
    thesaurus = Thesaurus(groups)

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        yield example
        for variant in expand(example.reference, thesaurus, cap, seed):
            yield Example(nlp.make_doc(variant.text), variant)

    return augment


def expand(
    doc: Doc, thesaurus: Thesaurus | None = None, cap: int = DEFAULT_CAP, seed: int = 0
) -> list[Doc]:
    """Variants of a labelled Doc, itself left out, with synonyms for its aspects and opinions.

    Every combination is given where there are at most `cap`, and otherwise a sample of `cap`.
    """
    require_english(doc.lang_, "Word expansion")
    if cap < 0:
        raise OpinionError(f"The cap is the most variants of one Doc, and cannot be {cap}.")
    slots = _find_slots(doc, thesaurus or Thesaurus())
    sizes = [len(slot.synonyms) + 1 for slot in slots]
    # The text is in the seed, so that sentences of one shape do not all get the same choices.
    choices = _choose(sizes, cap, random.Random(f"{seed} {doc.text}"))
    return [_rewrite(doc, _list_replacements(doc, slots, choice)) for choice in choices]


def _find_slots(doc: Doc, thesaurus: Thesaurus) -> list[_Slot]:
    annotation, text = store.read(doc), doc.text
    found = [
        *((a.start, thesaurus.match_aspect(text[a.start : a.end])) for a in annotation.aspects),
        *(
            (v.start, thesaurus.match_opinion(text[v.start : v.end], v.prior))
            for v in annotation.verdicts
        ),
    ]
    return sorted(
        _Slot(span.start, span.end, match.synonyms)
        for start, matches in found
        for match in matches
        if match.synonyms and (span := doc.char_span(start + match.start, start + match.end))
    )


def _choose(sizes: Sequence[int], cap: int, rng: random.Random) -> list[tuple[int, ...]]:
    """Up to `cap` different picks of one number below each size. 0 keeps the original word."""
    changed = list(islice(product(*map(range, sizes)), 1, 2 * cap + 2))
    if len(changed) <= 2 * cap:
        return sorted(rng.sample(changed, min(cap, len(changed))))
    chosen: set[tuple[int, ...]] = set()
    while len(chosen) < cap:  # at least every other draw is new
        if any(choice := tuple(map(rng.randrange, sizes))):
            chosen.add(choice)
    return sorted(chosen)


def _list_replacements(
    doc: Doc, slots: Sequence[_Slot], choice: Sequence[int]
) -> dict[int, list[str]]:
    """The new words for each token that changes. A phrase takes the place of its last token."""
    replacements: dict[int, list[str]] = {}
    for (start, end, synonyms), pick in zip(slots, choice, strict=True):
        if not pick:
            continue
        synonym = synonyms[pick - 1]
        replacements |= {i: [] for i in range(start, end - 1)} | {end - 1: synonym.split()}
        before = start - 1
        while before > 0 and (doc[before].is_space or doc[before].is_quote):
            before -= 1
        if before >= 0 and doc[before].lower_ in ("a", "an"):
            old, new = doc[before].text, choose_article(synonym)
            shouted = old.isupper() and doc[start].is_upper
            replacements[before] = [new.upper() if shouted else old[0] + new[1:]]
    return replacements


def _rewrite(doc: Doc, replacements: dict[int, list[str]]) -> Doc:
    new_words = [replacements.get(token.i, [token.text]) for token in doc]
    sources = [i for i, words in enumerate(new_words) for _ in words]
    new_place = [0, *accumulate(map(len, new_words))]
    sentence_starts = {new_place[token.i] for token in doc if token.is_sent_start}
    variant = Doc(
        doc.vocab,
        [word for words in new_words for word in words],
        [bool(doc[i].whitespace_) or at + 1 < new_place[i + 1] for at, i in enumerate(sources)],
        sent_starts=[at in sentence_starts for at in range(len(sources))]
        if doc.has_annotation("SENT_START")
        else None,
    )
    attributes: Any = doc.to_array(_TOKEN_ATTRIBUTES)
    variant.from_array(_TOKEN_ATTRIBUTES, attributes[sources])

    def move(span: Span) -> Span:
        return Span(variant, new_place[span.start], new_place[span.end], span.label)

    if doc.has_annotation("ENT_IOB"):
        variant.set_ents([moved for moved in map(move, doc.ents) if len(moved)])
    for name, spans in doc.spans.items():
        variant.spans[name] = [move(span) for span in spans]
    variant.cats = dict(doc.cats)
    _copy_user_data(doc, variant, _map_offsets(doc, variant, new_place))
    return variant


def _map_offsets(doc: Doc, variant: Doc, new_place: Sequence[int]) -> Callable[[int], int]:
    """From a character offset in `doc` to the same place in `variant`."""
    moved = {0: 0}
    for token in doc:
        first, after = new_place[token.i], new_place[token.i + 1]
        start = moved[token.idx] = variant[first].idx
        moved[token.idx + len(token)] = variant[first:after].end_char if after > first else start
    edges = sorted(moved)

    def move(offset: int) -> int:
        edge = edges[bisect_right(edges, offset) - 1]  # gold offsets may fall inside a token
        return moved[edge] + offset - edge

    return move


def _copy_user_data(doc: Doc, variant: Doc, move: Callable[[int], int]) -> None:
    prefix = store.extension_name("")
    annotation_keys: set[str] = set()
    for key, value in doc.user_data.items():
        match key:
            case ("._.", _, _, _) if key[1].startswith(prefix):
                annotation_keys.add(key[1].removeprefix(prefix))
            case ("._.", name, *offsets):  # the extension of a token or a span is kept by offset
                moved = (None if offset is None else move(offset) for offset in offsets)
                variant.user_data[("._.", name, *moved)] = deepcopy(value)
            case _:
                variant.user_data[key] = deepcopy(value)

    def move_row(row: Any) -> Any:
        return row._replace(start=move(row.start), end=move(row.end))

    for key in annotation_keys:
        store.write(variant, store.read(doc, key).with_spans(move_row), key)
