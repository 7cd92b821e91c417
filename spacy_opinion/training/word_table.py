"""Builds a language's word table from pretrained vectors and an opinion lexicon."""

from collections.abc import Iterable, Mapping
from itertools import islice

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize
from spacy import util
from spacy.vocab import Vocab

from ..chain.jit import Array
from ..errors import OpinionError
from ..lang.zh import dictionary_tag, fold_script
from ..models.architectures import build_transformer
from ..models.attributes import fold
from ..models.word_table import UNIT, WIDTH, word_keys
from ..weights import State
from .vectors import embed

_TRANSFORMER, _PIPELINE = "FacebookAI/roberta-base", "zh_core_web_md"
_MOST_CHINESE_WORDS = 70_000
_CLUSTERS = (60, 500)


def make_word_table(lang: str, signs: Mapping[str, int]) -> State:
    """`signs` are 1 for the positive words and -1 for the negative."""
    if lang == "zh":
        folded = {fold_script(word): sign for word, sign in signs.items()}
        signs = {word: sign for word, sign in folded.items() if dictionary_tag(word)}
    rows, vectors = _chinese_vectors() if lang == "zh" else _english_vectors(signs)
    words = sorted({*rows, *signs})
    keys, places = np.unique(word_keys(words), return_index=True)
    words = [words[place] for place in places]

    used, numbers = np.unique([0, *(rows.get(word, -1) + 1 for word in words)], return_inverse=True)
    vectors = normalize(PCA(WIDTH, random_state=0).fit_transform(normalize(vectors[used[1:] - 1])))
    clusters = [1 + KMeans(n, max_iter=30, random_state=0).fit_predict(vectors) for n in _CLUSTERS]
    unknown = ((1, 0), (0, 0))
    return {
        "keys": keys,
        "rows": numbers[1:].astype(np.uint16),
        "signs": np.array([signs.get(word, 0) for word in words], np.int8),
        "vectors": np.pad((vectors * UNIT).round().clip(-127, 127), unknown).astype(np.int8),
        "clusters": np.pad(np.column_stack(clusters), unknown).astype(np.uint16),
    }


def _english_vectors(lexicon: Iterable[str]) -> tuple[dict[str, int], Array]:
    """Input embeddings of the words that the transformer keeps whole, and of the lexicon's."""
    encoder = build_transformer(_TRANSFORMER)
    encoder.initialize()
    pieces = (encoder.tokenizer.decode([n]) for n in range(encoder.tokenizer.get_vocab_size()))
    whole = [piece[1:] for piece in pieces if piece.startswith(" ") and piece[1:].strip()]
    # Sorting lets a form in small letters replace one with capitals.
    forms = {fold(form): form for form in sorted([*whole, *lexicon, "n't", "'s"])}
    return {word: n for n, word in enumerate(forms)}, embed(list(forms.values()), _TRANSFORMER)


def _chinese_vectors() -> tuple[dict[str, int], Array]:
    """The vectors of the commonest words that jieba can give."""
    try:
        vocab = Vocab().from_disk(next(util.get_package_path(_PIPELINE).glob("*/vocab")))
    except ImportError:
        raise OpinionError(f"Install the vectors first: spacy download {_PIPELINE}") from None
    rows: dict[str, int] = {}
    for key, row in vocab.vectors.key2row.items():
        word = fold(fold_script(vocab.strings[key]))
        if len(word) == 1 or dictionary_tag(word):
            rows.setdefault(word, row)
    return dict(islice(rows.items(), _MOST_CHINESE_WORDS)), np.asarray(vocab.vectors.data)
