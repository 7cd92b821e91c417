"""Chinese text in one script, cut into characters or words.

Folding replaces one character by one, whatever its neighbours, so offsets stay true and the two
scripts cannot drift apart. Its output is for matching and not for reading: 著名 becomes 着名.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from io import BytesIO
from math import inf, log
from types import ModuleType
from typing import Any

from ..errors import needing

_HAN_BLOCKS = ((0x3400, 0x9FFF), (0xF900, 0xFAFF), (0x20000, 0x323AF))
_HAN = "".join(f"{chr(first)}-{chr(last)}" for first, last in _HAN_BLOCKS)
# What OpenCC converts only inside certain words, and variants that it leaves alone.
_VARIANTS = (
    "幺么 麼么 麽么 覆复 藉借 瞭了 伕夫 彷仿 薰熏 俱具 暱昵 揹背 甦苏 濬浚 谘咨 迳径 钜巨 锺钟 "
    "馀余 鲶鲇 颚腭 砲炮 姪侄 韮韭 牠它 妳你 「“ 」” 『‘ 』’ 【[ 】] ｡。 ⋯… ‧· ・·"
)
_FULL_WIDTH = {code + 0xFEE0: code for code in range(ord("!"), ord("~") + 1)}

_LATIN = "0-9A-Za-zÀ-ÖØ-öø-ɏ"
_STRAIGHT_QUOTATION = re.compile(r'"([^"\n]*)"')
_SPACE_AS_COMMA = re.compile(f"(?<=[{_HAN}])[ \u3000](?=[ \u3000]*[{_HAN}])")
_DOT_AS_STOP = re.compile(rf"(?<=[{_HAN}])\.(?![.{_LATIN}])")
_SHORTEST_CLAUSE = 2.5  # characters between spaces, on average; segmented words have 1.6
_NOT_HAN = rf"""
      [{_LATIN}]+ (?: (?: [.'-] | (?<=\d),(?=\d{{3}}(?!\d)) ) [{_LATIN}]+ )* %?
    | \s+ | [.…]+ | —+
    | [!?]+》   # the end of a title, and not of a sentence
    | .
"""
_CHARACTER = re.compile(f"[{_HAN}] | {_NOT_HAN}", re.VERBOSE)
_RUN = re.compile(f"([{_HAN}]+) | ({_NOT_HAN})", re.VERBOSE)


def fold_script(text: str) -> str:
    """Simplified characters, “curly” quotation marks and half-width ASCII, at the same length."""
    return text.translate(_folding())


def split_characters(text: str) -> list[str]:
    """Folded pieces that add up to the text. Latin words and numbers stay whole."""
    return _CHARACTER.findall(_punctuate(_prepare(text)))


def split_words(text: str, guess: bool = True) -> list[str]:
    """The same, with Chinese characters joined into words by jieba, which may `guess` new ones."""
    cut = _segmenter().cut if guess else _cut_into_known
    words: list[str] = []
    for han, other in _RUN.findall(_prepare(text)):
        words.extend(cut(han) if len(han) > 1 else (han or other,))
    return words


def dictionary_tag(word: str) -> str:
    """A folded word's usual part of speech in jieba's dictionary, or "" if it is not there."""
    return _tags().get(word, "")


def dictionary_words() -> list[str]:
    return list(_tags())


def _cut_into_known(run: str) -> Iterator[str]:
    """The likeliest dictionary words: jieba's `cut(run, HMM=False)`, in one quicker pass."""
    count_of, log_total, size = _segmenter().FREQ.get, log(_segmenter().total), len(run)
    best, ends = [0.0] * (size + 1), list(range(1, size + 1))  # of the text from each place on
    for start in range(size - 1, -1, -1):
        top = -inf
        for end in range(start + 1, size + 1):
            count = count_of(run[start:end])  # 0 for the mere beginning of a word
            if count is None:
                break
            if count and (score := log(count) - log_total + best[end]) >= top:
                top, ends[start] = score, end
        best[start] = best[start + 1] - log_total if top == -inf else top
    start = 0
    while start < size:
        yield run[start : (start := ends[start])]


def _prepare(text: str) -> str:
    """Straight quotation marks are paired, since only a closing one stays with its sentence."""
    return _STRAIGHT_QUOTATION.sub(r"“\1”", fold_script(text))


def _punctuate(text: str) -> str:
    """Many reviewers type a space for a comma and a dot for a full stop."""
    runs = text.split()
    if sum(map(len, runs)) >= _SHORTEST_CLAUSE * len(runs):
        text = _SPACE_AS_COMMA.sub(",", text)
    return _DOT_AS_STOP.sub("。", text)


def _require(module: str) -> ModuleType:
    with needing("zh", "Chinese"):
        return import_module(module)


@cache
def _folding() -> dict[int, int]:
    opencc = _require("opencc")
    codes = [code for first, last in _HAN_BLOCKS for code in range(first, last + 1)]
    text = "\n".join(map(chr, codes))
    for region in ("tw2s", "hk2s"):
        text = opencc.OpenCC(region).convert(text)
    variants = {ord(old): ord(new) for old, new in map(list, _VARIANTS.split())}
    folded = map(ord, text.translate(variants).split("\n"))
    changed = {old: new for old, new in zip(codes, folded, strict=True) if old != new}
    return changed | variants | _FULL_WIDTH


def _dictionary() -> Iterator[str]:
    """Folded lines of "word count tag". Of words that fold alike, the commonest comes last."""
    with _require("jieba").Tokenizer().get_dict_file() as file:
        lines = fold_script(file.read().decode()).splitlines()
    yield from sorted(lines, key=lambda line: int(line.split()[1]))


@cache
def _segmenter() -> Any:
    """Not jieba's shared one, to which the user may add words that the weights never saw."""
    segmenter = _require("jieba").Tokenizer()
    segmenter.FREQ, segmenter.total = segmenter.gen_pfdict(
        BytesIO("\n".join(_dictionary()).encode())
    )
    segmenter.initialized = True
    return segmenter


@cache
def _tags() -> dict[str, str]:
    return {word: tag for word, _, tag in map(str.split, _dictionary())}
