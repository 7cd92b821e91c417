"""The sentence record that users read."""

from dataclasses import dataclass
from typing import Any

from spacy.tokens import Doc, Span

from ..errors import OpinionError
from . import sentence_store
from .opinion import describe_span
from .sentence_labels import NO_OPINION, Sentence, subjectivity
from .store import make_span


@dataclass(frozen=True, slots=True)
class OpinionSentence:
    """A field is None, or empty, until the component that fills it has run."""

    span: Span
    opinionated: bool | None
    polarity: str | None
    holders: tuple[Span, ...]
    targets: tuple[Span, ...]
    holder_source: str | None
    topics: tuple[str, ...]

    def to_dict(self) -> dict[str, Any]:
        """Plain JSON data, with character offsets into the Doc's text."""
        return {
            "span": describe_span(self.span),
            "opinionated": self.opinionated,
            "polarity": self.polarity,
            "holders": [describe_span(span) for span in self.holders],
            "targets": [describe_span(span) for span in self.targets],
            "holder_source": self.holder_source,
            "topics": list(self.topics),
        }


def get_opinion_sentences(doc: Doc) -> list[OpinionSentence]:
    return [_build(doc, sentence) for sentence in sentence_store.read(doc)]


def get_subjectivity(doc: Doc) -> str:
    judged = [sentence.labels.opinionated for sentence in sentence_store.read(doc)]
    known = [opinionated for opinionated in judged if opinionated is not None]
    if judged and not known:
        raise OpinionError(
            "No component has judged which of this Doc's sentences are opinionated. Add one with "
            'nlp.add_pipe("opinion_sentences").'
        )
    return subjectivity(known)


def _build(doc: Doc, sentence: Sentence) -> OpinionSentence:
    opinionated, polarity, holders, targets, source, topics, _ = sentence.labels
    return OpinionSentence(
        make_span(doc, sentence.start, sentence.end),
        opinionated,
        None if polarity == NO_OPINION else polarity,
        tuple(make_span(doc, start, end, "HOLDER") for start, end in holders or ()),
        tuple(make_span(doc, start, end, "TARGET") for start, end in targets or ()),
        source,
        tuple(topics or ()),
    )
