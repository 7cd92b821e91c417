"""A Chinese opinion phrase, taken apart as the record has it: 没有 | 很 | 好吃."""

from functools import cache

from ..lang.cues import load_cues, read_lists
from ..lang.zh import fold_script
from ..records.annotation import (
    NEGATED,
    NEUTRAL,
    POSITIVE,
    STRENGTHENS,
    WEAKENS,
    Annotation,
    Intensifier,
    Negation,
    Verdict,
)

_NEGATOR, _FILLER = "negator", "filler"


def take_apart(text: str, annotation: Annotation) -> Annotation:
    """The same labels, with the negators and degree words at each verdict's ends set apart."""
    text, verdicts, intensifiers, negations = fold_script(text), [], [], []
    for number, (start, end, polarity, explicit, _) in enumerate(annotation.verdicts):
        first, last, parts = _peel(text[start:end])
        cues = [Negation(start + a, start + b, number) for a, b, kind in parts if kind == _NEGATOR]
        negations += cues
        intensifiers += [
            Intensifier(start + a, start + b, kind, number)
            for a, b, kind in parts
            if kind in (STRENGTHENS, WEAKENS)
        ]
        if cues:  # no prior turns neutral, and 没有很惊艳 withholds praise
            polarity = POSITIVE if polarity == NEUTRAL else NEGATED[polarity]
        verdicts.append(Verdict(start + first, start + last, polarity, explicit, bool(cues)))
    return annotation._replace(verdicts=verdicts, intensifiers=intensifiers, negations=negations)


def _peel(phrase: str) -> tuple[int, int, list[tuple[int, int, str]]]:
    """Where the verdict starts and ends, and the start, end and kind of each other part."""
    before, after, whole = _vocabulary()
    places = range(len(phrase))
    words = ((a, b) for a in places for b in places[a + 1 :] if phrase[a : b + 1] in whole)
    inside = {cut for a, b in words for cut in range(a + 1, b + 1)}
    cuts = [cut for cut in places if cut not in inside]
    first, last = 0, len(phrase)
    parts: list[tuple[int, int, str]] = []
    while True:
        is_negated = any(kind == _NEGATOR for _, _, kind in parts)
        unwanted = (None, _NEGATOR if is_negated else _FILLER)
        ends = [cut for cut in cuts if before.get(phrase[first:cut]) not in unwanted]
        if not ends:
            break
        parts.append((first, ends[-1], before[phrase[first : ends[-1]]]))
        first = ends[-1]
    if starts := [cut for cut in cuts if cut > first and phrase[cut:] in after]:
        last = starts[0]
        parts.append((last, len(phrase), after[phrase[last:]]))
    return first, last, parts


@cache
def _vocabulary() -> tuple[dict[str, str], dict[str, str], set[str]]:
    """The kinds of what stands before a verdict and after it, and the words never to cut."""
    lists = {**load_cues("zh"), **read_lists("zh_degree.txt")}

    def kinds(**kind_of: str) -> dict[str, str]:
        return {word: kind for name, kind in kind_of.items() for word in lists[name]}

    before = kinds(fillers=_FILLER, negators=_NEGATOR, near_negators=_NEGATOR)
    before |= kinds(strengthens=STRENGTHENS, weakens=WEAKENS)
    after = kinds(strengthens_after=STRENGTHENS, weakens_after=WEAKENS)
    return before, after, {*lists["whole"], *lists["false_negators"]}
