"""Silver data: unlabelled reviews, tagged by a teacher for a student to learn from."""

import heapq
import random
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import dict_to_dot, load_config

from ..pipes.tagger import Tagger, last_tagger
from ..records import store

WORDS_A_SHARD = 50_000
_LONGEST_REVIEW = 200  # words; longer ones retell more and judge less
_TELLTALE = 6  # words that mark a review as the source of a held-out sentence
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+")
_NOT_A_LETTER = re.compile(r"[\W_]+")
_CLITIC = re.compile(r" ?(n?)['’] ?")


class HeldOut:
    """Dev and test sentences, recognised whatever their case, punctuation and tokenization."""

    def __init__(self, sentences: Iterable[str]) -> None:
        words = [_words(sentence) for sentence in sentences]
        self._whole = set(words)
        self._openings = {each[:_TELLTALE] for each in words if len(each) >= _TELLTALE}

    def remove_from(self, review: str) -> str:
        """Nothing, if a held-out sentence came from it. Otherwise it loses only stock ones."""
        words = _words(review)
        if any(words[n : n + _TELLTALE] in self._openings for n in range(len(words))):
            return ""
        return " ".join(s for s in _SENTENCE_END.split(review) if _words(s) not in self._whole)


def load_teacher(path: Path) -> Language:
    """A trained pipeline; if it has a transformer, that predicts in its quick form."""
    setting = "components.opinion_crf.model.encoder.quick"
    is_transformer = setting in dict_to_dot(load_config(path / "config.cfg"))
    return spacy.load(path, config={setting: True} if is_transformer else {})


def tag_together(teacher: Language, texts: Iterable[str]) -> list[Doc]:
    """In one batch, so that a transformer finds enough sentences of each length for a pass."""
    docs = [teacher.make_doc(text) for text in texts]
    for doc, tables in zip(docs, last_tagger(teacher, Tagger).predict(docs), strict=True):
        store.write_tables(doc, tables, store.DEFAULT_KEY)  # as gold labels, whatever its own key
    return docs


def make_shards(
    domains: Mapping[str, Sequence[str]], shares: Mapping[str, float], held_out: HeldOut
) -> Iterator[list[str]]:
    """Lists of distinct reviews, the same on every run, with each domain's share of the words."""
    waiting = {
        name: iter(random.Random(name).sample(reviews, len(reviews)))
        for name, reviews in domains.items()
    }
    turns = [(0.0, name) for name in sorted(domains)]  # by the words taken, for its share
    seen, shard, n_words = {""}, [], 0
    while turns:
        taken, name = heapq.heappop(turns)
        if (review := next(waiting[name], None)) is None:
            continue
        text = held_out.remove_from(review) if len(review.split()) <= _LONGEST_REVIEW else ""
        if text not in seen:
            seen.add(text)
            shard.append(text)
            n_words += len(text.split())
            taken += len(text.split()) / shares[name]
        heapq.heappush(turns, (taken, name))
        if n_words >= WORDS_A_SHARD:
            yield shard
            shard, n_words = [], 0
    if shard:
        yield shard


def _words(text: str) -> tuple[str, ...]:
    return tuple(_NOT_A_LETTER.sub(" ", _CLITIC.sub(r"\1", text.lower())).split())
