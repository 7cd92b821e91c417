"""Where a model's parts of speech come from. Training settles it, and the weights record it."""

import warnings
from enum import Enum

import numpy as np
from spacy.attrs import TAG

from ..chain.jit import Array
from ..errors import OpinionError
from ..lang.zh import dictionary_tag
from .hashing import hash_string
from .pos import bundled_tagger
from .words import Words

_SPACY_ONLY_TAGS = ("XX", "_SP")  # spaCy's English pipelines add these to the treebank's


class PosSource(Enum):
    BUNDLED = "bundled"  # always the bundled tagger
    PENN = "penn"  # a Doc's own Penn Treebank tags; the bundled tagger stands in, with a warning
    CUSTOM = "custom"  # a Doc's own tags, of a set for which nothing can stand in

    @classmethod
    def of(cls, words: Words) -> "PosSource":
        """The source for a model that is trained on these words."""
        tags = _own_tags(words)
        is_tagged = _throughout_doc(words, tags != 0)
        if not is_tagged.any():
            return cls.BUNDLED
        return cls.PENN if _is_english(words) and _is_penn(tags[is_tagged]).all() else cls.CUSTOM

    def read(self, words: Words) -> Array:
        """[N] each word's tag, as a hash."""
        if self is PosSource.BUNDLED:
            return _tag(words)
        if self is PosSource.PENN:
            tags, are_own = penn_tags(words)
            if not are_own:
                warnings.warn(
                    "This model was trained on another component's part-of-speech tags, and a Doc "
                    "has no Penn Treebank tags. The bundled tagger stands in, which can cost some "
                    "accuracy. Put the original tagger before the model, or train without it.",
                    stacklevel=1,
                )
            return tags
        tags = _own_tags(words)
        if not tags.all():
            raise OpinionError(
                "This model learns from part-of-speech tags that the bundled English tagger does "
                "not give, and a Doc has words without `token.tag_`. Put the tagger that it was "
                "trained with before it in the pipeline."
            )
        return tags


def penn_tags(words: Words) -> tuple[Array, bool]:
    """Each Doc's own Penn Treebank tags or else the bundled tagger's, and whether all were own."""
    tags = _own_tags(words)
    is_usable = _throughout_doc(words, _is_penn(tags))
    return (tags, True) if is_usable.all() else (np.where(is_usable, tags, _tag(words)), False)


def _tag(words: Words) -> Array:
    if words.docs[0].lang_ == "zh":
        return words.describe(_describe_chinese)
    if not _is_english(words):
        raise OpinionError(
            "This model needs part-of-speech tags, and the bundled ones are for Chinese and "
            f"for English, not {words.docs[0].lang_!r}. Put a tagger before it in the pipeline "
            "and, to train, list that in annotating_components."
        )
    return bundled_tagger().predict(words)


def _describe_chinese(spellings: list[str]) -> Array:
    """Chinese words seldom change class, so their tag in jieba's dictionary serves."""
    tags = (dictionary_tag(text) or ("Han" if text[0].isalpha() else "") for text in spellings)
    return np.array([hash_string(tag) for tag in tags], np.uint64)


def _own_tags(words: Words) -> Array:
    """Zero where there is none. A Doc's own ids will not do: that of "SYM" is no hash."""
    ids = np.concatenate([doc.to_array(TAG) for doc in words.docs])[words.tokens]
    distinct, numbers = np.unique(ids, return_inverse=True)
    strings = words.docs[0].vocab.strings
    hashes = [hash_string(strings[tag]) if tag else 0 for tag in distinct.tolist()]
    return np.array(hashes, np.uint64)[numbers]


def _is_english(words: Words) -> bool:
    return words.docs[0].lang_ == "en"


def _is_penn(tags: Array) -> Array:
    names = (*bundled_tagger().tags, *_SPACY_ONLY_TAGS)
    return np.isin(tags, np.array([hash_string(name) for name in names], np.uint64))


def _throughout_doc(words: Words, holds: Array) -> Array:
    """[N] whether it holds for every word of each word's Doc."""
    exceptions = np.append(0, (~holds).cumsum())[words.doc_bounds]
    return (np.diff(exceptions) == 0).repeat(np.diff(words.doc_bounds))
