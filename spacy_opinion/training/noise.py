"""An augmenter that writes as hurried reviewers do, so that a model learns to read it."""

import random
import re
from collections.abc import Callable, Iterator
from typing import Any

from spacy import registry
from spacy.language import Language
from spacy.training import Example

from ..records import store
from .edits import Edit, edit_text, move_labels

_EMOJI = ("😍", "👍", "😀", "❤️", "😡", "👎", "😞", "🙄", "🔥", "✨", "😂", ":)", ":(", "!!!")


@registry.augmenters("spacy_opinion.Noise.v1")
def make_noise(level: float) -> Callable[[Language, Example], Iterator[Example]]:
    """Replaces this share of the examples by a copy with one kind of noise."""

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        if random.random() >= level:  # spaCy seeds this generator from the config
            yield example
            return
        text = example.reference.text
        edits = list(random.choice(_KINDS)(text))
        reference = nlp.make_doc(edit_text(text, edits))
        predicted = reference.copy()
        store.write(reference, move_labels(store.read(example.reference), edits))
        yield Example(predicted, reference)

    return augment


def _edits(pattern: str, share: float, rewrite: Callable[[str], str]) -> Callable[[str], Any]:
    def find(text: str) -> Iterator[Edit]:
        matches = (match for match in re.finditer(pattern, text) if random.random() < share)
        return ((*match.span(), rewrite(match[0])) for match in matches)

    return find


def _mistype(word: str) -> str:
    at = random.randrange(1, len(word) - 1)
    head, letter, following, tail = word[:at], word[at], word[at + 1], word[at + 2 :]
    middle = (
        following,
        following + letter,
        2 * letter + following,
        random.choice("aeiou") + following,
    )
    return head + random.choice(middle) + tail


_KINDS = (
    _edits(r"[A-Z]+", 1, str.lower),
    _edits(r"[a-z]+", 1, str.upper),
    _edits(r"\b[a-z]+\b", 0.15, str.upper),
    _edits(r"\b[a-z]", 1, str.upper),
    _edits(r"[a-z]{5,}", 0.2, _mistype),
    _edits(r"(?<=[a-z][.,!]) (?=\w)|(?<=\w)'(?=[a-z])", 0.7, lambda _: ""),
    _edits(
        r"(?<=[a-z])[.,!](?= |$)", 0.7, lambda _: random.choice(("", " ")) + random.choice(_EMOJI)
    ),
    _edits(r"(?<=[a-z])[.,](?= |$)", 0.8, lambda _: ""),
)
