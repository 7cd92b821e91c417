"""Where a model's parts of speech come from. It is settled in training and saved with the weights."""

from enum import Enum

import numpy as np
from spacy.attrs import TAG
from spacy.strings import hash_string

from ..chain.jit import Array
from ..errors import OpinionError
from .pos import bundled_tagger
from .words import Words

_SPACY_ONLY_TAGS = ("XX", "_SP")  # spaCy's English pipelines add these to the treebank's


class PosSource(Enum):
    BUNDLED = "bundled"  # always the bundled tagger
    PENN = "penn"  # a Doc's own Penn Treebank tags, and the bundled tagger for any other Doc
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
        tags = _own_tags(words)
        if self is PosSource.PENN:
            is_usable = _throughout_doc(words, _is_penn(tags))
            return tags if is_usable.all() else np.where(is_usable, tags, _tag(words))
        if not tags.all():
            raise OpinionError(
                "This model learns from part-of-speech tags that the bundled English tagger does "
                "not give, and a Doc has words without `token.tag_`. Put the tagger that it was "
                "trained with before it in the pipeline."
            )
        return tags


def _tag(words: Words) -> Array:
    if not _is_english(words):
        raise OpinionError(
            "This model needs part-of-speech tags, and the bundled tagger is for English, not "
            f"{words.docs[0].lang_!r}. Put a tagger before it in the pipeline and, to train, list "
            "that in annotating_components."
        )
    return bundled_tagger().predict(words)


def _own_tags(words: Words) -> Array:
    return np.concatenate([doc.to_array(TAG) for doc in words.docs])[words.tokens]


def _is_english(words: Words) -> bool:
    return words.docs[0].lang_ == "en"


def _is_penn(tags: Array) -> Array:
    names = (*bundled_tagger().tags, *_SPACY_ONLY_TAGS)
    return np.isin(tags, np.array([hash_string(name) for name in names], np.uint64))


def _throughout_doc(words: Words, holds: Array) -> Array:
    """[N] whether it holds for every word of each word's Doc."""
    exceptions = np.append(0, (~holds).cumsum())[words.doc_bounds]
    return (np.diff(exceptions) == 0).repeat(np.diff(words.doc_bounds))
