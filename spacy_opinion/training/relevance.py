"""Scoring drafted patterns against a labelled corpus."""

from collections.abc import Sequence

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..pipes.relevance import Relevance
from ..records.source import judged_topic
from .drafting import Drafter


def score_drafts(gold: Sequence[Doc], nlp: Language) -> dict[str, float | None]:
    """Draft each topic from its description and the text of all the Docs, and score it unedited."""
    drafter = Drafter(nlp, (doc.text for doc in gold))
    names = dict.fromkeys(filter(None, map(judged_topic, gold)))
    topics = {name: drafter.draft(name).patterns for name in names}
    relevance = Relevance(nlp, "opinion_relevance", topics=topics)
    return relevance.score(Example(relevance(nlp.make_doc(doc.text)), doc) for doc in gold)
