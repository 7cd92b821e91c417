"""`opinion_relevance`: each sentence's topics, by patterns that are saved with the pipeline."""

import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..errors import OpinionError
from ..files import replacing
from ..lang.topic_file import Topics, check_topics, format_topics, parse_topics, read_topics
from ..models.sentences import SentenceReader, sentence_offsets
from ..models.topics import TopicMatcher
from ..records import sentence_store
from ..scoring.relevance import score_relevance
from .tagger import BatchPipe

_FILE = "topics.txt"
_BREAKS_CONFIG = re.compile(r"^[#;\[@]|[:=]")  # as the key of a line in config.cfg


class Relevance(BatchPipe):
    def __init__(
        self, nlp: Language, name: str, *, topics: Mapping[str, str | list[str]] | str
    ) -> None:
        self.name, self.lang = name, str(nlp.lang)
        self._read_sentences = SentenceReader(self.lang)
        self._matcher: TopicMatcher | None = None
        self._given = topics or {}
        # A saved pipeline brings its own copy, so a missing file is an error only on first use.
        if not isinstance(self._given, str) or Path(self._given).expanduser().exists():
            self._load()

    @property
    def topics(self) -> Topics:
        return self._load().topics

    def annotate(self, docs: Sequence[Doc]) -> None:
        match = self._load()
        for doc, bounds in zip(docs, sentence_offsets(self._read_sentences(docs)), strict=True):
            text = doc.text
            sentence_store.update(doc, bounds, topics=[match(text[a:b]) for a, b in bounds])

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_relevance(examples, self.topics)

    def to_bytes(self, *, exclude: Sequence[str] = ()) -> bytes:
        for name in () if isinstance(self._given, str) else self._given:
            if _BREAKS_CONFIG.search(name):
                raise OpinionError(
                    f"spaCy cannot save the topic name {name!r} in its config. Leave out the "
                    "punctuation, or give the topics in a topic file."
                )
        return format_topics(self.topics).encode()

    def from_bytes(self, data: bytes, *, exclude: Sequence[str] = ()) -> "Relevance":
        self._use(parse_topics(data, f"The data for {self.name!r}"))
        return self

    def to_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> None:
        with replacing(Path(path) / _FILE) as scratch:
            scratch.write_bytes(self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Sequence[str] = ()) -> "Relevance":
        self._use(read_topics(Path(path) / _FILE))
        return self

    def _load(self) -> TopicMatcher:
        if self._matcher:
            return self._matcher
        if isinstance(self._given, str):
            return self._use(read_topics(Path(self._given).expanduser()))
        return self._use(check_topics(self._given))

    def _use(self, topics: Topics) -> TopicMatcher:
        if not topics:
            raise OpinionError(
                f'{self.name!r} has no topics. Give them as config={{"topics": {{"tax": '
                '"{tax,levy}"}}, or give the path of a topic file.'
            )
        self._matcher = TopicMatcher(topics, self.lang)
        return self._matcher
