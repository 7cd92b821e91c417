"""`opinion_sentences`, `opinion_polarity` and `opinion_holders`: one subtask each."""

from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Optimizer

from ..models.sentences import SentenceReader, sentence_offsets
from ..models.subtask import Columns, Subtask
from ..records import sentence_store
from ..records.sentence_labels import Labels, Offsets, align
from .tagger import BatchPipe
from .weighted import Weighted, require_labelled

Predictions = tuple[list[list[Offsets]], Columns]  # each Doc's sentences, and their values


class SentencePipe(Weighted, BatchPipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        model: Subtask,
        *,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        self.vocab, self.lang, self.name, self.scorer = nlp.vocab, str(nlp.lang), name, scorer
        self.cfg = {"fields": model.fields}  # Pipe.score hands this to the scorer
        self._read = SentenceReader(self.lang)
        self._hold(model, bundled=vars(model) == vars(type(model)()))  # bundled are the defaults

    @property
    def labels(self) -> tuple[str, ...]:
        return self.model.classes

    def predict(self, docs: Sequence[Doc]) -> Predictions:
        model, words = self.ready_model(), self._read(docs)
        return sentence_offsets(words), model.predict(words) if len(words) else {}

    def set_annotations(self, docs: Sequence[Doc], predictions: Predictions) -> None:
        offsets, columns = predictions
        for doc, bounds, last in zip(docs, offsets, accumulate(map(len, offsets)), strict=True):
            own = {field: values[last - len(bounds) : last] for field, values in columns.items()}
            sentence_store.update(doc, bounds, **own)

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        """Forget the weights, unless no example is labelled, as in a bare `nlp.initialize()`."""
        examples = list(get_examples())
        if any(sentence_store.is_annotated(example.reference) for example in examples):
            self._status, self._corpus_size = "untrained", len(examples)

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples, losses = list(examples), {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        if examples:
            require_labelled(examples, sentence_store.is_annotated, "sentence")
            self._require_whole_corpus(examples, "configs/sentences.cfg")
            losses[self.name] += self._fit(examples)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        pass

    def _fit(self, examples: Sequence[Example]) -> float:
        """Learn from the sentences as the corpus cuts them."""
        gold = [sentence_store.read(example.reference) for example in examples]
        cuts = [np.array([sentence[:2] for sentence in doc], np.int64).ravel() for doc in gold]
        words = self._read([example.predicted for example in examples], cuts)
        labels = [
            sentence.labels if sentence else Labels()
            for bounds, sentences in zip(sentence_offsets(words), gold, strict=True)
            for sentence in align(bounds, sentences)
        ]
        loss = self.model.fit(words, labels)
        self._status = "ready"
        return loss
