"""New Chinese sentences from old: restaurant reviews come to speak of screens and hotel rooms."""

import random
import re
from collections.abc import Iterator, Sequence

from ..corpora import inline
from ..corpora.gold import Entity, Record
from ..corpora.triplets import Range
from ..corpora.zh_corpus import untyped
from ..lang.cues import read_lists
from ..records import store
from ..records.annotation import NOTHING, STRENGTHENS, UNTYPED, WEAKENS, Aspect, Verdict

_SHARE = 0.5  # of a sentence's spans
_SAMPLE_REPEATS, _SAMPLE_SWAPS = 3, 6  # the sample is a tenth of the text, and has most domains
_SCALE_SENTENCES = 600
_SCALE_DEGREES = ("", "", "", "[很|S]", "[很|S]", "[非常|S]", "[比较|W]", "不")
_UNPUNCTUATED = 4  # one sentence in so many


def vary(restaurants: list[Record], sample: list[Record]) -> list[Record]:
    """What the model learns from beside the restaurant reviews themselves."""
    varied = [
        *sample * _SAMPLE_REPEATS,
        *_swap_words(sample, _SAMPLE_SWAPS),
        *_judge_scales(),
        *_run_together([*restaurants, *_swap_words(restaurants, 1), *sample]),
    ]
    return [r if n % _UNPUNCTUATED else _unpunctuate(r) for n, r in enumerate(varied)]


def _unpunctuate(record: Record) -> Record:
    """Many reviewers leave out commas and full stops."""
    return _replace(record, {mark.span(): "" for mark in re.finditer("[，。]", record.text)})


def _swap_words(records: Sequence[Record], copies: int) -> Iterator[Record]:
    """Copies in which some spans give way to other words with the same label."""
    degrees = read_lists("zh_degree.txt")
    words = read_lists("zh_substitutes.txt")
    words |= {label: degrees[label.lower()] for label in (STRENGTHENS, WEAKENS)}
    rng = random.Random(0)
    for record in records:
        spans = sorted(_swappable(record, words))
        for _ in range(copies if spans else 0):
            chosen = [span for span in spans if rng.random() < _SHARE] or [rng.choice(spans)]
            yield _replace(record, {(s.start, s.end): rng.choice(words[_label(s)]) for s in chosen})


def _judge_scales() -> Iterator[Record]:
    """Sentences which teach that 容量大 is praise and 噪音大 a complaint."""
    judgements = [
        (aspect, word, mark)
        for heading, aspects in read_lists("zh_scales.txt").items()
        for word, mark in zip(heading.split(), "PN", strict=True)
        for aspect in aspects
    ]
    rng = random.Random(0)
    for number in range(_SCALE_SENTENCES):
        clauses = []
        for n, (aspect, word, mark) in enumerate(rng.sample(judgements, rng.randint(1, 3))):
            degree = rng.choice(_SCALE_DEGREES)
            clauses.append(f"[{aspect}|FE{n}]{degree}[{word}|{mark}{'!' * (degree == '不')}>{n}]")
        source = {"id": f"scales:{number}", "domain": "scales", "review": number}
        yield untyped(inline.parse("，".join(clauses) + "。", source))


def _run_together(records: Sequence[Record]) -> Iterator[Record]:
    """Random pairs as one sentence, since reviewers join with commas what the corpus has cut.

    A verdict about nothing would come to be about the other sentence's aspect, so it stays apart.
    """
    named = [r for r in records if all(link.aspect != NOTHING for link in r.annotation.links)]
    random.Random(0).shuffle(named)
    for first, second in zip(named[::2], named[1::2], strict=False):
        opening = first.text.rstrip("。！？!?") + "，"
        text = opening + second.text
        blocks = [(0, len(opening), first.annotation), (len(opening), 0, second.annotation)]
        yield first._replace(text=text, annotation=store.join(blocks, len(text)))


def _swappable(record: Record, words: dict[str, list[str]]) -> Iterator[Entity]:
    """Whether 高 or 大 is praise depends on its aspect and its degree word, so they all stay."""
    aspects, verdicts, links, intensifiers, _ = record.annotation
    fixed = {number for number, v in enumerate(verdicts) if v.end - v.start == 1}
    judged = {link.aspect for link in links if link.verdict in fixed}
    yield from (span for number, span in enumerate(aspects) if number not in judged)
    yield from (span for number, span in enumerate(verdicts) if number not in fixed)
    for span in intensifiers:
        is_before = record.text[span.start : span.end] in words[span.label]
        if is_before and span.verdict not in fixed and not verdicts[span.verdict].negated:
            yield span


def _label(span: Entity) -> str:
    if isinstance(span, Aspect):
        return UNTYPED
    return span.prior if isinstance(span, Verdict) else span.label


def _replace(record: Record, new_words: dict[Range, str]) -> Record:
    def move(offset: int) -> int:
        return offset + sum(len(new) - (b - a) for (a, b), new in new_words.items() if b <= offset)

    text = record.text
    for (start, end), new in reversed(new_words.items()):
        text = text[:start] + new + text[end:]
    moved = record.annotation.with_spans(lambda s: s._replace(start=move(s.start), end=move(s.end)))
    return record._replace(text=text, annotation=moved)
