"""Fitting a trained model to a new domain, from its labelled or unlabelled reviews.

The model, or a teacher, tags the unlabelled ones, and the model learns those tags under dropout and
noise. Meanwhile it rehearses its own earlier tags for the sample reviews, so as not to forget.
"""

import csv
import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from importlib.resources import files
from itertools import islice
from os import PathLike

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed, minibatch
from thinc.api import Adam

from ..errors import OpinionError
from ..models.small_encoder import SmallEncoder
from ..pipes.tagger import last_tagger, require_labels
from ..pipes.trained import TrainedTagger
from .noise import make_noise
from .product_nouns import find_product_nouns, tag_as_products
from .silver import tag_together

_RATE = 2e-4
_BATCH = 1000  # words
_LABELLED_EPOCHS, _UNLABELLED_EPOCHS = 6, 2
_FEWEST_STEPS = 20
_SHARE, _MOST_COPIES = 0.15, 4  # labelled and rehearsed words, for each unlabelled one
_TEXTS_AT_ONCE = 500

Progress = Callable[[int, int], None]  # steps done, and of how many


def adapt(
    nlp: Language,
    reviews: Iterable[str] = (),
    labelled: Iterable[Doc] = (),
    *,
    teacher: Language | None = None,
    on_step: Progress = lambda done, total: None,
) -> None:
    """Change the weights of the pipeline's last tagger in place."""
    tagger = last_tagger(nlp, TrainedTagger)
    if not isinstance(getattr(tagger.ready_model(), "encoder", None), SmallEncoder):
        raise OpinionError("Only a model with the small encoder, like the bundled one, can adapt.")
    if isinstance(reviews, str | PathLike) or hasattr(reviews, "columns"):
        raise OpinionError("Give the reviews as a list or a column of texts.")
    reviews, labelled = list(reviews), list(labelled)
    if wrong := [review for review in reviews if not isinstance(review, str)]:
        raise OpinionError(
            f"{len(wrong):,} of the reviews are not text, such as this {type(wrong[0]).__name__}: "
            f"{wrong[0]!r:.60}. Leave out blank cells."
        )
    require_labels(labelled)
    if not any(map(str.strip, reviews)) and not labelled:
        raise OpinionError("There are no reviews to adapt to, labelled or not.")
    fix_random_seed(0)
    rehearsed = tag_together(nlp, _read_sample()) if nlp.lang == "en" else []
    if labelled and not (reviews and teacher):  # first, so that it tags the rest better
        _learn(nlp, tagger, [*labelled, *rehearsed], _LABELLED_EPOCHS, on_step)
    if reviews:
        nouns = set() if teacher else find_product_nouns(reviews)
        docs = [
            doc
            for batch in minibatch(reviews, _TEXTS_AT_ONCE)
            for doc in tag_as_products(teacher or nlp, batch, nouns)
        ]
        n_words = _SHARE * _count_words(docs)
        docs += _repeat(labelled, n_words) + _repeat(rehearsed, n_words)
        _learn(nlp, tagger, docs, _UNLABELLED_EPOCHS, on_step)


def _read_sample() -> list[str]:
    sample = files("spacy_opinion").joinpath("sample_reviews.csv").read_text("utf-8")
    return [row["text"] for row in csv.DictReader(sample.splitlines(keepends=True))]


def _repeat(docs: Sequence[Doc], n_words: float) -> list[Doc]:
    copies = round(n_words / max(_count_words(docs), 1))
    return list(docs) * min(max(copies, 1), _MOST_COPIES)


def _learn(
    nlp: Language, tagger: TrainedTagger, docs: Sequence[Doc], epochs: int, on_step: Progress
) -> None:
    add_noise, optimizer = make_noise(0.15), Adam(_RATE, L2=0.0)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs if len(doc)]

    def lessons() -> Iterator[Example]:
        while True:
            for example in random.sample(examples, len(examples)):
                yield from add_noise(nlp, example)

    steps = max(epochs * _count_words(docs) // _BATCH, _FEWEST_STEPS)
    size = min(_BATCH, _count_words(docs))
    for step, batch in enumerate(islice(minibatch_by_words(lessons(), size), steps)):
        optimizer.learn_rate = _RATE * (1 - step / steps)
        tagger.update(batch, sgd=optimizer)
        on_step(step + 1, steps)


def _count_words(docs: Sequence[Doc]) -> int:
    return sum(map(len, docs))
