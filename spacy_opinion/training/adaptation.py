"""Fitting a trained model to a new domain, from its labelled or unlabelled reviews.

The model, or a teacher, tags the unlabelled ones. Learning those tags under dropout and noise
makes it recognise the domain's words out of context, and its contexts without the words (noisy
student, Xie et al. 2020).
"""

import random
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.training.batchers import minibatch_by_words
from spacy.util import fix_random_seed
from thinc.api import Adam

from ..errors import OpinionError
from ..models.small_encoder import SmallEncoder
from ..pipes.tagger import last_tagger
from ..pipes.trained import TrainedTagger
from .noise import make_noise
from .silver import tag_together

_RATE = 4e-4
_BATCH = 1000  # words
_EPOCHS = 6
_FEWEST_STEPS = 20
_LABELLED_SHARE = 0.2  # of the words, when there are both kinds
_TEXTS_AT_ONCE = 500

Progress = Callable[[int, int], None]  # steps done, and of how many


def adapt(
    nlp: Language,
    reviews: Sequence[str] = (),
    labelled: Sequence[Doc] = (),
    *,
    teacher: Language | None = None,
    on_step: Progress = lambda done, total: None,
) -> None:
    """Change the weights of the pipeline's last tagger in place."""
    tagger = last_tagger(nlp, TrainedTagger)
    if not isinstance(getattr(tagger.ready_model(), "encoder", None), SmallEncoder):
        raise OpinionError("Only a model with the small encoder, like the bundled one, can adapt.")
    if not any(map(str.strip, reviews)) and not labelled:
        raise OpinionError("There are no reviews to adapt to, labelled or not.")
    fix_random_seed(0)
    if labelled and not (reviews and teacher):
        _learn(nlp, tagger, labelled, on_step)  # first, so that it tags the rest better
    if reviews:
        tagged = [
            doc
            for first in range(0, len(reviews), _TEXTS_AT_ONCE)
            for doc in tag_together(teacher or nlp, reviews[first : first + _TEXTS_AT_ONCE])
        ]
        copies = _LABELLED_SHARE * _count_words(tagged) / max(_count_words(labelled), 1)
        _learn(nlp, tagger, [*tagged, *list(labelled) * min(max(round(copies), 1), 4)], on_step)


def _learn(nlp: Language, tagger: TrainedTagger, docs: Sequence[Doc], on_step: Progress) -> None:
    add_noise, optimizer = make_noise(0.15), Adam(_RATE, L2=0.0)
    examples = [Example(nlp.make_doc(doc.text), doc) for doc in docs if len(doc)]

    def lessons() -> Iterator[Example]:
        while True:
            for example in random.sample(examples, len(examples)):
                yield from add_noise(nlp, example)

    steps = max(_EPOCHS * _count_words(docs) // _BATCH, _FEWEST_STEPS)
    size = min(_BATCH, _count_words(docs))
    for step, batch in enumerate(islice(minibatch_by_words(lessons(), size), steps)):
        optimizer.learn_rate = _RATE * (1 - step / steps)
        tagger.update(batch, sgd=optimizer)
        on_step(step + 1, steps)


def _count_words(docs: Sequence[Doc]) -> int:
    return sum(map(len, docs))
