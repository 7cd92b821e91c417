"""What the components that fill `doc._.opinions` share: batching, storing and scoring."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokenizer import Tokenizer
from spacy.tokens import Doc

from ..errors import OpinionError
from ..lang.cues import load_cues
from ..models.found import Found, to_tables
from ..models.negation import Negator
from ..models.words import WordReader, Words
from ..records import store
from ..records.annotation import Annotation

_TOKENS_A_BATCH = 8192  # few enough for a batch's arrays to stay in the processor's cache
# spaCy's tokenizer remembers only the first 10,000 strings that it splits. Reviews have far more.
_TOKENIZER_CACHE = 100_000


class BatchPipe(Pipe):
    """A component that works on many Docs at once."""

    name: str

    def annotate(self, docs: Sequence[Doc]) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.annotate([doc])
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 1000) -> Iterator[Doc]:
        for docs in _batches(stream, batch_size):
            try:
                self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)
            else:
                yield from docs


class Tagger(BatchPipe):
    def __init__(
        self,
        nlp: Language,
        name: str,
        *,
        key: str,
        negation: str | None,
        min_confidence: float,
        scorer: Callable[..., dict[str, Any]] | None,
    ) -> None:
        if not 0 <= min_confidence <= 1:
            raise OpinionError(f"min_confidence must be from 0 to 1, not {min_confidence}.")
        self.vocab, self.lang, self.name, self.scorer = nlp.vocab, str(nlp.lang), name, scorer
        self.cfg = {"key": key}  # Pipe.score hands this to the scorer
        self.min_confidence = min_confidence
        self._negator = Negator(negation, load_cues(self.lang), nlp.make_doc)
        self._read_words = WordReader()
        if isinstance(nlp.tokenizer, Tokenizer):
            tokenizer: Any = nlp.tokenizer
            tokenizer.max_cache_size = max(tokenizer.max_cache_size, _TOKENIZER_CACHE)

    def find(self, words: Words) -> Found:
        raise NotImplementedError

    def predict(self, docs: Sequence[Doc]) -> list[store.Tables]:
        words = self._read_words(docs)
        found = self.find(words)
        if self.min_confidence:
            found = found.above(self.min_confidence)
        return list(to_tables(words, found, self._negator))

    def set_annotations(self, docs: Sequence[Doc], annotations: Sequence[store.Tables]) -> None:
        for doc, tables in zip(docs, annotations, strict=True):
            store.write_tables(doc, tables, self.cfg["key"])

    def annotate(self, docs: Sequence[Doc]) -> None:
        self.set_annotations(docs, self.predict(docs))


_T = TypeVar("_T", bound=Tagger)


def last_tagger(nlp: Language, kind: type[_T]) -> _T:
    taggers = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, kind)]
    if not taggers:
        raise OpinionError(f"None of the components {nlp.pipe_names} is a suitable opinion tagger.")
    return taggers[-1]


def require_labels(docs: Iterable[Doc]) -> None:
    if not all(isinstance(doc, Doc) and store.is_annotated(doc) for doc in docs):
        raise OpinionError(
            "Labelled text must mark aspects and opinions, and not whole sentences. In Python, "
            "give the Docs that spacy_opinion.corpora.reader.read_docs makes of a labelled file."
        )


def predict_beside_gold(nlp: Language, gold: Sequence[Doc]) -> list[tuple[Annotation, Annotation]]:
    """What the pipeline finds in each gold Doc's text, and what it should find."""
    key = last_tagger(nlp, Tagger).cfg["key"]
    require_labels(gold)
    predicted = nlp.pipe(doc.text for doc in gold)
    return [
        (store.read_as_spans(a, key), store.read(b)) for a, b in zip(predicted, gold, strict=True)
    ]


def _batches(docs: Iterable[Doc], most_docs: int) -> Iterator[list[Doc]]:
    batch, n_tokens = [], 0
    for doc in docs:
        batch.append(doc)
        n_tokens += len(doc)
        if len(batch) >= most_docs or n_tokens >= _TOKENS_A_BATCH:
            yield batch
            batch, n_tokens = [], 0
    if batch:
        yield batch
