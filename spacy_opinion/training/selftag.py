"""Self-tagging (Qi and Chen, III.D): three models label the sentences that two of them agree on."""

import random
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from spacy.tokens import Doc
from thinc.api import Config

from ..errors import OpinionError
from ..lang.thesaurus import Thesaurus
from ..models.scheme import Label
from ..records import store
from ..records.annotation import Annotation
from .expansion import expand
from .learner import Learner, crf_config, hmm_config

N_GROUPS = 3
MODELS = {"crf": crf_config, "hmm": hmm_config}


class Round(NamedTuple):
    number: int
    accepted: int
    left: int


@dataclass(frozen=True)
class SelfTagged:
    """Every sentence is in `docs`, with its new labels, or in `rejected`; both keep their order."""

    docs: list[Doc]
    rejected: list[str]
    rounds: list[Round]


def self_tag(
    labelled: Iterable[Doc],
    sentences: Iterable[str],
    model: str | Config | Learner = "crf",
    *,
    expansion: int = 0,
    seed: int = 0,
    on_round: Callable[[Round], None] | None = None,
) -> SelfTagged:
    """Label `sentences`, in rounds, until a round accepts none.

    `model` is "crf", "hmm" or a training config. `expansion` is the most synonym variants of each
    labelled Doc to learn from as well. `on_round` is told of each finished round.
    """
    if isinstance(sentences, str):
        raise OpinionError("Give the unlabelled sentences as a list of strings, not as one string.")
    learner, texts, rng = _make_learner(model), list(sentences), random.Random(seed)
    groups = [with_variants(group, expansion, seed) for group in _divide(list(labelled), rng)]
    left = list(range(len(texts)))
    accepted: dict[int, Doc] = {}
    votes: list[dict[int, Annotation]] = [{} for _ in groups]
    rounds: list[Round] = []
    grown = set(range(N_GROUPS))  # a group that gained nothing would only vote as it did before
    while left and grown:
        for group in sorted(grown):
            learner.fit(groups[group])
            votes[group] = dict(zip(left, learner.tag(texts[n] for n in left), strict=True))
        grown = set()
        for n in left:
            if (agreed := _agreed([vote[n] for vote in votes])) is not None:
                accepted[n] = learner.nlp.make_doc(texts[n])
                store.write(accepted[n], agreed)
                group = rng.randrange(N_GROUPS)
                groups[group].append(accepted[n])
                grown.add(group)
        n_before, left = len(left), [n for n in left if n not in accepted]
        rounds.append(Round(len(rounds) + 1, n_before - len(left), len(left)))
        if on_round:
            on_round(rounds[-1])
    return SelfTagged([accepted[n] for n in sorted(accepted)], [texts[n] for n in left], rounds)


def with_variants(docs: Sequence[Doc], cap: int, seed: int) -> list[Doc]:
    """The Docs and, after them, up to `cap` variants of each."""
    if not cap:
        return list(docs)
    thesaurus = Thesaurus()
    return [*docs, *(variant for doc in docs for variant in expand(doc, thesaurus, cap, seed))]


def _make_learner(model: str | Config | Learner) -> Learner:
    if isinstance(model, str):
        if model.lower() not in MODELS:
            raise OpinionError(f"The model is 'crf', 'hmm' or a config, not {model!r}.")
        model = MODELS[model.lower()]()
    learner = model if isinstance(model, Learner) else Learner(model)
    if not learner.learns:
        raise OpinionError("Self-tagging needs a tagger that learns: not rules, and not frozen.")
    return learner


def _divide(labelled: list[Doc], rng: random.Random) -> list[list[Doc]]:
    """Even groups. Docs with spans are dealt first, so that each group has some to learn from."""
    rng.shuffle(labelled)
    with_spans: list[Doc] = []
    without: list[Doc] = []
    for doc in labelled:
        annotation = store.read(doc)
        (with_spans if annotation.aspects or annotation.verdicts else without).append(doc)
    if len(with_spans) < N_GROUPS:
        raise OpinionError(
            f"Self-tagging trains {N_GROUPS} models, and needs a labelled sentence with an aspect "
            f"or an opinion for each. There are {len(with_spans)}."
        )
    return [[*with_spans, *without][group::N_GROUPS] for group in range(N_GROUPS)]


def _agreed(votes: Sequence[Annotation]) -> Annotation | None:
    """The first of two votes with the same entities and tags. Links may differ."""
    tags = [{(e.start, e.end, Label.of(e)) for e in vote.entities()} for vote in votes]
    pairs = combinations(range(len(votes)), 2)
    return next((votes[first] for first, second in pairs if tags[first] == tags[second]), None)
