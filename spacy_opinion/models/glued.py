"""Words that the tokenizer left stuck together: "great!The", "good.<br", "-Excellent".

The Doc keeps its tokens. Models read the pieces, and a Span grows to its token when it is read.
"""

import re
from functools import lru_cache
from itertools import pairwise

import numpy as np

from ..chain.jit import Array
from .hashing import hash_string
from .lexicon import Lexicon

_JOINT = re.compile(
    r"""
      (?P<apostrophe>&(?:\#39|\#x27|\#8217|apos|rsquo);)   # part of a word, so not a joint
    | \s+ | [<>] | ^/ | (?<=<)/ | /(?=>) | [!?;()"]+
    | (?<=[a-z]{2}) (?: [.,:]+ (?=[<-]|[a-z](?!\.)) | [-.&](?=quot$) | -+$ )
    | ^[-.]+ (?=[a-z]{2})
    """,
    re.VERBOSE | re.IGNORECASE,
)
_ADDRESS = re.compile(r"://|@|^www\.|\.(?:com|org|net)\b", re.IGNORECASE)
_WORDLIKE = re.compile(r"[a-z]{2}|[a-z]>|^/[a-z]", re.IGNORECASE)  # and so no emoticon
_LONGEST_TOKEN = 2000  # characters; each span in a token grows to all of it, which is quadratic


@lru_cache(maxsize=4096)
def split(spelling: str) -> tuple[tuple[int, str], ...]:
    """Each piece, and where in the token it starts."""
    cuts = {0, len(spelling)}
    is_text = len(spelling) <= _LONGEST_TOKEN and _WORDLIKE.search(spelling)
    if is_text and ("<" in spelling or not _ADDRESS.search(spelling)):
        joints = (match for match in _JOINT.finditer(spelling) if not match["apostrophe"])
        cuts.update(edge for joint in joints for edge in joint.span())
    return tuple((start, spelling[start:end]) for start, end in pairwise(sorted(cuts)))


def unglue(lexicon: Lexicon, types: Array, starts: Array) -> tuple[Array, Array, Array]:
    """The type, the character offset and the token of each piece."""
    sizes = lexicon.table(_count_pieces).take(types)
    tokens = np.arange(len(types)).repeat(sizes)
    if len(tokens) == len(types):
        return types, starts, tokens
    glued = types[sizes > 1].tolist()
    offsets, texts = zip(*(p for n in glued for p in split(lexicon.spellings[n])), strict=True)
    orths = np.array([hash_string(text) for text in texts], np.uint64)
    types, starts, is_piece = types[tokens], starts[tokens], sizes[tokens] > 1
    types[is_piece] = lexicon.number(orths, dict(zip(orths.tolist(), texts, strict=True)))
    starts[is_piece] += offsets
    return types, starts, tokens


def _count_pieces(spellings: list[str]) -> Array:
    return np.array([1 if text.isalpha() else len(split(text)) for text in spellings], np.int64)
